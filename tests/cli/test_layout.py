"""The source and the docs keep to what the docs say of them."""
import re
import shlex

from support import ROOT, Case

ARCHITECTURE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def layer_of(file):
    parts = file.resolve().relative_to(ROOT).parts
    return parts[1] if parts[0] == "src" else parts[0]


class Layout(Case):
    def test_includes_point_one_way(self):
        rows = re.findall(r"^\| `(src/\w+|parsers|ui)` \|.*\|(.*)\|$", ARCHITECTURE, re.M)
        self.assertEqual(len(rows), 10)
        for folder, allowed in rows[:-1]:
            for file in (ROOT / folder).rglob("*.[ch]"):
                for name in re.findall(r'#include "(.*\.h)"', file.read_text(encoding="utf-8")):
                    header = ROOT / name
                    self.assertIn(layer_of(header), [layer_of(file), *re.findall(r"\w+", allowed)],
                                  f"{file.relative_to(ROOT)} includes {name}")

    def test_only_one_file_knows_each_of_these_libraries(self):
        sources = {str(file.relative_to(ROOT)): file.read_text(encoding="utf-8")
                   for top in ("src", "parsers", "ui") for file in (ROOT / top).rglob("*.[ch]")}
        for header, users in [("<curses.h>", {"ui/terminal.c"}),
                              ("<yajl/", {"src/input/json.c", "src/report/json_writer.c"})]:
            self.assertEqual({name for name, text in sources.items() if header in text}, users)

    def test_links_in_the_docs_lead_somewhere(self):
        for page in PAGES:
            for link in re.findall(r"\]\(([\w./-]+)(?:#.*?)?\)", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")

    def test_the_commands_in_the_docs_that_name_a_fixture_run(self):
        (self.scratch / "fixtures").symlink_to(ROOT / "fixtures")
        commands = [line for page in PAGES for line in re.findall(
            r"^ {4}(?:\$ )?(?:build/)?proftree ([^|\n]*fixtures/[^|\n]*)$",
            page.read_text(encoding="utf-8"), re.M)]
        self.assertGreater(len(commands), 2)
        for command in commands:
            self.assertTrue(self.text(*shlex.split(command, comments=True)), command)
