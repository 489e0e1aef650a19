"""Each view and each transform, in the real browser."""
import re

from profiles import call_tree, in_a_row, trace
from screen.tmux import ScreenCase
from support import FIXTURES

APP = call_tree((0, "app.Main.main", 1_000_000, 1), (1, "app.Main.setUp", 1_000_000, 1),
                (2, "app.Main.loop", 1_000_000, 1), (3, "app.Main.serve", 1_000_000, 1),
                (4, "app.db.Table.scan", 600_000, 20), (5, "app.db.Row.match", 400_000, 400),
                (6, "app.Text.trim", 100_000, 400),
                (4, "app.web.Page.draw", 300_000, 10), (5, "app.web.Page.draw", 250_000, 30),
                (6, "app.Text.trim", 50_000, 100), (4, "app.Log.write", 5000, 5))


class Views(ScreenCase):
    def open(self, *flags, **how):
        return self.browse(self.file("app.xml", APP), *flags, **how)

    def test_the_first_screen(self):
        self.assertEqual(self.open(size=(80, 20)), """\
app.xml  jprofiler  time 1 s
1 Tree  2 Functions  3 Bottom-up  4 Calls  5 Flame  6 Threads  7 Info
     total%  total   self calls per call function
████ 100.0%    1 s      0     1      1 s ▾app.Main.main
                                          ... 2 frames
████ 100.0%    1 s  95 ms     1      1 s ▾app.Main.serve +1
██▍   60.0% 600 ms 200 ms    20    30 ms ├ ▾app.db.Table.scan
█▋    40.0% 400 ms 300 ms   400     1 ms │ ▾app.db.Row.match
▍     10.0% 100 ms 100 ms   400   250 µs │  app.Text.trim
█▎    30.0% 300 ms  50 ms    10    30 ms └ ▾app.web.Page.draw
█     25.0% 250 ms 200 ms    30  8.33 ms   ▸app.web.Page.draw




     self%   self total%  total calls per call top by self (2 for all)
█▎   30.0% 300 ms  40.0% 400 ms   400     1 ms app.db.Row.match
█    25.0% 250 ms  30.0% 300 ms    40   7.5 ms app.web.Page.draw
▊    20.0% 200 ms  60.0% 600 ms    20    30 ms app.db.Table.scan
Enter open  F findings  a only mine  * hot path  / search  ? help  q quit
""")
        self.cursor_is_on("serve")
        self.quits_cleanly()

    def test_normalize_with_nothing_to_compare(self):
        self.open("--normalize", ready="--normalize does nothing without --baseline")

    def test_a_pasted_tree_says_that_it_is_inferred(self):
        screen = self.browse(FIXTURES / "jprofiler/shop-pasted.txt")
        self.assertRegex(screen, r"(?s)nesting inferred.*times per\s+call.*frames.*├.*└")

    def test_moving_opening_and_closing(self):
        self.open()
        for key, row in [("j", "scan"), ("h", "▸.*scan"), ("h", "serve"), ("l", "serve$"),
                         ("G", "write"), ("k", "▸.*draw"), ("Enter", "▾.*draw"), ("g", "main"),
                         ("Down", "2 frames"), ("Right", "setUp"), ("E", "setUp"),
                         ("End", "write"), ("Up", "trim"), ("C", "▸.*main"), ("*", "serve"),
                         ("NPage", "draw"), ("C-u", "main"), ("C-d", "draw"), ("PPage", "main")]:
            self.press(key)
            self.cursor_is_on(row)
        self.quits_cleanly()

    def test_ranked_hot_paths(self):
        self.open()
        for key, row in ("]", "match"), ("]", "scan"), ("]", "250 ms +200 ms.*draw"), ("[", "scan"):
            self.press(key)
            self.cursor_is_on(row)
        self.sees("Hot path 2: 200 ms")

    def test_the_selected_function_follows_through_every_view(self):
        self.open()
        self.press("j", "j")
        for key, sign in ("2", "function, by self"), ("3", "its callers"), ("4", "callees"):
            self.press(key)
            self.sees(sign)
            self.cursor_is_on("Row.match")
        self.press("5")
        self.sees(r"^400 ms +40.0% +self 300 ms +Row.match")
        self.press("k", "6", "7", "1")
        self.cursor_is_on("▾.*scan")
        self.quits_cleanly()

    def test_functions_sort_and_open_into_callers(self):
        self.open()
        self.press("2", "s", "s")
        self.sees("function, by calls")
        self.cursor_is_on("500 .*trim")
        self.press("Enter")
        self.sees(r"100 ms +400 .*← app.db.Row.match\n.* 50 ms +100 .*← app.web.Page.draw")
        self.press("j", "Enter")
        self.sees("→ app.Text.trim")
        self.cursor_is_on("Row.match")
        self.escape("function, by calls")
        self.quits_cleanly()

    def test_bottom_up(self):
        self.open()
        self.press("3", "/", "trim", "Enter", "Enter")
        self.sees(r"15.0% 150 ms.*trim\n.*10.0% 100 ms.*match\n.* 5.0% +50 ms.*draw")
        self.press("/", "loop", "Enter")
        self.cursor_is_on("loop")
        self.quits_cleanly()

    def test_walking_through_calls(self):
        self.open()
        self.press("4", "j", "Enter")
        self.sees(r"← app.Main.serve\n.*200 ms.* app.db.Table.scan\n.*→ app.db.Row.match")
        self.escape("← app.Main.loop")
        self.quits_cleanly()

    def test_flame_graph_widths_and_zoom(self):
        self.open(size=(100, 24))
        self.press("5")
        self.sees(r"^▏Table.scan 60.0% {43}▏Page.draw 30.0%")
        self.press("j", "l", "Enter")
        self.sees(r"^▏Page.draw 30.0%\n▏Page.draw 25.0%\n▏Text.trim(.|\n)*zoomed")
        self.escape("^▏all")
        self.quits_cleanly()

    def test_threads(self):
        self.browse(self.file("t.json", trace(("rank-0", "work", 0, 10), ("rank-1", "work", 0, 30),
                                              ("rank-0", "wait", 10, 5))))
        self.press("6")
        self.sees(r"1.50× +40 µs +20 µs +30 µs +2 +2 rank-1 +work")
        self.press("j", "Enter")
        self.sees(r"time 15 µs of 45 µs(.|\n)*› thread rank-0(.|\n)*66.7%.*work")
        self.press("u")
        self.sees("time 45 µs$")
        self.quits_cleanly()

    def test_info_and_warnings(self):
        self.browse(self.file("s", "a;b 1\na;c 2\na;d 3\nstray words\n"),
                    ready=r"\As .* 1 warning$")
        self.press("7")
        self.sees(r"only 6 samples(.|\n)*functions +4(.|\n)*Caveats\n- skipped")
        self.quits_cleanly()

    def test_search_as_you_type(self):
        self.open()
        self.press("/", "tri")
        self.sees("^/tri +1 function, 15.0% total, 15.0% self")
        self.cursor_is_on("100 ms.*trim")
        self.press("(")
        self.sees("missing closing parenthesis")
        self.press("BSpace", "Enter", "n")
        self.cursor_is_on(" 50 ms.*trim")
        self.press("N")
        self.cursor_is_on("100 ms.*trim")
        self.press("/", "Log")
        self.cursor_is_on("write")
        self.escape("q quit")
        self.cursor_is_on("100 ms.*trim")
        self.quits_cleanly()

    def test_filter(self):
        self.open()
        self.press("\\", "Log", "Enter", "2")
        self.assertNotIn("scan", self.sees("function, by self\n.*Log.write"))
        self.escape("scan")
        self.quits_cleanly()

    def test_each_transform_and_undo(self):
        self.open()
        self.press("j")
        for keys, shows in [
            (["f"], r"600 ms of 1 s(.|\n)*all › focus Table.scan\n(.|\n)*66.7% 400 ms.*match"),
            (["m"], r"› hide Table.scan\n(.|\n)*1 s +295 ms.*serve"),
            (["d"], r"400 ms of 1 s(.|\n)*› drop Table.scan"),
            (["c"], r"› collapse Table.scan(.|\n)*600 ms 600 ms.*scan"),
            (["r"], r"› collapse-recursion(.|\n)*300 ms 250 ms +40 .*draw"),
            (["p"], r"› group-by class(.|\n)*▾app.db.Table$"),
            (["p", "p"], r"all › group-by package\n(.|\n)*600 ms 500 ms +20 .*app.db$"),
        ]:
            self.press("/", "scan", "Enter", *keys)
            self.sees(shows)
            self.press("u")
            self.sees(r"7 Info\n +total%")
        self.press("u")
        self.sees("nothing to undo")
        self.quits_cleanly()

    def test_next_metric_and_percent_of_parent(self):
        self.browse(self.file("d", "m;a;x 10 30\nm;a;y 10 10\nm;b 30 40\n"), ready="samples 80")
        self.press("E", "%")
        self.sees(r"75.0% +30 +30 .*x$")
        self.press("Tab")
        self.sees("before 50")
        self.quits_cleanly()

    def test_details(self):
        self.browse(self.file("t.json", trace(("t", "main", 0, 99),
                                              *in_a_row("t", "step", [10, 50, 10], start=1))))
        self.press("/", "step", "Enter", "i")
        self.sees(r"3 calls(.|\n)*max 50 µs on t at\s+11 µs(.|\n)*70.7% +step\n.* main")

    def test_help_lists_the_keys(self):
        self.open(size=(90, 40))
        self.press("?")
        self.sees(r"^f +focus(.|\n)*^q +quit")
        self.press("q")
        self.sees("q quit")
        self.quits_cleanly()

    def test_the_command_from_y_prints_the_numbers_on_the_screen(self):
        self.browse(self.file("it's here.xml", APP), size=(160, 40))
        self.press("/", "match", "Enter", "m", "/", "serve", "Enter", "f")
        for view, sign in [("1", "› focus(.|\n)*└ +app.Log.write"), ("2", "function, by self"),
                           ("3", "its callers"), ("4", "→")]:
            self.press(view, "E" if view == "1" else "g")
            rows = re.findall(r"(\d+\.\d%.*?) +[├└│▸▾←→ ]*(app\.\S+)$",
                              self.sees(sign).split("top by")[0], re.M)
            printed = " ".join(re.sub("[├└│←→]", "", self.text(*self.command())).split())
            self.assertGreaterEqual(len(rows), 3)
            for numbers, name in rows:
                self.assertIn(" ".join([*numbers.split(), name]), printed)
            self.press("y")
            self.sees("Esc clear")

    def test_a_long_command_runs_as_it_is_copied(self):
        name = "it's " + "x'" * 60 + " long" * 30
        self.file("in", f"{name};leaf 1\n")
        self.browse("in")
        self.press("g", "f")
        self.assertEqual(self.command(), ["tree", "in", "--focus", f"^{name}$"])

    def test_writing_a_view_and_the_profile(self):
        self.open(before="HOME=.")
        self.press("2", "w", "~/top.csv", "Enter")
        self.sees("Wrote ./top.csv")
        self.assertEqual((self.scratch / "top.csv").read_text(),
                         self.text("top", "app.xml", "--csv"))
        self.press("w", "top.csv", "Enter")
        self.sees("replace it")
        self.press("n", "w", "app.xml", "Enter")
        self.sees("is an input")
        self.press("w", "flame.svg", "Enter", "w", "runs.db", "Enter")
        self.sees("Stored")
        self.assertIn("<svg", (self.scratch / "flame.svg").read_text())
        self.assertEqual(self.costs("runs.db"), self.costs("app.xml"))
        self.quits_cleanly()

    def test_the_end_of_a_name_tells_what_is_written(self):
        self.open()
        for view, name, command in [("1", "t.md", ["tree", "--markdown"]),
                                    ("3", "i.json", ["tree", "--invert", "--json"]),
                                    ("4", "c.txt", ["calls", "serve"]), ("5", "f", ["tree"]),
                                    ("6", "t.csv", ["threads", "--csv"]),
                                    ("7", "info.json", ["info", "--json"]),
                                    ("1", "page.HTM", ["export", "--to", "html"])]:
            self.press(view, "w", name, "Enter")
            self.sees(f"Wrote {name}")
            self.assertEqual((self.scratch / name).read_text(encoding="utf-8"),
                             self.text(*command, "app.xml"), name)
        self.quits_cleanly()

    def test_what_cannot_be_written_is_said(self):
        self.file("kept.txt", "old")
        self.file("foreign.db", "no database")
        self.open()
        for keys, message in [(["missing/a.txt"], "cannot write missing/a.txt: No such file"),
                              (["a.folded"], "folded is written by `proftree export`"),
                              (["foreign.db"], "^foreign.db: "),
                              (["runs.db"], "Stored"), (["runs.db"], "already named 'app.xml'"),
                              (["junk", "C-u", "kept.txté", "BSpace"], "replace it")]:
            self.press("w", *keys, "Enter")
            self.sees(message)
        self.escape("q quit")
        self.assertEqual((self.scratch / "kept.txt").read_text(), "old")
        self.press("w", "kept.txt", "Enter", "y")
        self.sees("Wrote kept.txt")
        self.assertEqual({file.name for file in self.scratch.iterdir()},
                         {"app.xml", "kept.txt", "foreign.db", "runs.db", "socket"})
        self.quits_cleanly()

    def test_another_profile_of_the_database(self):
        self.proftree("import", self.file("old", "m;early 5\n"), self.file("new", "m;late 7\n"),
                      "--db", "runs.db")
        self.browse("runs.db", ready="late")
        self.press("o", "k", "Enter")
        self.sees(r"^old +folded +samples 5(.|\n)*early")
        self.press("y")
        self.sees("proftree tree runs.db:old")
        self.press("y")
        self.quits_cleanly()

    def test_a_baseline_in_tree_table_and_flame(self):
        self.browse("browse", self.file("new", "m;a;x 3000\nm;b 500\n"),
                    "--baseline", self.file("old", "m;a;x 1000\nm;b 1000\n"))
        self.sees(r"2,000 → 3,500: \+1,500(.|\n)*1,000 +500 +-500 0.50×.*b$")
        self.cursor_is_on(r"1,000 +3,000 \+2,000 3.00×.*x")
        self.press("2")
        self.cursor_is_on(r"\+2,000 3.00× cost +x")
        self.press("F")
        self.sees("7 says where the change lies")
        self.press("5")
        self.sees(r"▏a \+2,000(.|\n)*1,000 → 3,000")
        self.press("f")
        self.assertRegex(" ".join(self.command()), r"^diff --tree \S*old \S*new --focus")
        self.press("y", "3", "4", "6", "7", "u", "1")
        self.quits_cleanly()

    def test_a_function_that_is_gone_from_the_later_profile(self):
        self.browse("browse", self.file("new", "m;a 3000\n"),
                    "--baseline", self.file("old", "m;a 1000\nm;lost 500\n"))
        self.press("2", "/", "lost")
        self.sees("1 function, 0.0% total, 0.0% self in the later profile")
        self.press("Enter", "Enter")
        self.sees("later profile has no cost in it")
        self.press("i")
        self.sees(r"Everywhere +self 0, total 0\n +before +self 500, total 500")
        self.press("q", "s")
        self.sees("sorted by change")
        self.press("3")
        self.cursor_is_on(r"500 +0 +-500.*lost")
        self.press("4")
        self.sees("figures are the later profile's")
        for view, flags in ("2", []), ("5", ["--tree"]):
            self.press(view, "w", view, "Enter")
            self.sees(f"Wrote {view}")
            self.assertEqual((self.scratch / view).read_text(encoding="utf-8"),
                             self.text("diff", "old", "new", *flags).split("A busy machine")[0])
        self.quits_cleanly()

    def test_the_flame_graph_of_a_flat_list_is_by_self_cost(self):
        self.browse(FIXTURES / "yourkit/mail-methods.txt", size=(150, 24))
        self.press("5")
        self.sees(r"^▏▏Parser.parse\S* 26.7% +▏Base64.decode\S* 43.3% +▏Index.add")
        self.quits_cleanly()

    def test_moving_in_the_flame_graph(self):
        self.open(size=(100, 24))
        self.press("5")
        for key, status in [("*", "^400 ms.*match"), ("G", "^100 ms.*trim"), ("g", "^1 s.*all"),
                            ("i", "Select a function first")]:
            self.press(key)
            self.sees(status)
        self.mouse(0, 70, 7)
        self.sees(r"^300 ms.*Page.draw$")
        self.mouse(0, 70, 7)
        self.sees(r"^300 ms.*zoomed")
        self.press("k")
        self.sees(r"^1 s.*serve +\(zoomed")
        self.press("/", "Log", "Enter")
        self.sees(r"^5 ms +0.5%.*Log.write")
        self.quits_cleanly()

    def test_an_order_does_not_outlive_its_column(self):
        self.proftree("import", self.file("sampled", "m;a 5\n"), self.file("app.xml", APP),
                      "--db", "runs.db")
        self.browse("runs.db")
        self.press("2", "s", "s")
        self.sees("function, by calls")
        self.press("o", "k", "Enter")
        self.sees(r"^sampled(.|\n)*function, by self")
        self.quits_cleanly()

    def test_another_profile_is_read_and_chosen_from_like_the_first(self):
        self.proftree("import", self.file("other", "x;_Z5thirdv 9\n"),
                      self.file("old", "m;_Z5firstv 5\n"), self.file("new", "m;_Z6secondv 7\n"),
                      "--db", "runs.db")
        self.browse("runs.db", "--demangle", "--focus", "^m$")
        self.press("o", "k", "Enter")
        self.sees(r"› focus m(.|\n)*first\(\)")
        self.press("o")
        self.sees("Open another profile")
        self.mouse(0, 5, 3)
        self.mouse(0, 5, 3)
        self.assertNotIn("› focus", self.sees(r"third\(\)"))
        self.quits_cleanly()

    def test_the_breadcrumb_does_not_take_a_pattern_for_a_name(self):
        self.browse(self.file("s", "m;7;x 5\n"), "--focus", r"^\d$")
        self.sees(r"› focus \^\\d\$$")

    def test_a_transform_says_when_it_takes_namesakes(self):
        self.browse(self.file("g", "events: Ir\nfl=a.c\nfn=init\n0 70\nfl=b.c\nfn=init\n0 20\n"
                                   "fn=rest\n0 10\n"))
        self.press("d")
        self.sees(r"Ir 10 of 100(.|\n)*all 2 functions named init")
        self.quits_cleanly()

    def test_keys_with_nothing_to_do_say_so(self):
        self.open()
        for keys, message in [(["n"], "Press / to search"), (["Tab"], "no other metric"),
                              (["o"], "not one database"), (["]"] * 9, "no more paths"),
                              (["/", "zzz", "Enter", "n"], "Nothing in this view matches"),
                              (["2", "/", "n.main", "Enter", "Enter"], "Nothing in the profile"),
                              (["6", "f"], r"does not say which(.|\n)*Select a function first")]:
            self.press(*keys)
            self.sees(message)
        self.quits_cleanly()

    def test_searching_and_clicking_in_the_other_views(self):
        self.open()
        self.press("4", "/", "match|scan", "Enter")
        self.cursor_is_on("300 ms.*match")
        self.press("n")
        self.cursor_is_on("200 ms.*scan")
        self.mouse(0, 50, 3)
        self.mouse(0, 50, 3)
        self.sees("← app.Main.loop")
        self.press("2", "g")
        self.cursor_is_on("▸app.db.Row.match")
        self.mouse(0, 50, 3)
        self.sees("← app.db.Table.scan")
        self.press("G", "k", "C")
        self.assertNotIn("←", self.sees("▸app.db.Row.match"))
        self.press("3", "\\", "trim", "Enter", "E")
        self.assertNotIn("write", self.sees(r"trim(.|\n)*Main.main(.|\n)*Main.main"))
        self.quits_cleanly()

    def test_the_slowest_thread_of_a_function(self):
        self.browse(self.file("t.json", trace(("rank-0", "work", 0, 10), ("rank-1", "work", 0, 30),
                                              ("rank-0", "wait", 10, 25))))
        self.press("6", "j", "j", "g")
        self.cursor_is_on("rank-0 +wait")
        self.press("k")
        self.cursor_is_on("30 µs +rank-1")
        self.press("/", "work", "Enter")
        self.cursor_is_on("rank-1 +work")
        self.mouse(0, 5, 8)
        self.sees(r"time 30 µs of 65 µs(.|\n)*› thread rank-1")
        self.assertIn("--thread ^rank-1$", " ".join(self.command()))

    def test_the_mouse(self):
        self.open()
        self.mouse(0, 50, 9)
        self.cursor_is_on("▾.*draw")
        self.mouse(0, 50, 9)
        self.cursor_is_on("▸.*draw")
        self.mouse(64, 50, 8)
        self.cursor_is_on("scan")
        self.mouse(0, 10, 1)
        self.sees("function, by self")
        self.quits_cleanly()
