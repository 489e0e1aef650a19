"""Functions, paths, callers and transforms, on trees small enough to sum by eye."""
import json

from cli.jfr_writer import Chunk
from profiles import call_tree
from support import Case

STACKS = """main;parse;read 30
main;parse 10
main;walk;walk;walk;visit 25
main;walk;visit 15
main;report;read 15
main 5
"""
JAVA = call_tree((0, "app.Main.main", 1000, 1),
                 (1, "app.io.Reader.load", 700, 2),
                 (2, "app.io.Reader.fill", 400, 20),
                 (3, "app.io.Disk.read", 300, 40),
                 (2, "app.util.Text.trim", 100, 50),
                 (1, "app.util.Text.trim", 200, 150))


class Analysis(Case):
    def test_recursion_counts_once(self):
        self.assertEqual(self.costs("-", stdin=STACKS)["walk"], (0, 40, None))

    def test_cost_per_call_sums_over_nodes(self):
        trim = self.functions("-", stdin=JAVA)["app.util.Text.trim"]
        self.assertEqual([trim[key] for key in ("self", "total", "calls", "per_call")],
                         [300_000, 300_000, 200, 1500])

    def test_orders(self):
        def first_two(order):
            rows = self.json("top", "-", "--sort", order, "--limit", 2, stdin=JAVA)["functions"]
            return [row["name"].rpartition(".")[2] for row in rows]
        self.assertEqual(first_two("self"), ["read", "trim"])
        self.assertEqual(first_two("total"), ["main", "load"])
        self.assertEqual(first_two("calls"), ["trim", "read"])
        self.assertEqual(first_two("per-call"), ["main", "load"])
        self.assertEqual(first_two("name"), ["main", "read"])

    def test_tree_is_in_preorder_with_the_heaviest_first(self):
        self.assertEqual(self.outline("-", stdin="a;x 1\nb;y 2\nb;z 5\n"),
                         [(0, "b", 7), (1, "z", 5), (1, "y", 2), (0, "a", 1), (1, "x", 1)])

    def test_depth_and_min_percent_cut_the_tree(self):
        self.assertEqual(self.outline("-", "--depth", 2, stdin=STACKS),
                         [(0, "main", 100), (1, "parse", 40), (1, "walk", 40), (1, "report", 15)])
        self.assertEqual(self.outline("-", "--min-percent", 30, stdin=STACKS),
                         [(0, "main", 100), (1, "parse", 40), (2, "read", 30), (1, "walk", 40)])

    def test_inverted_tree(self):
        self.assertEqual(self.outline("-", "--invert", stdin="a;b;c 3\na;c 2\na;b 1\n"),
                         [(0, "c", 5), (1, "b", 3), (2, "a", 3), (1, "a", 2),
                          (0, "b", 1), (1, "a", 1)])

    def test_hot_path_stops_where_self_outweighs_the_heaviest_child(self):
        path = self.json("summary", "-", stdin="a;b 10\na;b;c 9\na;b;d 8\na;e 20\n")["hot_path"]
        self.assertEqual([(node["name"], node["total"]) for node in path], [("a", 47), ("b", 27)])

    def test_hot_paths_are_ranked_by_self(self):
        paths = self.json("hot", "-", "--limit", 2, stdin=STACKS)["paths"]
        self.assertEqual([(path["frames"], path["self"]) for path in paths],
                         [(["main", "parse", "read"], 30),
                          (["main", "walk", "walk", "walk", "visit"], 25)])

    def test_callers_and_callees_count_a_pair_once_per_stack(self):
        [walk] = self.json("calls", "walk", "-", stdin=STACKS)["functions"]
        self.assertEqual([(row["name"], row["total"]) for row in walk["callers"]],
                         [("main", 40), ("walk", 25)])
        self.assertEqual([(row["name"], row["total"]) for row in walk["callees"]],
                         [("visit", 40), ("walk", 25)])

    def test_callers_give_their_calls(self):
        [trim] = self.json("calls", "trim$", "-", stdin=JAVA)["functions"]
        self.assertEqual([(row["name"], row["calls"], row["per_call"]) for row in trim["callers"]],
                         [("app.Main.main", 150, 1333), ("app.io.Reader.load", 50, 2000)])


class Patterns(Case):
    def chosen(self, pattern):
        return set(self.costs("-", "--focus", pattern, stdin="größe 1\ngrosse 2\nGRÖSSE 4\n"))

    def test_they_match_characters(self):
        self.assertEqual(self.chosen("^gr[öo](ß|ss)e$"), {"größe", "grosse"})
        self.assertEqual(self.chosen("^.{5}$"), {"größe"})
        self.assertEqual(self.chosen("(?i)grö"), {"größe", "GRÖSSE"})

    def test_bytes_that_are_spelled_out_still_match(self):
        self.assertEqual(self.chosen(r"^gr\xc3\xb6"), {"größe"})


