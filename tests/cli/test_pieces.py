"""Lines, bins and labels add up, on seeded inputs that are summed here, and on fixtures."""
import json
import random
from collections import Counter

from profiles import perf, trace
from support import Case, fixtures

MS = 1_000_000
NAMES = "abcdef"


def random_samples(seed):
    rand = random.Random(seed)
    times = sorted(rand.randrange(20_000) / 1000 for _ in range(300))
    return [(time - times[0], rand.choice(["web", "db"]),
             ";".join(rand.choice(NAMES) + rand.choice(["", ":1", ":2", ":3"])
                      for _ in range(rand.randint(1, 6)))) for time in times]


def random_spans(seed):
    """Nested calls on two threads, in microseconds; some last no time."""
    rand, spans = random.Random(seed), [("t0", "a", 0, 9000), ("t1", "b", 0, 7000)]
    for thread, _, start, length in spans:
        edges = sorted(rand.sample(range(start + 1, start + length), 6)) if length > 60 else []
        spans += [(thread, rand.choice(NAMES), first, rand.choice([0] + [last - first] * 5))
                  for first, last in zip(edges[::2], edges[1::2])]
    return spans


def frames(stack):
    return [(name, int(line) if line else None)
            for name, _, line in (frame.partition(":") for frame in stack.split(";"))]


TRANSFORMS = {
    (): lambda stack: stack,
    ("--hide", "^[ab]$"): lambda stack: [frame for frame in stack if frame[0] not in "ab"]
    or [("[hidden]", None)],
    ("--drop", "^c$"): lambda stack: [] if "c" in dict(stack) else stack,
    ("--focus", "^d$"): lambda stack: stack[[*dict(enumerate(n for n, _ in stack)).values(), "d"]
                                            .index("d"):],
    ("--collapse", "^e$"): lambda stack: stack[:[*(n for n, _ in stack), "e"].index("e") + 1],
}


class Seeded(Case):
    def inputs(self, text):
        self.proftree("import", self.file("in", text), "--db", "db", "--name", len(text))
        return "in", "db"

    def test_lines_bins_and_labels_under_each_transform(self):
        samples = random_samples(1)
        inputs = self.inputs(perf(*samples))
        for flags, transform in TRANSFORMS.items():
            kept = [(round(time * 1000) * MS, process, stack) for time, process, text in samples
                    if (stack := transform(frames(text)))]
            selfs = Counter(stack[-1] for *_, stack in kept)
            totals = Counter(frame for *_, stack in kept for frame in set(stack))
            for source in inputs:
                with self.subTest(flags=flags, source=source):
                    self.assertEqual({(row["name"], row["line"]): (row["self"], row["total"])
                                      for row in self.json("lines", ".", source, *flags)["lines"]},
                                     {key: (selfs[key] * MS, totals[key] * MS) for key in totals})
                    report = self.json("timeline", source, *flags, "--bins", 23)
                    self.assertLessEqual(len(report["bins"]), 23)
                    self.assertEqual({row["start"]: row["total"] // MS for row in report["bins"]
                                      if row["total"]},
                                     Counter(time - time % report["step"] for time, *_ in kept))
                    self.assertEqual({row["value"]: row["total"] // MS for row in
                                      self.json("labels", source, *flags)["labels"]},
                                     Counter(process for _, process, _ in kept))

    def test_filters_combine(self):
        samples = random_samples(2)
        chosen = [frames(stack)[-1] for time, process, stack in samples
                  if process == "db" and 5000 <= round(time * 1000) < 12000]
        flags = "--where", "process=^d", "--from", "5s", "--until", "12s"
        for source in self.inputs(perf(*samples)):
            self.assertEqual({name: row[0] // MS for name, row in self.costs(source, *flags).items()
                              if row[0]}, Counter(name for name, _ in chosen))
            self.assertEqual({(row["name"], row["line"]): row["self"] // MS for row in
                              self.json("lines", ".", source, *flags)["lines"] if row["self"]},
                             Counter(chosen))

    def test_whole_bins_equal_a_window_in_costs_and_calls(self):
        for seed in range(3):
            spans = random_spans(seed)
            file, database = self.inputs(trace(*spans) + " " * seed)
            for first, last in (0, 5), (1235, 4000), (6995, 9000), (3000, 3005):
                flags = "--from", f"{first}us", "--until", f"{last}us"
                self.assertEqual(self.json("tree", database, *flags, "--by-thread"),
                                 self.json("tree", file, *flags, "--by-thread"))
                calls = Counter(name for _, name, start, length in spans
                                if start < last and (start + length > first or start == first))
                self.assertEqual({name: row[2] for name, row in
                                  self.costs(database, *flags).items()}, calls)

    def test_the_slowest_calls_are_those_of_the_input(self):
        spans = random_spans(5)
        expected = sorted((-length, start, thread) for thread, name, start, length in spans
                          if name == "c")
        for source in self.inputs(trace(*spans)):
            rows = self.json("slowest", "^c$", source, "-n", 0)["calls"]
            self.assertEqual([(-row["duration"] // 1000, row["start"] // 1000, row["thread"])
                              for row in rows], expected)

    def test_merging_does_not_depend_on_the_order(self):
        names = [self.file(f"run{seed}", perf(*random_samples(seed)[:100 * seed])).name
                 for seed in (1, 2, 3)]
        for command in ["lines", "."], ["timeline"], ["labels"]:
            self.assertEqual(self.json(*command, *names), self.json(*command, *names[::-1]))
        self.assertEqual(self.json("lines", ".", *names, "--where", "input=run2")["lines"],
                         self.json("lines", ".", "run2")["lines"])


class OfFixtures(Case):
    def ask(self, *args):
        done = self.proftree(*args, "--json", status=(0, 2))
        return None if done.returncode else json.loads(done.stdout)

    def test_each_adds_up_and_a_database_gives_the_same(self):
        seen = Counter()
        for number, (path, expect) in enumerate(fixtures()):
            if expect["format"] not in ("jfr", "pprof", "perf-script", "callgrind", "cpuprofile",
                                        "gecko", "speedscope", "chrome-trace", "paje", "rules"):
                continue
            self.proftree("import", path, *expect["args"], "--db", "db", "--name", number)
            for command, key, column in [(["lines", "."], "lines", "self"),
                                         (["timeline"], "bins", "total"),
                                         (["labels"], "labels", "total"),
                                         (["slowest", "."], "calls", None)]:
                with self.subTest(path.name, command=command):
                    report = self.ask(*command, path, *expect["args"])
                    stored = self.ask(*command, f"db:{number}")
                    self.assertEqual(report and report[key], stored and stored[key])
                    seen[key] += bool(report)
                    sums = Counter()
                    for row in report[key] if report and column else []:
                        sums[row.get("key")] += row[column]
                    self.assertLessEqual(set(sums.values()), {report and report["total"]})
        self.assertGreater(min(seen.values()), 3)
