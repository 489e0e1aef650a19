"""Formats that a rules file describes."""
from cli.bins_case import BinsCase
from support import FIXTURES, ROOT

MS = 10**6
ROW = r"row = ^(?<indent>\W*)(?<name>\w+) (?<total>.+)" "\n"
LOG = (r"enter = ^(?<time>.+) > (?<name>\w+)" "\n"
       r"leave = ^(?<time>.+) <(?: (?<name>\w+))?" "\n")


class RulesCase(BinsCase):
    def given(self, rules, text):
        return self.file("input", text), "--rules", self.file("my.rules", rules)

    def info(self, rules, text, *args):
        return self.json("info", *self.given(rules, text), *args)

    def fails(self, rules, text, saying, *args):
        self.refused("top", *self.given(rules, text), *args, saying=saying)


class RulesFile(RulesCase):
    def test_faults_name_the_file_and_line(self):
        for line, message in [
                ("row = (?<name>a)(?<total>b", "bad pattern .* at offset 20"),
                ("row = (?<total>b)", r"this row rule needs one group \(\?<name>"),
                ("row = (?<name>b)", r"this row rule needs a group \(\?<total>"),
                ("row = (?<name>a)(?<self>b)(?<time>c)", "the group 'time' has no meaning"),
                ("row = (?<name>a)(?<self>b)(?<indent>)(?<depth>)", "a row rule .* not both"),
                ("event = (?<name>a)", "event rules cannot be mixed with row rules"),
                ("unit = fortnights", "unknown unit"), ("rows = x", "unknown key 'rows'"),
                ("decimal = dot", "expected point or comma"), ("unit ms", "expected 'key = ")]:
            self.fails(f"# comment\n\n{ROW}{line}\n", "a 1\n", r"my\.rules:4: " + message)

    def test_faults_of_the_whole(self):
        self.fails("unit = ms\n", "a 1\n", r"my\.rules: it has no row")
        self.fails(LOG.splitlines()[0], "1 > a\n", "both an enter rule and a leave rule")
        self.fails(LOG + "unit = kB", "1 > a\n", "need a unit of time")
        self.refused("top", "-", "--rules", "absent", stdin="a 1\n", saying="absent: cannot open")
        self.refused("top", "-", "--format", "rules", stdin="a 1\n", saying="needs --rules")

    def test_saved_on_windows(self):
        rules = f"{ROW}Unit = MS\n".replace("\n", "\r\n").encode("utf-16")
        self.assertEqual(self.info(rules, "a 2\n")["total"], 2 * MS)

    def test_rules_that_match_nothing(self):
        self.fails(ROW, "nothing\n", "input: the rules match no line")
        self.fails(LOG + "unit = s", "1 > a\n", "no leave rule matches")

    def test_a_runaway_pattern(self):
        self.fails(r"event = ^(?<name>(\w+\s?)+)$", "a" * 60 + "!\n", "input:1: .*match limit")

    def test_skipped_lines_are_counted_and_are_no_warning(self):
        info = self.info(ROW, "title\n\na 1\n", "--strict")
        self.assertEqual((info["counts"]["matched_lines"], info["counts"]["skipped_lines"]), (1, 1))
        self.assertIn("skipped: 1 of 2", info["notes"][0])

    def test_a_misspelt_or_repeated_group_is_not_ignored_silently(self):
        rule = r"row = (?J)(?<name>\w+) (?<total>\d+) (?<units>\w+)"
        self.assertIn("'units'", self.info(rule, "a 1 ms\n")["notes"][0])
        self.fails(rule + "(?<unit>a)?(?<unit>b)?", "a 1 ms\n", "'unit' stands twice")

    def test_the_manual_shows_the_fixtures(self):
        manual = (ROOT / "docs/rules.md").read_text()
        for name in ("build-timer.txt", "build-timer.rules", "server.log", "server.rules"):
            lines = (FIXTURES / "rules" / name).read_text().splitlines(keepends=True)
            self.assertIn("".join("    " + line for line in lines), manual)


