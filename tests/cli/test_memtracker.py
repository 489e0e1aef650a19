"""netCDF-Java's MemTracker report."""
from support import Case


def report(*rows, size=1000):
    return (f"Memory used file size= {size}\n  start    end   size   name\n"
            + "".join(row + "\n" for row in rows) + "\n")


class MemTracker(Case):
    def info(self, text):
        return self.json("info", "-", stdin=text)

    def test_kinds_and_owners(self):
        for name, kind, owner in [
                ("Object wind (gusts)", "Object", "wind (gusts)"),
                ("Message (wind (gusts)) Attribute(12)", "Message", "wind (gusts)"),
                ("Group FractalHeap (ocean floor)", "Group FractalHeap", "ocean floor"),
                ("Data BTree (ocean floor)", "Data BTree", "ocean floor"),
                ("Chunked Data (int scalar;\n)", "Chunked Data", "scalar"),
                ("Chunked Data (enum Sky cloud(4);\n  :a = \"1 2 1 x\";\n)", "Chunked Data",
                 "cloud"),
                ("Chunked Data (Structure {\n  Structure {\n    int x;\n  } inner;\n} obs(9);\n)",
                 "Chunked Data", "obs"),
                ("SD 3", "SD", "SD 3")]:
            self.assertEqual(self.outline("-", "--strict", stdin=report(f"  0 8 8 {name}")),
                             [(0, kind, 8), (1, owner, 8)])

    def test_the_hdf4_layout_and_a_mark_that_touches_its_number(self):
        text = "=" * 20 + "\n" + report("     0     4     4 header", "+    4 100000 99996 *hole*",
                                        "*100000 100010     10 DD block", size=100010)
        self.assertEqual(self.costs("-", stdin=text),
                         {"header": (4, 4, 1), "DD block": (10, 10, 1)})

    def test_gaps_come_from_the_regions_not_from_the_holes(self):
        counts = self.info(report("10 100 90 a", "* 20 30 10 b", "+ 30 90 60 HOLE", "* 90 120 30 c",
                                  "* 150 150 0 d", "* 200 210 10 e"))["counts"]
        expected = {
            "reports": 1, "file_size": 1000, "regions": 5, "covered_bytes": 120, "gaps": 2,
            "overlap_bytes": 20, "gap_bytes": 90, "tail_bytes": 790, "hole_rows": 1,
            "hole_row_bytes": 60}
        self.assertEqual({key: counts[key] for key in expected}, expected)

    def test_reports_on_other_files_are_not_dropped_silently(self):
        info = self.info(report("0 5 5 a") + report("0 7 7 a", size=2000))
        self.assertEqual(info["total"], 7)
        self.assertRegex(info["warnings"][0], "different sizes")

    def test_the_rest_of_the_log_is_not_rows(self):
        text = report("0 5 5 a", "", "5 7 2 b") + "results:\n10 30 20 apples\n"
        self.assertEqual(self.info(text)["total"], 7)

    def test_a_cut_report(self):
        for cut, total in [("5 9", 5), ("5 9 4 Chunked Data (int x(3);\n  :a", 9)]:
            info = self.info(report("0 5 5 a").rstrip() + "\n" + cut)
            self.assertEqual(info["total"], total)
            self.assertRegex(info["warnings"][0], "cut short in line [45]")
        self.assertIn("may be missing", self.info(report("0 5 5 a")[:-1])["notes"][-1])

    def test_no_break_spaces(self):
        text = report("    0    5    5 a").replace("  ", "\u00a0 ")
        self.assertEqual(self.costs("-", "--strict", stdin=text), {"a": (5, 5, 1)})

    def test_rows_out_of_order(self):
        self.assertRegex(self.info(report("9 10 1 a", "0 5 5 b"))["warnings"][0], "out of order")

    def test_damage(self):
        most = 2**63 - 1
        self.refused("top", "-", stdin=report("0 5 6 a"), saying=":3: the size in this row")
        self.refused("top", "-", stdin=report(*[f"0 {most} {most} a"] * 2), saying=r":4: .*2\^63")
        self.refused("top", "-", stdin=report(), saying="has no rows")
        self.refused("top", "-", "--format", "memtracker", stdin="0 5 5 a\n",
                     saying="found no line")
