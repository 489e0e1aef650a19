"""VisualVM's forward calls and hot spots."""
from support import Case

MS = 10**6
HEADER = '"Name","Total Time","Total Time (CPU)","Hits"\n'
TREE = HEADER + '''"RMI Scheduler(0)","2,000 ms (100%)","500 ms (100%)","1"
" a.App.run ()","2,000 ms (100%)","500 ms (100%)","1"
"  Self time","499 ms (25%)","499 ms (99.8%)","1"
"  a.Os.wait[native] (long)","1,500 ms (75%)","0.5 ms (0.1%)","1"
'''
COSTS = {"a.App.run": (499 * MS, 2000 * MS, None), "a.Os.wait": (1500 * MS, 1500 * MS, None)}


class VisualVm(Case):
    def test_self_time_rows_and_cpu(self):
        self.assertEqual(self.costs("-", "--strict", stdin=TREE), COSTS)
        self.assertEqual(self.costs("-", "--metric", "cpu", stdin=TREE)["a.Os.wait"][0], MS // 2)

    def test_decimal_mark_is_settled_by_later_rows(self):
        german = TREE.replace('","', ";").replace('"', "").replace(",", ".")
        german = german.replace("99.8", "99,8").replace("0.5 ms (0.1", "0,5 ms (0,1")
        self.assertEqual(self.costs("-", "--strict", stdin=german), COSTS)

    def test_unsettled_decimal_mark_is_an_error(self):
        self.refused("top", "-", stdin=HEADER + '"a.B.f()","1.500 ms","2 ms","1"\n',
                     saying=":2: '1.500 ms' is ambiguous")

    def test_quotes_in_a_name_are_not_escaped(self):
        for name in ('pool "a"', 'say "a" twice'):
            self.assertEqual(self.costs("-", stdin=TREE.replace("RMI Scheduler(0)", name)), COSTS)

    def test_a_sum_is_no_thread(self):
        for name in ("Total", "Grand Total", ""):
            text = f"{TREE}{name},9 ms,9 ms,4\n"
            self.assertEqual(self.costs("-", stdin=text), COSTS)
            self.assertRegex(self.proftree("top", "-", stdin=text).stderr, "skipped.*line 6")

    def test_a_thread_with_no_name(self):
        text = TREE.replace("RMI Scheduler(0)", "")
        self.assertEqual(self.costs("-", "--strict", stdin=text), COSTS)

    def test_a_row_of_units_is_no_thread(self):
        text = ("Call Tree - Method,Total Time [%],Total Time\n,%,-\n All threads,0.0,0\n"
                "  main,100.0,9000\n   a.B.f(),100.0,9000\n")
        self.assertEqual(self.outline("-", stdin=text), [(0, "a.B.f", 9 * MS)])

    def test_reverse_calls_in_csv_are_suspected(self):
        text = HEADER + ("main,9 ms,9 ms,1\n a.B.leaf (),9 ms,9 ms,1\n"
                         "  a.B.main (),9 ms,9 ms,1\n")
        self.assertIn("may be reverse calls", self.proftree("top", "-", stdin=text).stderr)

    def test_lost_indent_is_an_error(self):
        self.refused("top", "-", stdin=TREE.replace('\n" ', '\n"'), saying=":3: .*leading spaces")

    def test_hot_spots_by_thread(self):
        text = ('"Name","Self Time","Self Time (CPU)","Total Time"\n"main","9 ms","9 ms","9 ms"\n'
                '" a.B.f ()","7 ms","7 ms","7 ms"\n" a.B.g ()","2 ms","2 ms","9 ms"\n'
                '"idle","0.0 ms","0.0 ms","0.0 ms"\n')
        self.assertEqual(self.costs("-", stdin=text),
                         {"a.B.f": (7 * MS, 7 * MS, None), "a.B.g": (2 * MS, 9 * MS, None)})
        self.refused("top", "-", stdin=text.replace('" a.B.g', '"  a.B.g'), saying="callers")

    def test_older_xml(self):
        def node(name, time, inside=""):
            return (f"<node><Name>{name}</Name><Parent>p</Parent><Time_Relative>1%</Time_Relative>"
                    f"<Time>{time}</Time><Invocations>2</Invocations>{inside}</node>")
        method = node("a.B.f()", 9000, node("Self time", 4000) + node("a.B.&lt;init&gt;()", 5000))
        text = f"<ExportedView><tree>{node('All threads', 'N/A', node('main', 9000, method))}"
        self.assertEqual(self.costs("-", "--strict", stdin=text + "</tree></ExportedView>"),
                         {"a.B.f": (4 * MS, 9 * MS, 2), "a.B.<init>": (5 * MS, 5 * MS, 2)})

    def test_other_tables_are_refused(self):
        self.refused("top", "-", stdin="Name,Total Time\nlogin,10\n", saying="known format")
        self.refused("top", "-", stdin=HEADER + "a.B.f(),10,10,1\n", saying="'10' has no unit")

    def test_a_part_of_the_hot_spots_keeps_its_percents_and_totals(self):
        text = ('"Name","Self Time","Self Time (CPU)","Total Time"\n'
                '"a.Db.scan ()","300 ms (30%)","300 ms (30%)","900 ms (20%)"\n'
                '"a.Db.open ()","100 ms (10%)","100 ms (10%)","950 ms (21%)"\n')
        self.assertEqual(self.costs("-", stdin=text), {
            "a.Db.scan": (300 * MS, 900 * MS, None), "a.Db.open": (100 * MS, 950 * MS, None),
            "[not in the text]": (600 * MS, 600 * MS, None)})
