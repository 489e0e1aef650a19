"""Call trees copied from Xcode Instruments."""
from support import Case

MS = 10**6
HEADER = "Weight\tSelf Weight\tSymbol Names\n"


class Instruments(Case):
    def test_self_comes_from_its_column(self):
        text = HEADER + ("1,50 min  100,0%\t0 s\t   app (12)\n"
                         "1,50 min \u2007\u20070,0%\t0 s\t    Main Thread 0x1f (app, pid: 12)\n"
                         "1,50 min  0,0%\t250,00 ms\t     main\n"
                         "89,70 s  0,0%\t89,70 s\t      lambda (1)\n")
        self.assertEqual(self.costs("-", "--strict", stdin=text), {
            "main": (250 * MS, 90000 * MS, None), "lambda (1)": (89700 * MS, 89700 * MS, None)})

    def test_cycles(self):
        text = HEADER + "2.50 Gc  100.0%\t-\tmain\n2.50 Gc  100.0%\t2.50 Gc\t 0x1a2b\n"
        self.assertEqual(self.json("top", "-", stdin=text)["metric"], "cycles")
        self.assertEqual(self.outline("-", stdin=text),
                         [(0, "main", 25 * 10**8), (1, "0x1a2b", 25 * 10**8)])

    def test_allocations(self):
        text = ("Bytes Used\tCount\t\tSymbol Name\n"
                " 2.00 MB  100.0%\t9\t \tmain\n 512 Bytes  0.0%\t4\t \t f\n")
        self.assertEqual(self.costs("-", stdin=text)["main"], (2**21 - 512, 2**21, None))
        self.assertEqual(self.costs("-", "--metric", "allocations", stdin=text)["main"],
                         (5, 9, None))

    def test_names_that_a_spreadsheet_split(self):
        text = ("Running Time;Self;;Symbol Name;\n"
                "5.0ms  100.0%;1; ;main;\n4.0ms  80.0%;4; ; f(int; int)\n")
        self.assertEqual(self.outline("-", stdin=text),
                         [(0, "main", 5 * MS), (1, "f(int, int)", 4 * MS)])

    def test_a_column_after_the_names(self):
        text = "Running Time,Self,,Symbol Name,{}Remarks\n5.0ms  100.0%,5, ,{}\n"
        for row, name in (("f(int, int),checked", "f(int, int)"), ("operator<,", "operator<")):
            self.assertEqual(self.outline("-", stdin=text.format("", row)), [(0, name, 5 * MS)])
        for gap, row in (("", "f(int,checked, int)"), (",", "f(int, int),checked"),
                         (",", "map<int, int>::at(int),checked")):
            self.refused("top", "-", stdin=text.format(gap, row), saying=":2: .*split at a comma")

    def test_inverted_tree_is_refused(self):
        self.refused("top", "-", stdin=HEADER + "9.00 ms\t9.00 ms\tleaf\n9.00 ms\t0 s\t main\n",
                     saying=":3: this tree is inverted")

    def test_bad_rows(self):
        self.refused("top", "-", stdin=HEADER + "9 ms\t1 ms\tf\n8 MB\t0\t g\n",
                     saying=":3: expected a time")
        self.refused("top", "-", stdin=HEADER, saying="no row")
