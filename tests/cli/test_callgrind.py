"""Callgrind files: what is exact, what is capped, and the tree that is drawn from them."""
import random
from collections import Counter

from support import FIXTURES, Case


def graph(selfs, calls):
    """A file from {function: self} and {(caller, callee): cost}, with one call per pair."""
    blocks = {name: f"fn={name}\n1 {cost}\n" for name, cost in selfs.items()}
    for (caller, callee), cost in calls.items():
        blocks[caller] += f"cfn={callee}\ncalls=1 1\n1 {cost}\n"
    return "events: Ir\n" + "".join(blocks.values())


class Reading(Case):
    def test_inner_activations_are_merged_and_counted_once(self):
        text = graph({"main": 1, "even": 2, "odd": 4, "even'2": 8, "odd'2": 16},
                     {("main", "even"): 30, ("even", "odd"): 28, ("odd", "even'2"): 24,
                      ("even'2", "odd'2"): 16})
        self.assertEqual(self.costs("-", stdin=text),
                         {"main": (1, 31, None), "even": (10, 30, 2), "odd": (20, 28, 2)})

    def test_without_such_names_a_cycle_caps_its_members(self):
        text = graph({"main": 1, "even": 10, "odd": 20},
                     {("main", "even"): 30, ("even", "odd"): 44, ("odd", "even"): 24})
        costs = self.costs("-", stdin=text)
        self.assertEqual((costs["even"][1], costs["odd"][1]), (30, 30))
        self.assertIn("upper bounds", self.text("summary", "-", stdin=text))

    def test_yappi_loses_self_in_a_recursion_and_has_places_in_its_names(self):
        main, walk = "main a b.py:1", "Tree.walk a b.py:7"
        text = graph({main: 10, walk: 60}, {(main, walk): 90, (walk, walk): 50})
        text = "creator: yappi\n" + text.replace("Ir\n", "Ticks\nfl=a b.py\n")
        self.assertEqual({name: cost[:2] for name, cost in self.costs("-", stdin=text).items()},
                         {"main": (10_000, 100_000), "Tree.walk": (60_000, 90_000),
                          "[in no function's self]": (30_000, 30_000)})
        self.assertIn("a b.py:1 or below", self.text("summary", "-", "--width", 0, stdin=text))

    def test_stackprof_writes_no_self_for_c_functions(self):
        text = "creator: stackprof\n" + graph({"f": 12, "new": 0}, {("f", "new"): 155})
        self.assertEqual(self.costs("-", stdin=text),
                         {"f": (12, 167, None), "new": (155, 155, None)})

    def test_a_samplers_calls_are_no_counts(self):
        body = "events: hits microseconds\nfn=g\n6 27 {0}\nfn=f\ncfn=g\ncalls=27 6\n11 27 {0}\n"
        for creator, time, calls in ("rbspy", 0, None), ("pprofile", 0, None), ("pprofile", 9, 27):
            report = self.json("top", "-", stdin=f"creator: {creator}\n" + body.format(time))
            self.assertEqual([(row["total"], row["calls"]) for row in report["functions"]],
                             [(27, calls), (27, None)])
            self.assertEqual("last line" in str(report["notes"]), creator == "rbspy")

    def test_sizes_are_binary_only_from_pprof(self):
        for header, total in [("events: space(kB)", 3 << 10), ("events: space(GB)", 3 << 30),
                              ("events: cpu(hrs)", 3 * 3600 * 10**9), ("events: Heap_(kB)", 3000),
                              ("creator: other\nevents: space(kB)", 3000)]:
            self.assertEqual(self.json("top", "-", stdin=header + "\nfn=f\n1 3\n")["total"], total)

    def test_cachegrind_cut_before_its_summary(self):
        text = "desc: I1 cache: 32768 B\ncmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n1 5\n2 70\n"
        self.assertEqual(self.json("top", "-", "--strict", stdin=text + "summary: 75")["total"], 75)
        for cut, total in (text, 75), (text[:-2], 5), (text + "summ", 75):
            report = self.json("top", "-", stdin=cut)
            self.assertEqual(report["total"], total)
            self.assertRegex(report["warnings"][0], "cut short.*summary:")
        for other in "version: 1\n" + text, text + "cfn=g\ncalls=1 1\n1 0\n":
            self.assertEqual(self.json("top", "-", stdin=other)["warnings"], [])

    def test_negative_events_are_refused_one_by_one(self):
        text = "events: Ir Dr Dw\nfn=f\n1 5 2 -1\nfn=g\n1 -9 4 3\ntotals: -4 6 2\n"
        report = self.json("top", "-", "--strict", stdin=text)
        self.assertEqual((report["metric"], report["total"]), ("Dr", 6))
        self.refused("top", "-", "--metric", "Dw", stdin=text, saying="negative.*It has: Dr")

    def test_diff_compares_one_event(self):
        before = self.file("before", "events: Ir Dr\nfn=f\n1 100 7\n")
        for events, metric, total in ("Dr Ir", "Dr", 9), ("Dw Ir", "Ir", 120), ("Dw Dr", "Dr", 120):
            report = self.json("diff", before, "-", stdin=f"events: {events}\nfn=f\n1 9 120\n")
            self.assertEqual((report["metric"], report["total"], report["notes"]),
                             (metric, total, []))

    def test_direct_recursion(self):
        text = graph({"main": 1, "fib": 9}, {("main", "fib"): 9, ("fib", "fib"): 20})
        self.assertEqual(self.costs("-", stdin=text)["fib"], (9, 9, 2))

    def test_a_callees_file_holds_for_one_call(self):
        text = ("events: Ir\nfl=a.c\nfn=main\ncfn=f\ncfi=b.c\ncalls=1 1\n1 5\n"
                "cfn=f\ncalls=2 1\n1 3\nfi=inline.h\n9 1\nfn=f\n1 3\nfl=b.c\nfn=f\n1 5\n")
        self.assertEqual([(row["name"], row["file"], row["self"], row["calls"])
                          for row in self.json("top", "-", stdin=text)["functions"]],
                         [("f", "b.c", 5, 1), ("f", "a.c", 3, 2), ("main", "a.c", 1, None)])

    def test_a_callee_without_its_file_is_the_only_one_of_its_name(self):
        text = "events: Ir\nfl=a.c\nfn=main\ncfn=f\ncalls=4 1\n1 5\nfl=b.c\nfn=f\n1 5\n"
        self.assertEqual(self.costs("-", stdin=text), {"main": (0, 5, None), "f": (5, 5, 4)})

    def test_names_defined_on_jumps_twice_or_with_large_numbers(self):
        text = ("positions: instr line\nevents: Ir\nfn=(below main)\n0x10 7 0x10\n"
                "jfn=(99999999999) far\njcnd=1/1 +2 *\n+1 *\nfn=(99999999999)\n* * 2\n"
                "fn=(1) a\n* * 4\nfn=(1) b\n* * 8\n")
        self.assertEqual({name: cost[0] for name, cost in self.costs("-", stdin=text).items()},
                         {"(below main)": 16, "far": 2, "a": 4, "b": 8})

    def test_parts_are_summed_by_event_name(self):
        text = "events: A B\nfn=f\n1 1 10\ntotals: 1 10\npart: 2\nevents: B\nfn=f\n1 5\ntotals: 5\n"
        report = self.json("top", "-", "--metric", "B", "--strict", stdin=text)
        self.assertEqual(report["total"], 15)

    def test_units(self):
        for header, unit, total in [("events: Time_(10ns)", "ns", 30),
                                    ("events: cpu(ms)", "ns", 3e6),
                                    ("creator: xdebug 2.9.8\nevents: Time", "ns", 3000),
                                    ("event: t : sysTime (elapsed us)\nevents: t", "ns", 3000),
                                    ("events: Bytes", "bytes", 3), ("events: B", "count", 3)]:
            with self.subTest(header):
                report = self.json("top", "-", stdin=header + "\nfn=f\n1 3\n")
                self.assertEqual((report["unit"], report["total"]), (unit, total))

    def test_memory_that_xdebug_saw_freed(self):
        text = "creator: xdebug 2.9.8\nevents: Time Memory\nfn=f\n1 3 -64\n1 1 8\nsummary: 4 8\n"
        self.assertEqual(self.json("top", "-", "--metric", "Memory", stdin=text)["total"], 8)

    def test_faults_are_warnings(self):
        for text, warning in [("events: Ir\nfn=f\n1 3\ntotals: 4\n", "add up to 3, but line 4"),
                              ("creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 3\n2 4",
                               "cut short"),
                              ("events: Ir\nfn=f\n1 3\ncfn=g\ncalls=1 1\n", "no cost line"),
                              ("events: Ir\nfn=(4)\n1 3\n", "a number and no name"),
                              ("My profile\nevents: Ir\nfn=f\n1 3\n", "skipped lines")]:
            with self.subTest(warning):
                report = self.json("top", "-", stdin=text)
                self.assertEqual(report["total"], 3)
                self.assertRegex(report["warnings"][0], warning)

    def test_errors(self):
        for line, message in [("1 -3", ":3: .*negative"), ("1 1,000", ":3: .*a whole number"),
                              (f"1 {2**63}", r":3: .*2\^63"), ("1 2 3", ":3: .*more numbers"),
                              (f"1 {2**62}\nfn=g\n1 {2**62}", r"2\^63"),
                              ("calls=1 1", ":3: calls=")]:
            with self.subTest(line):
                self.refused("top", "-", stdin=f"events: Ir\nfn=f\n{line}\n", saying=message)
        self.refused("top", "-", stdin="creator: me\nevents: a party\n", saying="not a profile")
        self.refused("top", "-", "--format", "callgrind", stdin="hello\n", saying="no events:")


