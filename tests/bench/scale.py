#!/usr/bin/env python3
"""Measures threads, shards and growth, mostly on inputs that it makes."""
import argparse
import json
import lzma
import random
import subprocess
import tempfile
import time
from pathlib import Path

SUBTREES = "select count(*) from tree a join tree b on b.id between a.id and a.last_id"


def run(*command: object, stdin: bytes = b"", status: int = 0) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True)
    if done.returncode != status:
        raise SystemExit(done.stderr.decode())
    return time.perf_counter() - start, done.stdout


def least(*command: object) -> float:
    return min(run(*command)[0] for _ in range(3))


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def stacks(count: int, seed: int) -> str:
    """Of one program, whichever the seed: each function has three callees."""
    choose, lines = random.Random(seed), []
    for _ in range(count):
        stack = [0]
        for _ in range(choose.randrange(5, 25)):
            stack.append((stack[-1] * 3 + choose.choices((1, 2, 3), (16, 3, 1))[0]) % 5000)
        lines.append(";".join(f"app.Class{f // 10}.method{f}" for f in stack) + " 1\n")
    return "".join(lines)


def threads(program: Path, folder: Path) -> None:
    for file in sorted(path.with_suffix("") for path in folder.glob("*.total")):
        one, two = (least(program, "top", *[file] * 16, "--jobs", jobs) for jobs in (1, 2))
        print(f"| 16 copies of {file.name}, `--jobs 2` against 1 | {two:.2f} s, {two / one:.2f} |")


def fleet(program: Path, scratch: Path) -> None:
    files = [write(scratch / f"host{n}", stacks(2000, n)) for n in range(1000)]
    shards = [scratch / f"shard{n}.db" for n in range(10)]
    making = sum(run(program, "import", "--merge", *files[n::10], "--db", shard, "--jobs", 1)[0]
                 for n, shard in enumerate(shards))
    direct, joined = (run(program, "tree", *inputs, "--json") for inputs in (files, shards))
    if json.loads(direct[1])["nodes"] != json.loads(joined[1])["nodes"]:
        raise SystemExit("the shards differ from the direct merge")
    print(f"| 1,000 profiles, merged at once | {least(program, 'top', *files):.2f} s |")
    print(f"| A shard of 100 of them, on one thread | {making / 10:.2f} s |")
    print(f"| The 10 shards, merged | {least(program, 'top', *shards):.2f} s |")


def growth(program: Path, scratch: Path) -> None:
    subtrees, chains = [], []
    for size in 20_000, 200_000:
        wide = write(scratch / f"wide{size}", "".join(f"f{n};g;h;i 1\n" for n in range(size)))
        run(program, "import", wide, "--db", f"{wide}.db")
        subtrees.append(least(program, "sql", SUBTREES, f"{wide}.db"))
        chain = write(scratch / "chain", ";".join(f"f{n}" for n in range(size)) + " 1\n")
        chains.append(least(program, "calls", ".", chain, "-n", 0))
    print(f"| The subtree query, on ten times the nodes | {subtrees[1] / subtrees[0]:.1f}× |")
    print(f"| `calls . -n 0`, on ten times the chain | {chains[1] / chains[0]:.1f}× |")
    bomb = lzma.compress((b"main;" + b"a" * 56 + b" 1\n") * (1 << 18), preset=0) * 192
    (scratch / "bomb").write_bytes(bomb)
    file, pipe = (run(program, "top", name, stdin=bomb, status=2)[0]
                  for name in (scratch / "bomb", "-"))
    print(f"| Refusing a bomb: a file, a pipe | {file:.1f} s, {pipe:.1f} s |")


def keys(build: Path, scratch: Path) -> None:
    choose = random.Random(1)
    many = write(scratch / "many", "".join(
        f"main;app.Part{n % 1000}.run;app.Class{n // 7}.method{n} {choose.randrange(1, 100)}\n"
        for n in range(10**6)))
    run(build / "proftree", "import", many, "--db", f"{many}.db")
    rows = [line.split("\t") for line in
            run(build / "tests/bench/keys", f"{many}.db")[1].decode().splitlines()]
    for _, what, milliseconds in sorted(rows, key=lambda row: -float(row[2]))[:5]:
        print(f"| A million functions: {what} | {float(milliseconds) / 1000:.2f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    program = args.build / "proftree"
    print("\n| Case | Result |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        threads(program, args.folder)
        fleet(program, Path(scratch))
        growth(program, Path(scratch))
        keys(args.build, Path(scratch))


if __name__ == "__main__":
    main()
