"""Python's binary profiles."""
import marshal

from support import Case

MAIN, INIT, OTHER = ("a.py", 1, "main"), ("a.py", 5, "__init__"), ("a.py", 9, "__init__")
STATS = {MAIN: (1, 1, 1.0, 7.0, {}),
         INIT: (2, 2 ** 40, 2.0, 2.0, {MAIN: (2, 2, 2.0, 2.0)}),
         OTHER: (3, 3, 4, 4.0, {MAIN: (3, 3, 4.0, 4.0)})}
SECOND = 10 ** 9


class Pstats(Case):
    def test_namesakes_in_every_version_of_marshal(self):
        for version in 2, 3, 4:
            rows = self.json("top", "-", stdin=marshal.dumps(STATS, version))["functions"]
            self.assertEqual([(row["file"], row["self"], row["calls"]) for row in rows],
                             [("a.py:9", 4 * SECOND, 3), ("a.py:5", 2 * SECOND, 2 ** 40),
                              ("a.py", SECOND, 1)])

    def test_callers_with_counts_alone_share_the_time(self):
        data = marshal.dumps({MAIN: (1, 1, 0, 3.0, {}), INIT: (1, 1, 0, 1.0, {}),
                              ("", 0, "len"): (4, 4, 4.0, 4.0, {MAIN: 3, INIT: 1})})
        self.assertEqual(self.outline("-", stdin=data),
                         [(0, "main", 3 * SECOND), (1, "len", 3 * SECOND),
                          (0, "__init__", SECOND), (1, "len", SECOND)])
        self.assertIn("numbers of calls", self.text("info", "-", stdin=data).replace("\n ", ""))

    def test_negative_time(self):
        report = self.json("top", "-", stdin=marshal.dumps({**STATS, MAIN: (1, 1, -1.0, 6.0, {})}))
        self.assertEqual(report["total"], 6 * SECOND)
        self.assertRegex(report["warnings"][0], "negative")

    def test_yappi_swaps_the_counts_and_its_selfs_fall_short(self):
        top = self.json("top", "-", stdin=marshal.dumps({MAIN: (90, 3, 1.0, 4.0, {})}))
        self.assertEqual((top["total"], top["functions"][1]["calls"]), (4 * SECOND, 90))

    def test_refusals(self):
        callers = {("a.py", line, "f"): 1 for line in range(2000)}
        for stats, saying in (({MAIN: (1, 1, 1.0)}, "offset \\d+: expected the five"),
                              ({MAIN: (-1, -1, 1.0, 1.0, {})}, "pyinstrument.*-r json"),
                              ({MAIN: (1, 1, float("nan"), 1.0, {})}, "limit"),
                              ({MAIN: compile("1", "a.py", "eval")}, "code object.*cProfile"),
                              ({key: (1, 1, 0, 0, callers) for key in callers}, "repeats")):
            self.refused("top", "-", stdin=marshal.dumps(stats), saying=saying)
