"""Each text fixture, saved as other programs and systems save text, gives the same report."""
from support import Case, fixtures

VARIANTS = {
    "CRLF and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "empty lines at the end": lambda text: (text + "\n\n\n").encode(),
}


class Variants(Case):
    def test_text_fixtures(self):
        for path, expect in fixtures():
            if path.suffix in (".gz", ".data"):
                continue
            text = path.read_text(encoding="utf-8-sig")
            clean = self.json("tree", path, *expect["args"])
            for name, save in VARIANTS.items():
                with self.subTest(f"{path.name}, {name}"):
                    self.assertEqual(self.json("tree", "-", *expect["args"], stdin=save(text)),
                                     clean)
