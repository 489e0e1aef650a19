"""What pasting does to a text never changes a number."""
import json
import os
import pty
import random
import re
import subprocess

from cli.test_printed import MS, REPORTS, report
from support import ENVIRONMENT, PROGRAM, Case, fixtures


def each(change):
    return lambda lines: [change(number, line) for number, line in enumerate(lines)]


def as_markdown(lines):
    """Only a table with tabs has cells to put between bars."""
    if not all("\t" in line and "|" not in line for line in lines):
        return lines
    rows = ["| " + line.replace("\t", " | ") + " |" for line in lines]
    return [rows[0], "|" + "---|" * (lines[0].count("\t") + 1), *rows[1:]]


# In the order in which they can happen.
MANGLES = {
    "bars": as_markdown,
    "colours": each(lambda _, line: f"\x1b[1;32m{line}\x1b[0m"),
    "tabs": each(lambda _, line: line.replace("\t", "    ")),
    "no-break spaces": each(lambda _, line: line.replace("  ", "\xa0 ")),
    "dots": lambda lines: [*lines, "..."],
    "prompt": lambda lines: ["me@box:~/app$ ./report --top 20", *lines],
    "log": each(lambda n, line: f"2025-03-02 08:15:{n % 60:02},120 INFO [job-{n % 3}] {line}"),
    "timestamps": each(lambda n, line: f"2025-03-02T08:15:{n % 60:02}.{n:07}Z {line}"),
    "indent": each(lambda _, line: "    " + line),
    "fence": lambda lines: ["```text", *lines, "```"],
    "prose": lambda lines: ["It is slow since we moved to release 41", "", *lines, "",
                            "The number of workers is 8"],
    "quote": each(lambda _, line: "> " + line),
}
# These are undone in full, so they are no reason to refuse.
HARMLESS = {"colours", "log", "timestamps", "fence", "quote"}
ROUNDS = int(os.environ.get("PASTE_ROUNDS", 2))


def texts():
    with_answers = [path for path, expect in fixtures()
                    if path.suffix != ".gz" and not expect["args"]]
    return sorted({*with_answers, *REPORTS})


class Mangled(Case):
    def numbers(self, text):
        done = self.proftree("tree", "-", "--json", stdin=text, status=(0, 2))
        if done.returncode:
            self.assertRegex(done.stderr, "^proftree: standard input")
            return None
        tree = json.loads(done.stdout)
        return tree["unit"], tree["total"], sorted(
            (node["depth"], "".join(node["name"].split()), node["self"], node["total"] or 0,
             node["calls"] or 0) for node in tree["nodes"])

    def test_a_long_text_is_cleaned_and_divided_too(self):
        stacks = "".join(f"main;work{n} 2\n" for n in range(9000))
        for text in (stacks, f"```\n{stacks}```\nIt took 7\n", f"{stacks}```\n",
                     "".join(f"> {line}\n" for line in stacks.splitlines()),
                     f"{stacks}After:\n{stacks}"):
            self.assertEqual(self.outline("-", "--depth", 1, stdin=text), [(0, "main", 18000)])

    def test_the_same_numbers_or_a_refusal(self):
        for path in texts():
            text = path.read_text(encoding="utf-8-sig")
            clean = self.numbers(text)
            for seed in range(ROUNDS):
                dice = random.Random(f"{path.name} {seed}")
                chosen = dice.sample(list(MANGLES), 3 if seed % 2 else 1)
                lines = text.rstrip("\n").split("\n")
                for name in (name for name in MANGLES if name in chosen):
                    lines = MANGLES[name](lines)
                with self.subTest(f"{path.parent.name}/{path.name}: {chosen}"):
                    found = self.numbers("\n".join(lines) + "\n")
                    if found or (set(chosen) <= HARMLESS and len(lines) > 3):
                        self.assertEqual(found, clean)

    def test_harms_that_only_some_reports_survive(self):
        tabbed = "".join(re.sub(r"(%) {4}(.*?s) {8}", r"\1\t\2\t \t", line)
                         for line in report("instruments/spaces.txt").splitlines(keepends=True))
        for name, harm in (
                ("instruments/spaces.txt", lambda _: tabbed.expandtabs(8)),
                ("instruments/spaces.txt", lambda _: tabbed.expandtabs(4)),
                ("printed/pytorch.txt", lambda text: re.sub(" +", " ", text)),
                ("pstats-text/cumulative.txt", lambda text: text.replace(" disk", "\ndisk")),
                ("pstats-text/cumulative.txt",
                 lambda text: re.sub(r"(?m)(.+\(load\))$", r"**\1**", text)),
                ("pstats-text/cumulative.txt", lambda text: re.sub("(?m)^", " * ", text)),
                ("printed/strace.txt", lambda text: text.replace("load", "load  <-- 5 calls")),
                ("printed/stackprof.txt", lambda text: f"```{text.rstrip()}```\n"),
                ("printed/async-profiler.txt", lambda text: text.replace("\n", "\n\n")),
                ("table/drawn.txt", lambda text: re.sub("(?m)^(?=.)", "INFO:app:", text))):
            self.assertEqual(self.numbers(harm(report(name))), self.numbers(report(name)), name)

    def test_wrapped_names_are_joined_or_warned_of(self):
        text = " 40.00%  app  [.]\nload\n 30.00%  app  [.] Map<int,\nlong>::find\n 9.00%  app  [.] "
        self.assertEqual(set(self.functions("-", "--strict", stdin=text + "save\n")),
                         {"load", "Map<int, long>::find", "save", "[not in the text]"})
        self.refused("top", "-", "--strict", stdin=text + "void\nsave\n 1.00%  app  [.] main\n",
                     saying="wrapped names")

    def test_trees_that_lost_their_blanks_are_refused(self):
        for text in ("`---[9ms] a.B:run()\n+---[5ms] a.B:load() #3\n`---[3ms] a.B:save() #4\n",
                     "[ 7] | run() {\n5.0 ms [ 7] | load();\n9.0 ms [ 7] | } /* run */\n"):
            self.refused("top", "-", stdin=text, saying=":2: .*lost blanks")

    def test_it_says_what_it_skipped(self):
        text = "Look:\n```\n$ ferry --stacks 2\nmain;load 3\nmain;save 2\n...\n```\n"
        self.assertRegex(self.json("top", "-", stdin=text)["notes"][0],
                         r"fences \(from line 2\).*outside.*prompt \(line 3\).*left out \(line 6\)")

    def test_errors_keep_the_lines_of_the_paste(self):
        text = "See:\n\n```\n" + report("printed/strace.txt").replace("0.300000", "0.9") + "```\n"
        self.refused("top", "-", stdin=text, saying="input:7: ")