class Transforms(Case):
    def test_focus_merges_the_outermost_matches(self):
        self.assertEqual(self.outline("-", "--focus", "^read$", stdin=STACKS), [(0, "read", 45)])
        self.assertEqual(self.json("top", "-", "--focus", "walk", stdin=STACKS)["total"], 40)

    def test_drop_removes_whole_stacks(self):
        self.assertEqual(self.outline("-", "--drop", "walk|read", stdin=STACKS),
                         [(0, "main", 15), (1, "parse", 10)])

    def test_hide_charges_the_caller_and_keeps_the_callees(self):
        costs = self.costs("-", "--hide", "fill", stdin=JAVA)
        self.assertNotIn("app.io.Reader.fill", costs)
        self.assertEqual(costs["app.io.Reader.load"], (300_000, 700_000, 2))
        self.assertEqual(costs["app.io.Disk.read"], (300_000, 300_000, 40))

    def test_a_hidden_root_keeps_its_self_in_view(self):
        self.assertEqual(self.outline("-", "--hide", "main", stdin="main;a 3\nmain 2\n"),
                         [(0, "a", 3), (0, "[hidden]", 2)])

    def test_hiding_conserves_a_rounded_total(self):
        text = "100.0% - 101 s a.A.main\n  91.7% - 92,700 ms a.A.x\n  8.2% - 8,384 ms a.A.y\n"
        report = self.json("top", "-", "--hide", "main", "--hide", "x", stdin=text)
        self.assertEqual(report["total"], 101 * 10**9)

    def test_collapse(self):
        self.assertEqual(self.costs("-", "--collapse", "load", stdin=JAVA),
                         {"app.Main.main": (100_000, 1_000_000, 1),
                          "app.io.Reader.load": (700_000, 700_000, 2),
                          "app.util.Text.trim": (200_000, 200_000, 150)})

    def test_collapse_recursion_direct_and_mutual(self):
        self.assertEqual(
            self.outline("-", "--collapse-recursion", stdin="a;a;a;x 4\na;b;a;b;y 2\n"),
            [(0, "a", 6), (1, "x", 4), (1, "b", 2), (2, "y", 2)])

    def test_groups_count_only_the_calls_that_enter_them(self):
        self.assertEqual(self.costs("-", "--group-by", "class", stdin=JAVA)["app.io.Reader"],
                         (300_000, 700_000, 2))
        self.assertEqual(self.costs("-", "--group-by", "package", stdin=JAVA),
                         {"app": (100_000, 1_000_000, 1), "app.io": (600_000, 700_000, 2),
                          "app.util": (300_000, 300_000, 200)})

    def test_group_by_module(self):
        script = ("app 1 1.0: 5 cycles:\n\t1 a (/lib/x.so)\n\t2 b (/lib/x.so)\n\t3 m (/bin/app)\n\n"
                  "app 1 2.0: 2 cycles:\n\t3 m (/bin/app)\n\n")
        self.assertEqual(self.outline("-", "--group-by", "module", stdin=script),
                         [(0, "app", 7), (1, "x.so", 5)])

    def test_they_apply_in_order(self):
        self.assertEqual(self.outline("-", "--hide", "b", "--focus", "b|c", stdin="a;b;c 1\n"),
                         [(0, "c", 1)])
        self.assertEqual(self.outline("-", "--focus", "a|b", "--collapse", "a", stdin="a;b 1\n"),
                         [(0, "a", 1)])

    def test_a_pattern_must_match_and_compile(self):
        for flag in "--focus", "--drop", "--hide", "--collapse":
            self.refused("top", "-", flag, "zebra", stdin=STACKS, saying=f"{flag} 'zebra' matches")
        self.refused("calls", "zebra", "-", stdin=STACKS, saying="matches no function")
        self.refused("top", "-", "--focus", "a(", stdin=STACKS, saying="bad pattern.*offset 2")

    def test_a_flat_list_has_no_callers_to_charge(self):
        flat = '"Hot Spot","Self Time (microseconds)","Average Time (microseconds)",' \
               '"Invocations"\n"a.B.x",30,3,10\n"a.B.y",10,1,10\n"a.C.z",5,1,5\n'
        self.refused("top", "-", "--hide", "x", stdin=flat, saying="flat list")
        self.assertEqual(self.costs("-", "--group-by", "class", "--drop", "C", stdin=flat),
                         {"a.B": (40_000, None, 20)})
        self.assertIn("flat list", self.text("tree", "-", stdin=flat))


class Details(Case):
    def test_one_script_is_one_module(self):
        frames = [{"name": name, "file": "app.js", "line": line, "col": 1}
                  for name, line in [("main", 1), ("(anonymous)", 5), ("(anonymous)", 9)]]
        file = json.dumps({"$schema": "https://www.speedscope.app/file-format-schema.json",
                           "shared": {"frames": frames},
                           "profiles": [{"type": "sampled", "unit": "none", "weights": [1, 2, 4],
                                         "samples": [[0], [0, 1], [2]]}]})
        self.assertEqual(self.costs("-", "--group-by", "module", stdin=file),
                         {"app.js": (7, 7, None)})

    def test_frame_types_are_withheld_when_a_function_loses_as_much_as_it_gains(self):
        chunk = Chunk().sample(("gone", "Interpreted"), ("f", "Interpreted"))
        chunk.sample(("f", "JIT compiled"), ("callee", "JIT compiled"))
        row = self.functions("-", "--frame-types", "--drop", "gone", "--hide", "callee",
                             stdin=chunk.bytes())["A.f"]
        self.assertEqual((row["self"], row["interpreted"]), (1, None))
