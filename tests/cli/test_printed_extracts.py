"""Extracts of what the tools themselves printed, some with fewer blanks or shorter paths."""
from support import Case

MS = 1000000
US = 1000
PERF = "# Samples: 9 of event 'cycles'\n# Event count (approx.): 10000\n"

# The text, the total that it gives, and one function with its self, its total and its calls.
NAMED = {
    "perf's branches with addresses": (PERF + """\
# Overhead  Command  Shared Object      Symbol
    39.38%  ferry    ferry              [.] spin
            |
            |--20.21%--spin ferry.c:6
            |          |
            |          |--7.53%--parse ferry.c:11
    38.70%  ferry    ferry              [.] parse
""", 10000, "parse", 3870, 3870 + 753, None),
    "perf's branches with counts": (PERF + """\
    39.38%  ferry    ferry              [.] spin
            |
            ---main
               |
               |--47--parse
    38.70%  ferry    ferry              [.] parse
""", 10000, "parse", 3870, None, None),
    "perf -t,": (PERF + """\
# Overhead,Command,Shared Object    ,Symbol
 0.50%  ,ferry  ,[kernel.kallsyms],[k] irqentry_exit
""", 10000, "irqentry_exit", 50, None, None),
    "gperftools' heap": ("""\
Total: 3.0 MB
     3.0 100.0% 100.0%      3.0 100.0% save
""", 3 << 20, "save", 3 << 20, 3 << 20, None),
    "Python's sampling profiler": ("""\
       nsamples   sample%  tottime (ms)    cumul%  cumtime (ms)  filename:lineno(function)
          49/49      69.0        49.000      69.0        49.000  threading.py:1720(_shutdown)
          22/54      31.0        22.000      76.1        54.000  copy.py:130(deepcopy)
""", 71 * MS, "deepcopy", 22 * MS, 54 * MS, None),
    "a graph of uftrace that breaks off": ("""\
# TOTAL TIME   FUNCTION
    4.836 ms : (1) main
    0.731 us :  +-(1) atol
             :  |
   33.112 us :  +-(3) load
             :  |
""", 4836 * US, "main", 0, 4836 * US, 1),
    "uftrace replay -f duration": ("""\
# DURATION    FUNCTION
   1.532 us | __monstartup();
            | main() {
   0.731 us |   atol();
   2.000 us | } /* main */
""", 3532, "main", 2000 - 731, 2000, 1),
    "cg_annotate": ("""\
10,274,406 (100.0%)  PROGRAM TOTALS
  Ir______________________  file:function

< 6,875,900 (66.9%, 66.9%)  ferry.c:
  2,880,240 (28.0%)           parse

< 3,145,776 (30.6%, 97.5%)  memset.S:memset

-- Function:file summary
> 2,880,240 (28.0%, 58.7%)  parse:ferry.c
""", 10274406, "parse", 2880240, None, None),
    "zprof, with its call graph": ("""\
num  calls                time                       self            name
------------------------------------------------------------------------
 1)    1          14.84    14.84  100.00%     14.84    14.84  100.00%  save

------------------------------------------------------------------------

 1)    1          14.84    14.84  100.00%     14.84    14.84  100.00%  save
""", 14840 * US, "save", 14840 * US, 14840 * US, 1),
    "Emacs, which cuts its percents": ("""\
     89,805,025  99% - normal-top-level
     61,991,436  69%    mapcar
          6,840   0% + ...
""", 89805025 + 6840, "mapcar", 61991436, 61991436, None),
    "line_profiler": ("""\
Timer unit: 1e-06 s

Total time: 0.317748 s
File: shop.py
Function: discount at line 9

Line #      Hits         Time  Per Hit   % Time  Line Contents
==============================================================
    10                                           def discount(self, item):
    11       300     313070.2   1043.6     98.5      rules = deepcopy(RULES)
    12       300       4677.8     15.6      1.5      return max(rules)
""", 317748 * US, "rules = deepcopy(RULES)", 313070200, None, 300),
    "importtime": ("""\
import time: self [us] | cumulative | imported package
import time:        36 |         36 |     _codecs
import time:       275 |        311 |   codecs
import time:       377 |        377 |   encodings.aliases
import time:       492 |       1180 | encodings
""", 1180 * US, "codecs", 275 * US, 311 * US, None),
    "heaptrack_print": ("""\
MOST CALLS TO ALLOCATION FUNCTIONS
3 calls with 1.05M peak consumption from:
    main

PEAK MEMORY CONSUMERS
1.05M peak memory consumed over 3 calls from
save
  at ferry.c:13
1.05M consumed over 3 calls from:
    main
      in ./ferry

peak heap memory consumption: 1.13M
""", 1130000, "main", 0, 1050000, None),
    "tracemalloc": ("""\
shop.py:5: size=2592 B, count=13, average=199 B
shop.py:19: size=2 KiB, count=1, average=2 KiB
""", 2592 + 2048, "shop.py:5", 2592, None, None),
    "Vim's --startuptime": ("""\
022.713  001.694  000.607: sourcing syncolor.vim
022.927  002.048: sourcing vimrc file(s)
""", 2655 * US, "sourcing syncolor.vim", 607 * US, 1694 * US, None),
    "pytest": ("0.20s call test_x.py::test_a\n0.10s setup test_x.py::test_a\n",
               300 * MS, "setup test_x.py::test_a", 100 * MS, None, None),
    "SHOW PROFILE": ("Status\tDuration\nStarting\t0.000144\nOpening tables\t0.000062\n",
                     206 * US, "Opening tables", 62 * US, None, None),
    "eprof": ("""\
FUNCTION                   CALLS        %  TIME  [uS / CALLS]
f:fib/1                     1219    19.55   262  [      0.21]
Total:                      8523  100.00%  1340  [      0.16]
""", 1340 * US, "f:fib/1", 262 * US, None, 1219),
    "fprof": ("""\
%                                               CNT       ACC       OWN
[{ totals,                                     8544,   17.170,   17.112}].  %%%
{[{undefined,                                     0,   17.170,    0.013}],
 { {f,fib,1},                                  1219,    3.335,    3.299},     %
""", 17170 * US, "f,fib,1", 3299 * US, 3335 * US, 1219),
    "Racket": ("""\
  Total cpu time observed: 504ms (out of 510ms)
 Idx  Total       Self      Name+src                         Local%
 [5] 504(100.0%)   3(0.6%)  main r.rkt:5:0
                              fib [6]                         56.1%
""", 504 * MS, "main", 3 * MS, 504 * MS, None),
    "Octave": ("""\
   #       Function Attr     Time (s)   Time (%)        Calls
  27            fib    R        0.019     100.00         3193
""", 19 * MS, "fib", 19 * MS, None, 3193),
    "stackprof's folded stacks": ("""\
(garbage collection);(marking) 1
<main>;block in <main>;Cart#total 2
(garbage collection);(marking) 1
""", 4, "Cart#total", 2, 2, None),
}

