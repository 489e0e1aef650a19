"""What the command-line and screen tests share."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
SOURCE_FOLDERS = "src", "parsers", "ui"
# Tests run the sanitized build, except where a limit on memory rules it out.
PROGRAM = os.environ.get("PROFTREE", str(ROOT / "build/sanitized/proftree"))
PLAIN_PROGRAM = str(ROOT / "build/proftree")
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8",
               "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
               "TSAN_OPTIONS": "exitcode=99",
               **{key: value for key, value in os.environ.items() if key.startswith("GCOV_")}}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def fixtures():
    """Yields (path, expectations) for every fixture that has a NAME.expect.json beside it."""
    for file in sorted(FIXTURES.glob("*/*.expect.json")):
        path = file.with_name(file.name.removesuffix(".expect.json"))
        expect = json.loads(file.read_text(encoding="utf-8"))
        expect["args"] = [word.replace("{dir}", str(path.parent))
                          for word in expect.get("args", [])]
        yield path, expect


class Case(unittest.TestCase):
    """Runs proftree in a scratch folder. `stdin` is text or bytes, for the input "-"."""

    maxDiff = None

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="proftree-test-"))
        self.addCleanup(shutil.rmtree, self.scratch)

    def file(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def proftree(self, *args, stdin=b"", status=0, env=None, binary=False):
        """Runs it, checks the exit status (one, or a tuple), and returns the finished process."""
        done = subprocess.run([PROGRAM, *map(str, args)], input=as_bytes(stdin), cwd=self.scratch,
                              capture_output=True, env={**ENVIRONMENT, **(env or {})}, timeout=120)
        done.stderr = done.stderr.decode()
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,),
                      f"proftree {args}: {done.stderr}")
        if not binary:
            done.stdout = done.stdout.decode()
        return done

    def text(self, *args, **how):
        return self.proftree(*args, **how).stdout

    def json(self, *args, **how):
        return json.loads(self.text(*args, "--json", **how))

    def functions(self, *args, **how):
        """`top` as {name: row}."""
        rows = self.json("top", *args, "--limit", 0, **how)["functions"]
        return {row["name"]: row for row in rows}

    def costs(self, *args, **how):
        """`top` as {name: (self, total, calls)}."""
        return {name: (row["self"], row["total"], row["calls"])
                for name, row in self.functions(*args, **how).items()}

    def outline(self, *args, **how):
        """`tree` as [(depth, name, total)]."""
        return [(node["depth"], node["name"], node["total"])
                for node in self.json("tree", *args, **how)["nodes"]]

    def refused(self, *args, saying, **how):
        """Checks for exit status 2, no result, and a message that matches the pattern."""
        done = self.proftree(*args, status=2, **how)
        self.assertRegex(done.stderr, saying)
        self.assertEqual(done.stdout, "")