class Rows(RulesCase):
    def test_tree_guides_are_as_wide_as_spaces(self):
        text = "a 9\n├ b 4\n│ └ c 1\n└ d 3\n  └ e 2\n    └ f 1\n"
        self.assertEqual(self.outline(*self.given(ROW, text)), [
            (0, "a", 9), (1, "b", 4), (2, "c", 1), (1, "d", 3), (2, "e", 2), (3, "f", 1)])

    def test_depth_and_self(self):
        rules = r"row = (?<depth>\d+);(?<name>\w+);(?<self>[^;]*);(?<calls>.*)"
        self.assertEqual(self.costs(*self.given(rules, "0;a;1;1\n1;b;2;1.000\n2;c;4;2\n1;d;-;3\n")),
                         {"a": (1, 7, 1), "b": (2, 6, 1000), "c": (4, 4, 2), "d": (0, 0, 3)})

    def test_nesting_is_recovered_without_indent_or_depth(self):
        given = self.given(r"row = (?<name>\w+) (?<total>\d+)", "a 100\nb 60\nc 50\nd 35\n")
        self.assertEqual(self.outline(*given)[:3], [(0, "a", 100), (1, "b", 60), (2, "c", 50)])
        self.assertEqual(self.json("top", *given)["fidelity"], "inferred")

    def test_flat_lists(self):
        for rules, total in [(r"row = (?<name>\w+) (?<self>\d+)", None),
                             ("flat = yes\n" r"row = (?<name>\w+) (?<self>\d+) (?<total>\d+)", 9)]:
            report = self.json("top", *self.given(rules, "a 5 9\nb 4 4\n"))
            self.assertEqual((report["fidelity"], report["total"], report["functions"][0]["total"]),
                             ("flat", 9, total))

    def test_threads(self):
        rules = r"row = ^(?<thread>\w+):(?<indent> *)(?<name>\w+) (?<total>\d+)"
        given = self.given(rules, "t1:a 5\nt1: b 2\nt2: b 3\n")
        self.assertEqual(self.costs(*given, "--thread", "t2"), {"b": (3, 3, None)})

    def test_units_name_the_metric(self):
        for setting, text, expected in [
                ("", "a 3", ("count", "count", 3)),
                ("unit = samples", "a 3", ("samples", "count", 3)),
                ("metric = cycles", "a 3", ("cycles", "count", 3)),
                ("unit = KiB", "a 3", ("bytes", "bytes", 3072)),
                ("unit = s", "a 3\nb 5 ms", ("time", "ns", 3005 * MS)),
                ("", "a 0\nb 2ms", ("time", "ns", 2 * MS))]:
            info = self.info(ROW + setting, text)
            self.assertEqual((info["metric"], info["unit"], info["total"]), expected)

    def test_decimal_marks(self):
        for setting, text, total in [("", "a 1.250\nb 1,000.5", 1001.75), ("", "a 1,250", 1250),
                                     ("", "a 0,5\nb 1,250", 1.75), ("", "a 1 250", 1250),
                                     ("decimal = comma", "a 1.250", 1250)]:
            self.assertEqual(self.info(f"{ROW}unit = ms\n{setting}", text)["total"], total * MS)
        self.assertIn("decimal point", self.info(ROW, "a 1,250")["notes"][0])
        self.fails(ROW + "unit = ms", "a 1,250\nb 0,5\n", "input:2: .*line 1.*decimal = comma")

    def test_a_fraction_with_no_unit_is_not_rounded_silently(self):
        self.assertRegex(self.info(ROW, "a 0.4\n")["warnings"][0], "rounded to whole numbers")

    def test_bad_values(self):
        for text, message in [("b many", "expected a number"), ("b -1 ms", "negative"),
                              ("b 2 furlongs", "unknown unit"), ("b 2 kB", "in bytes and earlier"),
                              ("b 2", "is a unit missing"), ("b 99999999999 s", "2\\^63")]:
            self.fails(ROW, f"a 1 ms\n{text}\n", f"input:2: .*{message}")

    def test_a_window_needs_timestamps(self):
        self.fails(ROW, "a 1\n", "need timestamps", "--from", "1s")


class Calls(RulesCase):
    def milliseconds(self, text, *args):
        costs = self.costs(*self.given(LOG + "unit = ms", text), *args)
        return {name: (own / MS, total / MS, calls) for name, (own, total, calls) in costs.items()}

    def test_spellings_of_time(self):
        for start, end, duration in [
                ("-1", "2.5", 3.5), ("1700000000000.25", "1700000000001", 0.75),
                ("1 s", "1200 ms", 200), ("12:00:01.250", "12:00:02", 750),
                ("9:59:59,9", "10:00:00,1", 200), ("23:59:59.5", "00:00:01", 1500),
                ("00:59.5", "01:00.0", 500), ("2024-02-28T23:59:59Z", "2024-03-01 00:00", 86401000),
                ("2024-03-01T12:00:00+01:00", "2024/03/01 06:00:00.004 -0500", 4)]:
            self.assertEqual(self.milliseconds(f"{start} > a\n{end} <\n"),
                             {"a": (duration, duration, 1)}, start)

    def test_bad_times(self):
        for end, message in [("25:61:00", "expected a time"), ("7", "not written like"),
                             ("10:00:01 PM", "expected a time")]:
            self.fails(LOG, f"10:00:00 > a\n{end} <\n", f"input:2: .*{message}")
        self.fails(LOG, "2023-02-29T00:00:00 > a\n", "expected a time")
        self.fails(LOG, "1 > a\n2 <\n", "has no unit.*unit = ms")

    def test_the_option_overrides_the_unit(self):
        self.assertEqual(self.milliseconds("1 > a\n2 <\n", "--time-unit", "s"),
                         {"a": (1000, 1000, 1)})

    def test_leaves_that_do_not_fit(self):
        text = "0 < z\n0 > a\n1 > b\n2 > c\n4 < b\n5 < c\n7 > d\n"
        self.assertEqual(self.milliseconds(text),
                         {"a": (4, 7, 1), "b": (1, 3, 1), "c": (2, 2, 1), "d": (0, 0, 1)})
        self.assertRegex("\n".join(self.info(LOG + "unit = ms", text)["warnings"]),
                         r"not entered \(2.*\n.*no leave.*\(1.*\n.*ends at line 7 .* open \(2\)")

    def test_a_call_entered_as_another_is_left_follows_it_if_it_has_a_leave(self):
        text = "0 > m\n1 > a\n3 > b\n3 < a\n8 < b\n10 > a\n12 > b\n12 < a\n20 < m\n"
        self.assertEqual(self.milliseconds(text),
                         {"m": (11, 20, 1), "a": (4, 4, 2), "b": (5, 5, 2)})
        self.assertRegex("\n".join(self.info(LOG + "unit = ms", text)["warnings"]),
                         r"^[^\n]*no leave.*\(1.* line 8\)$")

    def test_the_window_counts_from_the_first_line(self):
        self.assertEqual(self.milliseconds("100 > a\n101 > b\n104 <\n110 <\n", "--from", "2ms",
                                           "--until", "6ms"), {"a": (2, 4, 1), "b": (2, 2, 1)})


