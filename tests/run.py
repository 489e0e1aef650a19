#!/usr/bin/env python3
"""Runs the unit, command-line and screen tests, one file per processor at a time.

usage: run.py [WORD...]      only the files whose names hold one of the words
"""
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("PROFTREE_BUILD", TESTS.parent / "build/sanitized"))
# These start first, so that no processor is left alone with one of them at the end.
SLOW = {"test_bad_input", "test_export", "test_faults", "test_fixtures", "test_mutations",
        "test_terminal", "test_views"}


def run_file(file):
    """Returns (passed, failed, skipped, what to show)."""
    is_unit = file.suffix == ".c"
    command = ([BUILD / "tests/unit" / file.stem] if is_unit else
               [sys.executable, "-B", "-m", "unittest", f"{file.parent.name}.{file.stem}"])
    done = subprocess.run(command, cwd=TESTS, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    if is_unit:
        ran = len(re.findall(r"^\[ RUN ", done.stdout, re.M))
        failed, skipped = ran - len(re.findall(r"^\[ +OK \]", done.stdout, re.M)), 0
    else:
        ran = sum(map(int, re.findall(r"^Ran (\d+) test", done.stdout, re.M)))
        failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\S+ \(\S+\))", done.stdout, re.M)))
        skipped = sum(map(int, re.findall(r"^(?:OK|FAILED) .*skipped=(\d+)", done.stdout, re.M)))
    if done.returncode or not ran:
        return max(ran - failed - skipped, 0), max(failed, 1), skipped, done.stdout
    return ran - skipped, 0, skipped, ""


def main():
    files = [*TESTS.glob("*/test_*.py"), *TESTS.glob("unit/test_*.c")]
    files = [file for file in files
             if not sys.argv[1:] or any(word in f"{file.parent.name}/{file.name}"
                                        for word in sys.argv[1:])]
    files.sort(key=lambda file: (file.stem not in SLOW, file))
    totals = [0, 0, 0]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for file, (*counts, output) in zip(files, pool.map(run_file, files)):
            totals = [total + count for total, count in zip(totals, counts)]
            print(f"{output}{'FAIL' if counts[1] else 'ok  '} {file.relative_to(TESTS)} "
                  f"({counts[0]})", flush=True)
    passed, failed, skipped = totals
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
