"""JProfiler's exports, and its rows as they arrive in tickets and mail."""
from support import FIXTURES, Case

MS = 10**6
ROWS = [(0, "100.0% - 2,000 ms - 1 inv. a.App.main"),
        (1, "62.5% - 1,250 ms - 1,500 inv. a.Db.query(int, char[ ]) (line: 12)"),
        (2, "0.0% - 500 µs - 3 inv. a.Db.<init>"),
        (1, "25.0% - 500 ms - 2 inv. a.Web.render [jdk.proxy2.$Proxy7]")]
COSTS = {"a.App.main": (250 * MS, 2000 * MS, 1), "a.Db.query": (1249500000, 1250 * MS, 1500),
         "a.Db.<init>": (500000, 500000, 3), "a.Web.render": (500 * MS, 500 * MS, 2)}


def indented(step="  ", prefix=""):
    return "".join(f"{prefix}{step * depth}{row}\n" for depth, row in ROWS)


class JProfilerCase(Case):
    def warnings(self, text):
        return "\n".join(self.json("top", "-", stdin=text)["warnings"])

    def reads_cleanly(self, text, costs=COSTS):
        self.assertEqual(self.costs("-", "--strict", stdin=text), costs, text)


class Text(JProfilerCase):
    def test_any_indent(self):
        for step, prefix in [(" ", ""), ("\t", ""), ("\xa0\xa0", ""), ("  ", "> "), ("| ", "> > ")]:
            self.reads_cleanly(indented(step, prefix))

    def test_drawn_indent_is_measured_in_characters(self):
        for branches in (["", "├─ ", "│  └─ ", "└─ "], ["", "+- ", "|  `- ", "\\- "],
                         ["", "└─ ", "    ", "   "]):
            self.reads_cleanly("".join(f"{b}{row}\n" for b, (_, row) in zip(branches, ROWS)))

    def test_number_spellings(self):
        text = indented()
        for group in (".", " ", "\xa0", "\u202f", "'", ""):
            self.reads_cleanly(text.replace("2,0", f"2{group}0").replace("1,", f"1{group}"))
        self.reads_cleanly(text.replace(".5%", ",5 %").replace(".0%", ",0\xa0%"))
        for unit in ("μs", "us", "Âµs", "?s"):
            self.reads_cleanly(text.replace("µs", unit))
        self.reads_cleanly(text.replace(" - ", " – "))

    def test_m_is_minutes(self):
        self.reads_cleanly("100.0% - 2 m HTTP: /a(b)\n",
                           {"HTTP: /a(b)": (120 * 10**9,) * 2 + (None,)})

    def test_figures_that_settings_add_or_hide(self):
        self.reads_cleanly(indented().replace(" ms - ", " ms [7 µs] - "))
        self.reads_cleanly("".join(" " * depth + row.split(" - ", 1)[1] + "\n" for depth,
                                   row in ROWS))
        self.reads_cleanly("100.0% - 9 ms - 9 ms a.B.run\n", {"a.B.run": (9 * MS, 9 * MS, None)})
        self.refused("top", "-", stdin="100.0% - 3 inv. a.B.run\n", saying="must show times")

    def test_inside_a_message(self):
        text = ("From: someone\nSubject: slow\n\n5 s is too long.\nSession: shop\n导出时间: 12:00\n\n"
                "{code}" + indented().rstrip() + "{code}\n\n2 s per page, still.\nThanks\n")
        self.reads_cleanly(text)
        info = self.text("info", "-", stdin=text)
        self.assertRegex(info, r"(?s)Session\W+shop.*导出时间\W+12:00")
        self.assertNotIn("someone", info)

    def test_a_sentence_with_figures_is_no_row(self):
        text = indented() + "\n62.5% - 1,250 ms of it is the database.\n"
        self.assertEqual(self.costs("-", stdin=text), COSTS)
        self.refused("top", "-", stdin="40.5% - 12 ms faster than before\n" * 4,
                     saying="known format")

    def test_wrapped_rows_are_joined(self):
        self.reads_cleanly(indented(prefix="> ").replace("inv. ", "inv.\n> "))
        self.reads_cleanly(indented().replace("% - ", "% -\n"))
        self.reads_cleanly(indented().replace(" inv.", "\ninv."))

    def test_damaged_rows_are_reported(self):
        for old, new in [("500 µs", "5OO µs"), (" a.Db.<init>", ""), ("0.0% - 500 µs - ", "x ")]:
            self.assertRegex(self.warnings(indented().replace(old, new)),
                             r"damaged rows \(1, at line 3")
        self.assertRegex(self.warnings(indented().replace("<init>", "<in\nit>")),
                         "between rows.*line 4")
        self.assertRegex(self.warnings(indented().replace("25.0% - ", "")), "only some rows")

    def test_two_trees_are_not_summed_silently(self):
        self.refused("top", "-", stdin=indented() * 2, saying=":5: .*pass 100%.*two profiles")

    def test_a_subtree_keeps_its_percents(self):
        text = "".join(indented().splitlines(keepends=True)[1:3])
        report = self.json("top", "-", stdin=text)
        shown = max(row["total"] for row in report["functions"]) / report["total"]
        self.assertAlmostEqual(100 * shown, float(text.split("%")[0]), delta=0.05)

    def test_children_that_outweigh_their_parent(self):
        self.assertRegex(self.warnings(indented().replace("500 ms", "900 ms")), "children.*line 1")

    def test_last_row_without_percent_is_left_out(self):
        self.reads_cleanly(indented() + "300 ms Direct calls to methods of unprofiled classes\n"
                                        "  200 ms - 1 inv. a.B.run\n")

    def test_lost_indent_is_inferred(self):
        self.assertEqual(self.json("top", "-", stdin=indented("", "\xa0"))["fidelity"], "inferred")
        self.assertEqual(self.json("top", "-", stdin=indented("", "  ").lstrip())["total"],
                         2000 * MS)

    def test_allocations(self):
        text = "100.0% - 2,000 kB - 9 alloc. a.B.run\n 0.0% - 48 bytes - 2 alloc. a.B.box\n"
        self.reads_cleanly(text, {"a.B.run": (1999952, 2000000, 9), "a.B.box": (48, 48, 2)})
        self.assertEqual(self.json("top", "-", stdin=text)["metric"], "bytes")
        self.refused("top", "-", stdin=text + indented(), saying=":3: .*mixed")

    def test_hot_spots_leave_their_callers_out(self):
        callers = "  100.0% - 1,500 ms - 3 hot spot inv. a.App.main\n"
        text = ("\tHot Spot\tSelf Time\tAverage Time\tInvocations\n"
                f"\ta.Db.query(int)\t 1,500 ms (75 %)\t500 ms\t3\n{callers}"
                "\ta.Web.render\t 500 ms (25 %)\tn/a\tn/a\n  100.0% - 500 ms a.App.main\n")
        self.reads_cleanly(text, {"a.Db.query": (1500 * MS, None, 3),
                                  "a.Web.render": (500 * MS, None, None)})
        self.refused("top", "-", stdin=callers, saying="callers of a hot spot")

    def test_errors(self):
        self.refused("top", "-", "--format", "jprofiler", stdin="hello\n", saying="found no row")
        self.refused("top", "-", stdin="100.0% - 9,999,999,999 s a.B.run\n", saying=r":1: .*2\^63")