class Events(RulesCase):
    RULE = r"event = ^(?<time>\S+) (?<name>\w+)(?: (?<object>/\w+))?"
    TEXT = "10:00:00 GET /a 10\n10:00:01 GET /a 20\n10:00:02 GET /b 5\n10:00:03 PING\n"

    def test_lines_are_counted_by_name_and_object(self):
        self.assertEqual(self.costs(*self.given(self.RULE, self.TEXT), "--metric", "events"),
                         {"GET": (0, 3, 3), "/a": (2, 2, 2), "/b": (1, 1, 1), "PING": (1, 1, 1)})

    def test_values_are_the_primary_metric(self):
        given = self.given(self.RULE + r"(?: (?<value>\d+))?" "\nunit = B", self.TEXT)
        self.assertEqual(self.costs(*given),
                         {"GET": (0, 35, 3), "/a": (30, 30, 2), "/b": (5, 5, 1)})
        self.assertEqual(self.json("top", *given, "--metric", "events")["total"], 4)

    def test_the_window(self):
        self.assertEqual(self.info(self.RULE, self.TEXT, "--from", "1s", "--until", "3s")["total"],
                         2)


class Times(RulesCase):
    RULE = r"event = ^(?<time>\S+) (?<name>\w+)(?: (?<object>/\w+))? (?<value>.+)" "\n"
    TEXT = "10:00:00 GET /a 10 ms\n10:00:01 GET /a 20 ms\n10:00:04 PING 5 ms\n"

    def test_events_have_a_timeline_and_single_calls(self):
        given = self.given(self.RULE, self.TEXT)
        self.check_bins(*given, metrics=("time", "events"))
        self.assertCountEqual(self.slowest(*given), [
            ("GET", 1000 * MS, 20 * MS), ("/a", 1000 * MS, 20 * MS), ("GET", 0, 10 * MS),
            ("/a", 0, 10 * MS), ("PING", 4000 * MS, 5 * MS)])

    def test_an_event_before_the_first_line_is_in_the_first_bin(self):
        self.check_bins(*self.given(self.RULE, self.TEXT + "09:59:58 PING 1 ms\n"))

    def test_a_bad_time_costs_the_timeline_and_all_single_calls(self):
        for last in ("soon PING 1 ms", "17 PING 1 ms", "PING 1 ms"):
            given = self.given("event = ^(?<name>PING) (?<value>.+)\n" + self.RULE,
                               self.TEXT + last)
            database = self.stored(*given)
            self.assertEqual(self.costs(database)["PING"], (6 * MS, 6 * MS, 2))
            self.assertIn("no timeline, because of line 4", self.json("top", database)["notes"][0])
            self.refused("timeline", *given, saying="no timestamps")
            self.refused("slowest", ".", *given, saying="no single calls")

    def test_times_do_not_change_how_values_are_read(self):
        given = self.given(self.RULE, "0,5s GET 1.250 ms\n")
        self.assertEqual(self.json("timeline", *given)["total"], 1250000)

    def test_calls(self):
        given = self.given(LOG + "unit = ms", "100 > a\n101 > b\n104 <\n107 > b\n108 <\n110 <\n")
        self.check_bins(*given)
        self.assertEqual(self.slowest(*given),
                         [("a", 0, 10 * MS), ("b", MS, 3 * MS), ("b", 7 * MS, MS)])

    def test_a_leave_that_steps_back_past_a_callee(self):
        given = self.given(LOG + "unit = ms", "0 > a\n5 > b\n7 > c\n9 < c\n5 < a\n12 < b\n")
        self.assertEqual(self.json("timeline", *given)["total"], 9 * MS)
