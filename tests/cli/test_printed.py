"""The printed reports. Their fixtures all tell of one run, in which main calls load and save,
and load calls parse."""
import re
import shlex

from support import FIXTURES, Case

MS = 1000000
# name: (self %, total %, calls)
RUN = {"main": (10, 100, 1), "load": (30, 70, 5), "parse": (40, 40, 40), "save": (20, 20, 2)}
FOLDERS = ("perf-report", "pprof-text", "pstats-text", "gprof", "pyinstrument", "arthas",
           "uftrace", "printed", "table")
REPORTS = [FIXTURES / "instruments/spaces.txt", FIXTURES / "sample/top-of-stack.txt",
           *(path for folder in FOLDERS for path in sorted((FIXTURES / folder).iterdir())
             if not path.name.endswith(".expect.json"))]
# Those that show who calls whom, and those whose calls are not the run's.
NESTED = {"callers", "fractal", "tree", "traces", "both", "frames", "trace", "graph", "replay",
          "spaces", "async-profiler", "node", "julia-tree", "ghc", "emacs", "caliper", "drawn",
          "one-cost"}
OTHER_CALLS = {"replay"}
REST = "[not in the text]"


def report(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def short(name):
    return re.split(r"[.#:]", name.removesuffix("()"))[-1]


class Reports(Case):
    def test_each_tells_of_the_same_run(self):
        for path in REPORTS:
            with self.subTest(f"{path.parent.name}/{path.name}"):
                top = self.json("top", path)
                self.assertEqual(top["format"], path.parent.name)
                self.assertEqual(len(top["warnings"]), top["format"] == "table", top["warnings"])
                rows = {short(row["name"]): row for row in top["functions"]}
                self.assertEqual(set(rows), set(RUN))
                for name, (own, total, calls) in RUN.items():
                    self.assertAlmostEqual(100 * rows[name]["self"] / top["total"], own, 3)
                    if path.stem in NESTED or rows[name]["total"] not in (None, rows[name]["self"]):
                        self.assertAlmostEqual(100 * rows[name]["total"] / top["total"], total, 3)
                    if path.stem not in OTHER_CALLS:
                        self.assertIn(rows[name]["calls"], (None, calls))
                self.assertEqual(top["fidelity"] != "flat", path.stem in NESTED)

    def test_units(self):
        for name, unit, total in (("pprof-text/top.txt", "bytes", 10 << 20),
                                  ("uftrace/report.txt", "ns", 100000 * MS),
                                  ("printed/jfr-view.txt", "count", 10000),
                                  ("printed/caliper.txt", "ns", 1000 * MS),
                                  ("table/semicolons.csv", "ns", 1000 * MS),
                                  ("table/two-line-header.txt", "ns", 1000 * MS)):
            top = self.json("top", FIXTURES / name)
            self.assertEqual((top["unit"], top["total"]), (unit, total), name)

    def test_modules_files_and_lines(self):
        row = self.functions(FIXTURES / "printed/callgrind-annotate.txt")["parse"]
        self.assertEqual((row["module"], row["file"]), ("libtext.so", "text.c"))
        self.assertEqual(self.functions(FIXTURES / "perf-report/callers.txt")["parse"]["module"],
                         "libtext.so")
        for name, file in (("pstats-text/cumulative.txt", "text (old).py"),
                           ("pyinstrument/tree.txt", "text.py"), ("printed/node.txt", "text.js")):
            lines = self.json("lines", "parse", FIXTURES / name)["lines"]
            self.assertEqual([(line["file"], line["line"]) for line in lines], [(file, 31)])

    def test_percents_alone_stay_percents(self):
        self.proftree("import", FIXTURES / "perf-report/screen.txt", "--db", "a.db")
        self.assertEqual(self.json("top", "a.db")["unit"], "ppm")
        self.assertRegex(self.text("top", "a.db"), r"40\.0% +40% +40\.0% +40% +parse")

    def test_the_top_of_a_report_keeps_its_percents(self):
        for name, kept, rest in (("printed/strace.txt", 4, 300 * MS),
                                 ("printed/stackprof.txt", 2, 600), ("gprof/both.txt", 7, 300 * MS),
                                 ("pstats-text/cumulative.txt", 7, 600 * MS)):
            text = "".join(report(name).splitlines(keepends=True)[:kept])
            self.assertAlmostEqual(self.functions("-", stdin=text)[REST]["self"], rest,
                                   delta=rest / 500, msg=name)

    def test_a_part_of_an_export_keeps_its_percents(self):
        for text, total in (
                ("Weight\tSelf Weight\t\tSymbol Name\n1.00 s  100.0%\t0 s\t \tMain Thread  0x1f\n"
                 "600.00 ms   60.0%\t600.00 ms\t \t load\n", 1000 * MS),
                ("Hot Spots - Method\tSelf time [%]\tSelf time\na.B.load()\t60.0\t600 ms\n",
                 1000 * MS),
                ("Name\tSelf Time\tSelf Time (CPU)\na.B.load()\t600 ms (60%)\t5 ms (9%)\n",
                 1000 * MS),
                ("[0] 60.00% 600 self: 60.00% 600 load\n", 1000),
                ("Duration: 2s, Total samples = 1s (50%)\n-----------+---\n 600ms  load\n",
                 1000 * MS)):
            self.assertEqual(self.functions("-", stdin=text)[REST]["self"], total * 0.4, text)

    def test_a_fine_percent_is_believed_before_a_coarse_cost(self):
        top = self.json("top", "-", stdin="Total: 0.051756\n %self total self wait child calls name"
                        "\n 27.26 0.021 0.014 0.000 0.007 9 Ferry#load\n")
        self.assertAlmostEqual(top["functions"][1]["self"] / top["total"], 0.2726, 4)

    def test_grouped_events_have_no_common_total(self):
        top = self.json("top", "-", stdin="# Samples: 9 of events 'anon group { cycles, faults }'\n"
                        "# Event count (approx.): 700\n# Overhead  Symbol\n"
                        " 80.00% 5.00% [.] load\n")
        self.assertEqual((top["unit"], top["functions"][0]["self"]), ("ppm", 800000))

    def test_older_and_fuller_call_graphs(self):
        for branch in "- main", "-main main.c:7":
            text = f" 50.00%  app  [.] load\n     |\n     --- load\n       |--50.00%-{branch}\n"
            self.assertEqual(self.costs("-", stdin=text + " 9.00%  app  [.] save\n")["main"][:2],
                             (0, 500000))

    def test_what_does_not_add_up_is_refused_at_its_line(self):
        for name, old, new, saying in (
                ("printed/strace.txt", "0.300000", "0.900000", ":4: .*stated total"),
                ("printed/jfr-view.txt", "2,000", "2,900", ":5: .*same total"),
                ("pyinstrument/tree.txt", "0.400", "0.900", ":2: .*rows under it"),
                ("perf-report/screen.txt", "20,00%    20,00%", "60,00%    60,00%", ":6: .*100%"),
                ("printed/nvprof.txt", "   5  60", "   9  60", ":3: .*per call"),
                ("pprof-text/top.txt", " 2MB 20.00% 90", "-2MB 20.00% 90", ":6: .*negative"),
                ("printed/ghc.txt", "  92      40", "\n 92      40", ":14: .*damaged")):
            self.refused("top", "-", stdin=report(name).replace(old, new), saying=saying)

    def test_reports_without_functions_are_named(self):
        self.refused("top", "-", stdin=" Performance counter stats for './ferry':\n\n 9 faults\n",
                     saying="perf stat.*perf record")


BANNER = """\
  _     ._   __/__   _ _  _  _ _/_   Recorded: 05:22:46  Samples:  1822
 /_//_/// /_\\ / //_// / //_'/ //     Duration: 2.187     CPU time: 1.770

"""
PYINSTRUMENT = BANNER + """\
2.185 main  shop.py:29
├─ 1.996 Cart.discount  shop.py:9
│  └─ 1.984 deepcopy  copy.py:118
│        [19 frames hidden]  copy, <built-in>
│           1.472 deepcopy  copy.py:118
│           ├─ 0.308 dict.get  <built-in>
│           └─ 0.483 [self]  copy.py
└─ 0.098 render  shop.py:16
"""
JULIA = """\
Overhead ╎ [+additional indent] Count File:Line  Function
    ╎1806 @Base/task.jl:1228  wait()
1806╎ 1806 @Base/task.jl:1216  poptask(W::Base.IntrusiveLinkedListSynchronized{Task})
    ╎1796 /lib/libc.so.6:?
    ╎ 1796 [unknown stackframe]
    ╎  84   /srv/shop/shop.jl:9  fib
  84╎   84   …hop/shop.jl:9  fib(n::Int64)
    ╎  1712 /srv/shop/shop.jl:5  grow
    ╎   1712 @Base/array.jl:2269  vcat(::Vector{Int64}, ::Vector{Int64})
1712╎    1712 @Base/boot.jl:588  GenericMemory
"""


def first_lines(text, count):
    return "".join(text.splitlines(keepends=True)[:count])


class Recordings(Case):
    """Extracts of what pyinstrument 5.1, Julia 1.12, yappi 1.4, ruby-prof 1.4 and R printed."""

    def findings(self, text):
        return [row["text"] for row in self.json("summary", "-", stdin=text)["findings"]]

    def test_hidden_and_built_in_frames_count_for_their_caller(self):
        self.assertEqual(self.findings(PYINSTRUMENT), [
            "Cart.discount spends 90.8% of all time in deepcopy (copy.py), "
            "from shop.py:9 or below."])

    def test_ghc_counts_a_recursion_among_the_calls(self):
        found = self.findings(report("printed/ghc.txt").replace("92      40", "92   90000"))
        self.assertRegex(found[0], "^parse takes 40.0%")
        self.assertNotIn("times per call", "".join(found))

    def test_callees_that_are_cut_off_are_no_self(self):
        self.assertEqual(self.costs("-", stdin=first_lines(PYINSTRUMENT, 6))["main"][:2],
                         (0, 2185 * MS))
        self.assertEqual(self.costs("-", stdin=first_lines(JULIA, 8))["grow"][:2], (0, 1712))
        self.assertRegex(self.findings(first_lines(PYINSTRUMENT, 6).replace("2.185", "4.000"))[0],
                         "spends at least 49.6% ")

    def test_the_flat_list_of_pyinstrument(self):
        top = self.json("top", "-", stdin=BANNER + "1.263 [self]  copy.py\n"
                        "0.912 deepcopy  copy.py:118\n0.308 dict.get  <built-in>\n")
        self.assertEqual([(row["name"], row["self"] // MS) for row in top["functions"]],
                         [(REST, 967), ("deepcopy", 912), ("dict.get", 308)])
        self.assertEqual(self.costs("-", stdin=BANNER + "2.185 main  shop.py:29\n"
                                    "1.996 discount  shop.py:9\n")["main"][:2], (0, 2185 * MS))

    def test_julia_has_a_runtime_an_idle_thread_and_cut_paths(self):
        self.assertEqual(self.findings(JULIA),
                         ["grow spends 95.3% of the busy total in vcat, from shop.jl:5."])
        self.assertEqual([row["file"] for row in self.json("top", "-", stdin=JULIA)["functions"]
                          if row["name"] == "fib"], ["/srv/shop/shop.jl"])

    def test_each_of_julias_threads_has_its_own_total(self):
        text = "".join(f"Thread {n} (default) Total snapshots: {n}0. Utilization: 100%\n"
                       f"{n}0╎{n}0 shop.jl:5  grow\n\n" for n in (1, 2))
        self.assertEqual(self.json("top", "-", "--part", "2", stdin=text)["total"], 20)

    def test_a_count_that_yappi_cut_is_unknown(self):
        row = self.functions("-", "--strict", stdin="name  ncall  tsub  ttot  tavg\n"
                             "..copy.py:128 deepcopy  180..  1.384386  3.203415  0.000018\n")
        self.assertEqual((row["deepcopy"]["self"], row["deepcopy"]["calls"]), (1384386000, None))

    def test_ruby_prof_measures_more_than_time(self):
        for mode, unit in ("memory", "bytes"), ("allocations", "count"):
            top = self.json("top", "-", stdin=f"Measure Mode: {mode}\nTotal: 400.000000\n"
                            " %self total self wait child calls name\n"
                            "100.00 400.000 400.000 0.000 0.000 5 String#*\n")
            self.assertEqual((top["unit"], top["total"]), (unit, 400))

    def test_the_lines_of_r_are_no_second_profile(self):
        table = " self.time self.pct total.time total.pct\nshop.R#3 0.68 100.00 0.68 100.00\n\n"
        self.assertEqual(self.json("top", "-", "--strict",
                                   stdin=f"$by.self\n{table}$by.line\n{table}")["total"], 680 * MS)


class Guesses(Case):
    def test_it_says_how_it_read_each_column(self):
        self.assertRegex(self.proftree("top", FIXTURES / "table/running-sum.txt").stderr,
                         "guess: 'samples' is the cost, 'cum. samples' is not used, '%' is the "
                         "percent, 'image name' is the module, 'symbol name' is the name")

    def test_a_column_in_doubt_comes_with_rules_that_work(self):
        text = "Function  Time (ms)  Percent\nload  120.0  10.0\nparse  30.0  55.0\nsave  50  35\n"
        message = self.proftree("top", "-", stdin=text, status=2).stderr
        self.assertIn("'Percent' is in doubt", message)
        rules = shlex.split(message[message.index("printf"):])[2:-2]
        self.file("table.rules", "\n".join(rules))
        self.assertEqual(self.costs("-", "--rules", "table.rules", stdin=text)["load"][0], 120 * MS)

    def test_a_title_that_comes_twice_is_in_doubt(self):
        self.refused("top", "-", stdin="Function,Calls,Time (s),Time (s)\nload,5,7.5,2.5\n",
                     saying="in doubt: another has the same title")

    def test_a_header_that_lost_its_indent(self):
        text = "function  ncalls  total_sec  percent\n0      load       2      6.000     60.0\n"
        self.assertEqual(self.costs("-", stdin=text)["load"], (6000 * MS, 6000 * MS, 2))

    def test_no_unit_is_invented(self):
        text = "funcname,calls,total_time,self_time\nload,5,7.5,2.5\nparse,40,5.0,5.0\n"
        self.assertEqual(self.json("top", "-", stdin=text)["unit"], "ppm")
        self.assertEqual(self.costs("-", "--time-unit", "ms", stdin=text)["parse"][0], 5 * MS)

    def test_totals_that_overlap_are_not_summed(self):
        text = "Action,Calls,Time (s),%\nmain,1,10.0,100\nload,5,7.0,70\nparse,40,4.0,40\n"
        top = self.json("top", "-", stdin=text)
        self.assertEqual(top["total"], 10000 * MS)
        self.assertRegex(" ".join(top["warnings"]), "only totals")

    def test_a_last_function_may_be_named_sum(self):
        text = "Function  Calls  Time (ms)\nload  5  90\nparse  9  7\nsum  40  3\n"
        self.assertEqual(self.costs("-", stdin=text)["sum"], (3 * MS, 3 * MS, 40))

    def test_names_that_only_moved_make_no_tree(self):
        for text in ("Time (ms) Calls Function\n9 1 main\n5 20 load\n2 300 parse\n",
                     "Function  Time (ms)\nmain  9\n load  5\nparse  1\nsave  1\n",
                     "Function  Time (ms)\n  iterate  9\n    parse  5\n      lex  2\n"):
            top = self.json("top", "-", stdin=text)
            self.assertEqual((top["fidelity"], top["total"]), ("flat", 16 * MS), text)

    def test_other_tables_are_refused(self):
        for text in ("Item    Count  Total  Percent\nchairs     10    500     50.0\n",
                     "Task    Hours  Percent\ndesign     30     60.0\ntest       20     40.0\n",
                     "USER  PID %CPU     TIME COMMAND\nroot    1  0.0 00:01:09 init\n",
                     "It puts a function's own time in a child of this name.\nSo - it  has 12 s\n",
                     "Item  Cost  Share\nrent  1200    60%\nfood   800    40%\n",
                     "Agent  Calls  Total time  Avg time\nAnn       40     3:20:00   0:05:00\n",
                     "Item  Net  Gross\nchairs  10.00  12.00\ntables  20.00  24.00\n",
                     "NAME   CPU(cores)  MEMORY(bytes)\nweb-1  250m        120Mi\n"):
            self.refused("top", "-", stdin=text, saying="known format: it looks like")
