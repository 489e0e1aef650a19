"""The page under a reader's hands: mouse, keys, links, and a phone's width."""
import unittest

from page.case import DRIVER, PHONE, STACKS, PageCase
from profiles import perf, trace
from support import FIXTURES

HOSTILE = "</script><script>document.title='run'</script><img src=x><!--&#%41+"
LONG = "std::tuple<" + ", ".join(f"std::pair<Key{i}, Item{i}>" for i in range(20)) + ">::grow(int)"
# Four seconds of serving, with half a second of rebuilding in them.
SPIKE = perf(*((i / 200, "web" if i % 4 else "db",
                "main:2;rebuild:9" if 400 <= i < 500 else "main:3;serve:5") for i in range(800)))
CHECKOUT = FIXTURES / "pprof/checkout.pb.gz"


class Reading(PageCase):
    def crumbs(self):
        return self.of_all("#crumbs button")

    def test_a_click_zooms_and_the_way_back_stays_in_sight(self):
        self.open(STACKS)
        self.assertEqual(self.name_at(0.8, 2), "draw")
        self.browser.click(*self.spot(0.1, 2))
        self.assertEqual([self.name_at(0.8, depth) for depth in (1, 2, 3)],
                         ["main", "parse", "scan"])
        self.assertEqual(self.shown("#figures"), "total 20 (20.0% of all, 33.3% of the zoom) "
                                                 "self 20 (20.0% of all) on this path")
        self.assertEqual(self.crumbs(), ["all 100 samples", "main", "parse"])
        self.click("#crumbs button")
        self.assertEqual(self.name_at(0.8, 2), "draw")

    def test_keys_move_and_zoom(self):
        self.open(STACKS)
        self.browser.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertEqual(self.crumbs()[1:], ["main", "draw"])
        self.browser.press("Backspace")
        self.assertEqual(self.crumbs()[1:], ["main"])
        self.browser.press("Escape")
        self.assertEqual(self.crumbs()[1:], [])

    def test_search_is_for_text_unless_a_regex_is_chosen(self):
        self.open("main;[k.s] 70\nmain;ask 20\nmain;ask;task 10\n")
        self.assertEqual(self.search("[K.s]"), "1 function, 70 (70.0% of all)")
        self.click("#regex")
        self.assertEqual(self.shown("#found"), "3 functions, 100 (100.0% of all)")
        self.assertEqual(self.search("ask$"), "2 functions, 30 (30.0% of all)")
        self.browser.press("(")
        self.assertEqual(self.shown("#found"), "not a valid regex")

    def test_matches_are_marked_and_each_share_says_what_it_is_of(self):
        self.open(STACKS)
        plain = self.colour_at(0.3, 3)
        self.search("read")
        self.assertNotEqual(self.colour_at(0.3, 3), plain)
        self.assertEqual(self.colour_at(0.3, 3), self.colour_at(0.8, 3))
        self.browser.click(*self.spot(0.1, 2))
        self.assertEqual(self.shown("#found"),
                         "1 function, 70 (70.0% of all); in the zoom 40 (66.7% of the zoom)")

    def test_stepping_brings_each_match_into_view(self):
        deep = ";".join(f"f{i}" for i in range(90))
        self.open(f"main;hit 5000\nmain;{deep};hit 2\nmain;other;hit 1\nmain;other 5000\n", q="hit")
        self.assertEqual(self.shown("#position"), "3 in this view")
        purple = ("getContext('2d').getImageData(0, 0, innerWidth, innerHeight).data.filter("
                  "(red, i, all) => i % 4 === 0 && red === 0xc9 && all[i + 2] === 0xff).length")
        for key, position, total in ("n", 1, "5,000"), ("n", 2, "2"), ("n", 3, "1"), ("N", 2, "2"):
            self.browser.press(key)
            self.assertEqual(self.shown("#position"), f"{position} of 3")
            self.assertRegex(self.shown("#figures"), f"^total {total} ")
            self.assertGreater(self.of("canvas", purple), 300)
        self.assertEqual(self.crumbs()[0], "all 10,003 samples")
        self.browser.press("2")
        row, panel = self.place("#tree [aria-selected=true] mark"), self.place("#tree")
        self.assertTrue(panel["top"] < row["top"] < panel["bottom"])
        self.assertLess(row["left"], panel["width"] / 2)

    def test_the_selected_function_follows_from_view_to_view(self):
        self.open(SPIKE)
        self.browser.press("3", "ArrowDown", "ArrowDown", "2")
        self.assertEqual(self.selected("tree"), ["rebuild"])
        self.browser.press("4")
        self.assertEqual(self.selected("bottom-up"), ["rebuild"])
        self.browser.press("6")
        self.assertEqual(self.selected("lines-table"), ["rebuild.c:9"])
        self.browser.press("5")
        self.assertEqual((self.shown("#centre"), self.names("callers")), ("rebuild", ["main"]))
        self.browser.press("ArrowDown", "Enter")
        self.assertEqual(self.names("callees"), ["serve", "rebuild"])
        self.browser.press("ArrowRight", "ArrowDown")
        self.assertEqual(self.selected("callees"), ["rebuild"])
        self.browser.press("4")
        self.assertIn("main has no self cost", self.shown("#caption"))
        self.browser.press("1")
        self.assertEqual(self.shown("#name b"), "main")

    def test_the_tree_opens_on_the_hot_path(self):
        self.open(STACKS, tab="tree")
        self.assertEqual(self.names("tree"), ["main", "parse", "read", "scan", "draw"])
        self.browser.press("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight")
        self.assertEqual(self.names("tree"), ["main", "parse", "draw", "read"])

    def test_a_title_sorts(self):
        self.open(STACKS, tab="functions")
        self.click("#functions-table .head > :nth-child(5) button")
        self.assertEqual(self.names("functions-table"), ["main", "read", "parse", "draw", "scan"])
        self.browser.press("Enter")
        self.assertEqual(self.names("functions-table"), ["scan", "draw", "parse", "read", "main"])

    def test_a_comparison_is_coloured_and_sorts_by_what_shrank(self):
        before = self.file("before.folded", "main;grew 100\nmain;gone 300\nmain;less 100\n")
        self.open("main;grew 500\nmain;less 50\n", "--baseline", before)
        self.assertEqual(self.name_at(0.9, 2), "gone")
        self.assertRegex(self.shown("#figures"), r"^total 300 → 0 \(-300\)")
        grew, gone = self.colour_at(0.3, 2), self.colour_at(0.9, 2)
        self.assertTrue(grew[0] > grew[2] + 50 and gone[2] > gone[0] + 50)
        self.browser.press("3")
        self.assertEqual(self.names("functions-table")[:3], ["grew", "gone", "less"])
        self.click(".choices :last-child")
        self.assertEqual(self.names("functions-table"), ["gone", "less", "main", "grew"])
        self.navigate("document.links[0].click()")
        self.assertEqual(self.selected("tree"), ["grew"])

    def view(self):
        return [self.tab(), *map(self.shown, ["#filters", "#caption", "#matches", "#details"])]

    def test_reload_back_and_a_pasted_link_keep_the_view(self):
        self.open(SPIKE)
        bars, views = self.place("#bars"), [self.view()]
        y = bars["y"] + 10
        for step in (lambda: self.browser.drag((bars["x"] + 0.405 * bars["width"], y),
                                               (bars["x"] + 0.695 * bars["width"], y)),
                     lambda: self.browser.press("Enter", "End", "Enter"),
                     lambda: self.browser.press("/", "r", "e", "b", "Enter"),
                     lambda: self.browser.press("4", "ArrowRight", "ArrowDown")):
            self.browser.point(1, 1)
            step()
            self.browser.point(1, 1)
            views.append(self.view())
        self.assertEqual(self.fragment(), {"tab": "bottom-up", "from": "1.6s", "until": "2.8s",
                                           "fn": "main", "row": "1.0", "q": "reb"})
        link = self.browser.value("location.href")
        self.browser.load()
        self.assertEqual(self.view(), views[-1])
        for view in views[3], views[2]:
            self.back()
            self.assertEqual(self.view(), view)
        self.browser.load()
        self.assertEqual(self.crumbs()[1:], ["main", "serve"])
        self.browser.open(link)
        self.assertEqual(self.view(), views[-1])

    def test_a_link_that_does_not_fit_says_what_it_could_not_apply(self):
        self.open(STACKS, tab="lines", zoom="length", node="-1", fn="nobody", metric="x", sort="y",
                  row="__proto__.0", thread="<b>", **{"from": "1s"})
        self.assertEqual((self.tab(), self.crumbs()), ("Flame graph", ["all 100 samples"]))
        self.assertEqual(self.of_all(".chip"),
                         ["not applied: 1s to the end", "not applied: thread: <b>"])

    def test_findings_lead_to_their_evidence(self):
        self.export(CHECKOUT)
        self.assertEqual(self.of_all("#findings a"),
                         [each["text"] for each in self.json("summary", CHECKOUT)["findings"]])
        self.navigate("document.querySelector('#findings a').click()")
        self.assertEqual(self.selected("lines-table"), ["checkout.go:12"])
        self.navigate("document.querySelector('#findings li:nth-child(2) a').click()")
        self.assertEqual(self.of_all(".chip"), ["tenant=north"])
        self.open(SPIKE)
        self.navigate("[...document.links].find(link => link.text.startsWith('rebuild')).click()")
        self.assertEqual(self.of_all(".chip"), ["2s to 2.5s"])
        self.assertRegex(self.shown("#details"), r"^rebuild .*\(100.0% of the chosen\)")
        self.export(FIXTURES / "paje/ring.trace")
        self.navigate("document.links[0].click()")
        self.assertEqual(self.selected("threads-table"), ["rank-2"])

    def test_filters_are_set_and_removed_by_keys_alone(self):
        self.open(SPIKE)
        self.browser.press("t", "ArrowRight", "PageDown")
        self.browser.press("ArrowRight", shift=True)
        self.browser.press("Enter", "8", "ArrowDown", "Enter", "9", "ArrowDown", "Enter")
        self.assertEqual(self.of_all(".chip"), ["400ms to 480ms", "thread: web", "process=web"])
        self.assertEqual(self.shown("#chosen"), "Chosen: 12 ms of 800 ms.")
        self.browser.press("Escape")
        self.assertEqual(self.fragment(), {})

    def test_a_range_between_steps_is_rounded_and_says_so(self):
        self.open(SPIKE, tab="timeline")
        self.click("#from")
        self.browser.press(*"1.0004")
        bars = self.place("#bars")
        self.browser.mouse(("move", bars["x"] + 5, bars["y"] + 5), ("move", 0, 0))
        self.browser.press("Enter")
        self.assertRegex(self.shown("#filters"),
                         "^1s to the end .* rounded outwards to steps of 1ms")

    def test_the_switches_keep_the_zoom(self):
        self.open("java.lang.Thread.run;app.A.work;java.util.HashMap.get 60\n"
                  "java.lang.Thread.run;app.A.rest 40\n")
        self.browser.press("ArrowDown", "ArrowDown", "Enter", "m")
        self.assertEqual(self.crumbs()[1:], ["A.work"])
        self.assertIn("self 60 ", self.shown("#figures"))
        self.assertIn("Your own code is taken to be app", self.shown("#caveats"))

    def test_idle_threads_are_set_aside_for_the_findings_and_by_a_switch(self):
        self.open(trace(("a", "work", 0, 300), ("b", "epoll_wait", 0, 700)), tab="functions")
        self.assertEqual(self.names("functions-table"), ["epoll_wait", "work"])
        self.browser.press("i")
        self.assertEqual(self.names("functions-table"), ["work"])
        self.assertEqual(self.shown("#caption"), "Shares are of the chosen 300 µs.")
        self.assertIn("Idle threads, 70.0% of the total", self.of("#premises", "textContent"))

    def test_source_text_is_there_only_when_asked_for(self):
        self.file("serve.c", "".join(f"line{i}({HOSTILE!r});\n" for i in range(1, 30)))
        self.open(SPIKE, tab="lines", fn="serve")
        self.assertNotIn("line5", self.pages[-1].read_text())
        self.assertIn("--source", self.shown("#listing"))
        self.open(SPIKE, "--source", ".", tab="lines", fn="serve")
        self.assertEqual(self.of_all("#listing .current td"),
                         ["5", "87.5%", "87.5%", f"line5({HOSTILE!r});"])
        self.assertEqual(self.of_all("#listing td:first-child"), list("2345678"))
        self.assertNotIn("line9", self.pages[-1].read_text())

    def test_names_stay_text_also_in_the_fragment(self):
        self.open(trace((HOSTILE, HOSTILE, 0, 3), ("b", "two\n1", 0, 1)))
        self.browser.press("End", "8", "ArrowDown", "Enter")
        self.assertEqual(self.fragment(), {"thread": HOSTILE + "\n1", "fn": HOSTILE, "node": "1"})
        self.browser.load()
        self.assertEqual((self.shown("#name"), self.shown(".chip")),
                         (HOSTILE, "thread: " + HOSTILE))
        self.visit(tab="functions", q="</script>")
        self.assertEqual([row["name"] for row in self.rows("functions-table")], [HOSTILE])
        self.assertEqual(self.browser.value("[document.title, document.images.length]"),
                         ["app.txt", 0])
        self.browser.press("Escape", "End")
        self.fragment()
        self.browser.load()
        self.assertEqual(self.selected("functions-table"), [r"two\x0a1"])

    def test_a_long_name_can_be_read_whole_and_copied(self):
        self.browser.resize(*PHONE)
        self.open(f"main;{LONG} 3\n")
        self.browser.value("addEventListener('copy', event => "
                           "window.copied = event.clipboardData.getData('text/plain'))")
        self.browser.press("End")
        self.assertIn("grow", self.shown("#name b"))
        self.browser.press("w", "c")
        self.assertEqual(self.shown("#name"), LONG)
        self.assertEqual(self.of("#name", "scrollWidth"), self.of("#name", "clientWidth"))
        self.assertEqual(self.browser.value("window.copied"), LONG)
        self.assertEqual(self.of("#copy", "dataset.said"), "Copied")

    def test_on_a_phone_names_come_first_and_nothing_scrolls_sideways(self):
        self.browser.resize(*PHONE)
        self.export(FIXTURES / "jfr/jdk17-work.jfr.gz", "--source", FIXTURES / "jfr",
                    metric="alloc")
        self.assertEqual(len(self.tabs()), 9)
        for key in "123456789":
            self.browser.press(key, "End")
            self.assertEqual(set(self.of_all("html, header, section > *, .row, .row > :not(.name)",
                                             "scrollWidth - each.clientWidth > 1")), {False}, key)
            for box in self.of_all("section:not([hidden]) [role=gridcell]:first-child",
                                   "getBoundingClientRect().toJSON()"):
                self.assertTrue(box["left"] < 20 and box["width"] > 320, key)

    def test_tab_reaches_every_control(self):
        self.export(CHECKOUT, q="main", where="tenant=north", fn="main.discount")
        self.of("#link", "focus()")
        reached = []
        while not reached or reached[-1] != "copy":
            self.browser.press("Tab")
            reached.append(self.of(":focus", "id") or self.of(":focus", "tagName"))
            self.assertLess(len(reached), 40)
        self.assertLessEqual({"A", "metric", "mine", "BUTTON", "tab-flame", "search", "regex",
                              "next", "flame", "to-calls", "whole"}, set(reached))
        self.of("#tab-flame", "focus()")
        self.browser.press("ArrowRight", "ArrowRight", "?")
        self.assertEqual(self.tab(), "Functions")
        self.assertIn("next match", self.shown("#help"))

    def background(self):
        return self.browser.value("getComputedStyle(document.body).backgroundColor")

    def test_the_button_switches_the_theme(self):
        self.open(STACKS)
        light = self.colour_at(0.3, 3)
        self.click("#theme")
        self.assertEqual(self.background(), "rgb(20, 23, 28)")
        self.assertLess(sum(self.colour_at(0.3, 3)), sum(light))

    @unittest.skipUnless(hasattr(DRIVER, "prefer"), "the driver cannot set the system's theme")
    def test_the_theme_follows_the_system(self):
        self.browser.prefer("dark")
        self.addCleanup(self.browser.prefer, "light")
        self.open(STACKS)
        self.assertEqual(self.background(), "rgb(20, 23, 28)")

    def test_a_call_graph_shows_its_fidelity_and_marks(self):
        graph = self.text("export", "-", "--to", "callgrind", stdin="a;c;d 6\nb;c;e 4\n")
        self.open(graph, "--hide", "^e$")
        self.assertIn("call graph", self.shown("#facts"))
        self.assertIn("--hide", self.shown("#selection"))
        self.assertIn("may never have run", self.shown("#caveats"))
        self.assertEqual(self.name_at(0.1, 3), "d")
        self.assertRegex(self.shown("#figures"), "^total ~")

    def test_a_stack_of_100000_frames(self):
        self.open(";".join(f"f{i % 1000}" for i in range(99999)) + ";leaf 7\n")
        self.browser.press("End", "Enter")
        self.assertEqual(self.crumbs(), ["all 7 samples", "…", "f997", "f998", "leaf"])
        self.browser.press("2")
        self.assertEqual(self.of("#tree [aria-selected=true]", "ariaLevel"), "100000")
        self.browser.press("4", "*")
        self.assertEqual(self.shown("#name"), "f899")

    def test_what_is_left_out_is_said_and_still_adds_up(self):
        done = self.open("".join(f"a{i};b{j} 1\n" for i in range(450) for j in range(450)),
                         tab="bottom-up", q="b1")
        for text in done.stderr, self.shown("#caveats"):
            self.assertIn("the other 2,951 as [smaller]", text)
        self.assertIn("[smaller] holds 2,951", self.shown("#caption"))
        self.assertIn("at least", self.shown("#found"))
        selfs = [row["self"].replace(",", "") for row in self.rows("bottom-up")]
        self.assertEqual([text for text in selfs if not text.startswith("≥")], ["2951"])
        self.assertEqual(sum(int(text.lstrip("≥")) for text in selfs), 450 * 450)
        self.browser.press("Escape", "3", "ArrowDown")
        self.assertIn("self 450 ", self.shown("#figures"))

    def test_an_empty_profile(self):
        self.open("main;idle 5\n", "--drop", "idle")
        for tab in "12345":
            self.browser.press(tab, "ArrowDown", "ArrowRight", "ArrowLeft", "*", "n", "End",
                               "Enter", "c")
            self.assertIn("Nothing here has any cost", self.shown("#caption"))

    def test_the_svg_has_titles_and_no_script(self):
        self.open(f"main;{HOSTILE}]]> 3\n", to="svg")
        self.assertEqual(self.of_all("g > title, script", "textContent.split('\\n')[0]"),
                         ["all", "main", HOSTILE + "]]>"])