class Unfolding(Case):
    def selfs(self, text):
        sums = Counter()
        for node in self.json("tree", "-", stdin=text)["nodes"]:
            sums[node["name"]] += node["self"]
        return +sums

    def test_a_shared_function_is_apportioned(self):
        text = graph({"main": 0, "a": 0, "b": 0, "c": 20, "d": 80},
                     {("main", "a"): 75, ("main", "b"): 25, ("a", "c"): 75, ("b", "c"): 25,
                      ("c", "d"): 80})
        self.assertEqual(
            [(node["name"], node["total"], node["calls"])
             for node in self.json("tree", "-", stdin=text)["nodes"]],
            [("main", 100, None), ("a", 75, 1), ("c", 75, 1), ("d", 60, None),
             ("b", 25, 1), ("c", 25, 1), ("d", 20, None)])

    def test_a_cycle_with_two_entries_keeps_its_callers_totals(self):
        text = graph({"a": 0, "b": 0, "x": 90, "y": 5, "z": 5},
                     {("a", "x"): 60, ("b", "y"): 40, ("x", "y"): 30, ("y", "z"): 60,
                      ("z", "x"): 55})
        self.assertEqual(self.outline("-", stdin=text),
                         [(0, "a", 60), (1, "x", 60), (0, "b", 40), (1, "y", 40), (2, "z", 35),
                          (3, "x", 30)])

    def test_a_cycle_that_nothing_calls_has_a_root(self):
        text = graph({"x": 1, "y": 2}, {("x", "y"): 3, ("y", "x"): 3})
        self.assertEqual(self.outline("-", stdin=text), [(0, "x", 3), (1, "y", 2)])

    def test_any_graph_keeps_every_self_and_draws_only_its_own_calls(self):
        for seed in range(12):
            rand = random.Random(seed)
            selfs = {f"f{n}": rand.randrange(1, 1000) for n in range(9)}
            calls = {tuple(rand.choices(list(selfs), k=2)): rand.randrange(10**rand.randrange(6))
                     for _ in range(18)}
            with self.subTest(seed):
                text = graph(selfs, calls)
                self.assertEqual(self.selfs(text), selfs)
                rows, path = self.outline("-", stdin=text), []
                for depth, name, _ in rows:
                    path[depth:] = [name]
                    self.assertTrue(depth == 0 or tuple(path[-2:]) in calls)
                backwards = graph(dict(reversed(selfs.items())), dict(reversed(calls.items())))
                self.assertEqual(self.outline("-", stdin=backwards), rows)

    def test_too_many_paths_leave_a_remainder(self):
        selfs, calls = {"top40": 2**50}, {}
        for level in range(40):
            selfs[f"top{level}"] = 0
            for side in (f"left{level}", f"right{level}"):
                selfs[side] = 0
                calls[f"top{level}", side] = calls[side, f"top{level + 1}"] = 2**49
        text = graph(selfs, calls)
        self.assertEqual(self.selfs(text), {"[remainder]": 2**50})

    def test_a_ring_longer_than_the_limit_on_divided_paths(self):
        size = 60_000
        text = graph({f"f{n}": 1 for n in range(size)},
                     {(f"f{n}", f"f{(n + 1) % size}"): size for n in range(size)})
        self.assertEqual(len(self.json("summary", "-", stdin=text)["hot_path"]), size)


class PartialCalls(Case):
    def test_json_marks_the_rows_that_text_marks(self):
        file = FIXTURES / "callgrind/sieve.callgrind"
        for flags in [], ["--collapse-recursion"]:
            report = self.json("calls", "^main$", file, *flags)["functions"][0]
            links = [link for link in report["callees"] if link["calls"] is not None]
            self.assertEqual({link["calls_partial"] for link in links}, {bool(flags)})
            text = self.text("calls", "^main$", file, *flags, "--width", 0)
            self.assertEqual(f"~{links[0]['calls']} " in text, bool(flags), text)
