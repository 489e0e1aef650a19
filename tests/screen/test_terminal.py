"""The browser in awkward terminals and on awkward profiles."""
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from screen.tmux import ScreenCase
from support import FIXTURES, PROGRAM

SHOP = FIXTURES / "jprofiler/shop.txt"


class Terminal(ScreenCase):
    def visit_every_view(self, sign="q quit"):
        for number, title in enumerate(["Functions", "Bottom-up", "Calls", "Flame", "Threads",
                                        "Info"], 2):
            self.press(str(number), "G", "k", "Enter", "g")
            self.wait(lambda: self.screen("-e"), rf"(44|;25|\[7|;7)m{number} {title}")
            yield self.sees(sign)
        self.press("1")

    def test_keys_come_from_the_terminal_when_the_profile_is_piped(self):
        self.browse("-", before="printf 'main;left 5\\nmain;right 3\\n' |")
        self.press("j")
        self.cursor_is_on("left")
        self.quits_cleanly()

    def test_resizing_down_to_a_few_cells(self):
        first = self.browse(SHOP)
        for width, height in (30, 8), (5, 3), (1, 1), (2, 30):
            self.tmux("resize-window", "-x", width, "-y", height)
            self.press("2", "3", "4", "5", "j", "k", "6", "7", "?", "q", "i", "y", "/",
                       "Enter", "1")
        self.tmux("resize-window", "-x", 80, "-y", 24)
        self.sees(re.escape(first.splitlines()[0]) + "(.|\n)*q quit")
        self.quits_cleanly()

    @unittest.skipUnless(Path("/proc/self/io").exists(), "the kernel does not count writes")
    def test_a_screen_is_sent_whole(self):
        """Row by row, it would tear over a slow link. It may fill the buffer of ncurses once."""
        def writes():
            counts = Path(f"/proc/{(self.scratch / 'pid').read_text().strip()}/io").read_text()
            return int(re.search(r"syscw: (\d+)", counts)[1])

        self.shell(f"echo $$ >pid; exec {shlex.join([PROGRAM, str(SHOP)])}")
        self.sees("q quit")
        before = writes()
        self.press("2")
        self.sees("function, by self")
        self.assertIn(writes() - before, (1, 2))

    def test_no_color(self):
        self.browse(SHOP, before="NO_COLOR=1")
        self.assertNotRegex(self.screen("-e"), r"\[(\d+;)*[34][0-8](;\d+)*m")
        self.cursor_is_on(r"\d%")

    def test_colour_leaves_the_background_of_text_alone(self):
        self.browse(SHOP)
        body = "\n".join(self.screen("-e").splitlines()[2:])
        self.assertRegex(body, r"\[31m")
        self.assertNotRegex(body, r"\[4[0-8](;\d+)*m|\[3[07]m")

    def test_a_terminal_with_direct_colour_gets_the_same_colours(self):
        """Colour 209 of the usual 256 is #ff875f."""
        rgb = r"8;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%d%;m"
        self.file("direct.ti", "direct|direct colour,\n RGB, colors#0x1000000, "
                  rf"setaf=\E[%?%p1%{{8}}%<%t3%p1%d%e3{rgb}, "
                  rf"setab=\E[%?%p1%{{8}}%<%t4%p1%d%e4{rgb},"
                  " initc@, ccc@, use=xterm-256color,\n")
        subprocess.run(["tic", "-x", "-o", ".", "direct.ti"], cwd=self.scratch, check=True)
        self.browse(SHOP, before="TERMINFO=. TERM=direct")
        self.press("5")
        self.wait(lambda: self.screen("-e"), r"\[48;2;255;135;95m")

    def test_the_c_locale_gets_ascii(self):
        screens = [self.browse(self.file("s", "m;café;a 500\nm;b 400\n"), before="LC_ALL=C")]
        self.assertRegex(screens[0], r"#.*\|--caf\\u00e9(.|\n)*`- b")
        screens += self.visit_every_view()
        self.assertTrue("".join(screens).isascii())
        self.quits_cleanly()

    def test_files_get_utf8_although_the_terminal_cannot_show_it(self):
        self.file("s", "m;café 500\n")
        export = shlex.join([PROGRAM, "export", "s", "-o", "exported.svg"])
        self.browse("s", before=f"export LC_ALL=C; {export};")
        self.press("w", "view.csv", "Enter", "w", "view.svg", "Enter")
        self.assertIn(r"caf\u00e9", self.sees("Wrote view.svg"))
        for name in "exported.svg", "view.svg", "view.csv":
            text = (self.scratch / name).read_text(encoding="utf-8")
            self.assertIn("café", text, name)
            self.assertNotIn(r"\u00", text, name)
        self.quits_cleanly()

    def test_wide_long_and_hostile_names(self):
        template = "ns::Box<" + "std::pair<int, long>, " * 22 + "int>::run(int)"
        screen = self.browse(self.file("s", f"m;{'計算' * 40} 500\nm;{template} 400\n"
                                            "m;x\033[2J\033]0;title\007y 300\n"))
        self.assertRegex(screen, r"├  (計算)+計?…\n.*├  Box<…>::run\(int\)\n.*x\\x1b\[2J")
        list(self.visit_every_view())
        self.assertNotIn("title", self.tmux("display-message", "-p", "#{pane_title}"))
        self.quits_cleanly()

    def test_the_name_stays_in_view_500_levels_deep(self):
        names = [f"level{n}" for n in range(500)]
        self.browse(self.file("s", "".join(f"{';'.join(names[:n + 1])};side 1\n"
                                           for n in range(500))))
        self.press("g", "E", "/", "level499", "Enter")
        self.cursor_is_on(r"├ ▾level499$")
        self.press("k", "k", "k")
        self.cursor_is_on(r"├ ▾level496$")
        self.quits_cleanly()

    def test_a_stack_of_100000_frames(self):
        self.browse(self.file("s", ";".join(f"f{n}" for n in range(100_000)) + " 500\n"),
                    ready="99,998 frames")
        self.cursor_is_on("f99999")
        list(self.visit_every_view())
        self.press("g", "E", "G", "i")
        self.sees("Path, from this row")
        self.press("q")
        self.quits_cleanly()

    def test_a_profile_with_no_cost(self):
        self.browse(self.file("s", "a;b 0\n"), ready="Nothing here has any cost")
        self.press("Enter", "*", "E", "]", "f", "i", "n", "r", "u")
        list(self.visit_every_view())
        self.quits_cleanly()

    def is_sound_again(self):
        self.press("stty -a | grep -o ' -\\?icanon\\| -\\?echo '", "Enter")
        self.sees(r"^ icanon\n echo")
        self.assertEqual(self.tmux("display-message", "-p",
                                   "#{alternate_on}#{cursor_flag}#{mouse_any_flag}"), "010\n")

    def start_from_a_shell(self):
        """dash does not mend the terminal's modes after a command, as bash would."""
        self.shell("PS1='ready> ' exec sh -i")
        self.sees("ready>")
        self.press(shlex.join([PROGRAM, str(SHOP)]), "Enter")
        self.sees("q quit")

    def test_ctrl_c_leaves_the_terminal_sound(self):
        self.start_from_a_shell()
        self.press("C-c")
        self.sees(r"ready>$")
        self.is_sound_again()

    def test_ctrl_z_leaves_the_terminal_sound_and_fg_returns(self):
        self.start_from_a_shell()
        self.press("C-z")
        self.sees("Stopped")
        self.is_sound_again()
        self.press("fg", "Enter")
        self.sees("q quit")
        self.press("2")
        self.sees("function, by self")

    def test_an_error_is_printed_on_the_ordinary_screen(self):
        self.browse(self.file("s", "Dear reader, this is prose.\n"), ready="exit status 2")
        self.sees("not a profile")

    def test_an_unknown_terminal_is_named(self):
        self.browse(SHOP, before="TERM=dumb", ready="type 'dumb'(.|\n)*exit status 2")

    def test_loading_shows_progress_and_can_be_cancelled(self):
        self.browse("-", before="while echo 'a;b 1'; do sleep 0.05; done |", ready="Esc cancels")
        self.press("q")
        self.sees("standard input: cancelled\nexit status 2")

    def test_a_batch_command_shows_progress_and_fits_the_terminal(self):
        self.browse("top", "-", size=(50, 24), ready="reading standard input",
                    before=f"(echo 'main;{'x' * 80} 1'; until [ -e go ]; do sleep 0.05; done) |")
        self.file("go", "")
        screen = self.sees("exit status 0")
        self.assertNotIn("reading", screen)
        self.assertRegex(screen, r"100.0% +1 +1 x+…\n")
