"""Findings, own code and the keys that reshape a tree, in the real browser at 80 by 24."""
import re

from cli.test_causes import Contention
from cli.test_own_code import WALL
from cli.test_timeline import server
from profiles import perf
from screen.tmux import ScreenCase

BANK = Contention.bank(6_000_000_000).bytes()
del Contention
SHOP = ("a.A.main;a.A.price;java.a.Regex.compile 50\na.A.main;a.A.price;java.a.Regex.match 9\n"
        "a.A.main;a.A.add 20\na.A.main;a.A.ship 21\n")


class Findings(ScreenCase):
    def test_enter_goes_to_the_range(self):
        self.browse(self.file("in", perf(*server(4, 5))))
        self.sees(r"Labels\n• rebuild takes 100%")
        self.press("F", "Enter")
        self.sees(r"100 ms of 1 s(.|\n)*› 4s to 5s")
        self.cursor_is_on("rebuild")

    def test_enter_goes_to_the_line_in_another_metric(self):
        self.browse(self.file("in", BANK))
        self.press("F", "Enter")
        self.sees(r"contention 24 s(.|\n)*› class Ledger")
        self.cursor_is_on(r"24 s +9")
        self.press("BTab")
        self.sees("jfr  lock")
        self.quits_cleanly()

    def test_up_reaches_them_and_down_leaves(self):
        self.browse(self.file("in", SHOP))
        self.press("g", "k")
        self.cursor_is_on("• A.price spends")
        self.press("j")
        self.cursor_is_on("a.A.main")

    def test_a_flat_list_has_them_too(self):
        self.browse(self.file("in", "samples  function\n30  parse\n20  draw\n10  save\n"))
        self.sees("flat list(.|\n)*^• With only 60 samples")

    def test_idle_threads_come_back(self):
        self.browse(self.file("in", WALL), ready="Idle threads, 70.0%")
        self.press("u")
        self.sees(r"samples 100\b")


class Keys(ScreenCase):
    def setUp(self):
        super().setUp()
        self.browse(self.file("in", SHOP))

    def test_other_code_is_dim(self):
        self.press("2", "G")
        self.sees("function, by self")
        dim = re.findall(r"\033\[(?:\d+;)*2m(?:\033\[[\d;]*m)*[▸ ]*([a-z][\w.]+)",
                         self.screen("-e"))
        self.assertEqual({name for name in dim if "." in name},
                         {"java.a.Regex.compile", "java.a.Regex.match"})

    def test_only_mine_toggles_under_later_choices(self):
        self.press("a", "/", "ship", "Enter", "d")
        self.sees(r"› mine › drop(.|\n)*59 +59 .*a.A.price")
        self.press("a")
        self.sees(r"all › drop(.|\n)*Regex.compile")
        self.press("u")
        self.sees(r"samples 100\n")
        self.quits_cleanly()

    def test_all_matches_at_once(self):
        self.press("/", "regex", "Enter", "D")
        self.sees("samples 41 of 100")
        self.press("u", "/", "regex", "Enter", "M")
        self.sees(r"59 +59 .*a.A.price")

    def test_the_first_visit_to_the_functions_starts_at_the_top(self):
        self.press("2")
        self.cursor_is_on("Regex.compile")

    def test_the_tree_is_sorted_too(self):
        self.sees(r"├ .*price(.|\n)*├ .*ship(.|\n)*└ .*add")
        self.press("s", "s")
        self.sees(r"├ .*add(.|\n)*├ .*price(.|\n)*└ .*ship")


class Flame(ScreenCase):
    def test_down_does_not_zoom(self):
        self.browse(self.file("in", "main;wide 1000\nmain;wide;tiny 1\n"))
        self.press("5", "j", "j", "j", "j")
        self.assertNotIn("zoomed", self.sees("too narrow"))
