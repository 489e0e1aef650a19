"""Source, the timeline and labels, in the real browser at 80 by 24."""
from cli.test_timeline import server
from profiles import perf
from screen.tmux import ScreenCase
from support import FIXTURES

WORK = "".join(f"// {n}\n" for n in range(1, 60)) + "int work(void) {\n  slow();\n  quick();\n}\n"
LINED = perf(*[(0, "web", "main:2;work:61;slow:5")] * 3, (1, "db", "main:2;work:62"))


class Source(ScreenCase):
    def open(self, **how):
        self.file("my src/work.c", WORK)
        self.browse(self.file("in", LINED), "--source", "my src", **how)
        self.press("/", "^work", "Enter", "8")
        self.cursor_is_on(r"75.0% +3 ms +61 +slow\(\);")

    def test_it_opens_on_the_hottest_line_and_walks_to_the_callee(self):
        self.open()
        self.sees(r"1 Tree .* 8 Source 9 Time 0 Labels(.|\n)*75.0% +3 ms slow")
        self.press("*")
        self.cursor_is_on(r"62 +quick")
        self.press("*", "Enter")
        self.sees(r"^slow(.|\n)*slow.c, which was not found")
        self.press("h")
        self.assertEqual(self.command(),
                         ["lines", "^work$", str(self.scratch / "in"), "--source", "my src"])
        self.press("Escape")
        self.sees("e edit|Esc clear")
        self.press("i")
        self.sees(r"Hot lines +75.0% work.c:61  slow\(\);\n +25.0% work.c:62.*\n"
                  r"Labels +process: web 75.0%, db 25.0%")

    def test_it_opens_on_the_line_of_a_finding_and_shows_it_whole(self):
        call = "qsort(" + "argument, " * 10 + "last);"
        self.file("src/price.c", f"price() {{\n        {call}\n}}\n")
        path = self.file("in", perf(*[(0, "p", "price:2;qsort:9")] * 20))
        self.browse(path, "--source", "src")
        self.press("8")
        self.sees(r"^price  src/price.c(.|\n)*^qsort\(argument.*\n.*last\);$")
        self.press("w", "page.html", "Enter")
        self.sees("Wrote")
        self.assertIn(call, (self.scratch / "page.html").read_text(encoding="utf-8"))

    def test_the_command_for_a_call_graph_leaves_out_the_transforms(self):
        self.browse(FIXTURES / "callgrind/sieve.callgrind", "--collapse-recursion")
        self.press("8")
        self.proftree(*self.command())

    def test_the_editor_gets_the_line_and_the_terminal(self):
        self.file("edit", 'echo "editing [$2] [$3] with $1"; read -r _\n')
        self.open(before="EDITOR='sh edit -x'")
        self.press("e")
        self.sees(r"editing \[\+61\] \[my src/work.c\] with -x")
        self.press("Enter")
        self.cursor_is_on(r"61 +slow")
        self.quits_cleanly()

    def test_a_label_is_kept(self):
        self.browse(self.file("in", LINED))
        self.press("0", "j", "Enter", "2")
        self.sees(r"1 ms of 4 ms(.|\n)*› process db(.|\n)*100.0% +1 ms.*work")
        self.assertIn("--where process=^db$", " ".join(self.command()))
        self.press("Enter", "u")
        self.sees(r"cpu-clock 4 ms")
        self.quits_cleanly()

    def test_views_with_nothing_to_show_say_why(self):
        self.browse(self.file("in", "a;b 1\n"))
        for key, why in ("8", "no source lines"), ("9", "no timestamps"), ("0", "no labels"):
            self.press(key, "j", "Enter", "l")
            self.sees(why)
        self.press("e")
        self.sees("no source to edit")
        self.quits_cleanly()


class Timeline(ScreenCase):
    def open(self, *flags, **how):
        self.browse(self.file("in", perf(*server(4, 5.8))), *flags, **how)
        self.press("9")
        self.sees("4.00 to 5.80 s")

    def test_a_phase_filters_every_view_until_it_is_undone(self):
        self.open()
        self.press("j", "j")
        self.sees(r"█ 18.0% rebuild\n░{26}(.|\n)*^░{26,27}█{12,13}░")
        self.press("Enter", "1")
        self.assertNotIn("serve", self.sees(r"180 ms of 1 s(.|\n)*› 4s to 5.8s(.|\n)*rebuild"))
        self.assertIn("--from 4s --until 5.8s", " ".join(self.command()))
        self.press("Enter", "u")
        self.sees(r"cpu-clock 1 s(.|\n)*serve")
        self.quits_cleanly()

    def test_a_range_by_keys(self):
        self.open()
        self.press("l", "l", "L", "S-Right")
        self.sees(r"^300 to 750 ms: 45 ms")
        self.press("Enter")
        self.sees(r"45 ms of 1 s(.|\n)*› 300ms to 750ms")

    def test_a_range_by_dragging(self):
        self.open()
        self.mouse(0, 29, 6, release_at=20)
        self.sees(r"150 ms of 1 s(.|\n)*› 3s to 4.5s")

    def test_beside_a_baseline_and_on_a_small_screen(self):
        self.open("--baseline", self.file("old", perf(*server())))
        self.press("j", "j", "Enter", "2")
        self.sees(r"› 4s to 5.8s(.|\n)*\+.*sort")
        self.tmux("resize-window", "-x", 12, "-y", 5)
        self.press("9", "L", "j", "0", "8", "9", "1", "F")
        self.tmux("resize-window", "-x", 40, "-y", 5)
        self.quits_cleanly()
