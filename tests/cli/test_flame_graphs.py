"""Flame graphs in SVG and in async-profiler's HTML."""
import re

from support import FIXTURES, Case


def svg(*boxes):
    """Each box is (title, x, row, width), and perhaps more attributes."""
    return '<svg xmlns="http://www.w3.org/2000/svg" xmlns:fg="urn:fg">\n' + "".join(
        f'<g><title>{title}</title><rect x="{x}" y="{16 * row}" width="{width}" {"".join(more)}/>'
        "</g>\n" for title, x, row, width, *more in boxes) + "</svg>\n"


def page(data, setting=""):
    return (f"<html><canvas></canvas><script>\n\t{setting}\n\tconst levels = Array(3);\n{data}\n"
            "</script></html>\n")


class Svg(Case):
    def test_counts_place_a_frame_where_percents_cannot(self):
        text = svg(("all (9,000,000 samples, 100%)", "0%", 0, "100%", 'fg:x="0" fg:w="9000000"'),
                   ("a (x.py:3) (1 samples, 0.00%)", "0%", 1, "0%", 'fg:x="0" fg:w="1"'),
                   ("b (x.py:7) (1 samples, 0.00%)", "0%", 1, "0%", 'fg:x="1" fg:w="1"'),
                   ("all (1 samples, 0.00%)", "0%", 2, "0%", 'fg:x="1" fg:w="1"'))
        costs = self.costs("-", "--strict", stdin=text)
        self.assertEqual([costs[name][:2] for name in ("a (x.py:3)", "b (x.py:7)", "all")],
                         [(1, 1), (0, 1), (1, 1)])
        line = self.json("lines", "^a ", "-", stdin=text)["lines"][0]
        self.assertEqual((line["file"], line["line"], line["self"]), ("x.py", 3, 1))
        self.assertRegex(self.proftree("top", "-", stdin=re.sub('fg:.="\\d+"', "", text)).stderr,
                         "callers are a guess")

    def test_rounded_times_and_what_is_left_out(self):
        report = self.json("top", "-", stdin=svg(
            ("all (9 ms, 100%)", 0, 3, 90), ("m`f (9 ms, 100.00%; +0.50%)", 0, 2, 90),
            ("g (5 ms, 50.00%)", 0, 1, 45), ("h (5 ms, 50.00%)", 45, 1, 45)))
        self.assertEqual([report[key] for key in ("metric", "total", "fidelity", "warnings")],
                         ["time", 9000000, "rounded", []])
        self.assertEqual([(row["module"], row["self"]) for row in report["functions"]
                          if row["name"] == "m`f"], [("m", 0)])
        self.assertRegex(" ".join(report["notes"]), "narrowest here has 5 ms")

    def test_a_frame_on_no_other(self):
        report = self.json("top", "-", stdin=svg(
            ("all (9 samples, 100%)", "0.0", 2, "90.0"), ("f (4 samples, 44%)", "0.0", 1, "40.0"),
            ("g (2 samples, 22%)", "60.0", 0, "20.0")))
        self.assertNotIn("g", [row["name"] for row in report["functions"]])
        self.assertRegex(report["warnings"][0], "stand on no other frame.*line 4")

    def test_no_whole(self):
        self.refused("top", "-", stdin=svg(("f (4 samples, 44%)", 0, 1, 40)), saying="'all")

    def test_an_export_reads_back(self):
        for name in "jprofiler/mail-tree.xml", "thread-dump/depot.jstack", "massif/rows.massif":
            with self.subTest(name):
                self.proftree("export", FIXTURES / name, "--by-thread", "-o", "back.svg")
                before, after = (self.json("top", path, "-n", 0, "--by-thread")
                                 for path in (FIXTURES / name, "back.svg"))
                for key in "metric", "unit", "total", "functions":
                    self.assertEqual(before[key], after[key])

    def test_what_an_export_does_not_draw_is_no_self(self):
        text = self.text("export", "-", "--to", "svg", stdin="main 1234567\nmain;tiny 3\n")
        self.assertEqual(self.costs("-", stdin=text),
                         {"main": (1234567, 1234570, None), "[not drawn]": (3, 3, None)})

    def test_an_export_with_titles_alone(self):
        text = self.text("export", FIXTURES / "massif/rows.massif", "--to", "svg")
        report = self.json("top", "-", stdin=re.sub(r' data-\w+="[^"]*"', "", text))
        self.assertEqual((report["unit"], report["fidelity"], report["functions"][0]["self"]),
                         ("bytes", "rounded", 40000))


class AsyncProfiler(Case):
    OLD = "f(0,0,9,3,'all')\nf(1,0,9,1,'it\\'s',2,0,0)\nf(2,0,4,1,'a/B.c:12')"

    def test_version_2(self):
        self.assertEqual(self.outline("-", "--strict", stdin=page(self.OLD)),
                         [(0, "it's", 9), (1, "a/B.c:12", 4)])
        line = self.json("lines", "B.c", "-", stdin=page(self.OLD))["lines"][0]
        self.assertEqual((line["file"], line["line"], line["self"]), ("a/B.java", 12, 4))

    def test_reversed(self):
        for setting, warnings in ("var reverse = true;", 0), ("let inverted = true;", 1):
            text = page(self.OLD, setting)
            self.assertEqual(self.costs("-", stdin=text),
                             {"it's": (9, 9, None), "a/B.c:12": (0, 4, None)})
            self.assertEqual(len(self.json("top", "-", stdin=text)["warnings"]), warnings)

    def test_units(self):
        report = self.json("top", "-", stdin=page(self.OLD, "const units = 'ns';"))
        self.assertEqual((report["metric"], report["unit"], report["total"]), ("time", "ns", 9))

    def test_damage(self):
        pool = "const cpool = [\n'all',\n' a'\n];\nn(3,9)\n"
        for data, saying in ((pool + "u(99)", ":9: .*does not list"),
                             (pool + "f(8,3,0)", ":9: .*no other frame"),
                             (pool + "u(8,x)", ":9: expected a frame"),
                             (pool.replace(" a", "~a"), ":6: .*continues")):
            self.refused("top", "-", stdin=page(data), saying=saying)