class Misreadings(Case):
    def test_a_name_in_brackets_is_no_remark(self):
        text = "[not in the text] 5\nmain;load 3\n(time in the collector) 2\n"
        self.assertEqual(self.json("top", "-", "--strict", stdin=text)["total"], 10)

    def test_a_remark_is_no_stack_but_a_thread_is(self):
        text = "Fedora 41\n\nthe main thread 2\nthe main thread;load 3\nit ran for about 30\n"
        self.assertEqual(self.json("top", "-", stdin=text)["total"], 5)

    def test_a_stray_blank_is_no_nesting(self):
        rows = [(100, "main"), (80, "run"), (50, "load"), (40, "parse"), (25, "save")]
        for stray in range(len(rows)):
            text = "".join(f"{' ' * (i == stray)}{share}.0% - {share}0 ms - 1 inv. a.B.{name}\n"
                           for i, (share, name) in enumerate(rows))
            self.assertEqual(self.json("top", "-", stdin=text)["total"], 1000 * MS)

    def test_sample_without_its_indent(self):
        rows = "9 main (in Ferry) + 4 [0x10]\n", "9 load (in Ferry) + 8 [0x20]\n"
        self.refused("top", "-", stdin="Call graph:\n9 Thread_1\n" + "".join(rows),
                     saying=":3: .*lost its indent")
        self.assertEqual(self.outline("-", stdin="9 Thread_1\n+ " + "+ ".join(rows)),
                         [(0, "main", 9), (1, "load", 9)])


class TwoProfiles(Case):
    def check(self, text, before, after):
        first = self.json("top", "-", stdin=text)
        self.assertEqual(first["total"], before)
        self.assertRegex(first["warnings"][0], "holds 2 profiles")
        self.assertEqual(self.json("top", "-", "--part", 2, stdin=text)["total"], after)
        diff = self.json("diff", "-", stdin=text)
        self.assertEqual((diff["before"], diff["after"]), (before, after))
        self.refused("top", "-", "--part", 3, stdin=text, saying="only 2 profiles")

    def test_labels(self):
        self.check("Before:\nmain;load 7\n\nAfter the fix:\nmain;load 2\n", 7, 2)

    def test_fences(self):
        self.check("was\n```\nmain;load 7\n```\nis\n```\nmain;load 2\n```\n", 7, 2)

    def test_a_first_row_that_comes_again(self):
        self.check("main;load 7\n\nand with the cache it is\n\nmain;load 2\n", 7, 2)

    def test_rows_that_come_again_under_any_label(self):
        first = " 12.00%  pg  [.] load\n  3.00%  pg  [.] save\n"
        for second, cost in (("v2\n  9.00%  pg  [.] save\n  5.00%  pg  [.] load\n", 50000),
                             ("\n  7.00%  pg  [.] load\n", 70000)):
            self.assertEqual([self.costs("-", "--part", part, stdin=first + second)["load"][0]
                              for part in "12"], [120000, cost])

    def test_a_header_that_comes_again(self):
        text = report("printed/jfr-view.txt")
        self.check(text + text.replace(",000", "00"), 10000, 1000)


class Terminal(Case):
    def test_it_says_that_it_waits(self):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, b"main;load 7\n\x04")
        done = subprocess.run([PROGRAM, "top", "-", "--json"], stdin=terminal, env=ENVIRONMENT,
                              capture_output=True, text=True, timeout=120)
        os.close(keyboard)
        os.close(terminal)
        self.assertIn("waiting for a paste", done.stderr)
        self.assertEqual(json.loads(done.stdout)["total"], 7)
