"""Every table of the page against the command that answers the same question."""
import re
from collections import Counter
from decimal import Decimal

from page.case import PageCase
from profiles import call_tree, perf, trace
from support import FIXTURES

SUFFIXES = {"ns": [" ns", " µs", " ms", " s"], "bytes": [" B", " kB", " MB", " GB", " TB"]}
# Goes down a tree with the keys, and opens so many levels.
OPEN = """((panel, levels) => {
  const press = key => panel.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const current = () => panel.querySelector('[aria-selected=true]');
  press('Home');
  for (let last; current() && current().id !== last; press('ArrowDown')) {
    last = current().id;
    if (current().ariaExpanded === 'false' && current().ariaLevel < levels) press('ArrowRight');
  }
})"""
# Recursion through two lines, two processes, and work that moves in time.
SAMPLES = perf(*((i / 100, "web" if i % 3 else "db",
                  ["main:3;walk:7;walk:8;walk:7;leaf:2", "main:3;walk:9", "main:4;load:1;leaf:2",
                   "main:4;load;leaf:5"][i * i % 7 % 3 + (i > 60)]) for i in range(100)))
SPANS = trace(("ui", "run", 0, 900), ("ui", "draw", 100, 250), ("ui", "draw", 400, 130),
              ("ui", "fill", 420, 20), ("io", "run", 50, 950), ("io", "read", 300, 600))


def worded(value, unit="count"):
    """Three digits, and zeros at the end only where something was rounded away."""
    if not value or unit == "count":
        return "-" if value is None else f"{value:,}"
    step = sum(abs(value) >= 999.5 * 1000 ** i for i in range(len(SUFFIXES[unit]) - 1))
    exact = Decimal(value) / 1000 ** step
    if abs(exact) >= Decimal("99.95"):
        return f"{exact.quantize(1, 'ROUND_HALF_UP'):,}{SUFFIXES[unit][step]}"
    text = f"{float(exact):.{1 if abs(exact) >= Decimal('9.995') else 2}f}"
    return (text.rstrip("0").rstrip(".") if Decimal(text) == exact else text) + SUFFIXES[unit][step]


def by_name(rows):
    return [(row["name"], row) for row in rows]


def with_paths(rows, depth):
    """Yields (path, row)."""
    path = []
    for row in rows:
        path[depth(row):] = [row["name"]]
        yield ";".join(path), row


