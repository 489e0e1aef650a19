"""Threads, their imbalance, and the spread of single calls."""
import math
import random

from profiles import in_a_row, trace
from support import Case

RANKS = trace(("rank-0", "work", 0, 10), ("rank-0", "wait", 10, 50),
              ("rank-1", "work", 0, 20), ("rank-1", "wait", 20, 40),
              ("rank-2", "work", 0, 60), ("rank-2", "save", 60, 5))


class Threads(Case):
    def test_views_merge_threads_unless_asked(self):
        self.assertEqual(self.outline("-", stdin=RANKS),
                         [(0, "wait", 90_000), (0, "work", 90_000), (0, "save", 5000)])
        self.assertEqual(self.outline("-", "--by-thread", stdin=RANKS)[:3],
                         [(0, "rank-2", 65_000), (1, "work", 60_000), (1, "save", 5000)])

    def test_a_function_is_measured_only_among_threads_named_alike(self):
        threads = trace(("pool-1", "f", 0, 10), ("pool-2", "f", 0, 30), ("main", "f", 0, 900),
                        ("main", "g", 900, 5), ("io-1", "f", 0, 7), ("io-2", "f", 0, 7))
        rows = self.json("threads", "-", stdin=threads)["functions"]
        self.assertEqual([(row["name"], row["imbalance"], row["peers"], row["slowest"])
                          for row in rows], [("f", 1.5, 2, "pool-2"), ("f", 1, 2, "io-1")])

    def test_helpers_with_their_ranks_name_are_no_peers(self):
        samples = [(1, "solve", 900), (2, "solve", 290), (3, "solve", 10), (4, "poll", 2),
                   (5, "poll", 2)]
        text = "".join(f"app {tid} 1.00000{tid}: {cost} cycles:\n\t1 {name} (/app)\n\n"
                       for tid, name, cost in samples)
        report = self.json("threads", "-", stdin=text)
        self.assertEqual(len(report["threads"]), 5)
        self.assertEqual([(row["name"], row["mean"], row["peers"]) for row in report["functions"]],
                         [("solve", 400, 3)])

    def test_the_limit_is_the_number_of_rows(self):
        text = self.text("threads", "-", "--limit", 1, stdin=RANKS)
        self.assertRegex(text, r"1 of 3 threads(.|\n)*1 of 3 functions")

    def test_threads_with_no_cost_are_not_taken_for_no_threads(self):
        self.assertIn("No thread has", self.text("threads", "-", "--drop", ".", stdin=RANKS))
        self.assertIn("does not say which", self.text("threads", "-", stdin="a;b 1\n"))

    def test_the_fastest_call_of_a_thread_is_no_slower_than_its_slowest(self):
        """2^20 ns is at the very start of a bucket of durations."""
        calls = trace(("a", "f", 0, 1), ("b", "f", 0, 1048.576), ("b", "f", 5000, 1048.576))
        row = self.functions("-", "--thread", "b", stdin=calls)["f"]
        self.assertEqual((row["min"], row["median"], row["max"]), (2**20,) * 3)

    def test_cost_and_imbalance(self):
        report = self.json("threads", "-", stdin=RANKS)
        self.assertEqual([(row["name"], row["total"]) for row in report["threads"]],
                         [("rank-2", 65_000), ("rank-0", 60_000), ("rank-1", 60_000)])
        work = report["functions"][0]
        self.assertEqual([work[key] for key in ("name", "max", "mean", "imbalance", "slowest")],
                         ["work", 60_000, 30_000, 2, "rank-2"])

    def test_thread_narrows_every_command(self):
        for command in ["summary"], ["tree"], ["top"], ["hot"], ["threads"], ["calls", "work"]:
            report = self.json(*command, "-", "--thread", "rank-[01]", stdin=RANKS)
            self.assertEqual(report["total"], 120_000, command)
        self.refused("top", "-", "--thread", "main", stdin=RANKS, saying="matches no thread")

    def test_by_thread_splits_functions_and_paths(self):
        rows = self.json("top", "-", "--by-thread", "--focus", "work", stdin=RANKS)["functions"]
        self.assertEqual([(row["thread"], row["self"], row["max"]) for row in rows],
                         [("rank-2", 60_000, 60_000), ("rank-1", 20_000, 20_000),
                          ("rank-0", 10_000, 10_000)])
        path = self.json("hot", "-", "--by-thread", stdin=RANKS)["paths"][0]
        self.assertEqual(path["frames"], ["rank-2", "work"])

    def test_a_profile_without_threads_says_so(self):
        self.assertIn("does not say which thread", self.text("threads", "-", stdin="a;b 1\n"))


class Spread(Case):
    def test_percentiles_are_within_one_percent(self):
        rand = random.Random(7)
        durations = [int(10 ** rand.uniform(0, 6)) for _ in range(2000)]
        row = self.functions("-", stdin=trace(*in_a_row("t", "f", durations)))["f"]
        ordered = sorted(durations)
        self.assertEqual((row["min"], row["max"]), (ordered[0] * 1000, ordered[-1] * 1000))
        for key, share in ("median", 0.5), ("p95", 0.95), ("p99", 0.99):
            true = ordered[math.ceil(share * len(ordered)) - 1] * 1000
            self.assertAlmostEqual(row[key], true, delta=true / 100)
        self.assertEqual((row["slowest_thread"], row["slowest_start"]),
                         ("t", sum(durations[:durations.index(ordered[-1])]) * 1000))

    def test_sort_by_max_and_calls_show_it(self):
        spans = trace(*in_a_row("t", "steady", [30] * 10), *in_a_row("u", "spiky", [1, 90, 1]))
        rows = self.json("top", "-", "--sort", "max", stdin=spans)["functions"]
        self.assertEqual([row["name"] for row in rows], ["spiky", "steady"])
        self.assertIn("max 90 µs on u at 1 µs", self.text("calls", "spiky", "-", stdin=spans))

    def test_it_follows_the_choice_of_thread(self):
        row = self.functions("-", "--thread", "rank-[01]", stdin=RANKS)["work"]
        self.assertAlmostEqual(row["max"], 20_000, delta=200)
        self.assertEqual(row["slowest_thread"], "rank-1")

    def test_it_is_unknown_once_a_transform_removes_some_calls(self):
        spans = trace(("t", "a", 0, 10), ("t", "f", 1, 5), ("t", "f", 20, 7))
        self.assertEqual(self.functions("-", stdin=spans)["f"]["max"], 7000)
        self.assertIsNone(self.functions("-", "--focus", "^a$", stdin=spans)["f"]["max"])

    def test_a_window_clips_spans(self):
        self.assertEqual(self.costs("-", "--from", "15us", "--until", "0.03ms", stdin=RANKS),
                         {"work": (20_000, 20_000, 2), "wait": (25_000, 25_000, 2)})
        self.refused("top", "-", "--from", "1s", stdin="a;b 1\n", saying="need timestamps")
