"""What the tests of JFR files share."""
from cli.jfr_writer import Chunk
from support import Case


class JfrCase(Case):
    def saved(self, *parts):
        return self.file("recording", b"".join(
            part.bytes() if isinstance(part, Chunk) else part for part in parts))

    def selfs(self, path, *args):
        return {name: own for name, (own, _, _) in self.costs(path, *args).items() if own}

    def metrics(self, path, *args):
        return [metric["name"] for metric in self.json("info", path, *args)["metrics"]]

    def warned(self, path, saying):
        warnings = self.json("top", path)["warnings"]
        self.assertEqual(len(warnings), 1, warnings)
        self.assertRegex(warnings[0], saying)

    def noted(self, path, *args, saying):
        self.assertRegex(" ".join(self.json("info", path, "--strict", *args)["notes"]), saying)

    def not_noted(self, path, *args):
        self.assertEqual(self.json("info", path, "--strict", *args)["notes"], [])
