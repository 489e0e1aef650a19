"""Several inputs at once."""
import itertools

from profiles import call_tree, in_a_row, trace
from support import Case


class Merge(Case):
    def hosts(self):
        return [self.file("a.json", trace(*in_a_row("t", "f", [5, 9]), ("t", "g", 20, 4))),
                self.file("b.json", trace(("u", "g", 0, 9), ("u", "h", 2, 4))),
                self.file("c.json", trace(("v", "h", 0, 3), ("t", "f", 0, 9)))]

    def test_costs_and_calls_add_up(self):
        self.assertEqual(self.costs(*self.hosts()),
                         {"f": (23_000, 23_000, 3), "g": (9000, 13_000, 2), "h": (7000, 7000, 2)})

    def test_reports_of_percents_alone_say_that_they_count_the_same(self):
        files = [self.file(f"{n}.txt", f"  {n}.00%  app  [.] load\n  30.00%  app  [.] save\n")
                 for n in (60, 40)]
        done = self.proftree("top", *files)
        self.assertRegex(done.stdout, r"50.0% +100% +load")
        self.assertIn("only percents, so each counts the same", done.stderr)
        self.refused("top", *files, "--strict", saying="only percents")

    def test_the_order_does_not_matter(self):
        for command in ["summary"], ["top", "--json"], ["tree", "--by-thread"]:
            reports = {self.text(*command, *order)
                       for order in itertools.permutations(self.hosts())}
            self.assertEqual(len(reports), 1, command)

    def test_shards_merge_to_the_same_result(self):
        files = [self.file(f"{n}.folded", f"main;f{n % 2} {n + 1}\nmain 1\n") for n in range(4)]
        for shard in 0, 1:
            self.proftree("export", *files[shard::2], "--to", "pprof", "-o", f"{shard}.pb.gz")
        expected = [(0, "main", 14), (1, "f1", 6), (1, "f0", 4)]
        self.assertEqual(self.outline("0.pb.gz", "1.pb.gz"), expected)
        self.assertEqual(self.outline(*files), expected)

    def test_stored_profiles_merge_with_files(self):
        first, *rest = self.hosts()
        self.proftree("import", first, "--db", "x.db")
        self.assertEqual(self.json("top", "x.db", *rest), self.json("top", first, *rest))

    def test_time_and_samples_are_not_added(self):
        self.refused("top", self.hosts()[0], self.file("s", "a;b 3\n"), saying="no metric in")

    def test_calls_that_only_one_input_counts_are_not_shown(self):
        counted = self.file("a.xml", call_tree((0, "a.A.f", 1000, 10)))
        report = self.json("top", counted, self.file("b.txt", "100.0% - 3 ms a.A.f\n"))
        self.assertEqual([(row["self"], row["calls"]) for row in report["functions"]],
                         [(4_000_000, None)])
        self.assertEqual(report["fidelity"], "rounded")
        self.assertIn("Only some inputs count calls", " ".join(report["notes"]))
