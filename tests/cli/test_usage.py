"""The command line itself."""
import re
import shlex

from profiles import trace
from support import FIXTURES, ROOT, Case

STACKS = FIXTURES / "folded/recursive.folded"


class Usage(Case):
    def commands(self):
        return re.findall(r"^  (\w+)  ", self.text("--help").split("Commands:")[1], re.M)

    def test_every_command_has_help_with_an_example_that_parses(self):
        self.assertLessEqual({"top", "lines", "formats"}, set(self.commands()))
        for command in self.commands():
            text = self.text(command, "--help")
            self.assertEqual(self.text("help", command), text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)
            example = shlex.split(re.search(r"Example:\n  (.*)", text)[1])
            self.assertEqual(example[:2], ["proftree", command])
            self.assertNotRegex(self.proftree(*example[1:], status=(0, 2)).stderr,
                                "usage|unknown option|does not take|needs a value")

    def test_the_manual_names_every_command_and_option(self):
        manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
        for command in self.commands():
            self.assertIn(f"proftree {command}", manual)
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.text(command, "-h"), re.M):
                self.assertRegex(manual, f"{option}(?![\\w-])")

    def test_options_stand_anywhere(self):
        expected = self.text("top", STACKS, "--limit", 1, "--json")
        self.assertEqual(self.text("--json", "top", "--limit=1", STACKS), expected)
        self.assertEqual(self.text("top", "-n1", "--json", "--", STACKS), expected)

    def test_a_bare_input_gives_the_summary_when_redirected(self):
        self.assertEqual(self.text(STACKS), self.text("summary", STACKS))
        self.refused("browse", STACKS, saying="needs a terminal")

    def test_an_option_that_is_replaced_says_so(self):
        stacks = self.file("t.json", trace(("a", "f", 0, 1), ("b", "g", 0, 2)))
        done = self.proftree("top", stacks, "--thread", "a", "--thread=b", "--csv")
        self.assertRegex(done.stderr, r"--thread 'a' is replaced by the later 'b'.*join them with")
        self.assertRegex(done.stdout, r"\ng,.*\n\Z")
        self.assertEqual(self.proftree("top", stacks, "--thread=a", "--thread=a").stderr, "")

    def test_version(self):
        version = re.search(r"^VERSION := (.*)", (ROOT / "Makefile").read_text(), re.M)[1]
        self.assertEqual(self.text("--version"), f"proftree {version}\n")

    def test_mistakes_are_named(self):
        for arguments, message in [
            ([], "name a file"),
            (["top"], "usage: proftree top INPUT"),
            (["diff"], "usage: proftree diff BEFORE"),
            (["diff", STACKS], "diff needs two inputs"),
            (["top", STACKS, "--lim", 3], "unknown option '--lim'"),
            (["top", STACKS, "--limit"], "--limit needs a value"),
            (["top", STACKS, "--limit", "-1"], "whole number.*not '-1'"),
            (["top", STACKS, "--limit", "2.5"], "whole number"),
            (["top", STACKS, "--sort", "size"], r"self\|total"),
            (["top", STACKS, "--invert"], "top does not take --invert"),
            (["top", STACKS, "--json", "--csv"], "only one of"),
            (["top", STACKS, "--json=yes"], "takes no value"),
            (["top", STACKS, "--from", 5], "with its unit"),
            (["top", STACKS, "--from", "2s", "--until", "1s"], "must come before"),
            (["top", STACKS, "--group-by", "file"], r"class\|package\|module"),
            (["tree", STACKS, "--min-percent", "lots"], "a percentage"),
            (["import", STACKS], "needs --db"),
            (["import", STACKS, "--db", "x", "--tag", "v1"], "KEY=VALUE"),
            (["check", STACKS], "needs --budget"),
        ]:
            with self.subTest(message):
                self.refused(*arguments, saying=message)

    def test_strict_turns_a_warning_into_an_error(self):
        stacks = "a;b 1\na;c 2\na;d 3\nno weight here\n"
        self.assertIn("warning", self.proftree("top", "-", stdin=stacks).stderr)
        self.refused("top", "-", "--strict", stdin=stacks, saying="--strict")