# These come with a warning.
PARTLY = {
    "Julia's recur=:flat": ("""\
   ╎2 shop.jl:9  fib
  1╎ 2 shop.jl:5  grow
  1╎  1 shop.jl:6  load
   ╎ 2 shop.jl:6  load
Total snapshots: 2
""", 2, "grow", 1, None, None),
    "elp": ("""\
Function Name  Call Count  Elapsed Time  Average Time
my-load        1           2.825715201   2.825715201
fib            1973        0.0817647290  4.144...e-05
""", 2825715201, "fib", 0, 81764729, 1973),
    "GCC": ("""\
Time variable           usr           sys          wall           GGC
 phase parsing  :   0.05 ( 14%)   0.06 ( 50%)   0.20 ( 29%)  2432k ( 21%)
 TOTAL          :   0.35          0.12          0.68           11M
""", 680 * MS, "phase parsing", 0, 200 * MS, None),
    "PETSc": ("""\
Time (sec):           1.408e-01     1.000   1.408e-01
Event                Count      Time (sec)     Flop         Total
                   Max Ratio  Max     Ratio   Max  Ratio  Mflop/s
VecMDot               27 1.0 5.5596e-03 1.0 1.51e+07 1.0     2720
""", 140800 * US, "VecMDot", 0, 5559600, 27),
    "SBCL, whose counts are no calls": ("""\
           Self        Total        Cumul
  Nr  Count     %  Count     %  Count     %    Calls  Function
   1     20  38.5     50  96.2     20  38.5        -  FIB
   2     32  61.5     33  63.5     52 100.0        -  MERGE-LISTS*
""", 52, "FIB", 20, 50, None),
    "Guile, whose totals count each recursion": ("""\
%     cumulative   self
time   seconds     seconds  procedure
 40.00      8.92      0.40  fib
 60.00      1.00      0.60  main
""", 1000 * MS, "main", 600 * MS, 1000 * MS, None),
    "LLVM, whose percents are finer than its times": ("""\
   ---User Time---  --- Name ---
   0.0009 ( 20.4%)  Instruction Selection
   0.0008 ( 18.1%)  Assembly Printer
""", 1000000, "Instruction Selection", 204000, 204000, None),
    "GAP": ("""\
  count  self/ms  chld/ms  stor/kb  chld/kb  package  function
 150049      250        0        0        0           fib
      1       39      250        0     2344           main
""", 289 * MS, "main", 39 * MS, 289 * MS, 1),
    "Mono, with a footer": ("""\
Total(ms) Self(ms)      Calls Method name
      12        4          1 P:Main ()
       8        8          1 P:Parse ()
Total calls: 2
""", 12 * MS, "P:Main ()", 4 * MS, 12 * MS, 1),
    "Elixir, with its sum first": ("""\
                 CNT    ACC (ms)    OWN (ms)
Total           1635      86.710      82.229
Enum.sort/1        1      86.710      77.801
:lists.split/5  1634      42.026       4.428
""", 86710 * US, ":lists.split/5", 4428 * US, 42026 * US, 1634),
    "memray, whose cells are wrapped": ("""\
┏━━━━━━━━━━━━┳━━━━━━━━━━┳━━━━━━━━━━━━┓
┃            ┃   <Total ┃            ┃
┃ Location   ┃  Memory> ┃ Own Memory ┃
┡━━━━━━━━━━━━╇━━━━━━━━━━╇━━━━━━━━━━━━┩
│ main at    │ 946.000B │   546.000B │
│ shop.py    │          │            │
│ render     │ 400.000B │   400.000B │
└────────────┴──────────┴────────────┘
""", 946, "main at shop.py", 546, 946, None),
}
# Typed in the shapes of tools that were not at hand.
TYPED = {
    "a remark in a title": ("Function Name\tCalls\tTotal Time\tSelf Time*\tPlot (dark = self)\n"
                            "solve\t2\t9 ms\t4 ms\t\nstep\t8\t5 ms\t5 ms\t\n",
                            9 * MS, "solve", 4 * MS, 9 * MS, 2),
    "a place with no title": ("Self Time\tTotal Time\tActivity\n4 ms\t4 ms\tLayout\n"
                              "3 ms\t7 ms\tdraw\tview.js:21:4\n",
                              7 * MS, "draw", 3 * MS, 7 * MS, None),
    "a unit in a list of remarks": ("Aggregate Time (top twenty, descending, milliseconds)\n"
                                    "Call  Time   App%  Count\nWait    60  30.00      4\n"
                                    "Send    20  10.00      8\n",
                                    200 * MS, "Wait", 60 * MS, 60 * MS, 4),
    "percents and modules alone": ("Overhead  Pid  Shared Object  Symbol\n"
                                   "55.00%    44   libgame.so     mix\n"
                                   "25.00%    44   libc.so        memcpy\n",
                                   1000000, "mix", 550000, 550000, None),
}


