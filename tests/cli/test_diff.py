"""diff: causes, noise, the verdict and the gate."""
from profiles import call_tree
from support import FIXTURES, Case


def counted(**functions):
    """A main with no self, and under it each function as (microseconds, calls)."""
    total = sum(time for time, _ in functions.values())
    return call_tree((0, "a.A.main", total, 1),
                     *((1, f"a.A.{name}", *cost) for name, cost in functions.items()))


def printed(milliseconds):
    return f"100.0% - 900 ms - 1 inv. a.A.main\n  50.0% - {milliseconds} ms - 5 inv. a.A.f\n"


class Diff(Case):
    def diff(self, before, after, *flags, **how):
        return self.json("diff", self.file("before", before), self.file("after", after), *flags,
                         **how)

    def rows(self, *args):
        return {row["name"].rpartition(".")[2]: row for row in self.diff(*args)["functions"]}

    def causes(self, *args):
        return {name: row["cause"] for name, row in self.rows(*args).items()}

    def test_each_cause(self):
        before = counted(more=(100, 10), dearer=(100, 10), mixed=(100, 10), steady=(50, 5),
                         old=(70, 1), mostly=(1000, 100), fewer=(100, 10))
        after = counted(more=(200, 20), dearer=(300, 10), mixed=(400, 20), steady=(50, 5),
                        fresh=(60, 1), mostly=(2100, 200), fewer=(50, 5))
        self.assertEqual(self.causes(before, after),
                         {"more": "calls", "dearer": "per-call", "mixed": "both", "steady": "same",
                          "old": "gone", "fresh": "new", "mostly": "calls", "fewer": "calls",
                          "main": "same"})
        self.assertEqual(self.causes("a;f 1000\n", "a;f 2000\n")["f"], "cost")

    def test_a_change_is_split_into_calls_and_cost_per_call(self):
        # 10 more calls at the mean 15 us; 10 us more on the mean 15 calls.
        row = self.rows(counted(f=(100, 10)), counted(f=(400, 20)))["f"]
        self.assertEqual([row[key] for key in (
            "before", "after", "change", "ratio", "calls_before", "calls_after", "per_call_before",
            "per_call_after", "change_from_calls", "change_from_per_call")],
            [100_000, 400_000, 300_000, 4, 10, 20, 10_000, 20_000, 150_000, 150_000])

    def test_the_largest_absolute_change_is_first(self):
        self.assertEqual([(name, row["change"]) for name, row in
                          self.rows("a 1000\nb 5000\nc 10\n", "a 2000\nb 1000\nc 10\n").items()],
                         [("b", -4000), ("a", 1000), ("c", 0)])

    def test_noise_is_three_standard_errors_of_the_samples(self):
        # 3 * sqrt(100 + 147) = 47.1, and 3 * sqrt(100 + 148) = 47.2.
        self.assertEqual(self.causes("m;f 100\n", "m;f 147\n")["f"], "noise")
        self.assertEqual(self.causes("m;f 100\n", "m;f 148\n")["f"], "cost")
        self.assertEqual(self.causes("m;f 99\n", "m;f 99\nm;rare 9\nm;real 10\n"),
                         {"m": "same", "f": "same", "rare": "noise", "real": "new"})

    def test_weights_take_their_noise_from_the_samples_behind_them(self):
        def script(samples):
            return "".join(f"app 1 {n}.0: 1000000 cycles:\n\t1 f (app)\n\n" for n in range(samples))
        self.assertEqual(self.causes(script(20), script(30))["f"], "noise")
        self.assertEqual(self.causes(script(20), script(60))["f"], "cost")

    def test_noise_is_the_rounding_of_printed_values(self):
        self.assertEqual(self.causes(printed(450), printed(451))["f"], "noise")
        self.assertEqual(self.causes(printed(450), printed(452))["f"], "per-call")

    def test_exact_values_are_never_noise(self):
        self.assertEqual(self.causes(counted(f=(1000, 1)), counted(f=(1001, 1)))["f"], "per-call")

    def test_normalize_compares_shares(self):
        rows = self.rows("a 1000\nb 1000\n", "a 3000\nb 1000\n", "--normalize")
        self.assertEqual([rows[name]["change"] for name in "ab"], [1000, -1000])

    def test_the_verdict_names_the_deepest_paths(self):
        before, after = "m;a;b;c 1000\nm;x;c 1000\nm;y 500\n", "m;a;b;c 3000\nm;x;c 1000\nm;y 510\n"
        report = self.diff(before, after)
        self.assertEqual((report["before"], report["after"], report["paths"]),
                         (2500, 4510, [{"frames": ["m", "a", "b", "c"], "change": 2000}]))
        self.assertRegex(self.text("diff", "before", "after"),
                         r"2,500 → 4,510: \+2,010 \(\+80\.4%\)\n- \+2,000 in c ← b ← a ← m\n")

    def test_by_path(self):
        nodes = self.diff("m;a;c 100\nm;b;c 100\n", "m;a;c 400\n", "--tree")["nodes"]
        self.assertEqual([(node["depth"], node["name"], node["change"]) for node in nodes],
                         [(0, "m", 200), (1, "a", 300), (2, "c", 300), (1, "b", -100),
                          (2, "c", -100)])

    def test_inverted_it_gives_the_change_in_self_once(self):
        sides = self.file("old", "m;a;c 100\n"), self.file("new", "m;a;c 400\n")
        self.assertRegex(self.text("diff", *sides, "--invert"),
                         r"self change +ratio +function.*\n +100 +400 +\+300 +4.00× +c\n")

    def test_a_note_on_one_file_says_which(self):
        sides = self.file("old", "m;f 1.5\n"), self.file("new", "m;f 2\n")
        self.assertRegex(self.text("diff", *sides), "Before: Fractional weights")
        self.assertNotRegex(self.text("diff", "old", "old"), "(Before|After): Fractional")

    def test_transforms_apply_to_both_sides_and_need_match_only_one(self):
        rows = self.rows("m;f 100\nm;f;log 900\n", "m;f 1000\n", "--hide", "log")
        self.assertEqual((rows["f"]["before"], rows["f"]["cause"]), (1000, "same"))
        self.refused("diff", "before", "after", "--hide", "zebra", saying="matches no function")

    def test_across_formats_where_the_units_agree(self):
        rows = self.rows(printed(450), counted(f=(900_000, 5)))
        self.assertEqual(rows["f"]["change"], 450_000_000)
        self.refused("diff", "before", self.file("s", "a;f 5\n"), saying="units differ")

    def test_fail_over(self):
        before = counted(f=(500, 1), g=(500, 1))
        self.diff(before, counted(f=(550, 1), g=(550, 1)), "--fail-over", 10)
        self.diff(before, counted(f=(551, 1), g=(550, 1)), "--fail-over", 10, status=1)
        self.diff(before, counted(f=(650, 1), g=(350, 1)), "--fail-over", 10, status=1)
        self.diff(before, counted(f=(100, 1), g=(500, 1)), "--fail-over", 10)
        self.diff(before, counted(f=(5000, 1), g=(500, 1)))
        self.diff("m;f 100\n", "m;f 130\n", "--fail-over", 10)


class RealRecordings(Case):
    """Three runs of the program beside them; in the last, `grind` has twice the work."""

    def diff(self, after, status):
        folder = FIXTURES / "runs"
        return self.json("diff", folder / "first.txt.gz", folder / after, "--fail-over", 10,
                         status=status)

    def test_an_unchanged_program_diffs_as_noise(self):
        report = self.diff("second.txt.gz", 0)
        causes = {row["cause"] for row in report["functions"]}
        self.assertEqual((causes - {"same"}, report["paths"]), ({"noise"}, []))

    def test_doubled_work_comes_first_and_alone(self):
        rows = self.diff("doubled.txt.gz", 1)["functions"]
        self.assertEqual((rows[0]["name"], rows[0]["cause"]), ("grind", "cost"))
        self.assertAlmostEqual(rows[0]["ratio"], 2, delta=0.2)
        self.assertLessEqual({row["cause"] for row in rows[1:]}, {"noise", "same"})
