"""The source and the docs keep to what the docs say of them."""
import graphlib
import re
import shlex

from support import ROOT, SOURCE_FOLDERS, Case, fixtures

ARCHITECTURE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def includes(*tops):
    """Yields (file, the name in quotes) for each #include of a project file."""
    for file in (file for top in tops for file in (ROOT / top).rglob("*.[ch]")):
        for name in re.findall(r'^\s*#\s*include\s*"(.*?)"', file.read_text("utf-8"), re.M):
            yield file.relative_to(ROOT).as_posix(), name


def layer_of(path):
    return path.removeprefix("src/").split("/")[0]


def documented_layers():
    """{layer: the others that it may include}, from the table of folders."""
    rows = dict(re.findall(r"^\| `(?:src/)?(\w+)` \|.*\|(.*)\|$", ARCHITECTURE, re.M))
    return {layer: set(rows) - {layer} if "all of them" in allowed
            else set(map(layer_of, re.findall(r"[\w/]+", allowed)))
            for layer, allowed in rows.items()}


class Layout(Case):
    def test_includes_point_one_way(self):
        layers, found = documented_layers(), list(includes(*SOURCE_FOLDERS))
        self.assertEqual({layer_of(file) for file, _ in found}, set(layers))
        graphlib.TopologicalSorter(layers).prepare()  # Raises if the table has a cycle.
        self.assertEqual([(file, name) for file, name in found
                          if layer_of(name) not in {layer_of(file), *layers[layer_of(file)]}], [])

    def test_includes_are_spelled_from_the_top(self):
        """NAME.inc is what the build makes of the file NAME."""
        tops = *SOURCE_FOLDERS, "tests", "packaging"
        paths = {file.relative_to(ROOT).as_posix()
                 for top in tops for file in (ROOT / top).rglob("*")}
        self.assertEqual([(file, name) for file, name in includes(*tops)
                          if name.removesuffix(".inc") not in paths], [])

    def test_links_in_the_docs_lead_somewhere(self):
        for page in PAGES:
            for link in re.findall(r"\]\(([\w./-]+)(?:#.*?)?\)", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")

    def test_the_output_in_the_docs_is_real(self):
        (self.scratch / "fixtures").symlink_to(ROOT / "fixtures")
        blocks = [block for page in PAGES for block in re.findall(
            r"^```\n\$ proftree ([^\n]*fixtures/[^\n]*)\n(.*?)^```",
            page.read_text(encoding="utf-8"), re.M | re.S)]
        self.assertGreater(len(blocks), 5)
        for command, shown in blocks:
            self.assertIn(shown, self.text(*shlex.split(command), status=(0, 1)), command)

    def test_the_commands_in_the_docs_that_name_a_fixture_show_its_functions(self):
        (self.scratch / "fixtures").symlink_to(ROOT / "fixtures")
        commands = [line for page in PAGES for line in re.findall(
            r"^ {4}(?:\$ )?(?:build/)?proftree ([^|\n]*fixtures/[^|\n]*)$",
            page.read_text(encoding="utf-8"), re.M)]
        self.assertTrue(commands)
        expected = {path.relative_to(ROOT).as_posix(): expect for path, expect in fixtures()}
        for command in commands:
            words = shlex.split(command, comments=True)
            shown = self.text(*words)
            if "--db" in words:
                shown = self.text("top", words[words.index("--db") + 1])
            fixture = next(word for word in words if word in expected)
            functions = next(iter(expected[fixture]["metrics"].values()))["functions"]
            self.assertTrue(any(name.split(".")[-1] in shown for name in functions), command)
