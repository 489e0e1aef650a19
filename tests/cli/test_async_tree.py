"""Text copied from async-profiler's tree view."""
from support import Case

TREE = ("[0] 100.00% 1,200 self: 16.67% 200 a/App.main\n"
        "[1] 83.33% 1,000 self: 83.33% 1,000 7zip_read\n")
COSTS = {"a/App.main": (200, 1200, None), "7zip_read": (1000, 1000, None)}


class AsyncTree(Case):
    def test_spellings_and_names_on_their_own_lines(self):
        for text in (TREE, TREE.replace(",", " ").replace(".67", ",67"),
                     TREE.replace(" a/", "\na/").replace(" 7z", "\n7z")):
            self.assertEqual(self.costs("-", "--strict", stdin=text), COSTS)

    def test_closed_rows_are_noted(self):
        self.assertRegex(self.text("info", "-", stdin=TREE.splitlines()[0]), "leaves out callees")

    def test_a_counter_is_not_samples(self):
        self.assertEqual(self.json("top", "-",
                                   stdin="Call tree, total counter: 1,200\n" + TREE)["metric"],
                         "counter")

    def test_damaged_row(self):
        self.assertRegex(self.json("top", "-", stdin=TREE.replace("[1]", "["))["warnings"][0],
                         "line 2")

    def test_refusals(self):
        self.refused("top", "-", stdin="Backtrace, total samples: 9\n" + TREE, saying="reversed")
        self.refused("top", "-", "--format", "async-tree", stdin="hello\n", saying="found no row")
