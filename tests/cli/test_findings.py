"""Each finding where it must fire, and where it must not."""
from cli.jfr_writer import Chunk
from profiles import call_tree, in_a_row, trace
from support import Case


class Findings(Case):
    def found(self, kind, profile):
        return [(row["function"], row["text"])
                for row in self.json("summary", "-", stdin=profile)["findings"]
                if row["kind"] == kind]

    def fires(self, kind, profile, function, saying):
        [(found, text)] = self.found(kind, profile)
        self.assertEqual(found, function)
        self.assertRegex(text, saying)

    def test_call_amplification(self):
        def scan(time, calls):
            return call_tree((0, "a.A.main", 10**6, 1), (1, "a.A.seek", 950_000, 50),
                             (2, "a.B.compare", time, calls))
        self.fires("call-amplification", scan(900_000, 250_000), "a.B.compare",
                   r"A.seek calls B.compare 5,000 times per call: 90.0% of all time")
        self.assertEqual(self.found("call-amplification", scan(900_000, 500)), [])
        self.assertEqual(self.found("call-amplification", scan(9000, 250_000)), [])

    def test_the_main_loop_of_each_thread_is_no_amplification(self):
        spans = [span for thread in "ab" for span in
                 [(thread, "run", 0, 500), *in_a_row(thread, "step", [2] * 200)]]
        self.assertEqual(self.found("call-amplification", trace(*spans)), [])

    def test_scattered(self):
        spread = "".join(f"main;job{n};copy 100\nmain;job{n} 150\n" for n in range(10))
        self.fires("scattered", spread, "copy", r"40.0% of the total itself.* at most 4.0%")
        self.assertEqual(self.found("scattered", spread + "main;bulk;copy 900\n"), [])
        hooked = "".join(f"main;job{n};malloc 100\n" for n in range(10))
        self.assertEqual(self.found("scattered", hooked), [])
        recursion = "".join(f"main{';fib' * depth} 100\n" for depth in range(1, 11))
        self.assertEqual(self.found("scattered", recursion), [])

    def test_overhead(self):
        def getter(time, calls):
            return call_tree((0, "a.A.main", 10**6, 1), (1, "a.A.get", time, calls))
        self.fires("overhead", getter(400_000, 2 * 10**6), "a.A.get",
                   r"40.0% .* 2,000,000 calls of about 200 ns")
        self.assertEqual(self.found("overhead", getter(400_000, 100_000)), [])
        self.assertEqual(self.found("overhead", getter(20_000, 200_000)), [])

    def test_outlier(self):
        self.fires("outlier", trace(*in_a_row("io", "flush", [10] * 40 + [900])), "flush",
                   r"slowest of 41 calls of flush took 900 µs.* on io at 400 µs")
        self.assertEqual(self.found("outlier", trace(*in_a_row("io", "f", [10] * 40 + [50]))), [])

    def test_an_outlier_is_laid_on_the_callee_that_caused_it(self):
        outer = list(in_a_row("t", "handle", [10] * 40 + [900]))
        inner = [("t", "query", start + 1, duration - 2) for _, _, start, duration in outer]
        self.fires("outlier", trace(*outer, *inner), "query", "898 µs")

    def test_the_levels_of_a_recursion_are_no_outliers(self):
        leaves = in_a_row("t", "fib", [10] * 40, start=1)
        self.assertEqual(self.found("outlier", trace(("t", "fib", 0, 500), *leaves)), [])

    def test_imbalance(self):
        def ranks(names, *durations):
            return trace(*((name, "solve", 0, time) for name, time in zip(names, durations)))
        numbered = [f"rank-{n}" for n in range(4)]
        self.fires("imbalance", ranks(numbered, 100, 100, 500, 100), "solve",
                   r"500 µs on rank-2, 2.5 times its mean of 200 µs over 4")
        self.assertEqual(self.found("imbalance", ranks(numbered, 100, 110, 120, 100)), [])
        unlike = ["main", "logger", "worker", "timer"]
        self.assertEqual(self.found("imbalance", ranks(unlike, 100, 100, 500, 100)), [])

    def test_what_half_of_the_ranks_do_is_a_role(self):
        def ranks(*sends):
            return trace(*((f"rank-{n}", "send" if time else "receive", 0, time or 200)
                           for n, time in enumerate(sends)))
        for idle in 0, 1:
            self.assertEqual(self.found("imbalance", ranks(*[198, idle, 202, idle] * 2)), [])
        self.fires("imbalance", ranks(198, 9, 900, 9, 198, 9, 202, 9), "send", "on rank-2")

    def test_interpreted(self):
        def recording(interpreted, compiled):
            chunk = Chunk().sample(("hot", "Interpreted"), times=interpreted)
            return chunk.sample(("hot", "JIT compiled"), times=compiled).bytes()
        self.fires("interpreted", recording(150, 50), "A.hot", r"interpreted.* in 75.0% of its")
        self.assertEqual(self.found("interpreted", recording(50, 150)), [])
        self.assertEqual(self.found("interpreted", recording(3, 1)), [])

    def test_few_samples(self):
        self.fires("few-samples", "a;b 20\na;c 5\n", None, "only 25 samples.* 20 percentage")
        self.assertEqual(self.found("few-samples", "a;b 200\na;c 50\n"), [])
        self.assertEqual(self.found("few-samples", call_tree((0, "a.A.f", 5, 1))), [])

    def test_at_most_two_of_a_kind_and_the_largest_first(self):
        spans = [span for n in range(8)
                 for span in in_a_row(f"t{'x' * n}", f"f{n}", [1] * 20 + [100 + n])]
        functions = [row["function"]
                     for row in self.json("summary", "-", stdin=trace(*spans))["findings"]]
        self.assertEqual(functions, ["f7", "f6"])
