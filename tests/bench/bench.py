#!/usr/bin/env python3
"""Measures proftree on large inputs, and prints the figures of docs/performance.md."""
import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SMALL_FILE = Path(__file__).resolve().parents[2] / "fixtures/jprofiler/shop.txt"
FORMATS = "folded perf-script jprofiler jfr paje chrome-trace pprof callgrind".split()
COMMANDS = [["top"], ["summary"], ["timeline"], ["lines", "."]]
PEERS = {"folded": ["inferno-flamegraph"], "perf-script": ["inferno-collapse-perf"],
         "jfr": ["jfr", "view", "hot-methods"], "paje": ["pj_dump", "-q"],
         "pprof": ["go", "tool", "pprof", "-top", "-symbolize=none"],
         "callgrind": ["callgrind_annotate"]}


class Usage(NamedTuple):
    cpu: float  # user and system seconds, of all threads
    megabytes: float


def measure(*command: object) -> Usage:
    """GNU time starts the command, so that this script's own memory is not counted as its."""
    with tempfile.NamedTemporaryFile("r") as peak:
        process = subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *map(str, command)],
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read()) * 1024 / 1e6)


def least(usages: list[Usage]) -> Usage:
    return Usage(min(usage.cpu for usage in usages), max(usage.megabytes for usage in usages))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_titles(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


class Bench:
    def __init__(self, build: Path, folder: Path, runs: int, scratch: Path) -> None:
        self.program, self.keys = build / "proftree", build / "tests/bench/keys"
        self.folder, self.runs, self.scratch = folder, runs, scratch
        self.names = [name for name in FORMATS if (folder / name).exists()]
        self.yardstick = scratch / "100MB"
        self.yardstick.write_bytes(os.urandom(10**6) * 100)

    def best(self, *command: object, runs: int = 0) -> Usage:
        return least([measure(*command) for _ in range(runs or self.runs)])

    def checked_nodes(self, file: Path) -> int:
        """No time is reported for a wrong answer."""
        info = json.loads(subprocess.run([self.program, "info", file, "--json"], check=True,
                                         capture_output=True).stdout)
        expected = int(Path(f"{file}.total").read_text().split()[-1])
        if info["total"] != expected:
            sys.exit(f"{file}: the total is {info['total']}, not {expected}")
        return int(info["counts"]["nodes"])

    def peer(self, name: str, md5sum: float) -> str:
        command = PEERS.get(name)
        if not command or not shutil.which(command[0]):
            return ""
        link = self.scratch / f"input.{name}"  # jfr insists on the extension
        link.symlink_to((self.folder / name).resolve())
        try:
            return f"{measure(*command, link).cpu / md5sum:.0f}"
        except subprocess.CalledProcessError:
            return "failed"

    def in_turn(self, file: Path) -> list[Usage | None]:
        """md5sum and each command, None for one that the input has nothing for."""
        commands = [["md5sum", self.yardstick],
                    *([self.program, *words, file] for words in COMMANDS)]
        usages: list[list[Usage]] = [[] for _ in commands]
        for _ in range(self.runs):
            for command, its in zip(commands, usages):
                with contextlib.suppress(subprocess.CalledProcessError):
                    its.append(measure(*command))
        return [least(its) if its else None for its in usages]

    def stored(self, name: str) -> list[str]:
        database = self.scratch / "bench.db"
        database.unlink(missing_ok=True)
        imported = measure(self.program, "import", self.folder / name, "--db", database)
        lines = subprocess.run([self.keys, database], check=True, capture_output=True, text=True)
        slowest: dict[str, float] = {}
        for group, _, milliseconds in (line.split("\t") for line in lines.stdout.splitlines()):
            slowest[group] = max(slowest.get(group, 0), float(milliseconds))
        return [f"{imported.cpu:.1f}", f"{self.best(self.program, 'top', database).cpu * 1000:.0f}",
                *(f"{slowest[group]:.0f}" if group in slowest else ""
                  for group in ("open", "move", "view", "range"))]

    def table(self, skip: list[str]) -> None:
        print_titles("Format", "Nodes", "`top`, s", "× md5sum", "MB", "Peer, × md5sum",
                     *(f"`{words[0]}`" for words in COMMANDS[1:]), "`import`, s",
                     "Stored `top`, ms", "Open", "Move", "Change", "Range")
        for name in self.names:
            nodes = self.checked_nodes(self.folder / name)
            md5sum, top, *others = self.in_turn(self.folder / name)
            assert md5sum and top
            print_row(name, f"{nodes:,}", f"{top.cpu:.2f}", f"{top.cpu / md5sum.cpu:.1f}",
                      f"{top.megabytes:.0f}",
                      "" if "peers" in skip else self.peer(name, md5sum.cpu),
                      *(f"{other.cpu / top.cpu:.1f}×" if other else "" for other in others),
                      *([""] * 6 if "store" in skip else self.stored(name)))

    def scaling(self) -> None:
        for name in self.names:
            large = self.folder / "large" / name
            if large.exists():
                self.checked_nodes(large)
                small = self.best(self.program, "summary", self.folder / name)
                usage = measure(self.program, "summary", large)
                print(f"\nOn ten times the {name} input, `summary` takes "
                      f"{usage.cpu / small.cpu:.1f} times as long, and {usage.megabytes:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--skip", nargs="*", default=[], choices=["peers", "store", "large"])
    args = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("the benchmark needs GNU time (Debian: time)")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build, args.folder, args.runs, Path(scratch))
        if not bench.names:
            sys.exit("give WORKLOADS=FOLDER; docs/performance.md says what it holds")
        bench.table(args.skip)
        if "large" not in args.skip:
            bench.scaling()
        small = bench.best(bench.program, "summary", SMALL_FILE, runs=20)
        print(f"\nA small file takes {small.cpu * 1000:.0f} ms of CPU, start-up included.")


if __name__ == "__main__":
    main()
