"""Recovering the nesting of rows that lost their indent."""
import random
from typing import NamedTuple

from support import Case

MICROSECOND = 1000
ROW_RULE = r"row = ^(?<total>\d+) (?<name>\S+)$" + "\n"

# Columns: time in µs, calls, name. The indent is the answer, and is taken off before reading.
SHOP = """
90000 1 shop.Till.main
  61000 400 shop.Cart.total
    59900 400 shop.Cart.sumLines
      41000 2800 shop.Line.price
        36800 2800 shop.Tax.rate
      9100 2800 shop.Line.discount
        3000 2800 shop.Coupon.value
      3000 2800 shop.Money.add
  28000 37 shop.Receipt.print
    19000 37 shop.Receipt.layOut
      18400 555 shop.Receipt.layOutLine
    8900 37 shop.Printer.flush
"""


class Row(NamedTuple):
    depth: int
    total: int
    calls: int
    name: str


def typed(text):
    return [Row((len(line) - len(line.lstrip())) // 2, int(total), int(calls), name)
            for line in text.strip().splitlines() for total, calls, name in [line.split()]]


def parents(depths):
    """The index of each row's parent, or None."""
    path, found = [], []
    for index, depth in enumerate(depths):
        path[depth:] = [index]
        found.append(path[-2] if depth else None)
    return found


def paste(rows, calls=True, of_parent=False, whole=None):
    """The rows as JProfiler prints them, with no indent."""
    whole = whole or sum(row.total for row in rows if row.depth == 0)
    text = "Call Tree\n\n"
    for row, parent in zip(rows, parents(row.depth for row in rows)):
        base = rows[parent].total if of_parent and parent is not None else whole
        count = f" - {row.calls:,} inv." if calls else ""
        text += f"{100 * row.total / base:.1f}% - {row.total:,} µs{count} {row.name}\n"
    return text


def random_tree(seed, size=120):
    """An instrumented program in which a call costs 1 µs, and only leaves do real work."""
    rng = random.Random(seed)
    made = 0

    def grow(depth, calls, owner):
        nonlocal made
        made += 1
        name = f"app.C{owner}.m{made}"
        forks = 0 if made > size or rng.random() < depth / 8 else rng.randint(1, 4)
        below = [grow(depth + 1, calls * rng.choice([1, 1, 1, 2, 7]),
                      rng.choice([owner, rng.randrange(40)])) for _ in range(forks)]
        below.sort(key=lambda rows: -rows[0].total)
        work = 0 if below else int(calls * rng.lognormvariate(1, 2))
        total = calls + work + sum(rows[0].total + rows[0].calls for rows in below)
        return [Row(depth, total, calls, name)] + [row for rows in below for row in rows]

    return grow(0, rng.randint(1, 500), 0)


class Nesting(Case):
    def recover(self, text, *args):
        """The nodes by name, each with its "parent". Any warning fails."""
        nodes = self.json("tree", "-", "--strict", *args, stdin=text)["nodes"]
        for node, parent in zip(nodes, parents(node["depth"] for node in nodes)):
            node["parent"] = None if parent is None else nodes[parent]["name"]
        return {node["name"]: node for node in nodes}

    def recover_exact(self, totals):
        """Likewise for exact values, with no percents, calls or classes."""
        text = "".join(f"{total} f{index}\n" for index, total in enumerate(totals))
        return self.recover(text, "--rules", self.file("rules", ROW_RULE))

    def assert_depths(self, rows, nodes):
        self.assertEqual({name: node["depth"] for name, node in nodes.items()},
                         {row.name: row.depth for row in rows})

    def assert_obeys_limits(self, rows, nodes):
        """Depth-first order, siblings largest first, and children that fit."""
        depths = [nodes[row.name]["depth"] for row in rows]
        children = {}
        for row, parent in zip(rows, parents(depths)):
            self.assertEqual(nodes[row.name]["parent"],
                             None if parent is None else rows[parent].name)
            children.setdefault(parent, []).append(row.total)
        for parent, totals in children.items():
            self.assertEqual(totals, sorted(totals, reverse=True))
            if parent is not None:
                self.assertLessEqual(sum(totals), rows[parent].total)


class TypedTrees(Nesting):
    def test_counts_and_times_give_the_tree(self):
        rows = typed(SHOP)
        self.assert_depths(rows, self.recover(paste(rows)))

    def test_part_of_a_tree_keeps_its_one_root(self):
        rows = typed(SHOP)
        nodes = self.recover(paste(rows, whole=400_000))
        self.assertEqual(nodes.pop("[not in the text]")["depth"], 0)
        self.assert_depths(rows, nodes)

    def test_a_later_row_settles_an_earlier_one(self):
        # Main.log looks like a child of Main.run, but then the larger Scan.all could not follow.
        rows = typed("""
1000 1 a.Main.run
  500 1 b.Parse.all
    100 1 a.Main.log
  400 1 c.Scan.all
""")
        self.assert_depths(rows, self.recover(paste(rows)))

    def test_percents_of_the_whole_reveal_a_second_root(self):
        rows = typed("""
7000 1 a.Worker.run
  3500 1 a.Worker.step
3000 1 a.Worker.idle
""")
        self.assert_depths(rows, self.recover(paste(rows)))
        self.assertNotEqual(self.recover(paste(rows, whole=7000))["a.Worker.idle"]["depth"], 0)

    def test_percents_of_the_parent_name_the_parent(self):
        for depth in (1, 2, 3):
            with self.subTest(depth=depth):
                rows = [Row(0, 9000, 1, "a.A.a"), Row(1, 5000, 1, "b.B.b"),
                        Row(2, 2000, 1, "c.C.c"), Row(depth, 700, 1, "d.D.d")]
                self.assert_depths(rows, self.recover(paste(rows, of_parent=True)))

    def test_cut_times_may_add_up_to_more_than_the_parent(self):
        nodes = self.recover("100.0% - 101 s - 1 inv. a.Main.run\n"
                             "91.0% - 92,700 ms - 1 inv. a.Main.wait\n"
                             "9.0% - 9,100 ms - 1 inv. a.Main.work\n")
        self.assertEqual([node["depth"] for node in nodes.values()], [0, 1, 1])

    def test_a_pair_seen_elsewhere_decides(self):
        # The last row fits under Store.put and beside it. The rows before it differ in nothing
        # but the name of the function that they show Store.put calling.
        def depth_of_last_row(usual_callee):
            rows = [Row(0, 9000, 1, "a.Main.run")]
            for index, (total, calls) in enumerate([(3000, 31), (2000, 23), (1500, 17)]):
                rows += [Row(1, total + 50, calls, f"a.Main.step{index}"),
                         Row(2, total, calls, "b.Store.put"),
                         Row(3, total - 50, calls, usual_callee)]
            rows += [Row(1, 1000, 1, "a.Main.finish"), Row(2, 600, 1, "b.Store.put"),
                     Row(3, 390, 1, "c.Disk.write")]
            return self.outline("-", stdin=paste(rows))[-1][0]

        self.assertEqual(depth_of_last_row("c.Disk.write"), 3)
        self.assertEqual(depth_of_last_row("d.Cache.flush"), 2)


class Marks(Nesting):
    def test_a_forced_row_is_sure(self):
        # The first row is 100%, which rules out a second root.
        nodes = self.recover(paste(typed("100 1 a.A.a\n  90 1 b.B.b\n    80 1 c.C.c")))
        self.assertEqual([bool(node["guessed"]) for node in nodes.values()], [False] * 3)

    def test_a_row_with_two_fair_parents_is_guessed(self):
        rows = typed("1000 1 a.A.a\n  600 1 b.B.b\n  100 1 c.C.c")
        nodes = self.recover(paste(rows, calls=False))
        self.assertEqual([bool(node["guessed"]) for node in nodes.values()], [False, False, True])

    def test_both_possible_parents_have_a_guessed_self_cost(self):
        rows = typed("1000 1 a.A.a\n  600 1 b.B.b\n  100 1 c.C.c")
        lines = self.text("top", "-", stdin=paste(rows, calls=False)).splitlines()
        self.assertCountEqual([line[-3:] for line in lines if "~" in line and "%" in line],
                              ["A.a", "B.b"])


class RandomTrees(Nesting):
    def test_results_obey_the_limits_and_sure_rows_are_right(self):
        count = right = sure = sure_right = 0
        for seed in range(16):
            rows = random_tree(seed)
            nodes = self.recover(paste(rows, calls=seed % 4 > 0))
            self.assert_obeys_limits(rows, nodes)
            for row, parent in zip(rows, parents(row.depth for row in rows)):
                node = nodes[row.name]
                is_right = node["parent"] == (None if parent is None else rows[parent].name)
                count += 1
                right += is_right
                sure += not node["guessed"]
                sure_right += is_right and not node["guessed"]
        self.assertGreater(right / count, 0.8)
        self.assertGreater(sure / count, 0.3)
        self.assertGreater(sure_right / sure, 0.99)

    def test_exact_values_alone_obey_the_limits(self):
        for seed in range(4):
            rows = [row._replace(name=f"f{index}") for index, row in enumerate(random_tree(seed))]
            self.assert_obeys_limits(rows, self.recover_exact(row.total for row in rows))

    def test_shuffled_rows_are_all_kept(self):
        for seed in range(4):
            rows = [row._replace(depth=0) for row in random_tree(seed)]
            random.Random(seed).shuffle(rows)
            self.assertCountEqual([node[1:] for node in self.outline("-", stdin=paste(rows))],
                                  [(row.name, row.total * MICROSECOND) for row in rows])


class Misfits(Nesting):
    def assert_warns(self, rows, place):
        text = paste([row._replace(depth=0) for row in rows], whole=90_000)
        done = self.proftree("tree", "-", stdin=text)
        self.assertIn("the rows fit no tree", done.stderr)
        self.assertIn(place, done.stderr)
        nodes = self.json("tree", "-", stdin=text)["nodes"]
        self.assertCountEqual([node["name"] for node in nodes], [row.name for row in rows])
        self.assertEqual([node["name"] for node in nodes if not node["guessed"]], [rows[0].name])

    def test_an_edited_value(self):
        rows = typed(SHOP)
        rows[4] = rows[4]._replace(total=96_800)
        self.assert_warns(rows, "row 5 (shop.Tax.rate)")

    def test_the_first_rows_cut_off(self):
        self.assert_warns(typed(SHOP)[5:], "row 4 (shop.Receipt.print)")


class Extremes(Nesting):
    def test_the_largest_values(self):
        most = 2**63 - 1
        nodes = self.recover_exact([most, most - 1, most // 2, most // 4, 0])
        self.assertEqual([node["depth"] for node in nodes.values()][:3], [0, 1, 2])

    def test_rows_that_cost_nothing(self):
        nodes = self.recover_exact([9, 8] + [0] * 300)
        self.assertEqual((nodes["f0"]["total"], nodes["f0"]["self"]), (9, 1))

    def test_a_deep_chain_of_equal_rows(self):
        rows = [Row(depth, 500, 1, f"a.B.f{depth}") for depth in range(2000)]
        self.assert_depths(rows, self.recover(paste(rows)))
