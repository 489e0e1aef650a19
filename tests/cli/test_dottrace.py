"""Call trees copied from dotTrace."""
from support import Case

MS = 10**6
TREE = """Here it is:
  100%   All Calls  •  2,000 ms
    100%   Main Thread  •  2,000 ms
      100%   Main  •  2,000 ms  •  App.Main(String[])
      ► 75.0%   Load  •  1,500 ms  •  App+<>c.Load(List`1, Int32)
        20.0%   [Garbage collection]  •  400 ms
        <0.01%   Log  •  0.1 ms  •  App.Log()
"""
OUTLINE = [(0, "App.Main", 2000 * MS), (1, "App+<>c.Load", 1500 * MS),
           (1, "[Garbage collection]", 400 * MS), (1, "App.Log", MS // 10)]


class DotTrace(Case):
    def test_the_mark_of_a_closed_node_is_part_of_the_indent(self):
        self.assertEqual(self.outline("-", "--strict", stdin=TREE), OUTLINE)

    def test_other_locale_and_quoting(self):
        text = TREE.replace(",000", "\xa0000").replace("1,500", "1.500").replace("0.1 ms", "0,1 ms")
        self.assertEqual(self.outline("-", stdin=text.replace("\n ", "\n>  ")), OUTLINE)

    def test_no_break_spaces(self):
        self.assertEqual(self.outline("-", "--strict", stdin=TREE.replace(" ", "\xa0")), OUTLINE)

    def test_lost_indent_is_inferred(self):
        text = "".join(line.lstrip(" ►") for line in TREE.splitlines(keepends=True))
        report = self.json("top", "-", stdin=text)
        self.assertEqual(report["fidelity"], "inferred")
        # The last row is smaller than the root's last digit, so it may as well be a root.
        self.assertIn(report["total"], (2000 * MS, 2000 * MS + MS // 10))

    def test_damaged_row(self):
        report = self.json("top", "-", stdin=TREE.replace("400 ms", "400"))
        self.assertRegex(report["warnings"][0], "damaged.*line 6")

    def test_nothing_to_read(self):
        self.refused("top", "-", stdin="• 5% faster • 10 ms\n", saying="known format")
        self.refused("top", "-", "--format", "dottrace", stdin="hello\n", saying="found no row")
