"""Massif, and V8's heap profiles."""
from support import Case


def massif(*snapshots):
    """Each is (bytes, kind, rows under the root)."""
    return "desc: (none)\ncmd: ./mill\ntime_unit: i\n" + "".join(
        f"#-----------\nsnapshot={number}\n#-----------\ntime={number}\nmem_heap_B={size}\n"
        f"mem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={kind}\n"
        + (f"n1: {size} (heap allocation functions) malloc\n{rows}\n" if rows else "")
        for number, (size, kind, rows) in enumerate(snapshots))


class Massif(Case):
    def test_the_peak_alone_is_read(self):
        text = massif((50, "detailed", " n0: 50 0x1: early (a.c:1)"),
                      (90, "peak", " n1: 90 0x2: f(int (*)()) (in /lib/libm.so)\n"
                                   "  n0: 70 0x3: (below main) (start.c:58)"),
                      (60, "detailed", " n0: 60 0x4: late (a.c:2)"))
        self.assertEqual({name: (row["module"], row["file"], row["self"], row["total"])
                          for name, row in self.functions("-", "--strict", stdin=text).items()},
                         {"f(int (*)())": ("libm.so", None, 90, 90),
                          "(below main)": (None, "start.c", 0, 70)})
        self.assertEqual(self.json("lines", "below", "-", stdin=text)["lines"][0]["line"], 58)

    def test_with_no_peak(self):
        report = self.json("top", "-", stdin=massif(
            (60, "detailed", " n0: 60 0x1: f()"), (50, "detailed", " n0: 50 0x1: g()"),
            (99, "empty", "")))
        self.assertEqual((report["total"], report["functions"][0]["name"]), (60, "f()"))
        self.assertRegex(" ".join(report["notes"]), "none is the peak.*larger heap, of 99 B")

    def test_a_negative_size_is_skipped(self):
        report = self.json("top", "-", stdin=massif((-9, "peak", " n0: 0 0x1: f()")).replace(
            "n1: -9", "n1: 0"))
        self.assertEqual(report["warnings"][1:], [])
        self.assertIn("no part of a snapshot", report["warnings"][0])

    def test_refusals(self):
        self.refused("top", "-", stdin=massif((9, "empty", "")), saying="--detailed-freq")
        self.refused("top", "-", stdin=massif((9, "peak", " n0: 10 0x1: f")), saying=":13: .*more")
        self.refused("top", "-", stdin=massif((9, "peak", " n0 f")), saying=":13: expected a row")


class V8(Case):
    def test_optimized_code_that_lost_its_place_is_no_built_in(self):
        def node(name, script, url, line, children=""):
            return (f'{{"callFrame":{{"functionName":"{name}","scriptId":"{script}","url":"{url}",'
                    f'"lineNumber":{line}}},"selfSize":1,"children":[{children}]}}')
        text = node("serve", 8, "a.js", 3, node("keep", 9, "", -1, node("parse", 0, "", -1)))
        costs = self.costs("-", "--mine", stdin=f'{{"head":{text}}}')
        self.assertEqual({name: cost[0] for name, cost in costs.items()}, {"serve": 1, "keep": 2})

    def test_a_snapshot_is_named(self):
        self.refused("top", "-", stdin='{"snapshot":{"meta":{}},"nodes":[1],"edges":[]}',
                     saying="heap snapshot")
