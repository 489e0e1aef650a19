#!/usr/bin/env python3
"""Measures proftree on large inputs, and prints the tables of docs/performance.md."""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SMALL_FILE = Path(__file__).resolve().parents[2] / "fixtures/jprofiler/shop.txt"
# For each format: the most CPU as a multiple of md5sum's, and the most memory in MB.
TARGETS = {"folded": (1.8, 70), "perf-script": (1.3, 40), "jprofiler": (2.5, 70), "jfr": (4, 80),
           "paje": (5.5, 120), "chrome-trace": (4, 100), "pprof": (8, 350), "callgrind": (3.5, 60)}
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


def wall_time(cores: list[int], *command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True,
                   preexec_fn=lambda: os.sched_setaffinity(0, cores))
    return time.perf_counter() - start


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
        self.names = [name for name in TARGETS if (folder / name).exists()]
        self.summaries: dict[str, Usage] = {}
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

    def peer(self, name: str, md5sum: float) -> list[str]:
        command = PEERS.get(name)
        if not command or not shutil.which(command[0]):
            return ["not run", "", ""]
        link = self.scratch / f"input.{name}"  # jfr insists on the extension
        link.symlink_to((self.folder / name).resolve())
        try:
            usage = measure(*command, link)
        except subprocess.CalledProcessError:
            return [f"`{command[0]}` failed", "", ""]
        return [f"`{' '.join(command[:4])}`", f"{usage.cpu / md5sum:.0f}", f"{usage.megabytes:.0f}"]

    def summary(self, with_peers: bool) -> None:
        print_titles("Format", "CPU s", "× md5sum", "Median", "Target", "Peak MB", "Target",
                     "Peer", "Peer, × md5sum", "Peer MB")
        for name in self.names:
            self.checked_nodes(self.folder / name)
        # In rounds, so that a busy spell of the host does not take all the runs of one format.
        rounds = [{name: (measure("md5sum", self.yardstick),
                          measure(self.program, "summary", self.folder / name))
                   for name in self.names} for _ in range(self.runs)]
        for name in self.names:
            md5sum, own = (least([each[name][side] for each in rounds]) for side in (0, 1))
            usual = statistics.median(each[name][1].cpu / each[name][0].cpu for each in rounds)
            self.summaries[name] = own
            print_row(name, f"{own.cpu:.2f}", f"{own.cpu / md5sum.cpu:.1f}", f"{usual:.1f}",
                      TARGETS[name][0], f"{own.megabytes:.0f}", TARGETS[name][1],
                      *(self.peer(name, md5sum.cpu) if with_peers else ["not run", "", ""]))

    def browse(self, database: Path, *flags: str) -> list[list[str]]:
        """The least time that each line of the keys program showed."""
        runs = [[line.split("\t") for line in
                 subprocess.run([self.keys, database, *flags], check=True, capture_output=True,
                                text=True).stdout.splitlines()] for _ in range(min(self.runs, 3))]
        return [min(lines, key=lambda line: float(line[2])) for lines in zip(*runs)]

    def store(self) -> None:
        print_titles("Format", "Nodes", "`import`, CPU s", "Target", "Stored `top`, ms",
                     "Browser opens, s", "Target")
        keys: list[list[str]] = []
        for name in self.names:
            database, imports = self.scratch / "bench.db", []
            nodes, summary = self.checked_nodes(self.folder / name), self.summaries[name].cpu
            for _ in range(min(self.runs, 3)):
                database.unlink(missing_ok=True)
                imports.append(
                    measure(self.program, "import", self.folder / name, "--db", database))
            opening = float(self.browse(database, "open-only")[0][2]) / 1000
            print_row(name, f"{nodes:,}", f"{least(imports).cpu:.2f}",
                      f"{max(3 * summary, summary + nodes / 1e6):.2f}",
                      f"{self.best(self.program, 'top', database).cpu * 1000:.0f}",
                      f"{opening:.2f}", f"{0.5 * max(nodes / 1e6, 1):.2f}")
            keys = self.browse(database)[1:] if name == "jprofiler" else keys
        print_titles("Browser, on the jprofiler input", "Slowest key, ms", "Target")
        for group, what, milliseconds in keys:
            print_row(what, milliseconds, 16 if group == "move" else 300)

    def second_core(self) -> None:
        """The pprof input is the one that is gzipped."""
        cores = sorted(os.sched_getaffinity(0))
        if "pprof" not in self.names or len(cores) < 2:
            return
        runs = [[wall_time(cores[:count], self.program, "summary", self.folder / "pprof")
                 for count in (1, 2)] for _ in range(self.runs)]
        one, two = (statistics.median(times) for times in zip(*runs))
        print(f"\nThe gzipped pprof input takes {one:.2f} s on one core, and {two:.2f} s on two.")

    def scaling(self) -> None:
        print_titles("Ten times the input", "Nodes", "CPU s", "× the small one", "Peak MB")
        for name in self.names:
            large = self.folder / "large" / name
            if large.exists():
                nodes = self.checked_nodes(large)
                # Ten small runs last as long as a large one, and so meet as much noise.
                pairs = [(sum(measure(self.program, "summary", self.folder / name).cpu
                              for _ in range(10)) / 10, measure(self.program, "summary", large))
                         for _ in range(2)]
                small, usage = min(pair[0] for pair in pairs), least([pair[1] for pair in pairs])
                print_row(name, f"{nodes:,}", f"{usage.cpu:.1f}", f"{usage.cpu / small:.1f}",
                          f"{usage.megabytes:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--skip", nargs="*", default=[], choices=["peers", "store", "large"])
    args = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("the benchmark needs GNU time (Debian: time)")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build, args.folder, args.runs, Path(scratch))
        if not bench.names:
            sys.exit("give WORKLOADS=FOLDER; docs/performance.md says what it holds")
        bench.summary("peers" not in args.skip)
        if "store" not in args.skip:
            bench.store()
        if "large" not in args.skip:
            bench.scaling()
        bench.second_core()
        small = bench.best(bench.program, "summary", SMALL_FILE, runs=20)
        print(f"\nA small file takes {small.cpu * 1000:.0f} ms of CPU, start-up included.")


if __name__ == "__main__":
    main()
