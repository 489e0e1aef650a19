"""How reports read: their shape, their width and their marks."""
import csv
import io

from profiles import call_tree, trace
from support import FIXTURES, Case, fixtures

PASTED = FIXTURES / "jprofiler/shop-pasted.txt"
SMALL = call_tree((0, "a.Main.main", 2_000_000, 1), (1, "a.Main.run", 2_000_000, 1),
                  (2, "a.Io.read", 1_500_000, 12_000), (3, "a.Io.copy", 1_000_000, 12_000),
                  (2, "a.Io.close", 250_000, 4))
COMMANDS = [["summary"], ["tree"], ["tree", "--invert"], ["top"], ["hot"], ["calls", "."],
            ["threads"], ["info"]]


class Reports(Case):
    def test_tree_as_text(self):
        self.assertEqual(self.text("tree", "-", stdin=SMALL), """\
standard input  jprofiler  time 2 s

total%   total    self   calls  per call  function
100.0%     2 s       0       1       2 s  a.Main.main
100.0%     2 s  250 ms       1       2 s  a.Main.run
 75.0%   1.5 s  500 ms  12,000    125 µs  ├ a.Io.read
 50.0%     1 s     1 s  12,000   83.3 µs  │ a.Io.copy
 12.5%  250 ms  250 ms       4   62.5 ms  └ a.Io.close
""")

    def test_percent_of_parent(self):
        self.assertRegex(self.text("tree", "-", "--of-parent", stdin=SMALL), r"66\.7% .*copy")

    def test_pass_through_runs_fold(self):
        chain = ";".join(f"f{n}" for n in range(12))
        stacks = f"{chain};x 60\n{chain};y 40\n"
        for command in ["tree", "--fold"], ["summary"]:
            self.assertRegex(self.text(*command, "-", stdin=stacks),
                             r" f0\n +\.\.\. 10 frames\n.* f11\n.*├ x\n.*└ y\n")
        self.assertEqual(len(self.json("summary", "-", stdin=stacks)["hot_path"]), 13)

    def test_a_large_tree_says_what_it_leaves_out(self):
        stacks = "main 100000\n" + "".join(f"main;f{n} 1\n" for n in range(1500))
        self.assertIn("Rows under 0.1% are left out", self.text("tree", "-", stdin=stacks))
        self.assertIn("f1499", self.text("tree", "-", "--min-percent", 0, stdin=stacks))
        self.assertEqual(len(self.outline("-", stdin=stacks)), 1501)
        self.assertIn("20 of 1,501 functions", self.text("top", "-", stdin=stacks))

    def test_long_names_lose_their_package_before_their_method(self):
        stack = f"org.{'deep.' * 20}Outer$Inner.method 1\n"
        self.assertRegex(self.text("top", "-", stdin=stack), r" Outer\$Inner\.method\n")
        self.assertRegex(self.text("top", "-", "--width", 31, stdin=stack), r"Inner\.method\n")
        self.assertIn(stack.split()[0], self.text("top", "-", "--width", 0, stdin=stack))

    def test_long_threads_keep_the_digits_that_tell_them_apart(self):
        text = trace(*[(f"{'pool-' * 20}{n}", "work", 0, n) for n in (7, 8)])
        self.assertRegex(self.text("threads", "-", stdin=text), r"pool-\S*…\S*-8 .*\n.*-7 ")

    def test_text_fits_its_width(self):
        for command in COMMANDS:
            for width, flags in (100, []), (60, ["--width", 60]):
                lines = self.text(*command, PASTED, *flags).splitlines()
                self.assertLessEqual(max(map(len, lines)), width, command)

    def test_every_summary_is_at_most_a_page(self):
        for path, expect in fixtures():
            lines = self.text(path, *expect["args"]).splitlines()
            self.assertLessEqual(len(lines), 50, path.name)
            self.assertLessEqual(max(map(len, lines)), 100, path.name)

    def test_summary_has_its_parts(self):
        text = self.text(PASTED)
        self.assertGreaterEqual(len(text.splitlines()), 25)
        self.assertRegex(text, r"(?s)Findings.*Hot path.*by self cost.*costliest.*most frequent")
        self.assertEqual(text.count("XML export would be exact"), 1)

    def test_a_guess_is_marked_in_every_view(self):
        rows = "100.0% - 100 ms a.A.main\n40.0% - 40 ms b.B.x\n20.0% - 20 ms c.C.y\n"
        nodes = self.json("tree", "-", stdin=rows)["nodes"]
        self.assertEqual([node["guessed"] for node in nodes], [False, False, True])
        for command in COMMANDS:
            self.assertIn("nesting inferred", self.text(*command, "-", stdin=rows), command)
        self.assertIn("~c.C.y", self.text("tree", "-", stdin=rows))
        self.assertIn("~c.C.y", self.text("calls", "A|B", "-", stdin=rows))
        self.assertRegex(self.text("tree", "-", "--invert", stdin=rows), r"~(a\.A|b\.B)")
        self.assertRegex(self.text("top", "-", stdin=rows), r"~\d+ ms.*a\.A\.main")
        self.assertIn("inferred", self.proftree("top", "-", "--csv", stdin=rows).stderr)

    def test_no_export_is_advised_for_an_unknown_tool(self):
        self.file("rules", "row = ^(?<total>\\d+) (?<name>.+)\n")
        text = self.text("summary", "-", "--rules", "rules", stdin="9 a\n5 b\n3 c\n")
        self.assertIn("lost its nesting", text)
        self.assertNotIn("XML", text)

    def test_a_redrawn_call_graph_never_gives_a_part_of_the_calls(self):
        """fib calls itself, and leaf is divided between the two paths to mid."""
        def call(name, count, cost):
            return f"cfn={name}\ncalls={count} 0\n0 {cost}\n"
        graph = ("events: Ir\nfn=main\n0 10\n" + call("fib", 1, 80) + call("log", 2, 40) +
                 call("mid", 1, 30) + "fn=fib\n0 80\n" + call("fib", 7, 150) +
                 "fn=log\n0 10\n" + call("mid", 2, 30) + "fn=mid\n0 20\n" + call("leaf", 9, 40) +
                 "fn=leaf\n0 40\n")

        def calls(*flags):
            costs = self.costs("-", *flags, stdin=graph)
            return [costs[name][2] for name in ("fib", "mid", "leaf")]
        self.assertEqual(calls(), [8, 3, 9])
        self.assertEqual(calls("--hide", "log", "--collapse-recursion"), [8, 3, 9])
        self.assertEqual(calls("--drop", "log"), [None, 1, None])
        self.assertEqual(calls("--focus", "main", "--hide", "log"), [None, 3, None])
        self.file("old", graph)
        rows = self.json("diff", "old", "old", "--drop", "log")["functions"]
        self.assertEqual([row["name"] for row in rows if row["self_guessed"]], ["leaf"])
        self.assertRegex(self.text("calls", "fib", "old", "--hide", "log"), r"~1 +~80 .*main")

    def test_an_order_that_cannot_be_kept_is_said(self):
        flat = FIXTURES / "jprofiler/mail-hot-spots.csv"
        self.assertIn("no totals", self.proftree("top", flat, "--sort", "total").stderr)

    def test_the_heading_quotes_its_flags_for_the_shell(self):
        text = self.text("top", FIXTURES / "paje/ring.trace", "--state-type", "MPI|none")
        self.assertIn("with --state-type 'MPI|none'", text)

    def test_csv_holds_the_numbers_of_json(self):
        rows = list(csv.DictReader(io.StringIO(self.text("top", "-", "--csv", stdin=SMALL))))
        self.assertEqual([rows[0][key] for key in ("name", "self", "calls", "per_call", "module")],
                         ["a.Io.copy", "1000000000", "12000", "83333", ""])
        for command in COMMANDS:
            table = list(csv.reader(io.StringIO(self.text(*command, PASTED, "--csv"))))
            self.assertEqual(len({len(row) for row in table}), 1, command)

    def test_markdown(self):
        self.assertIn("| 50.0% | 1 s | 50.0% | 1 s | 12,000 | 83.3 µs | `a.Io.copy` |",
                      self.text("top", "-", "--markdown", stdin=SMALL))
        for command in COMMANDS:
            self.assertTrue(self.text(*command, PASTED, "--markdown").startswith("### "), command)

    def test_every_json_has_the_common_keys(self):
        for command in COMMANDS:
            report = self.json(*command, "-", stdin=SMALL)
            self.assertEqual([report[key] for key in
                              ("format", "metric", "unit", "total", "fidelity", "warnings")],
                             ["jprofiler", "time", "ns", 2 * 10**9, "exact", []], command)

    def test_colour_only_on_request_when_redirected(self):
        self.assertNotIn("\033", self.text("top", PASTED))
        self.assertIn("\033[", self.text("top", PASTED, "--color", "always"))

    def test_other_metrics_are_listed(self):
        path = FIXTURES / "folded/differential.folded"
        self.assertIn("Other metrics, for --metric NAME: before", self.text(path))
        self.refused("top", path, "--metric", "heat", saying="no metric 'heat'. It has: .*before")

    def test_a_trace_shows_its_messages(self):
        path = FIXTURES / "paje/ring.trace"
        links = path.read_text().count("\n15 ")  # the number that this file gives PajeStartLink
        self.assertEqual(sum(row["count"] for row in self.json("info", path)["messages"]), links)
        self.assertIn(f"Messages: {links}", self.text(path))
        self.assertRegex(self.text("info", path), r"sender +receiver +count")
