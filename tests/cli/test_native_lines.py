"""Lines, labels and modules of pprof, perf script and callgrind, as read and as exported."""
import random
import re
import subprocess
from collections import Counter

from cli.test_pprof import Profile, field
from support import FIXTURES, Case

TENANTS = FIXTURES / "pprof/tenants.pb.gz"
KILN = FIXTURES / "perf-script/kiln.txt"
SIEVE = FIXTURES / "callgrind/sieve.callgrind"


def perf_text(samples):
    """From (period, cpu, [(function, source)]), with each stack from its leaf up."""
    return "".join(
        f"app 7 [{cpu:03}] 1.{number:06}: {period} cycles:\n"
        + "".join(f"\t{'11a3':>16} {name} (/opt/app)\n  {source}\n" for name, source in stack)
        + "\n"
        for number, (period, cpu, stack) in enumerate(samples))


class Lines(Case):
    def rows(self, *args, pattern=".", **how):
        rows = self.json("lines", pattern, *args, **how)["lines"]
        return [row for row in rows if row["line"]]

    def lines(self, *args, **how):
        """{(name, file's name, line): (self, total)}"""
        return {(row["name"], row["file"].split("/")[-1], row["line"]): (row["self"], row["total"])
                for row in self.rows(*args, **how)}

    def labels(self, *args, **how):
        return {(row["key"], row["value"]): row["total"]
                for row in self.json("labels", *args, "--limit", 0, **how)["labels"]}

    def annotated(self, path, folder):
        """{line: (self, calls)} of the one source that callgrind_annotate finds in the folder."""
        text = subprocess.run(
            ["callgrind_annotate", "--auto=yes", "--show-percs=no", "--context=99",
             "--threshold=100", path],
            cwd=folder, check=True, capture_output=True, text=True).stdout
        found = []
        for cost, call in re.findall(r"^ *([\d,]+|\.)  (=>)?", text.split("-- Auto-ann")[1]
                                     .split("\n---")[1], re.M):
            found += [] if call else [[0, 0]]
            found[-1][bool(call)] += int(cost.replace(",", "").replace(".", "0"))
        return {number: tuple(costs) for number, costs in enumerate(found, 1) if any(costs)}


