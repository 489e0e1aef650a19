"""Usage: seed.py PROFTREE TARGET FOLDER

Fills FOLDER/corpus with first inputs for a fuzz target, made from the fixtures, and writes the
dictionary FOLDER/words.
"""
import bz2
import gzip
import io
import lzma
import re
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from support import ROOT, fixtures  # noqa: E402

MARKER = b"\n%%\n"
SMALL = 2000
BUDGET = b"""# Every kind of limit.
. self <= 90%
a total <= 1.5s
e calls <= 1,000
i per-call <= 20ms
o self <= +5%
. total <= +2MB"""
JSON = rb'{"a\n\u00e9\ud83d\ude00": [-0.5e+3, true, false, null, "C:\users", {},],}'
# Extreme variable-length integers, and words that no reader's source holds.
WORDS = ["\xff" * 8 + "\x7f", "\xff" * 9 + "\x01", "\x80" * 9 + "\x01", "\x80" * 8 + "\x40",
         "\xff" * 4 + "\x0f", "0x7fffffffffffffff", "nan", "inf", "\x1b[m"]
SOURCES = {"cpuprofile": "parsers/v8/*.c", "budget": "src/analysis/budget.c",
           "v8-heap": "parsers/v8/*.c", "flamegraph-svg": "parsers/flame/*.c",
           "async-flame": "parsers/flame/*.c",
           "detect": "parsers/common/advice.c", "database": "src/store/load.c"}


def unpacked(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def plain_fixtures():
    """Those that need no reading options."""
    return [path for path, expect in fixtures() if not expect["args"]]


def small_fixtures():
    return [data for data in map(unpacked, plain_fixtures()) if len(data) < SMALL]


def reports(folder):
    """Most printed reports share their expected values, and have none beside them."""
    return [path.read_bytes() for path in sorted((ROOT / "fixtures").glob(f"{folder}/*.txt"))
            if path.stat().st_size < SMALL]


def packed(data):
    yield from (module.compress(data) for module in (gzip, bz2, lzma))
    yield data.decode().encode("utf-16")
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("notes", "nothing")
        archive.writestr("first", data, zipfile.ZIP_DEFLATED)
        archive.writestr("second", gzip.compress(data))
    yield out.getvalue()
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        member = tarfile.TarInfo("first")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    yield out.getvalue()[:2048]


def database(program, path):
    """With small pages, so that most of its bytes mean something."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "seed.db"
        subprocess.run([program, "import", path, "--db", file], check=True, capture_output=True)
        with closing(sqlite3.connect(file)) as db:
            db.executescript("PRAGMA page_size = 512; VACUUM")
        return file.read_bytes()


def seeds(program, target):
    if target == "detect":
        return [*small_fixtures(), *reports("*"), *packed(b"main;work 3\nmain 1\n")]
    if target == "json":
        return [JSON, *(data for data in small_fixtures() if data.startswith((b"{", b"[")))]
    if target == "budget":
        return [rule + MARKER + data for data in small_fixtures() for rule in BUDGET.splitlines()]
    if target == "database":
        return [database(program, path) for path in plain_fixtures()]
    if target == "rules":
        return [Path(expect["args"][1]).read_bytes() + MARKER + path.read_bytes()
                for path, expect in fixtures() if expect["format"] == target]
    return [*reports(target),
            *(unpacked(path) for path, expect in fixtures() if expect["format"] == target)]


def words(target):
    """With the short string literals in the reader's source."""
    name = target.replace("-", "_")
    files = [*ROOT.glob(SOURCES.get(target, f"parsers/{name}/*.c")),
             *ROOT.glob(f"parsers/{name}.c")]
    literals = {word for file in files
                for word in re.findall(r'"((?:[^"\\\n]|\\.)*)"', file.read_text(encoding="utf-8"))
                if re.fullmatch(r"[ -\[\]-~]{1,32}", word) and not word.endswith(".h")}
    return [word.encode("latin-1") for word in WORDS + sorted(literals)]


def main(program, target, folder):
    corpus = Path(folder) / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(program, target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    (corpus.parent / "words").write_text(
        "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in words(target)))


if __name__ == "__main__":
    main(*sys.argv[1:])