class Extracts(Case):
    def check(self, extracts, warns):
        for title, (text, total, name, *figures) in extracts.items():
            with self.subTest(title):
                top = self.json("top", "-", stdin=text)
                self.assertEqual((top["total"], bool(top["warnings"])), (total, warns))
                self.assertEqual([[row["self"], row["total"], row["calls"]]
                                  for row in top["functions"] if row["name"] == name], [figures])

    def test_named_tools(self):
        self.check(NAMED, False)

    def test_guesses_and_lists_of_totals(self):
        self.check({**PARTLY, **TYPED}, True)

    def test_rows_that_only_look_like_a_profile_are_refused(self):
        for text, saying in (
                ("  61  69% - mapcar\n  61  69%  - my-load\n  61  69%     normal-top-level\n",
                 "reversed tree"),
                ("Function  Module  Covered %\nparse     app     91.0\nsave      app     78.0\n",
                 "not a profile"),
                ("# uftrace diff\n  Total time  Self time  Calls  Function\n"
                 "  0 us  0 us  +0  atol\n", "differences"),
                ("49/49  30.1  49.000  30.1  49.000  a.py:1(f)\n"
                 "22/54  13.5  22.000  33.1  54.000  a.py:9(g)\n", "does not add up")):
            self.refused("top", "-", stdin=text, saying=saying)
