#!/usr/bin/env python3
"""Records a C++ program with both kinds of stack, and times `summary` against `perf report`."""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# Templates and the standard library, so that most addresses have several inlined frames.
PROGRAM = """\
#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <vector>
int main(int, char **words)
{
    std::regex pattern("[1-4]+5");
    std::size_t found = 0;
    for (int round = std::stoi(words[1]); round; round--) {
        std::map<std::string, int> counts;
        std::vector<std::string> keys;
        for (unsigned i = 0; i < 300000; i++) {
            keys.push_back(std::to_string(i * 7919 % 100003));
            counts[keys.back()] += std::regex_search(keys.back(), pattern);
        }
        std::sort(keys.begin(), keys.end());
        found += counts.size();
    }
    return !found;
}
"""
# The kind of stack, the samples a second, and the program's rounds.
RECORDINGS = ("fp", 1000, 5), ("dwarf", 1000, 5), ("fp", 10000, 40), ("dwarf", 1000, 40)


def wall_time(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def checked_samples(proftree: Path, data: Path) -> int:
    periods = subprocess.check_output(["perf", "script", "-i", data, "-F", "period"]).split()
    info = json.loads(subprocess.check_output([proftree, "info", "--json", data]))
    if info["total"] != sum(map(int, periods)):
        raise SystemExit(f"{data}: the total is not that of perf script")
    return len(periods)


def compare(proftree: Path, folder: Path, runs: int) -> None:
    program, data = folder / "program", folder / "perf.data"
    subprocess.run(["c++", "-O2", "-g", "-fno-omit-frame-pointer", "-x", "c++", "-", "-o", program],
                   input=PROGRAM, text=True, check=True)
    print("\n| Stacks | Samples | MB | `summary` s | `perf report` s | Ratio | Target |")
    print("|---|" + "--:|" * 6)
    for kind, rate, rounds in RECORDINGS:
        subprocess.run(["perf", "record", "-q", "-m", "8M", "--call-graph", kind, "-F", str(rate),
                        "-o", data, program, str(rounds)], check=True)
        samples = checked_samples(proftree, data)
        times = [(wall_time(proftree, "summary", data),
                  wall_time("perf", "report", "--stdio", "--no-inline", "-i", data))
                 for _ in range(runs)]
        ours, theirs = map(statistics.median, zip(*times))
        print(f"| {kind} | {samples:,} | {data.stat().st_size / 1e6:.1f} | {ours:.3f} "
              f"| {theirs:.3f} | {ours / theirs:.2f} | 0.5 |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proftree", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch  # for perf's build-id cache
        trial = ["perf", "record", "-q", "-m", "8M", "-o", f"{scratch}/trial", "true"]
        if shutil.which("perf") and shutil.which("c++") and not subprocess.call(trial):
            compare(args.proftree.resolve(), Path(scratch), args.runs)
        else:
            print("perf.data is not measured: that needs c++, and a perf that may record.")


if __name__ == "__main__":
    main()
