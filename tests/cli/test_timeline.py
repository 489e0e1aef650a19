"""The timeline, its phases, windows on a database, and the slowest calls."""
import random

from profiles import in_a_row, perf, trace
from support import Case

S = 10**9


def server(rebuild_from=None, rebuild_until=None):
    """Ten seconds of samples. The rebuild spends its time in two library functions."""
    rand = random.Random(7)
    for tick in range(1000):
        if rebuild_from and rebuild_from <= tick / 100 < rebuild_until:
            yield tick / 100, "app", "main;rebuild;" + rand.choice(["sort", "copy"])
        else:
            yield tick / 100, "app", "main;serve;" + rand.choice(["parse", "parse", "copy"])


class Phases(Case):
    def phases(self, text, *flags):
        return [(phase["from"] / S, phase["until"] / S, phase["function"])
                for phase in self.json("timeline", "-", *flags, stdin=text)["phases"]]

    def test_a_phase_is_named_after_what_was_started(self):
        text = perf(*server(4, 5.8))
        self.assertEqual([phase[:2] for phase in self.phases(text)][:2], [(0, 4), (4, 5.8)])
        self.assertIn("- 4.00 to 5.80 s: rebuild, 100%\n", self.text("timeline", "-", stdin=text))

    def test_noise_and_quick_turns_are_one_phase(self):
        self.assertEqual(len(self.phases(perf(*server()))), 1)
        turns = [(tick / 100, "app", "ab"[tick // 20 % 2]) for tick in range(1000)]
        self.assertEqual(len(self.phases(perf(*turns))), 1)

    def test_focus_shows_when_a_function_ran(self):
        before, during, after = self.phases(perf(*server(4, 5.8)), "--focus", "rebuild")
        self.assertEqual((before[2], after[2]), (None, None))
        self.assertAlmostEqual(during[0], 4, delta=0.1)
        self.assertAlmostEqual(during[1], 5.8, delta=0.1)

    def test_a_row_for_each_thread_or_value(self):
        spans = trace(("rank-0", "f", 0, 30), ("rank-1", "f", 10, 30))
        self.assertEqual([(row["name"], row["values"]) for row in self.json(
            "timeline", "-", "--by-thread", "--bins", 4, stdin=spans)["rows"]],
            [("rank-0", [10000, 10000, 10000, 0]), ("rank-1", [0, 10000, 10000, 10000])])
        text = perf((0, "web", "f"), (0.5, "web", "f"), (1.5, "db", "f"))
        self.assertEqual([(row["name"], row["values"]) for row in self.json(
            "timeline", "-", "--by-label", "process", "--bins", 2, stdin=text)["rows"]],
            [("web", [2_000_000, 0]), ("db", [0, 1_000_000])])

    def test_the_chart_fits_the_width_and_names_stay_text(self):
        text = perf(*server(4, 5.8), *[(10, "app", "<b>`x`\033[31m")] * 99)
        for width in 60, 80, 132:
            out = self.text("timeline", "-", "--width", width, stdin=text)
            self.assertLessEqual(max(map(len, out.splitlines())), width)
            self.assertNotIn("\033", out)
        for line in self.text("timeline", "-", "--markdown", stdin=text).splitlines():
            self.assertTrue("<b>" not in line or line.startswith("    "), line)

    def test_a_profile_without_times_says_what_has_them(self):
        self.refused("timeline", "-", stdin="a;b 1\n", saying="has no timestamps. JFR")
        self.refused("timeline", self.file("a", "p 1 1.5: cycles:\n\t1a f (x)\n"),
                     self.file("b", "p 1 cycles:\n\t1a f (x)\n"), "--format", "perf-script",
                     saying="no timestamps")


class Windows(Case):
    def setUp(self):
        super().setUp()
        self.proftree("import", self.file("in", perf(*server(4, 5.8))), "--db", "db")

    def test_a_database_rounds_outwards_and_says_so(self):
        report = self.json("top", "db", "--from", "4.001s", "--until", "4.011s")
        self.assertEqual(report["total"], 2_000_000)
        self.assertRegex(report["notes"][-1], r"steps of 5 ms.* 4s until 4\.015s")
        self.assertNotIn("rounded", self.text("top", "db", "--from", "4s", "--until", "5s"))

    def test_other_commands_take_one(self):
        window = "--from", "4s", "--until", "5s"
        self.assertEqual(self.json("diff", "db", "in", *window)["change"], 0)
        self.assertEqual(self.json("top", "db", "in", *window)["total"], 200_000_000)
        self.assertEqual(self.json("history", "^rebuild", "db", *window)["functions"][0]
                         ["profiles"][0]["total"], 100_000_000)
        self.assertEqual(self.json("top", "db", "--from", "99s")["total"], 0)
        self.assertEqual(self.json("timeline", "db", "--from", "99s")["total"], 0)

    def test_spreads_are_withheld(self):
        calls = trace(*in_a_row("t", "f", [100, 300]))
        self.proftree("import", "-", "--db", "db", stdin=calls)
        row = self.functions("db", "--from", "50us", "--until", "150us")["f"]
        self.assertEqual((row["calls"], row["total"], row["max"]), (2, 100_000, None))

    def test_many_long_spans_lose_resolution_and_no_cost(self):
        spans = trace(*((f"t{n}", "f", 0, 4000) for n in range(1000)))
        report = self.json("timeline", "-", "--bins", 4096, stdin=spans)
        self.assertEqual({row["total"] for row in report["bins"]}, {1000 * report["step"]})
        self.assertGreater(report["step"], 1000)


class Slowest(Case):
    def test_its_times_are_ready_for_a_window(self):
        self.file("in", trace(*in_a_row("t", "f", [1000, 1234.567, 5]), ("t", "g", 1500, 100)))
        flags = self.text("slowest", "^f", "in").split("first: ")[1].split()
        self.assertEqual(self.costs("in", *flags)["f"], (1_134_567, 1_234_567, 1))

    def test_of_many_calls_the_longest_are_kept_and_the_rest_owned_up_to(self):
        lengths = [1 + n * 7919 % 60_000 for n in range(60_000)]
        self.proftree("import", self.file("in", trace(*in_a_row("t", "f", lengths))), "--db", "db")
        report = self.json("slowest", "f", "db")
        self.assertEqual([row["duration"] // 1000 for row in report["calls"]],
                         sorted(lengths)[:-11:-1])
        self.assertIsNone(report["missing_up_to"])
        self.assertEqual(self.json("slowest", "f", "db", "-n", 11)["missing_up_to"], 59_991_000)
        self.assertIn("may be missing", self.text("slowest", "f", "db", "--until", "1s"))

    def test_samples_are_no_calls(self):
        self.refused("slowest", ".", "-", stdin=perf((0, "p", "f")), saying="no single calls")