class Html(JProfilerCase):
    page = (FIXTURES / "jprofiler/mail-tree.html").read_text(encoding="utf-8")

    def test_as_editors_and_browsers_save_it(self):
        costs = self.costs("-", stdin=self.page)
        self.reads_cleanly(self.page.replace("<wbr /> ", "<wbr />").replace("<wbr />",
                                                                            "\n <wbr/>\n "), costs)
        self.reads_cleanly(self.page.replace('src="', 'src="\r\n'), costs)
        self.reads_cleanly(self.page.replace("jprofiler_images/tree", "./page_files")
                           .replace("jprofiler_images", "./page_files"), costs)

    def test_header(self):
        self.assertRegex(self.text("info", "-", stdin=self.page), r"Thread status\W+Runnable")

    def test_hot_spots_with_no_callers_have_no_connectors(self):
        self.reads_cleanly('<table><tr><td><img src="jprofiler_images/hotspot_16.png"></td>'
                           "<td>a.B.run</td><td>9 ms (100 %)</td><td>3</td></tr></table>",
                           {"a.B.run": (9 * MS, None, 3)})

    def test_cut_short(self):
        self.assertRegex(self.warnings(self.page[:-60]), r"cut short: it ends at line \d+")

    def test_a_row_that_cannot_be_read_is_an_error(self):
        self.refused("top", "-", stdin=self.page.replace("1,700 ms", "?"), saying="expected a row")


def xml(nodes, kind="Call Tree", prolog=""):
    return f'{prolog}<tree type="{kind}" aggregationLevel="Methods">{nodes}</tree>'


