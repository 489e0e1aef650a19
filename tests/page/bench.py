"""Measures how long large pages take to open, and to answer a key. usage: bench.py PROFTREE"""
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from page.chromium import Chromium
from profiles import perf

RUNS = 5
KEYS = "3", "4", "2", "1", "/", "m"


def distinct_names(choose):
    return "".join(f"main;com.acme.p{i}.Service.run;com.acme.p{i}.Helper{j}.method{i}_{j} "
                   f"{choose.randint(1, 1000)}\n" for i in range(500) for j in range(399))


def timed_samples(choose):
    def stack():
        return ";".join(f"f{level}_{choose.randrange(9)}:{level + 1}" for level in range(7))

    return perf(*((i / 1000, f"app{i % 4}", stack()) for i in range(100000)))


def seconds(browser, act):
    """Elapsed, and of CPU in all the browser's processes, until the next frame has been drawn."""
    before, start = browser.cpu_times(), time.monotonic()
    act()
    browser.settle()
    elapsed = time.monotonic() - start
    return elapsed, sum(cpu - before.get(pid, 0) for pid, cpu in browser.cpu_times().items())


def measure(browser, page):
    opening, keys = [], []
    for _ in range(RUNS):
        browser.load("about:blank")
        opening.append(seconds(browser, lambda: browser.load(page.as_uri())))
        keys.append(max(seconds(browser, lambda: browser.press(key))[1] for key in KEYS))
    if browser.errors():
        sys.exit(f"the page failed: {browser.errors()}")
    return map(statistics.median, (*zip(*opening), keys))


def main(program, page):
    browser = Chromium()
    browser.resize(1280, 800)
    print("| Profile | Nodes | Page | Opens in | CPU to open | CPU of the slowest key |")
    print("|---|--:|--:|--:|--:|--:|")
    try:
        for title, make in (("a name for each node", distinct_names),
                            ("with lines, time, threads and labels", timed_samples)):
            subprocess.run([program, "export", "-", "-o", page], check=True, text=True,
                           input=make(random.Random(1)), stderr=subprocess.DEVNULL)
            times = " | ".join(f"{each:.2f} s" for each in measure(browser, page))
            print(f"| {title} | {browser.value('now.slice.nodes.length'):,} | "
                  f"{page.stat().st_size / 1e6:.0f} MB | {times} |")
    finally:
        browser.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder) / "page.html")