class Figures(PageCase):
    levels = 20  # of a tree that are compared

    def answer(self, *command):
        self.report = self.json(*command, *self.flags)
        return self.report

    def figure(self, row, key):
        if key.endswith(" %"):
            return f"{100 * min(row[key[:-2]] / self.report['total'], 1):.1f}%"
        return worded(row[key], "count" if key == "calls" else self.report["unit"])

    def same(self, shown, answered, keys, **titles):
        """Both are of (identity, row). `titles` gives the page's column where it is not the key."""
        answered = list(answered)
        if self.shown("#filters").endswith("Calls are not counted under a filter.") or \
                not any(row.get("calls") for _, row in answered):
            keys = [key for key in keys if key != "calls"]
        self.assertEqual(
            Counter((name, *(row[titles.get(key, key)].lstrip("~") for key in keys))
                    for name, row in shown),
            Counter((name, *(self.figure(row, key) for key in keys)) for name, row in answered))

    def show(self, tab, **more):
        self.visit(**self.view, tab=tab, **more)

    def check_functions(self):
        self.show("functions")
        shown, answered = self.rows("functions-table"), self.answer("top", "-n", 0)["functions"]
        totals = [] if answered[0]["total"] is None else ["total", "total %"]
        self.same(by_name(shown), by_name(answered), ["self", "self %", "calls", *totals])
        self.assertEqual(shown[0]["self"].lstrip("~"), self.figure(answered[0], "self"))
        self.assertIn(self.figure(self.report, "total"), self.shown("#caption"))
        self.assertEqual({row["name"] for row in shown if row.get("total", "").startswith("~")},
                         {row["name"] for row in answered if row["estimated"]})
        self.assertLessEqual({row["name"] for row in answered if row["self_guessed"]},
                             {row["name"] for row in shown if row["self"].startswith("~")})

    def check_outline(self, tab, keys, *flags, **titles):
        self.show(tab)
        self.browser.value(f"{OPEN}(document.getElementById('{tab}'), {self.levels})")
        shown = [row for row in self.rows(tab) if row["level"] <= self.levels]
        answered = self.answer("tree", "--depth", self.levels, *flags)["nodes"]
        self.same(with_paths(shown, lambda row: row["level"] - 1),
                  with_paths(answered, lambda row: row["depth"]), keys, **titles)
        self.assertEqual(Counter(row["name"] for row in shown if row["first"].startswith("~")),
                         Counter(row["name"] for row in answered if row["guessed"]))

    def check_tree(self):
        self.check_outline("tree", ["total", "total %", "self", "calls"])

    def check_trees(self):
        self.check_tree()
        self.check_outline("bottom-up", ["total", "calls"], "--invert", total="self")

    def check_calls(self):
        functions = self.answer("calls", ".", "-n", 0)["functions"]
        names = Counter(function["name"] for function in functions)
        for function in [each for each in functions if names[each["name"]] == 1][:6]:
            self.show("calls", fn=function["name"])
            for side in "callers", "callees":
                self.same(by_name(self.rows(side)), by_name(function[side]),
                          ["total", "total %", "calls"])

    def check_lines(self):
        def place(row):
            return f"{row['file'].split('/')[-1]}:{row['line']}" if row["line"] else "(no line)"

        self.show("lines")
        answered = self.answer("lines", ".", "-n", 0)["lines"]
        self.same([((row["name"], row["first"]), row) for row in self.rows("lines-table")],
                  [((row["name"], place(row)), row) for row in answered],
                  ["self", "total", "total %"])

    def check_threads(self):
        self.show("threads")
        self.same([(row["first"], row) for row in self.rows("threads-table")],
                  [(row["name"], row) for row in self.answer("threads", "-n", 0)["threads"]],
                  ["total", "total %"])

    def check_labels(self):
        self.show("labels")
        self.same([(row["first"], row) for row in self.rows("labels-table")],
                  [(row["key"] + ("" if row["value"] is None else "=" + row["value"]), row)
                   for row in self.answer("labels", "-n", 0)["labels"]], ["total", "total %"])

    def check(self, what, *flags, **view):
        """The page in this view must say what the commands do with these flags."""
        self.flags, self.view = (*self.exported, *flags), view
        for each in what.split():
            with self.subTest(table=each, view=view):
                getattr(self, "check_" + each)()

    def start(self, *args):
        self.exported = args
        self.export(*args)

    def test_samples_whole_and_under_each_filter(self):
        self.start(self.file("perf.txt", SAMPLES))
        everything = "functions trees calls lines threads labels"
        self.check(everything)
        self.check(everything, "--from", "250ms", "--until", "700ms", "--where", "process=^web$",
                   **{"from": "250ms", "until": "700ms", "where": "process=web"})
        self.check("functions lines", "--thread", "^db$", thread="db")

    def test_filters_on_top_of_the_options_of_the_export(self):
        self.start(self.file("perf.txt", SAMPLES), "--hide", "leaf", "--where", "process=web")
        self.check("functions trees lines", "--from", "0.5s", **{"from": "0.5s"})
        self.assertIn("Shares are of the chosen", self.shown("#caption"))

    def test_calls_are_counted_in_a_range_and_on_a_thread(self):
        self.start(self.file("trace.json", SPANS))
        self.check("functions trees calls", "--from", "380us", "--until", "410us",
                   **{"from": "380us", "until": "410us"})
        self.assertNotIn("Calls are not", self.shown("#filters"))
        self.check("functions threads", "--thread", "^ui$", thread="ui")

    def test_calls_that_a_transform_may_have_moved_are_not_counted(self):
        self.start(self.file("trace.json", SPANS), "--hide", "draw")
        self.check("functions", "--thread", "^ui$", thread="ui")
        self.assertIn("Calls are not counted under a filter", self.shown("#filters"))

    def test_threads_kept_apart(self):
        self.start(self.file("trace.json", SPANS), "--by-thread")
        self.check("trees")

    def test_other_metrics_and_own_code(self):
        self.start(FIXTURES / "jfr/jdk17-mill.jfr.gz")
        self.check("functions trees lines labels", "--metric", "alloc", metric="alloc")
        self.check("functions calls lines", "--metric", "contention", "--mine",
                   "--thread", "^main$", metric="contention", mine="1", thread="main")

    def test_a_go_profile_with_labels(self):
        self.start(FIXTURES / "pprof/checkout.pb.gz")
        self.check("functions lines labels", "--mine", "--where", "tenant=^north$",
                   mine="1", where="tenant=north")

    def test_a_call_graph(self):
        self.start(FIXTURES / "callgrind/xdebug.callgrind")
        self.check("functions trees calls lines")

    def test_a_pasted_tree_whose_nesting_is_guessed(self):
        self.start(FIXTURES / "jprofiler/shop-pasted.txt")
        self.check("functions tree calls")
        self.levels = 2
        self.check("trees")

    def test_a_flat_list(self):
        self.start(FIXTURES / "callgrind/cachegrind.callgrind")
        self.check("functions")
        self.assertNotIn("Calls", self.tabs())

    def test_the_timeline(self):
        profile = self.file("perf.txt", SAMPLES)
        self.export(profile, tab="timeline")
        report = self.json("timeline", profile)
        self.assertEqual(len(self.of_all("#bars i")), len(report["bins"]))
        self.assertEqual([row["rest"] for row in self.rows("timeline-table")],
                         [phase["function"] for phase in report["phases"]])
        for view, flags in ({}, []), ({"thread": "db"}, ["--thread", "^db$"]):
            self.visit(**view)
            bins = self.json("timeline", profile, *flags)["bins"]
            most = max(each["total"] for each in bins)
            self.assertEqual(self.of_all("#bars i", "style.getPropertyValue('--all')"),
                             [f"{100 * each['total'] / most:g}%" for each in bins])
            self.assertIn(f"up to {worded(most, 'ns')} per {worded(report['step'], 'ns')}",
                          self.shown("#scale"))

    def test_a_comparison(self):
        before = self.file("a.xml", call_tree((0, "A.main", 9000, 1), (1, "A.gone", 4000, 2),
                                              (1, "A.less", 3000, 9), (1, "A.more", 1000, 4)))
        after = self.file("b.xml", call_tree((0, "A.main", 9500, 1), (1, "A.more", 7000, 28),
                                             (1, "A.less", 1500, 9)))
        self.export(after, "--baseline", before, tab="functions")
        report = self.json("diff", before, after, "-n", 0)
        self.assertEqual(
            [(row["name"], row["before"], row["after"], row["change"].lstrip("+"), row["cause"])
             for row in self.rows("functions-table")],
            [(row["name"], *(worded(row[key], "ns") for key in ("before", "after", "change")),
              row["cause"]) for row in report["functions"]])
        self.assertEqual(
            [text.lstrip("+").split(" ←")[0] for text in self.of_all("#findings a")],
            [f"{worded(path['change'], 'ns')} in {path['frames'][-1]}" for path in report["paths"]])
        self.visit(tab="calls", fn="A.main")
        self.assertEqual([(row["name"], row["change"]) for row in self.rows("callees")],
                         [("A.more", "+6 ms"), ("A.less", "-1.5 ms"), ("A.gone", "-4 ms")])

    def test_figures_are_rounded_as_in_the_terminal(self):
        """6.25% and 1.125 ms lie halfway between two last digits."""
        micros = [1, 1125, 1375, 9995, 10_250, 99_950, 100_500, 999_500, 1_000_000, 200_000]
        micros.append(3_200_000 - sum(micros))
        rows = [(0, f"A.f{i}", each, 1) for i, each in enumerate(micros)]
        profile = self.file("a.xml", call_tree(*rows))
        self.export(profile, tab="functions")
        printed = re.findall(r"([\d.]+%) +([\d.,]+ \w+) .* (A\.f\d+)$",
                             self.text("top", profile), re.M)
        self.assertEqual(len(printed), len(micros))
        self.assertEqual([(row["self %"], row["self"], row["name"])
                          for row in self.rows("functions-table")], printed)
