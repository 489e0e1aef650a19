"""Threads change no byte, and a fleet merged in shards loses nothing."""
import json
import random

from profiles import perf, trace
from support import FIXTURES, Case, fixtures


class Jobs(Case):
    def same_for_any_jobs(self, *args, status=0):
        runs = [self.proftree(*args, "--jobs", jobs, status=status) for jobs in (1, 2, 7)]
        self.assertEqual({(run.stdout, run.stderr) for run in runs},
                         {(runs[0].stdout, runs[0].stderr)}, args)
        return runs[0]

    def test_the_first_input_may_be_the_slowest(self):
        files = [self.file(f"{n}.folded", f"main;f{n} 1\n" * (60000 if n == 0 else n) + "a b c\n")
                 for n in range(20)]
        done = self.same_for_any_jobs("summary", *files, "--json")
        self.assertEqual(json.loads(done.stdout)["total"], 60000 + sum(range(20)))
        self.assertEqual([line.split(": ")[2] for line in done.stderr.splitlines()],
                         list(map(str, files)))

    def test_every_format_beside_every_other(self):
        paths = [path for path, expect in fixtures() if not expect["args"]]
        chosen = {(path.parent.name, path.suffix): path for path in paths}.values()
        links = [self.scratch / f"{n}-{copy}" for n in range(len(chosen)) for copy in "ab"]
        for n, link in enumerate(links):
            link.symlink_to(list(chosen)[n // 2])
        stored = []
        for jobs in 1, 5:
            self.proftree("import", *links, "--db", f"{jobs}.db", "--jobs", jobs)
            stored.append(self.json("sql", "select * from function_metrics", f"{jobs}.db")["rows"])
        self.assertEqual(len({row["profile"] for row in stored[0]}), len(links))
        self.assertEqual(*stored)

    def test_the_first_error_is_reported_and_nothing_after_it(self):
        good, noisy = self.file("good", "a;b 1\n"), self.file("noisy", "a;b 1\na;c 2\nx y z\n")
        late = self.file("late", "a;b 1\n" * 50000 + "a;b -1\n")
        done = self.same_for_any_jobs("top", good, late, "missing", noisy, status=2)
        self.assertRegex(done.stderr, r"\Aproftree: \S*late:50001: .*negative.*\n\Z")
        self.refused("import", good, late, "--db", "x.db", "--jobs", 3, saying="negative")
        self.assertFalse((self.scratch / "x.db").exists())

    def test_a_folder_skips_the_same_members(self):
        for n in range(9):
            self.file(f"all/{n}", f"a;b {n}\na;c 1\n" + "a;b -1\n" * (n % 4 == 3))
        done = self.same_for_any_jobs("top", "all", "--json")
        self.assertEqual(json.loads(done.stdout)["total"], sum(range(1, 10)) - 4 - 8)
        self.same_for_any_jobs("top", "all", "--strict", status=2)

    def test_pipes_databases_and_folders_among_files(self):
        file = self.file("one/a.folded", "a;b 1\n")
        self.file("one/b.folded", "a;b 2\n")
        self.proftree("import", "one", file, "--db", "x.db", "--jobs", 4)
        costs = self.costs(file, "-", "x.db:one", "one", "x.db", "-j", 4, stdin="a;b 10\n")
        self.assertEqual(costs["b"], (18, 18, None))


class Fleet(Case):
    def shards(self, files, size):
        names = [f"shard-{start}.db" for start in range(0, len(files), size)]
        for n, name in enumerate(names):
            self.proftree("import", "--merge", *files[n * size:][:size], "--db", name)
        return names

    def check_same(self, files, shards, *questions):
        for *command, key in questions:
            direct = self.json(*command, *files)[key]
            self.assertTrue(direct, command)
            self.assertEqual(self.json(*command, *shards)[key], direct, command)

    def test_a_thousand_traces_keep_their_calls_spreads_times_and_labels(self):
        lengths = random.Random(1).sample(range(1, 5000), 1000)
        files = [self.file(f"host{n}.json", trace((f"t{n % 3}", "main", n, length + 2),
                                                  (f"t{n % 3}", f"f{n % 7}", n + 1, length))).name
                 for n, length in enumerate(lengths)]
        shards = self.shards(files, 125)
        main = self.functions(*shards)["main"]
        self.assertEqual((main["calls"], main["total"], main["min"], main["max"]),
                         (1000, (sum(lengths) + 2000) * 1000, (min(lengths) + 2) * 1000,
                          (max(lengths) + 2) * 1000))
        self.check_same(files, shards, ("top", "functions"), ("tree", "--by-thread", "nodes"),
                        ("timeline", "bins"), ("labels", "-n", 0, "labels"),
                        ("slowest", ".", "calls"))

    def test_lines_and_a_traces_tables(self):
        files = [self.file(f"{n}.txt", perf((0, f"p{n % 2}", f"main:3;work:{n % 3 + 7}"),
                                            (n, "p", "main:4"))) for n in range(6)]
        shards = self.shards(files, 5)  # The second is of one file.
        self.assertEqual([(row["line"], row["self"]) for row in
                          self.json("lines", "work", *shards)["lines"]],
                         [(line, 2_000_000) for line in (7, 8, 9)])
        self.check_same(files, shards, ("lines", ".", "lines"), ("labels", "labels"))
        for name in shards:
            (self.scratch / name).unlink()
        files = [FIXTURES / "paje/ring.trace", FIXTURES / "paje/bakery.trace"] * 3
        self.check_same(files, self.shards(files, 3), ("info", "messages"), ("info", "events"),
                        ("info", "variables"))

    def test_a_shard_can_be_named(self):
        files = [self.file(name, "a;b 3\n") for name in "xy"]
        stored = self.json("import", *files, "--merge", "--name", "both", "--db", "x.db")
        self.assertEqual([(row["name"], row["total"]) for row in stored["profiles"]], [("both", 6)])