class Xml(JProfilerCase):
    def test_optional_attributes(self):
        self.reads_cleanly(xml('<node class="a.B" time="9" inherentTime="4">'
                               '<node name="HTTP: /?a&amp;b" time="5" count="-1"/></node>'),
                           {"a.B": (4000, 9000, None), "HTTP: /?a&b": (5000, 5000, None)})

    def test_hot_spots(self):
        self.reads_cleanly(xml('<hotspot class="a.B" methodName="run" time="9" count="2">'
                               '<node class="a.Caller" time="9"/></hotspot>', "Hot Spots"),
                           {"a.B.run": (9000, None, 2)})

    def test_unknown_view_is_refused(self):
        self.refused("top", "-", stdin=xml('<node class="a" time="9"/>', "Traces"),
                     saying="callers")

    def test_declared_encoding(self):
        text = xml('<node class="é" time="1"/>', prolog='<?xml version="1.0" encoding="%s"?>')
        for name in ("UTF-16", "ISO-8859-1"):
            self.reads_cleanly((text % name).encode(name), {"é": (1000, 1000, None)})
        self.refused("top", "-", stdin=(text % "UTF-8").encode("latin-1"), saying="--encoding")

    def test_cut_short(self):
        text = xml('\n<node class="a" time="900">\n<node class="b" time="700" selfTime="700"/>')
        for cut in ('<node class="b"', ' time="7', ' selfTime', '/>'):
            report = self.json("top", "-", stdin=text[:text.index(cut)])
            self.assertEqual([row["name"] for row in report["functions"]], ["a"])
            self.assertRegex(report["warnings"][0], "cut short")

    def test_malformed(self):
        self.refused("top", "-", stdin=xml('\n<node time="1"></nod>'), saying=":2: bad XML")
        self.refused("top", "-", stdin=xml('<node time="-1"/>'), saying="found '-1'")

    def test_entities_are_refused(self):
        secret = self.file("other.txt", "hello")
        for value in ('"aaaa"', f'SYSTEM "{secret}"'):
            self.refused("top", "-", saying="declares entities", stdin=xml(
                '<node class="&a;" time="1"/>', prolog=f"<!DOCTYPE tree [<!ENTITY a {value}>]>"))

    def test_an_outside_dtd_is_not_opened(self):
        dtd = self.file("tree.dtd", '<!ATTLIST node count CDATA "7">')
        self.reads_cleanly(xml('<node class="a" time="1"/>',
                               prolog=f'<!DOCTYPE tree SYSTEM "{dtd}">'),
                           {"a": (1000, 1000, None)})

    def test_limits(self):
        self.reads_cleanly(xml('<node class="a" time="1">' * 100000 + "</node>" * 100000),
                           {"a": (1000, 1000, None)})
        self.refused("top", "-", stdin=xml("<a>" * 1100000), saying="deeper than the limit")
        self.refused("top", "-", stdin=xml('<node class="' + "a" * 10**6), saying="longer than")


class Csv(JProfilerCase):
    header = '"Hot Spot","Self Time (microseconds)","Average Time (microseconds)","Invocations"\n'
    table = header + '"a.B.run(int, int)",1500,500,3\n"a.B.run()",500,500,1\n'
    sums = {"a.B.run": (2 * MS, None, 4)}

    def test_as_spreadsheets_save_it(self):
        self.reads_cleanly(self.table, self.sums)
        self.reads_cleanly("sep=;\nProfile of Monday;;\n;;\n"
                           "INVOCATIONS;hot spot;Self time (microseconds)"
                           "\n3;a.B.run(int, int);1.500\n;;\n1;a.B.run();500\n",
                           self.sums)
        self.reads_cleanly(self.table.replace('",', '", '), self.sums)

    def test_translated_titles(self):
        self.reads_cleanly(self.table.replace(self.header,
                                              "名,自 (microseconds),均 (microseconds),次\n"),
                           self.sums)

    def test_a_sum_is_no_hot_spot(self):
        self.assertEqual(self.costs("-", stdin=self.table + "Total,2000,,4\n"), self.sums)

    def test_bad_rows(self):
        self.refused("top", "-", stdin=self.table + "a.B.c,1,500,2,3\n", saying=":4: .*5 cells")
        self.refused("top", "-", stdin=self.table + "a.B.c,x,2,3\n", saying=":4: expected a number")
        self.refused("top", "-", stdin=self.table + '"a.B.c,1,2,3\na,1,2,3\n', saying=":4: a quote")
        self.assertRegex(self.warnings(self.table + '"a.B.c",15'), "cut short.*line 4")
