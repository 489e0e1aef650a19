"""Choosing by label, and keeping values apart."""
from profiles import call_tree, perf
from support import Case

MS = 1_000_000
TEXT = perf((0, "web", "main;f"), (1, "web", "main;g"), (2, "db", "main;f"), (3, "web", "main;f"))


class Labels(Case):
    def test_values_become_leaves_after_the_transforms(self):
        self.assertEqual(
            self.outline("-", "--by-label", "process", "--collapse", "main", stdin=TEXT),
            [(0, "main", 4 * MS), (1, "[process=web]", 3 * MS), (1, "[process=db]", MS)])

    def test_every_where_must_hold(self):
        self.assertEqual(self.json("top", "-", "--where", "process=b$", "--where", "process=^w",
                                   stdin=TEXT)["total"], 3 * MS)

    def test_what_matches_nothing_is_an_error(self):
        for flags in ("--where", "process=x"), ("--where", "tenant=."), ("--by-label", "tenant"):
            self.refused("top", "-", *flags, stdin=TEXT, saying="matches no label")
        self.refused("top", "-", "--where", "process", stdin=TEXT, saying="KEY=REGEX")
        self.refused("labels", "-", stdin="a;b 1\n", saying="has no labels")

    def test_merged_inputs_are_labelled_with_their_names(self):
        names = [self.file(name, call_tree((0, "A.main", total, 1), (1, "A.f", 5, total)))
                 .relative_to(self.scratch)
                 for name, total in [("a/x", 10), ("b/x", 20), ("b/y", 40)]]
        self.assertEqual([(row["key"], row["value"], row["total"])
                          for row in self.json("labels", *names)["labels"]],
                         [("input", "y", 40_000), ("input", "b/x", 20_000),
                          ("input", "a/x", 10_000)])
        self.assertEqual(self.costs(*names, "--where", "input=y"), self.costs(names[2]))

    def test_cost_without_a_value_has_a_row(self):
        bare = self.file("bare", perf((0, "p", "f")))
        with_cpu = self.file("cpu", "p 1 [003] 1.000000: 3000000 cpu-clock:\n\t1a f (x)\n")
        self.assertEqual([(row["value"], row["total"]) for row in
                          self.json("labels", bare, with_cpu)["labels"] if row["key"] == "cpu"],
                         [("3", 3 * MS), (None, MS)])

    def test_a_key_with_too_many_values_is_dropped_whole(self):
        text = "".join(f"p{n} 1 [00{n % 2}] 1.0: 1 cycles:\n\t1a f (x)\n\n"
                       for n in range(65537))
        report = self.json("labels", "-", stdin=text)
        self.assertEqual([(row["key"], row["total"]) for row in report["labels"]],
                         [("cpu", 32769), ("cpu", 32768)])
        self.assertRegex(" ".join(report["notes"]), "'process' is left out")
