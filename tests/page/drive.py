"""Drives the exported page in headless Chromium, with the mouse and keys, as a reader would."""
import sys
import unittest
from pathlib import Path

from browser import Browser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402

support.PROGRAM = support.PLAIN_PROGRAM
STACKS = "main;parse;read 40\nmain;parse;scan 20\nmain;draw;read 30\nmain 10\n"
HOSTILE = "</script><script>document.title='run'</script><img src=x><!--"
ROW, TOP = 20, 8  # of the flame graph, in pixels


class Page(support.Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        requests = self.browser.reported("Network.requestWillBeSent")
        self.assertEqual([Path(each["request"]["url"]).stem for each in requests], ["page"])

    def open(self, stacks, *args, to="html", scheme="light"):
        page = self.scratch / f"page.{to}"
        self.proftree("export", self.file("app.folded", stacks), "-o", page, *args)
        self.browser.open(page, scheme)

    def shown(self, selector):
        return self.browser.value(f"document.querySelector('{selector}').textContent").strip()

    def rows(self, panel):
        return self.browser.value(
            f"[...document.querySelectorAll('#{panel} .row:not(.head)')]"
            ".map(row => [...row.children].map(cell => cell.textContent.trim()))")

    def place(self, selector):
        return self.browser.value(
            f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

    def click(self, selector):
        box = self.place(selector)
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def spot(self, across, depth):
        box = self.place("canvas")
        return box["x"] + across * box["width"], box["y"] + TOP + ROW * (depth + 0.5)

    def name_at(self, across, depth):
        self.browser.point(*self.spot(across, depth))
        return self.shown("#name")

    def colour_at(self, across, depth):
        return self.browser.value(
            "(canvas => [...canvas.getContext('2d').getImageData("
            f"canvas.width * {across}, {TOP + ROW * depth + 2}, 1, 1).data])"
            "(document.querySelector('canvas'))")

    def search(self, text):
        self.browser.press("/")
        self.browser.type(text)
        return self.shown("#found")

    def test_a_click_zooms_and_reset_undoes_it(self):
        self.open(STACKS)
        self.assertEqual(self.name_at(0.8, 2), "draw")
        self.assertEqual(self.shown("#figures"), "total 30 (30.0%)    self 0 (0.0%)")
        self.browser.click(*self.spot(0.1, 2))
        self.assertEqual([self.name_at(0.8, depth) for depth in (1, 2, 3)],
                         ["main", "parse", "scan"])
        self.click("#reset")
        self.assertEqual(self.name_at(0.8, 2), "draw")

    def test_keys_move_and_zoom(self):
        self.open(STACKS)
        self.browser.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertEqual(self.name_at(0.1, 2), "draw")
        self.browser.press("Escape")
        self.assertEqual(self.name_at(0.2, 2), "parse")

    def test_search_marks_matches_and_counts_each_stack_once(self):
        self.open(STACKS)
        plain = self.colour_at(0.3, 3)
        self.assertEqual(self.search("READ"), "1 function, 70 (70.0%)")
        self.assertNotEqual(self.colour_at(0.3, 3), plain)
        self.assertEqual(self.colour_at(0.3, 3), self.colour_at(0.8, 3))
        self.browser.press("Enter", "n")
        self.assertRegex(self.shown("#figures"), "^total 30 ")
        self.assertEqual(self.search("^(parse|read)$"), "2 functions, 90 (90.0%)")
        self.browser.press("Enter")
        self.assertEqual(self.search("read("), "no match")

    def test_a_name_that_holds_markup_stays_text(self):
        self.open(f"main;{HOSTILE} 3\nmain;other 1\n")
        self.assertEqual(self.name_at(0.5, 2), HOSTILE)
        self.assertEqual(self.search("</script>"), "1 function, 3 (75.0%)")
        self.browser.press("Enter", "3")
        self.assertEqual(self.rows("functions"), [["75.0%", "3", "75.0%", "3", HOSTILE]])
        self.assertEqual(self.browser.value("[document.title, document.images.length]"),
                         ["app.folded", 0])

    def test_the_tree_opens_on_the_hot_path(self):
        self.open(STACKS)
        self.browser.press("2")
        self.assertEqual([(row[1], row[-1]) for row in self.rows("tree")],
                         [("100", "▾main"), ("60", "▾parse"), ("40", "read"), ("20", "scan"),
                          ("30", "▸draw")])
        self.browser.press("ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight")
        self.assertEqual([row[-1] for row in self.rows("tree")],
                         ["▾main", "▸parse", "▾draw", "read"])

    def test_the_function_table_sorts(self):
        self.open(STACKS)
        self.click("#tab-functions")
        self.assertEqual(self.rows("functions")[0], ["70.0%", "70", "70.0%", "70", "read"])
        self.click("#functions .head :nth-child(4)")
        self.assertEqual([row[-1] for row in self.rows("functions")],
                         ["main", "read", "parse", "draw", "scan"])

    def test_a_baseline_is_coloured_and_signed(self):
        before = self.file("before.folded", "main;grew 100\nmain;gone 400\n")
        self.open("main;grew 500\n", "--baseline", before)
        self.assertEqual(self.name_at(0.8, 2), "gone")
        self.assertRegex(self.shown("#figures"), r"^total 400 → 0 \(-400\)")
        (red, _, blue, _), gone = self.colour_at(0.5, 2), self.colour_at(0.9, 2)
        self.assertGreater(red, blue + 50)
        self.assertGreater(gone[2], gone[0] + 50)
        self.browser.press("3")
        self.assertIn(["100", "500", "+400", "+400", "cost", "grew"], self.rows("functions"))

    def test_a_call_graph_shows_its_fidelity_and_marks(self):
        graph = self.text("export", "-", "--to", "callgrind", stdin="a;c;d 6\nb;c;e 4\n")
        self.open(graph, "--hide", "^e$")
        self.assertIn("call graph", self.shown("#facts"))
        self.assertIn("--hide", self.shown("#selection"))
        self.assertIn("may never have run", self.shown("#caveats"))
        self.assertEqual(self.name_at(0.1, 3), "d")
        self.assertRegex(self.shown("#figures"), "^total ~")

    def test_a_part_of_the_calls_in_a_redrawn_call_graph_is_not_shown(self):
        graph = ("events: Ir\nfn=main\n0 10\ncfn=fib\ncalls=1 0\n0 80\n"
                 "fn=fib\n0 80\ncfn=fib\ncalls=7 0\n0 150\n")
        self.open(graph, "--focus", "main")
        self.browser.press("3")
        self.assertEqual(" ".join(self.rows("functions")[0]), "88.9% 80 88.9% 80 fib")

    def test_the_theme_follows_the_system_and_the_button(self):
        background = "getComputedStyle(document.body).backgroundColor"
        self.open(STACKS, scheme="dark")
        self.assertEqual(self.browser.value(background), "rgb(20, 23, 28)")
        self.click("#theme")
        self.assertEqual(self.browser.value(background), "rgb(255, 255, 255)")

    def test_a_stack_of_100000_frames(self):
        self.open(";".join(f"f{i}" for i in range(100000)) + " 7\n")
        self.browser.press("End")
        self.assertEqual(self.shown("#name"), "f99999")
        self.browser.press("2")
        self.assertEqual(self.rows("tree")[-1], ["100.0%", "7", "100.0%", "7", "f99999"])

    def test_what_is_cut_is_said_and_still_adds_up(self):
        self.open("".join(f"a{i};b{j} 1\n" for i in range(500) for j in range(500)))
        self.assertIn("the other 50,501", self.shown("#caveats"))
        self.assertEqual(self.browser.value("nodes.reduce((sum, n) => sum + n.after.self, 0)"),
                         250000)

    def test_an_empty_profile(self):
        self.open("main;idle 5\n", "--drop", "idle")
        self.browser.press("ArrowDown", "Enter", "2", "ArrowRight", "ArrowLeft", "*", "Enter", "3",
                           "Enter")
        self.assertEqual(self.rows("functions"), [])

    def test_the_svg_has_titles_and_no_script(self):
        self.open(f"main;{HOSTILE}]]> 3\n", to="svg")
        titles = self.browser.value("[...document.querySelectorAll('g > title, script')]"
                                    ".map(title => title.textContent.split('\\n')[0])")
        self.assertEqual(titles, ["all", "main", HOSTILE + "]]>"])


if __name__ == "__main__":
    unittest.main()
