"""The reports of macOS's sample."""
from support import Case

REPORT = """Call graph:
    10 Thread_5: worker
    + 6 -[View draw:]  (in Helper (GPU)) + 10,20,...  [0x1,0x2,...]  view.m:3
    + ! 2 ???  (in libz.dylib)  load address 0x10 + 0x4  [0x14]
    + 3 -[View draw:]  (in Helper (GPU)) + 44  [0x3]
    + 1 ???  [0x99]

Sort by top of stack, same collapsed (when >= 5):
        7 wonders  (in x)        7
"""


class Sample(Case):
    def test_names_and_modules(self):
        rows = self.json("top", "-", "--strict", "--thread", "worker", stdin=REPORT)["functions"]
        self.assertEqual([(row["name"], row["module"] or "", row["self"],
                           row["total"]) for row in rows],
                         [("-[View draw:]", "Helper (GPU)", 7, 9), ("???", "libz.dylib", 2, 2),
                          ("???", "", 1, 1)])

    def test_blank_lines_do_not_end_the_tree(self):
        self.assertEqual(self.costs("-", stdin=REPORT.replace("\n", "\n\n")),
                         self.costs("-", stdin=REPORT))

    def test_faults_are_reported(self):
        for text, saying in [(REPORT[:70], "cut short"), (REPORT * 2, "holds 2 profiles"),
                             (REPORT.replace("+ 3 ", "+ "), "no row.*line 5")]:
            self.assertRegex(self.json("top", "-", stdin=text)["warnings"][0], saying)

    def test_nothing_to_read(self):
        self.refused("top", "-", "--format", "sample", stdin="hello\n", saying="no 'Call graph:'")
        self.refused("top", "-", "--format", "sample", stdin="Call graph:\n", saying="no row")
