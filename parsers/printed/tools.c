/* The printed reports that are known, each as data for the engine. tool.h explains the fields. */
#include "parsers/printed/tool.h"

/* Layouts leave out the fields that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
#define GAP "\\s++"
#define COUNT "\\d[\\d,.']*+"
#define NUMBER "-?" COUNT "(?:[eE][-+]\\d++)?+"
#define DECIMALS(n) "\\d++[.,]\\d{" #n "}"
#define ATTACHED NUMBER "(?:[a-zA-Z]|µ|μ)*+"
#define SPACED NUMBER " *+(?:[mun]?s|µs|μs|m|min|h|[KMGT]c|[KMG]i?B|Bytes|cycles)\\b"
#define AS(group, text) "(?<" #group ">" text ")"
#define NAME AS(name, "\\S.*")
#define PERCENT(group) AS(group, NUMBER) " ?%"
#define ANY_PERCENT NUMBER "%"
#define PLACE AS(file, "\\S+?") ":" AS(line, "\\d++")

#define PERF_START "^\\s*+(?:[-+]\\s*+)?"
#define PERF_SYMBOL "(?:.*?[\\s,;])??" "(?:" AS(module, "[^\\s%,;]*[^\\s\\d%,;][^\\s%,;]*+") \
    "[\\s,;]++)?\\[[.kguH]\\]\\s" AS(name, "\\S++(?: (?!▒|◆)\\S++)*+")
#define PERF_TITLES "(?:.*?" AS(module, "Shared Object") "(?=[\\s,;]+Symbol))?.*Symbol"
#define PERF_OTHER_KEYS "(?:Shared Object|Command|Source:Line|Source File)$"
#define PPROF_ROW "^\\s*+" AS(self, ATTACHED) GAP PERCENT(selfpct) GAP ANY_PERCENT GAP \
    AS(total, ATTACHED) GAP PERCENT(totalpct) GAP
#define GHC_NAMES AS(name, "\\S++") GAP AS(module, "[A-Z]\\S*+") "(?:" GAP "(?:" \
    AS(file, "[^\\s:]++") ":\\(?" AS(line, "\\d++") "\\S*+|<.*?>))?" GAP
#define JULIA_FRAME "(?:" AS(file, "\\S.*?") ":(?:" AS(line, "\\d++") "|-1|\\?);?(?:" GAP "|$)|" \
    "(?=\\[unk))" AS(name, ".*")
#define R_NAME "^\\s*+\"?" AS(name, "[^\"\\s][^\"]*?") "\"?" GAP
#define R_MEMORY "(?:" GAP NUMBER ")?"
#define R_BY_TOTAL R_NAME AS(total, NUMBER) GAP AS(totalpct, NUMBER) R_MEMORY GAP AS(self, NUMBER) \
    GAP AS(selfpct, NUMBER) "$"
#define R_BY_SELF R_NAME AS(self, NUMBER) GAP AS(selfpct, NUMBER) GAP AS(total, NUMBER) GAP \
    AS(totalpct, NUMBER) R_MEMORY "$"
/* A function with no callees has one time for both. */
#define VIM_ROW "^\\s*+" AS(calls, "\\d++") GAP "(?=" AS(total, NUMBER) ")(?:" NUMBER GAP ")?" \
    AS(self, NUMBER) GAP AS(name, "\\S++\\(\\)|\\S+") "$"
#define CALLGRIND_NAME "(?:\\?\\?\\?|" AS(file, "[^\\s:]++") "):" AS(name, ".+?") \
    "(?:'\\d++)?(?: \\[(?:\\?\\?\\?|" AS(module, "[^]]++") ")\\])?$"
#define CALLGRIND_FACTS "^\\s*+" AS(whole, COUNT) "\\s.*PROGRAM TOTALS|^\\s*Events shown:\\s+" \
    AS(metric, "\\S++")
#define PYTHON_FRAME "^" AS(file, ".*?") ":" AS(line, "\\d++") "\\(" AS(name, ".*") "\\)$"
#define NODE_KIND "(?:JS|LazyCompile|Function|Script|Eval):"
/* A count of more than five characters is cut, as in "180..". */
#define YAPPI_CALLS "(?:\\d++\\.\\.|" AS(calls, "\\d++") "(?:/\\d*+\\.*+)?)"
#define UFTRACE_TIME "(?:" AS(total, SPACED) ")?"
#define UFTRACE_CALL "[^|]*+\\|" AS(indent, "\\s++") "(?:" AS(close, "\\}") \
    "|(?=/\\* linux:sched-out)|(?:/\\* )?" AS(name, ".+?") "(?:" AS(open, " \\{") "|;| \\*/)$)"
#define IMPORT_ROW(maybe) "^\\s*+(?:import time:)" maybe "\\s*+" AS(self, "\\d++") " \\|\\s*+" \
    AS(total, "\\d++") " \\|" AS(indent, "\\s++") NAME
#define RUBY_PROF(hint, ...) \
    {"printed", "ruby-prof", hint, \
     __VA_ARGS__, .traits = LOOSE, \
     .facts = "^\\s*Total(?: Time)?: " AS(whole, NUMBER) "$", \
     .known = "^\\s*(?:Measure Mode|Thread ID|Fiber ID|Sort by|\\* .*recursively|Columns are|" \
        "\\S+\\s+- [A-Z])", \
     .frame = "^\\*?" AS(name, "\\S.*?") "(?:" GAP PLACE ")?$", \
     .layouts = { \
        {GRAPH, "^\\s*%total\\s+%self\\s+total\\s+self\\s+wait\\s+child\\s+calls", \
         "^\\s*+" PERCENT(totalpct) GAP PERCENT(selfpct) GAP AS(total, NUMBER) GAP \
         AS(self, NUMBER) GAP NUMBER GAP NUMBER GAP AS(calls, "\\d++") GAP NAME, \
         "^\\s*+" AS(total, NUMBER) GAP NUMBER GAP NUMBER GAP NUMBER GAP AS(calls, "\\d++") \
         "/\\d++" GAP NAME}, \
        {LIST, "^\\s*%self\\s+total\\s+self\\s+wait\\s+child\\s+calls", \
         "^\\s*+" "(?:NaN|" AS(selfpct, NUMBER) ")" GAP AS(total, NUMBER) GAP AS(self, NUMBER) \
         GAP NUMBER GAP NUMBER GAP AS(calls, "\\d++") GAP NAME}}}