class Reading(Lines):
    def test_pprof_agrees_with_go_tool_pprof(self):
        ms = 10**6
        self.assertEqual(self.lines(TENANTS, pattern=r"main\.(mix|bill|audit)"), {
            ("main.mix", "tenants.go", 13): (260 * ms, 260 * ms),
            ("main.bill", "tenants.go", 19): (90 * ms, 350 * ms),
            ("main.audit", "tenants.go", 25): (0, 200 * ms),
            ("main.audit", "tenants.go", 27): (0, 150 * ms)})
        self.assertEqual(self.labels(TENANTS), {
            ("plan", "gold"): 200 * ms, ("plan", None): 150 * ms, ("tenant", "north"): 200 * ms,
            ("tenant", "south"): 100 * ms, ("tenant", None): 50 * ms})

    def test_pprof_numbers_repeated_keys_and_threads(self):
        profile = Profile().sample("f", 1, labels={"size": -8, "thread": "io", "none": 0})
        key, size, text = profile.string("op"), profile.string("size"), profile.string
        labels = [field(1, key) + field(2, text("read")), field(1, size) + field(4, text("kB")),
                  field(1, key) + field(2, text("write"))]
        profile.add(2, field(1, profile.location("f")) + field(2, 2)
                    + b"".join(field(3, label) for label in labels))
        self.assertEqual(self.labels("-", stdin=profile.bytes()), {
            ("op", "read, write"): 2, ("op", None): 1, ("size", "-8"): 1, ("size", "0 kB"): 2})

    def test_perf_agrees_with_perf_report_and_its_own_text(self):
        found = self.lines(KILN, "--metric", "cpu-clock-samples", "--strict")
        self.assertEqual({key: costs[0] for key, costs in found.items() if costs[0]},
                         {("mix", "kiln.c", 6): 11, ("fire", "kiln.c", 12): 6})
        stacks = [set(re.findall(r" (\w+)\+0x.*\n  ([\w.-]+):(\d+)", sample))
                  for sample in KILN.read_text().split("\n\n")]
        self.assertEqual({key: costs[1] for key, costs in found.items()},
                         Counter((name, file, int(line)) for stack in stacks
                                 for name, file, line in stack))

    def test_perf_source_lines_with_and_without_stacks(self):
        sources = ["a.c:3", "a.c:3 (discriminator 2)", "a b.h:4 (discriminator 1) (inlined)",
                   "??:0", "??:7", "a.c:?", "app[11a3]", "[kernel.kallsyms][ffff81]", "a.c:3"]
        stacks = perf_text((1, 0, [("f", source)]) for source in sources)
        alone = "".join(f"app 7 1.5: 1 cycles: {'11a3':>16} f (/opt/app)\n  {source} insn: 90\n"
                        for source in sources)
        for text in stacks, alone:
            self.assertEqual(self.lines("-", "--strict", stdin=text),
                             {("f", "a.c", 3): (3, 3), ("f", "a b.h", 4): (1, 1)})

    def test_perf_labels(self):
        headers = ["db 5/5 [000]", "writer 5/6 [010]", "db 8/8 [-01]", "my sh 9 [010]"]
        text = "".join(f"{header} 1.5: {2**i} cycles: {'11a3':>16} f (/opt/app)\n"
                       for i, header in enumerate(headers))
        self.assertEqual(self.labels("-", stdin=text), {
            ("process", "db (5)"): 3, ("process", "db (8)"): 4, ("process", "my sh"): 8,
            ("cpu", "0"): 1, ("cpu", "10"): 10, ("cpu", None): 4})

    def test_callgrind_agrees_with_callgrind_annotate(self):
        path = self.file("out", SIEVE.read_text().replace("/opt/sieve/", ""))
        expected = self.annotated(path, SIEVE.parent)
        rows = {row["line"]: row for row in self.rows(path) if row["file"] == "sieve.c"}
        self.assertEqual({line: row["self"] for line, row in rows.items()},
                         {line: costs[0] for line, costs in expected.items()})
        self.assertEqual({line for line, row in rows.items() if row["estimated"]}, {14, 23, 28})
        for line in 6, 33, 34:
            self.assertEqual(rows[line]["total"], sum(expected[line]))
        # The first of the four activations has a third of this line's self, and all of its calls.
        self.assertEqual(rows[14]["total"], expected[14][0] // 3 + expected[14][1])

    def test_callgrind_positions(self):
        text = ("positions: instr line\nevents: Ir\nfl=a.c\nfn=f\n0x10 10 1\n+2 +2 2\n+1 * 4\n"
                "fi=b.h\n+1 0x20 8\ncfi=a.c\ncfn=g\ncalls=1 +9 +70\n* -1 32\nfe=a.c\n"
                "jump=1 +4 +50\n* -21\n+1 * 16\nfn=g\n+1 +5 32\n+1 0 64\n")
        self.assertEqual(self.lines("-", "--strict", stdin=text), {
            ("f", "a.c", 10): (17, 17), ("f", "a.c", 12): (6, 6), ("f", "b.h", 32): (8, 8),
            ("f", "b.h", 31): (0, 32), ("g", "a.c", 15): (32, 32)})
        self.refused("lines", ".", "-", saying="no source lines",
                     stdin="positions: instr\nevents: Ir\nfn=f\n16 1\n")

    def test_a_position_that_is_no_number_loses_only_its_line(self):
        text = "events: Ir\nfl=a.c\nfn=f\n3 1\n4z 2\n+1 4\n9 8\n"
        self.assertEqual(self.lines("-", stdin=text),
                         {("f", "a.c", 3): (1, None), ("f", "a.c", 9): (8, None)})
        self.refused("lines", ".", "-", "--strict", stdin=text, saying="no line number")

    def test_a_database_keeps_lines_and_the_paths_of_modules(self):
        for path, module in [(TENANTS, "/opt/tenant/tenants"), (KILN, "/opt/app/kiln"),
                             (SIEVE, "/opt/sieve/sieve")]:
            database = path.stem + ".db"
            self.proftree("import", path, "--db", database)
            self.assertEqual(self.lines(database), self.lines(path))
            self.assertIn(module, self.text("sql", "select path from module", database).split())


class Exports(Lines):
    def exported(self, to, *args):
        self.proftree("export", *args, "--to", to, "-o", "out")
        return "out"

    def test_recordings_read_back(self):
        for args in [[TENANTS], [TENANTS, "--where", "tenant=north"], [TENANTS, "--hide", "mix"],
                     [TENANTS, "--focus", "audit"], [TENANTS, "--collapse-recursion"],
                     [TENANTS, TENANTS], [KILN], [KILN, "--collapse", "fire"],
                     [KILN, "--from", "10ms"], [KILN, "--thread", "kiln"]]:
            with self.subTest(args):
                self.assertEqual(self.lines(self.exported("pprof", *args)), self.lines(*args))
                self.assertEqual(self.labels("out"), self.labels(*args))
                self.assertEqual(self.costs("out"), self.costs(*args))
                self.assertEqual(self.lines(self.exported("callgrind", *args)), self.lines(*args))

    def test_by_label_keeps_its_leaves(self):
        args = TENANTS, "--by-label", "tenant"
        self.assertEqual(self.outline(self.exported("pprof", *args)), self.outline(*args))
        self.assertEqual(self.labels("out"), self.labels(TENANTS))
        costs = self.costs(self.exported("callgrind", *args))
        self.assertEqual({name: row[:2] for name, row in costs.items()},
                         {name: row[:2] for name, row in self.costs(*args).items()})

    def test_random_recursion_reads_back(self):
        for seed in range(8):
            pick = random.Random(seed)
            path = self.file("in.txt", perf_text(
                (pick.randint(1, 99), pick.randrange(3),
                 [(pick.choice("fgh"), pick.choice(["a.c:1", "a.c:2", "b.h:1", "??:0"]))
                  for _ in range(pick.randint(1, 7))]) for _ in range(30)))
            for to in "callgrind", "pprof":
                self.assertEqual(self.lines(self.exported(to, path)), self.lines(path), seed)
            self.assertEqual(self.labels("out"), self.labels(path))
            done = self.proftree("export", path, "-o", "x.pprof")
            self.assertIn("once for each file", done.stderr)

    def test_a_call_graph_keeps_its_lines_and_counts_or_says_that_it_does_not(self):
        self.assertEqual(self.lines(self.exported("callgrind", SIEVE)), self.lines(SIEVE))
        self.assertEqual({name: (row[0], row[2]) for name, row in self.costs("out").items()},
                         {name: (row[0], row[2]) for name, row in self.costs(SIEVE).items()})
        for args in ["--to", "pprof"], ["--to", "callgrind", "--hide", "grind"]:
            self.assertRegex(self.proftree("export", SIEVE, *args, "-o", "out").stderr,
                             "lines of a call graph .* left out")

    def test_callgrind_annotate_shows_exported_lines(self):
        path = self.scratch / self.exported("callgrind", KILN, "--metric", "cpu-clock-samples")
        found = self.annotated(path, KILN.parent)
        self.assertEqual([found[line] for line in (6, 12, 25, 26)],
                         [(11, 0), (6, 11), (0, 3), (0, 8)])
