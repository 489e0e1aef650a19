"""The program that fits the weights of the nesting recovery."""
import re
import subprocess
from pathlib import Path

from cli.test_nesting import Row, random_tree
from support import ENVIRONMENT, PROGRAM, ROOT, Case

FITTER = Path(PROGRAM).parent / "tests/nesting/fit"


def as_tsv(rows: list[Row]) -> str:
    return "".join(f"{row.depth}\t{100 * row.total / rows[0].total:.1f}%\t{row.total:,} µs\t"
                   f"{row.calls:,}\t{row.name}\n" for row in rows)


def pairs_found(report: str) -> dict[str, float]:
    return {label: float(share)
            for label, share in re.findall(r"^(.*?) +pairs +(\S+)%", report, re.M)}


class Fit(Case):
    def fit(self, trees: list[str], *args: str, status: int = 0) -> str:
        files = [self.file(f"{index}.tsv", tree) for index, tree in enumerate(trees)]
        done = subprocess.run([FITTER, *args, "weights.h", *files], cwd=self.scratch,
                              env=ENVIRONMENT, capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def header(self) -> str:
        return (self.scratch / "weights.h").read_text()

    def test_weights_of_zero_improve_on_trees_that_were_held_out(self) -> None:
        trees = [as_tsv(random_tree(seed, size=20)) for seed in range(4)]
        pairs = pairs_found(self.fit(trees, "--passes", "10", "--folds", "2"))
        self.assertLess(pairs["start"], 70)
        self.assertGreater(pairs["fitted"], 90)
        self.assertGreater(pairs["held out"], 90)
        # In these trees a callee most often has its caller's count.
        self.assertGreater(float(re.findall(r"\[CALLS_EQUAL\] = \{(\S+),", self.header())[0]), 0.2)

    def test_a_tree_that_is_held_out_teaches_nothing(self) -> None:
        # The same rows nest in two ways, so each tree misleads about the other.
        chain = [Row(depth, 3 ** (8 - depth), 1, f"a.B.f{depth}") for depth in range(7)]
        fan = [row._replace(depth=min(row.depth, 1)) for row in chain]
        for other, shared_pairs in [(chain, 7), (fan, 2)]:
            pairs = pairs_found(self.fit([as_tsv(chain), as_tsv(other)], "--passes", "10"))
            self.assertAlmostEqual(pairs["held out"], 100 * shared_pairs / 7, delta=0.1)

    def test_no_passes_give_the_shipped_header_back(self) -> None:
        self.fit([as_tsv(random_tree(0, size=5))], "--from", "shipped", "--passes", "0")
        self.assertEqual(self.header(), (ROOT / "src/model/nesting/weights.h").read_text())

    def test_bad_trees_are_refused(self) -> None:
        first = "0\t100.0%\t10 ms\t1\ta.B.run\n"
        for tree, message in [
                ("", "expected a tree"),
                (first + "1 50.0% 5 ms 1 a.B.f\n", ":2: expected depth, percent"),
                (first + "2\t50.0%\t5 ms\t1\ta.B.f\n", ":2: expected a depth of 0 to 1"),
                (first + "1\t50.0%\tsoon\t1\ta.B.f\n", ":2: expected"),
                (first + "1\t70.0%\t7 ms\t1\ta.B.f\n" * 2, ":3: this row does not fit")]:
            with self.subTest(message):
                self.assertIn(message, self.fit([tree], status=2))
                self.assertFalse((self.scratch / "weights.h").exists())