const struct tool printed_tools[] = {
    {"perf-report", "perf report", "[.] \n[k] \nOverhead\nChildren",
     .metric = "events", .traits = PERF_GRAPHS,
     .facts = "^\\W*(?:Samples: .*? of events? '(?:" AS(several, "") "(?=[^']*, ))?"
        AS(metric, "[^']+")
        "')?(?:(?:, .*?)?Event count \\(approx\\.\\): " AS(whole, "\\d++")
        ")?(?<=['\\d])(?:$|,| lost)",
     .known = "^\\s*#|^\\s*+[-+]?\\s*+" ANY_PERCENT "(?: (?!.*\\[[.kguH]\\])\\S+(?: \\S+)*)?$",
     .frame = "^" AS(name, ".+?") "(?: " PLACE "(?: \\(inlined\\))?| \\(inlined\\))$",
     .layouts = {
        {CALLERS, "^\\W*Overhead\\s.* / Symbol$",
         PERF_START "(?:" PERCENT(selfpct) GAP PERF_SYMBOL "|" ANY_PERCENT ")", "^[\\s|]++(?!\\d)"},
        {CALLERS, "^\\W*Children[\\s,;]+Self\\b" PERF_TITLES,
         PERF_START PERCENT(totalpct) "[\\s,;]++" PERCENT(selfpct) GAP PERF_SYMBOL, "^[\\s|]",
         .headless = true},
        {CALLERS, "^\\W*Overhead\\b" PERF_TITLES, PERF_START PERCENT(selfpct) GAP PERF_SYMBOL,
         "^(?|" AS(indent, "[\\s|]*+") "-(?:-" PERCENT(selfpct) "|-" AS(calls, "\\d++")
         ")?-- ?|[\\s|]++(?!-|" ANY_PERCENT "))" NAME, .headless = true},
        {CALLERS, "^\\W*Children\\s+Self\\s.*" PERF_OTHER_KEYS,
         PERF_START PERCENT(totalpct) GAP PERCENT(selfpct) "(?:.*\\s)?\\s"
         AS(name, "\\S++(?: \\S++)*+") "$", "^[\\s|]"},
        {CALLERS, "^\\W*Overhead\\s.*" PERF_OTHER_KEYS,
         PERF_START PERCENT(selfpct) ".*?\\s" AS(name, "\\S++(?: \\S++)*+") "$", "^[\\s|]"}}},

    {"pprof-text", "pprof", "%\n-----------+-",
     .traits = POWERS_OF_TWO,
     .facts = "(?|^\\s*Type: " AS(metric, "\\w++") "$|(?:^(?=\\s*Total: \\d+ " AS(metric, "objects")
        "))?(?|% of " AS(whole, ATTACHED) " total|^\\s*\\S+ of " AS(whole, ATTACHED) " total \\(|"
        "Total samples = " AS(whole, ATTACHED) "|^\\s*Total: " AS(whole, NUMBER)
        " (?:samples|objects|" AS(unit, "MB|B|seconds") ")))",
     .known = "^\\s*(?:File|Build ID|Time|Duration|Dropped|Showing top|Entering|Using local|Active "
        "filters)\\b|^\\s*[\\w.]+:  ",
     .frame = "^(?:[\\da-f]{16} )?" AS(name, ".+?") "(?: " PLACE "(?::\\d+)?| "
        "\\S+\\.go)?(?: \\((?:partial-)?inline\\))?$",
     .layouts = {
        {GRAPH, "flat\\s+flat%\\s+sum%\\s+cum\\s+cum%\\s+calls", PPROF_ROW "\\|" GAP NAME,
         "^\\s*+" AS(total, ATTACHED) GAP ANY_PERCENT GAP "\\|" GAP NAME, .headless = true},
        {LIST, "flat\\s+flat%\\s+sum%\\s+cum\\s+cum%$", PPROF_ROW NAME, .headless = true},
        {CALLERS, .row = "^\\s*+" AS(self, ATTACHED) GAP AS(name, "[^\\s\\d|].*"),
         .branch = "^\\s*+" NAME, .opener = "-----------+-"}}},

    {"pstats-text", "cProfile", "tottime\n{built-in\n{method\n.py:",
     .unit = "s", .traits = LOOSE | DEFINED_AT,
     .facts = "\\d function calls .*?in " AS(whole, NUMBER) " (?:CPU )?seconds",
     .known = "^\\s*(?:Ordered by:|List reduced from|Random listing|\\w{3} \\w{3} [ \\d]+:\\d)",
     .frame = PYTHON_FRAME,
     .layouts = {
        {IGNORED, "^\\s*Function\\s+(?:was )?called",
         .advice = "this is cProfile's list of callers or callees, which lacks each function's "
         "own costs; paste print_stats()"},
        {LIST, "^\\W*ncalls\\s+tottime\\s+percall\\s+cumtime\\s+percall\\s+filename",
         "^\\s*+" AS(calls, "\\d++") "(?:/\\d++)?" GAP AS(self, NUMBER) GAP "(?:" AS(each, NUMBER)
         GAP ")?" AS(total, NUMBER) GAP "(?:" NUMBER GAP ")?"
         AS(name, "(?!" NUMBER "(?:\\s|$))\\S.*")},
        {LIST, .row = "^\\s*+" AS(calls, "\\d++") "(?:/\\d++)?" GAP AS(self, NUMBER) GAP
         AS(each, NUMBER) GAP AS(total, NUMBER) GAP NUMBER GAP AS(name, "\\{.*|\\S.*:\\d+\\(.*"),
         .headless = true}}},

    {"pstats-text", "Python's profiling.sampling", "nsamples",
     .known = "^\\s*(?:Captured|Sample rate|Error rate|Profile Stats)", .frame = PYTHON_FRAME,
     .layouts = {
        {IGNORED, "^\\s*(?:Legend|Summary of Interesting Functions):"},
        {BY_TITLES, "^\\s*nsamples\\s+sample%\\s+tottime"}}},

    {"gprof", "gprof", ".",
     .unit = "s",
     .known = "^\\s*(?:Flat profile:|Each sample counts|%\\s+cumulative|granularity:|Call graph|"
        "<spontaneous>)|as a whole>|^\\s*+\\d++\\s++\\D.* \\[\\d+\\]$",
     .frame = "^" AS(name, ".+?") "(?: \\(" PLACE "(?: @ \\w+)?\\))?(?: <cycle \\d+>)?(?: "
        "[[(]\\d+[])])?$",
     .note = "gprof measures self and calls. It estimates totals, by dividing a function's time "
        "among its callers by their calls.",
     .layouts = {
        {LIST, "time\\s+seconds\\s+seconds\\s+calls\\s+\\S+/call\\s+\\S+/call\\s+name",
         "^\\s*+" AS(selfpct, NUMBER) GAP NUMBER GAP AS(self, NUMBER) GAP "(?:" AS(calls, "\\d++")
         GAP NUMBER GAP NUMBER GAP ")?" AS(name, "[^\\s\\d].*")},
        {GRAPH, "index\\s+% ?time\\s+self\\s+children\\s+called\\s+name",
         "^\\s*+\\[\\d++\\]" GAP AS(totalpct, NUMBER) GAP AS(self, NUMBER) GAP
         AS(children, NUMBER) GAP "(?:" AS(calls, "\\d++") "(?:\\+" AS(recursive, "\\d++") ")?"
         GAP ")?" NAME,
         "^\\s*+" AS(self, NUMBER) GAP AS(children, NUMBER) GAP AS(calls, "\\d++")
         "(?:[/+]\\d++)?" GAP NAME, .headless = true},
        {LIST, .row = "^\\s*+" AS(selfpct, DECIMALS(2)) GAP DECIMALS(2) GAP AS(self, DECIMALS(2))
         GAP AS(calls, "\\d++") GAP DECIMALS(2) GAP DECIMALS(2) GAP AS(name, "[^\\s\\d].*"),
         .branch = "^\\s*+" AS(selfpct, DECIMALS(2)) GAP DECIMALS(2) GAP AS(self, DECIMALS(2)) GAP
         AS(name, "[^\\s\\d].*"), .headless = true},
        {IGNORED, "^\\W*Index by function name"}}},

    {"pyinstrument", "pyinstrument", "├─ \n└─ \n|- \n`- \nRecorded: ",
     .unit = "s", .traits = ONE_ROOT | OWN_ROWS | DEFINED_AT | MAY_BE_TOTALS,
     .facts = "Recorded: .*Samples: ",
     .footer = "Duration: " AS(whole, NUMBER) " .*CPU time",
     .known = "\\[\\d+ frames hidden\\]|^\\W*v\\d[\\w.]*$|^\\s*Program: |"
        "--load-prev|^\\s*To view this",
     .note = "The self of a row includes the frames under it that pyinstrument hides or drops.",
     .layouts = {
        {TREE, .row = "^" AS(indent, "(?:[\\s|`-]|│|├|└|─)*+") "(?:" AS(total, "\\d++\\.\\d{3,}+")
         "|" PERCENT(totalpct) ") (?:" AS(own, "") "(?=\\[self\\]))?" AS(name, "\\S.*?")
         "(?:\\s++(?:None|" AS(file, "<[^>]+>|(?<=  )\\S.*?|\\S+?") "(?::"
         AS(line, "\\d++") "|(?<=\\.py|<built-in>)))|(?<=\\]))$", .headless = true}}},

    {"arthas", "Arthas trace", "---[",
     .traits = ONE_CALL_A_ROW | ECHOES,
     .known = "^\\s*(?:Press Q|Affect\\(|Command execution)|throw:",
     .note = "Only traced methods show their callees, so a row's self includes all else that it "
        "calls.",
     .layouts = {
        {TREE, .row = "^\\s*`---.*?thread_name=" AS(thread, "[^;]*") "|^"
         AS(indent, "[\\s|]*+[+`]---") "\\[(?:" ANY_PERCENT "\\s*+)?(?:min=.*?total=)?"
         AS(total, ATTACHED) "(?:,count=" AS(calls, "\\d++") ")?\\s*\\]"
         GAP AS(owner, "[^\\s:]++") ":" AS(name, "[^\\s(]++") "(?:\\(.*?\\))?(?:\\s*#-?"
         AS(line, "\\d++") ")?", .headless = true}}},

    {"uftrace", "uftrace", "Total time\n: (\n+-(\n avg ",
     .traits = SIXTIETHS,
     .facts = "(?|Function Call Graph for '" AS(sum, ".*?") "'|=+ BACKTRACE" AS(sum, "") ")",
     .known = "^\\s*(?:backtrace #|\\[\\d+\\] .*\\(0x|=+ FUNCTION CALL)",
     .layouts = {
        {REFUSED, "^# uftrace diff$", .advice = "this is a report of differences; give diff the "
         "`uftrace report` of each run"},
        {IGNORED, "^\\s*(Total|Self) avg\\s+\\1 min\\s+\\1 max\\s+Function$|^# +SELF TIME +F",
         .advice = "this report of uftrace lacks the total times; print it without options"},
        {LIST, "^\\W*Total time\\s+(?:Self time\\s+)?Calls\\s+Function$",
         "^\\s*+" AS(total, SPACED) GAP "(?:" AS(self, SPACED) GAP ")?" AS(calls, "\\d++") GAP
         NAME},
        {TREE, "^\\W*TOTAL TIME\\s+(?:SELF TIME\\s+)?(?:ADDRESS\\s+)?FUNCTION",
         "^\\s*+" UFTRACE_TIME "(?:" GAP AS(self, SPACED) ")?(?:" GAP "[\\da-f]++)?\\s*+:(?:"
         AS(indent, "[\\s|]*+\\+-") "|[\\s|]*+)\\(" AS(calls, "\\d++") "\\) " NAME,
         .headless = true}}},
    {"uftrace", "uftrace replay", "] | \n# DURATION",
     .traits = SIXTIETHS | ONE_CALL_A_ROW,
     .known = "\\|\\s+/\\* (?!linux:sched(?:ule|-in|-out))\\w+:.*\\*/$|^\\s*uftrace stopped|"
        "^\\s*task: \\d|^\\s*\\[\\d+\\] \\S+$",
     .frame = "^(?|" AS(name, "linux:.*") "|" AS(name, ".*?operator ?\\(\\)") ".*|"
        AS(name, ".+?") "\\(.*)$",
     .layouts = {
        {TREE, "^\\W*DURATION\\s+TID\\s.*FUNCTION", "^\\s*+" UFTRACE_TIME "\\s*+\\[\\s*+"
         AS(thread, "\\d++") "\\]" UFTRACE_CALL, .headless = true},
        {TREE, "^# DURATION\\s.*FUNCTION$", "^\\s*+" UFTRACE_TIME UFTRACE_CALL}}},

    {"instruments", "Instruments", "%",
     .unit = "ms", .metric = "cycles", .traits = POWERS_OF_TWO | ZEROS_LIE | TABBED,
     .frame = "^" AS(name, ".+?") "\\s++(?|\\(" AS(id, "\\d++") "\\)|" AS(id, "0x[\\da-f]++")
        "(?: \\(.*, pid: \\d+\\))?)$",
     .layouts = {
        {TREE, "^\\s*(?:Weight|Running Time)\\s+Self.*Symbol Names?$",
         "^\\s*+" AS(total, SPACED) GAP PERCENT(totalpct) GAP
         AS(self, "(?>" SPACED "|" NUMBER "|-)") AS(indent, "\\s++")
         AS(name, "(?!" NUMBER " ?%)\\S.*"), .headless = true}}},

    {"sample", "sample", " (in ",
     .frame = "^" AS(name, ".+?") "\\s+\\(in " AS(module, ".+") "\\)$",
     .layouts = {
        {LIST, "^\\s*Sort by top of stack", "^\\s*+" AS(name, "\\S.*\\s\\(in .*\\)") GAP
         AS(self, "\\d++") "$", .headless = true},
        {IGNORED, "^\\s*(?:Binary Images|Total number in stack)"}}},

    {"printed", "async-profiler", " samples\npercent",
     .metric = "counter", .traits = SECTIONS,
     .facts = "^\\W*Execution profile",
     .known = "^\\s*\\w[\\w ]*?\\s*: \\d+(?: \\(.*%\\))?$|^\\s*Frame buffer usage",
     .frame = "^" AS(name, ".+?") "_\\[[ijk01]\\]$",
     .layouts = {
        {LIST, "^\\s*ns\\s+percent\\s+samples\\s+top$", "^\\s*+" AS(self, COUNT) GAP
         PERCENT(selfpct) GAP COUNT GAP NAME, .unit = "ns"},
        {LIST, "^\\s*bytes\\s+percent\\s+samples\\s+top$", "^\\s*+" AS(self, COUNT) GAP
         PERCENT(selfpct) GAP COUNT GAP NAME, .unit = "B"},
        {LIST, "^\\s*\\w+\\s+percent\\s+samples\\s+top$", "^\\s*+" AS(self, COUNT) GAP
         PERCENT(selfpct) GAP COUNT GAP NAME},
        {CALLERS, .row = "^\\s*(?:--- |Total: )" AS(self, COUNT "(?: ns| bytes)?")
         "(?: \\w+)? \\(" PERCENT(selfpct) "\\),? +(?:\\d+ samples?|samples: \\d+)$",
         .branch = "^\\s*+\\[\\s*+\\d++\\] " NAME, .headless = true}}},

    {"printed", "jfr view", "Percent\nPressure",
     .known = "^\\s*(?:Java Methods that|Allocation by|Waiting or Executing)",
     .frame = "^" AS(name, "[^(]+") "\\(",
     .layouts = {
        {LIST, "^\\s*Method\\s+Samples\\s+Percent$", "^\\s*+" AS(name, "\\S.*?") GAP
         AS(self, COUNT) GAP PERCENT(selfpct) "$"},
        {LIST, "^\\s*(?:Method|Object Type|Thread)\\s+Allocation Pressure$",
         "^\\s*+" AS(name, "\\S.*?") GAP PERCENT(selfpct) "$"}}},

    {"printed", "cg_annotate", "_  file:function\n_ file:function",
     .metric = "Ir", .facts = CALLGRIND_FACTS,
     .known = "^\\s*(?:-- |[\\w ]+:(?:\\s|$)|\\w+_(?:\\s|$))",
     .layouts = {
        {IGNORED, "^\\s*-- (?:Function:file|Annotat)"},
        {LIST, "_\\s+file:function$", "^\\s*+(?|<.*\\s\\s" AS(file, "\\S.*") ":$|(?=<.*\\s\\s"
         AS(file, "[^:]++") ")<)?\\s*+(?:$|" AS(self, COUNT) "(?:\\s++\\(" PERCENT(selfpct)
         "[^)]*+\\))?(?:\\s++" COUNT "(?:\\s++\\([^)]*+\\))?)*+" GAP "(?:\\k<file>:)?" NAME ")"}}},

    {"printed", "callgrind_annotate", "file:function\nPROGRAM TOTALS\n???:",
     .metric = "Ir", .traits = MAY_BE_TOTALS,
     .facts = CALLGRIND_FACTS,
     .known = "^\\s*(?:Profile|Events? |[ID]1 cache|LL cache|Time|Trigger|Thresholds|Include|User "
        "ann|Auto-ann|Ir\\b)|^[^a-zA-Z]*\\s[<>]\\s",
     .layouts = {
        {IGNORED, "^-- (?:Auto|User)-annotated|^The following files"},
        {LIST, "\\sfile:function$",
         "^\\s*+" AS(self, COUNT) "(?: \\(\\s*+" PERCENT(selfpct) "\\))?(?:\\s++(?:" COUNT
         "|\\.(?=\\s))(?: \\(\\s*+" ANY_PERCENT "\\))?)*+" GAP "(?:\\*\\s++)?"
         CALLGRIND_NAME, .opener = "PROGRAM TOTALS"},
        {LIST, .row = "^\\s*+" AS(self, COUNT) " \\(\\s*+" PERCENT(selfpct) "\\)" GAP
         CALLGRIND_NAME, .headless = true}}},

    {"printed", "node --prof", "ticks\nLazyCompile: \nJS: ",
     .traits = SECTIONS | DEFINED_AT,
     .facts = "Statistical profiling result .*\\(" AS(whole, "\\d++") " ticks",
     .known = "^\\s*(?:ticks\\s+(?:total|parent)|Note: percentage|amount of its|Callers "
        "occupying)|%\\s++(?:JavaScript|C\\+\\+|GC|Shared libraries|Unaccounted)$",
     .frame = "^(?:" NODE_KIND " [*~^+]?'?|[TtWw] )?" AS(name, ".*?") "(?: ?(?<![^ *~^+])"
        AS(file, "(?:/|file:|[A-Z]:).*?|\\S+?") ":" AS(line, "\\d++") ":" AS(column, "\\d++") ")?$",
     .layouts = {
        {IGNORED, "^\\s*\\[(?:Summary|C\\+\\+ entry points|Top down \\(heavy\\) profile)\\]:"},
        {CALLERS, "^\\s*\\[Bottom up \\(heavy\\) profile\\]:|^\\s*ticks\\s+parent\\s+name",
         "^\\s*+" AS(self, "\\d++") GAP PERCENT(selfpct) AS(indent, "\\s++") NAME},
        {LIST, "^\\s*\\[(?:JavaScript|C\\+\\+|Shared libraries)\\]:",
         "^\\s*+" AS(self, "\\d++") GAP PERCENT(selfpct) GAP "(?:" ANY_PERCENT GAP ")?" NAME,
         .opener = "nonlib"},
        {LIST, .row = "^\\s*+" AS(self, "\\d++") GAP PERCENT(selfpct) GAP ANY_PERCENT GAP
         AS(name, "\\w+: .*"), .headless = true}}},

    {"printed", "Julia", ".jl",
     .traits = LOOSE,
     .facts = "^\\s*(?:Thread \\d|Task 0x).*Total snapshots: " AS(whole, "\\d++"),
     .footer = "Total snapshots: " AS(whole, "\\d++"),
     .frame = "^" AS(name, "[^(]+") "\\(",
     .layouts = {
        {TREE, "^\\s*Overhead ╎", "^\\s*+" AS(self, "\\d*+") "\\s*╎"
         AS(indent, "(?:\\s|╎)*+(?:\\+" AS(deeper, "\\d++") " )?") AS(total, "\\d++") GAP
         JULIA_FRAME, .headless = true},
        {LIST, "^\\s*Count\\s+Overhead\\s+File\\s+Line\\s+Function",
         "^\\s*+" AS(total, "\\d++") GAP AS(self, "\\d++") GAP AS(file, "\\S.*?") GAP "(?:"
         AS(line, "\\d++") "|-1|\\?)" GAP NAME},
        {LIST, "^\\s*Count\\s+File\\s+Line\\s+Function",
         "^\\s*+" AS(total, "\\d++") GAP AS(file, "\\S.*?") GAP "(?:" AS(line, "\\d++") "|-1|\\?)"
         GAP NAME},
        {TREE, .row = "^" AS(indent, "\\s*+(?:\\+" AS(deeper, "\\d++") " )?") AS(total, "\\d++")
         GAP AS(file, "\\S.*?") ":(?:" AS(line, "\\d++") "|-1|\\?); " NAME, .headless = true}}},

    {"printed", "GHC", "COST CENTRE",
     .traits = FOLDS_RECURSION,
     .facts = "^\\s*total time\\s+=\\s+" AS(whole, NUMBER " secs"),
     .known = "Profiling Report|\\+RTS|^\\s*total alloc|individual\\s+inherited",
     .layouts = {
        {TREE, "^\\s*COST CENTRE\\s.*\\sentries\\s",
         "^" AS(indent, "\\s*+") GHC_NAMES "\\d++" GAP AS(calls, "\\d++") GAP AS(selfpct, NUMBER)
         GAP NUMBER GAP AS(totalpct, NUMBER) GAP NUMBER},
        {LIST, "^\\s*COST CENTRE\\s.*%time", "^\\s*+" GHC_NAMES AS(selfpct, NUMBER) GAP NUMBER
         "(?:" GAP "\\d++" GAP "\\d++)?$"}}},

    {"printed", "R's summaryRprof", "self.pct",
     .unit = "s",
     .known = "^\\s*(?:\\$[a-z.]+|\\[1\\] .*)$",
     .layouts = {
        {LIST, "^\\s*self.time\\s+self.pct\\s+total.time\\s+total.pct", R_BY_SELF},
        {LIST, "^\\s*\\$by\\.line$", R_BY_SELF},
        {LIST, "^\\s*total.time\\s+total.pct\\s.*self.time\\s+self.pct", R_BY_TOTAL}}},

    RUBY_PROF("Measure Mode: memory", .unit = "B"),
    RUBY_PROF("Measure Mode: allocations", .metric = "allocations"),
    RUBY_PROF("%self", .unit = "s"),

    {"printed", "stackprof", "%)",
     .traits = LOOSE,
     .facts = "^\\s*Samples: " AS(whole, "\\d++") " \\(.*miss rate",
     .known = "^\\s*(?:Mode|GC): ",
     .layouts = {
        {LIST, "^\\s*TOTAL\\s+\\(pct\\)\\s+SAMPLES\\s+\\(pct\\)\\s+FRAME",
         "^\\s*+" AS(total, "\\d++") GAP "\\(" PERCENT(totalpct) "\\)" GAP AS(self, "\\d++") GAP
         "\\(" PERCENT(selfpct) "\\)" GAP NAME, .headless = true}}},

    {"printed", "yappi", "tsub\n.py:",
     .unit = "s", .traits = LOOSE | DEFINED_AT,
     .known = "^\\s*(?:Clock type|Ordered by):",
     .frame = "^" AS(file, ".+?") ":" AS(line, "\\d++") " " NAME,
     .layouts = {
        {IGNORED, "^\\s*name\\s+(?:id\\s+)?tid\\s+ttot"},
        {LIST, "^\\s*name\\s+(?:ncall|#n)\\s+tsub\\s+ttot\\s+tavg",
         "^\\s*+" AS(name, "\\S.*?") GAP YAPPI_CALLS GAP
         AS(self, NUMBER) GAP AS(total, NUMBER) GAP NUMBER "$"},
        {LIST, .row = "^\\s*+" AS(name, "\\S+:\\d++ \\S++") GAP YAPPI_CALLS GAP
         AS(self, DECIMALS(6)) GAP AS(total, DECIMALS(6)) GAP DECIMALS(6) "$", .headless = true}}},

    {"printed", "strace -c", "usecs/call\n 0.0\n 0,0",
     .unit = "s",
     .footer = "^\\s*100[.,]00" GAP AS(whole, NUMBER) "[\\s\\d]+total$",
     .known = "^\\s*(?:strace: |System call usage)",
     .layouts = {
        {LIST, "% time\\s+seconds\\s+usecs/call\\s+calls\\s+(?:errors\\s+syscall|function)",
         "^\\s*+(?:-?nan|" AS(selfpct, NUMBER) ")" GAP AS(self, NUMBER) GAP "\\d++" GAP
         AS(calls, "\\d++") GAP "(?:\\d++" GAP ")?" AS(name, "\\S++") "$"},
        {LIST, .row = "^\\s*+" AS(selfpct, DECIMALS(2)) GAP AS(self, DECIMALS(6)) GAP "\\d++" GAP
         AS(calls, "\\d++") GAP "(?:\\d++" GAP ")?" AS(name, "[a-z_]\\w*+") "$",
         .headless = true}}},

    {"printed", "nvprof", "GPU activities:",
     .known = "^==\\d+==",
     .layouts = {
        {IGNORED, "^\\s*API calls:"},
        {LIST, "^\\s*Type\\s+Time\\(%\\)\\s+Time\\s+Calls",
         "^\\s*+(?:GPU activities:" GAP ")?" PERCENT(selfpct) GAP AS(self, ATTACHED) GAP
         AS(calls, "\\d++") GAP AS(each, ATTACHED) GAP "\\S++" GAP "\\S++" GAP NAME}}},

    {"printed", "Vim's :profile", "FUNCTIONS SORTED ON",
     .unit = "s",
     .known = "^\\s*count\\s+total",
     .layouts = {
        {LIST, "^\\s*FUNCTIONS SORTED ON TOTAL", VIM_ROW},
        {LIST, "^\\s*FUNCTIONS SORTED ON SELF", VIM_ROW}}},

    {"printed", "gprofng", "Excl. ",
     .unit = "s",
     .facts = "^\\s*Functions sorted by metric",
     .footer = "^\\s*+" AS(whole, NUMBER) "[\\s\\d.]+<Total>$",
     .known = "^\\s*(?:CPU|sec\\.)\\s",
     .layouts = {
        {LIST, "^\\s*Excl\\. Total\\s+Incl\\. Total\\s+Name$",
         "^\\s*+" AS(self, NUMBER) GAP AS(selfpct, NUMBER) GAP AS(total, NUMBER) GAP
         AS(totalpct, NUMBER) GAP NAME}}},

    {"printed", "Score-P", "time/visit",
     .unit = "s",
     .footer = "\\sALL" GAP COUNT GAP COUNT GAP AS(whole, NUMBER) GAP,
     .known = "^\\s*+([A-Z]++)\\s[\\s\\d,.]+\\1$",
     .layouts = {
        {LIST, "type\\s+max_buf\\S*\\s+visits\\s+time\\[s\\]",
         "^[\\s+*-]*+[A-Z]++" GAP COUNT GAP AS(calls, COUNT) GAP AS(self, NUMBER) GAP
         AS(selfpct, NUMBER) GAP NUMBER GAP NAME}}},

    {"printed", "zsh's zprof", "num  calls\nnum calls",
     .unit = "ms", .traits = RULE_ENDS,
     .layouts = {
        {LIST, "^\\s*num\\s+calls\\s+time\\s+self\\s+name$",
         "^\\s*+\\d++\\)" GAP AS(calls, "\\d++") GAP AS(total, NUMBER) GAP NUMBER GAP
         PERCENT(totalpct) GAP AS(self, NUMBER) GAP NUMBER GAP PERCENT(selfpct) GAP NAME}}},

    {"printed", "dotnet-trace", " Functions (",
     .layouts = {
        {LIST, "Functions \\(..clusive\\)\\s+Inclusive\\s+Exclusive$",
         "^\\s*+\\d++\\." GAP AS(name, "\\S.*?") GAP PERCENT(totalpct) GAP PERCENT(selfpct) "$"}}},

    {"printed", "Emacs", "% - \n% + \n- command-execute\n+ command-execute\nAutomatic GC",
     .metric = "weight", .traits = FLOORED,
     .layouts = {
        {REFUSED, "(?:[2-9]|\\d\\d)%\\s{5,}(?:normal-top-level|command-execute)$",
         .advice = "this is Emacs's reversed tree; press B there, and paste it again"},
        {TREE, .row = "^\\s*+" AS(total, COUNT) GAP AS(totalpct, "\\d++") "%"
         AS(indent, "\\s++" AS(more, "[-+] ") "?") AS(name, "[^\\s\\d].*"), .headless = true},
        {TREE, "^\\s*Function\\s+(?:CPU samples|Bytes)\\s+%",
         "^" AS(indent, "\\s*+" AS(more, "[-+] ") "?")
         AS(name, "\\S++(?: [^\\s\\d]\\S*+)*+") GAP AS(total, COUNT)
         GAP AS(totalpct, "\\d++") "%$", .headless = true}}},

    {"printed", "line_profiler", "Line Contents",
     .unit = "", .traits = DEFINED_AT,
     .facts = "^\\s*(?:Timer unit: " AS(unit, NUMBER " s") "|Total time: "
        AS(whole, NUMBER " s") ")$",
     .footer = "^\\s*File: " AS(file, ".+"),
     .known = "^\\s*(?:Function: |Wrote profile|[\\d.]+ seconds - )",
     .note = "Each row is a line of one function, with all that the line calls.",
     .layouts = {
        {LIST, "^\\s*Line #\\s+Hits\\s+Time\\s+Per Hit\\s+% Time\\s+Line Contents",
         "^\\s*+" AS(line, "\\d++") "(?:" GAP AS(calls, NUMBER) GAP AS(self, NUMBER) GAP NUMBER GAP
         AS(selfpct, NUMBER) GAP NAME "|$|\\s{20}|\\s++\\D)"}}},

    {"printed", "tracemalloc", ": size=",
     .layouts = {
        {LIST, .row = "^\\s*+" AS(name, "\\S.*:\\d++") ": size=" AS(self, NUMBER " \\w*B")
         ", count=\\d++(?:, average=.*)?$", .headless = true}}},

    {"printed", "python -X importtime", "import time:\nimported package",
     .unit = "us", .traits = CALLEES_FIRST,
     .layouts = {
        {TREE, "self \\[us\\] \\| cumulative \\| imported package", IMPORT_ROW("?")},
        {TREE, .row = IMPORT_ROW(""), .headless = true}}},

    {"printed", "heaptrack_print", "peak memory consumed over\n peak consumption",
     .unit = "B",
     .footer = "^\\s*peak heap memory consumption: " AS(whole, ATTACHED),
     .known = "^\\s*(?:total runtime|calls to allocation|temporary memory|peak RSS|total memory)",
     .layouts = {
        {IGNORED, "^\\s*(?:MOST CALLS TO|MOST TEMPORARY|MEMORY LEAKS)",
         .advice = "of heaptrack_print's sections, paste PEAK MEMORY CONSUMERS"},
        {CALLERS, "^\\s*PEAK MEMORY CONSUMERS",
         "^\\s*+" AS(self, ATTACHED) " peak memory consumed over \\d++ calls from$",
         "^\\s*+(?:(?=" AS(self, ATTACHED) " consumed over)" AS(indent, "\\d")
         "|(?:at|in) [^\\s(]|\\.\\.\\. and |" NAME ")",
         .headless = true}}},

    {"printed", "Vim's --startuptime", "self+sourced\n: sourcing ",
     .unit = "ms",
     .known = "^\\s*(?:times in msec|clock\\s+elapsed|--- Startup times)",
     .layouts = {
        {LIST, "^\\s*clock\\s+self\\+sourced", "^\\s*+\\d{3,}+[.,]\\d{3}" GAP "(?="
         AS(total, DECIMALS(3)) ")(?:" DECIMALS(3) GAP ")?" AS(self, DECIMALS(3)) ": " NAME,
         .headless = true}}},

    {"printed", "Emacs's elp", "Elapsed Time",
     .unit = "s",
     .layouts = {
        {LIST, "^\\s*Function Name\\s+Call Count\\s+Elapsed Time\\s+Average Time$",
         "^\\s*+" AS(name, "\\S++") GAP AS(calls, "\\d++") GAP "(?:" AS(total, NUMBER)
         "|\\S+e-\\d++)" GAP "\\d\\S*+$"}}},

    {"printed", "GCC's -ftime-report", "Time variable",
     .unit = "s",
     .footer = "^\\s*TOTAL\\s*:.*\\s" AS(whole, NUMBER) GAP "\\d++ ?[kMG]?B?$",
     .layouts = {
        {LIST, "^\\s*Time variable\\s.*wall\\s+GGC$", "^[\\s|]*+" AS(name, "\\S.*?") "\\s*+:.*\\s"
         AS(total, NUMBER) " \\(\\s*+" PERCENT(totalpct) "\\)" GAP "\\d++ ?[kMG]?B?\\s++\\("}}},

    {"printed", "Erlang's eprof", "uS / CALLS",
     .unit = "us",
     .footer = "^\\s*Total:" GAP "\\d++" GAP ANY_PERCENT GAP AS(whole, "\\d++"),
     .known = "^\\W*Process <|^[\\s\\[\\]-]*$",
     .layouts = {
        {LIST, "^\\s*FUNCTION\\s+CALLS\\s+%\\s+TIME\\s+\\[", "^\\s*+" AS(name, "\\S.*?") GAP
         AS(calls, "\\d++") GAP AS(selfpct, NUMBER) GAP AS(self, "\\d++") GAP "\\["}}},

    {"printed", "Erlang's fprof", " OWN",
     .unit = "ms", .traits = SECTIONS,
     .footer = "^\\s*\\[\\{ totals,\\s*+\\d++,\\s*+" AS(whole, DECIMALS(3)),
     .known = "^\\s*[[{].*[],.]$|%%",
     .layouts = {
        {LIST, "^\\s*%\\s+CNT\\s+ACC\\s+OWN", "^\\s*+\\{ \\{?" AS(name, ".+?") "\\}?,\\s*+"
         AS(calls, "\\d++") ",\\s*+" AS(total, DECIMALS(3)) ",\\s*+" AS(self, DECIMALS(3)) "\\}"}}},

    {"printed", "Racket", "Name+src",
     .unit = "ms",
     .facts = "^\\s*Total cpu time observed: " AS(whole, ATTACHED),
     .known = "^\\s*(?:Number of samples|Caller$|ms\\(pct\\))|\\[\\d+\\]\\s*" ANY_PERCENT "$",
     .frame = "^" AS(name, ".+?") " (?:\\(unknown source\\)|" PLACE ":\\d+)$", .traits = DEFINED_AT,
     .layouts = {
        {LIST, "^\\s*Idx\\s+Total\\s+Self\\s+Name\\+src", "^\\s*+\\[\\d++\\]\\s*+"
         AS(total, "\\d++") "\\(" ANY_PERCENT "\\)\\s*+" AS(self, "\\d++") "\\(" ANY_PERCENT "\\)"
         GAP NAME}}},

    {"printed", "Octave's profshow", "Function Attr",
     .unit = "s",
     .layouts = {
        {LIST, "^\\s*#\\s+Function Attr\\s+Time \\(s\\)\\s+Time \\(%\\)\\s+Calls$",
         "^\\s*+\\d++" GAP AS(name, "\\S.*?") "(?:" GAP "R)?" GAP AS(self, NUMBER) GAP
         AS(selfpct, NUMBER) GAP AS(calls, "\\d++") "$"}}},

    {"printed", "PETSc's -log_view", "Mflop/s",
     .unit = "s",
     .facts = "^\\s*Time \\(sec\\):" GAP AS(whole, NUMBER),
     .known = "^\\s*(?:Max Ratio|--- Event Stage)",
     .layouts = {
        {IGNORED, "^\\s*(?:Object Type|Memory usage is)"},
        {LIST, "^\\s*Event\\s+Count\\s+Time \\(sec\\)", "^\\s*+" AS(name, "\\S.*?") GAP
         AS(calls, "\\d++") GAP DECIMALS(1) GAP AS(total, "\\d\\.\\d{4}e[-+]\\d\\d")}}},

    {"printed", "pytest --durations", "s call \ns setup ",
     .known = "durations|\\d passed",
     .layouts = {
        {LIST, .row = "^\\s*+" AS(self, DECIMALS(2) "s") GAP
         AS(name, "(?:call|setup|teardown)\\s.*"), .headless = true}}},

    {"printed", "MySQL's SHOW PROFILE", "Duration",
     .unit = "s", .known = "rows in set",
     .layouts = {
        {LIST, "^\\s*Status\\s+Duration$",
         "^\\s*+" AS(name, "\\S.*?") GAP AS(self, DECIMALS(6)) "$"}}},

    {"printed", "PyTorch", "Self CPU",
     .footer = "Self CPU time total: " AS(whole, ATTACHED),
     .known = "time total: ",
     .layouts = {{BY_TITLES, "^\\s*Name\\s.*Self CPU"}}},

    {"printed", "Nsight Systems", "Time (%)\nTime(%)",
     .unit = "ns",
     .known = "^\\s*(?:\\*\\* |Processing|\\[\\d+/\\d+\\] Executing)",
     .layouts = {{BY_TITLES, "^\\W*Time ?\\(%\\)\\W+Total Time\\b.*(?:Instances|Calls|Count|"
        "Operations)"}}},

    {"printed", "Caliper", "Path",
     .unit = "s", .traits = PLAIN_IS_SELF,
     .layouts = {{BY_TITLES, "^\\s*Path\\s.*(?:Time \\([EI]\\)|time/rank|(?:In|Ex)clusive time)"}}},

    {"printed", "a tool that prints no functions", "Line #\nPerformance counter "
        "stats\nSource code & Disassembly\nBaseline\nROUTINE ==",
     .layouts = {
        {IGNORED, "^\\s*Line #.*(?:Line Contents|\\|Source code)",
         .advice = "this is a listing of source lines; paste the timed lines of line_profiler or "
         "the table of `python -m cProfile`, or record with py-spy"},
        {IGNORED, "^\\s*Performance counter stats for",
         .advice = "this is `perf stat`, which counts events for the whole run; use `perf record "
         "-g`, then `proftree perf.data`"},
        {IGNORED, "Source code & Disassembly of", .advice = "this is `perf annotate`, which shows "
         "one function; paste `perf report --stdio`"},
        {IGNORED, "^\\s*ROUTINE ==", .advice = "this is pprof's list of source lines; paste its "
         "`top`, or give the profile itself to `proftree lines`"},
        {IGNORED, "^\\W*Baseline\\s+(?:Delta|Ratio)",
         .advice = "this is `perf diff`; give diff the `perf report --stdio` of each run"}}},

    {"table", "a table of an unknown tool", "",
     .frame = "^(?:\\[[.k]\\] )?(?|\"" AS(name, "[^\"]++") "\"|" AS(name, ".+?")
        ")(?|\\t" PLACE "(?::\\d++)?| \\((?|" PLACE "|" AS(file, "\\S+\\.\\w+") ")\\))?$",
     .layouts = {{BY_TITLES}}},
};
/* clang-format on */

const size_t printed_tool_count = COUNT_OF(printed_tools);
