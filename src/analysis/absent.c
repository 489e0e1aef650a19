#include "src/analysis/absent.h"

#include "src/analysis/lines.h"

/* The first row that fits is used. No format fits all. */
static const struct {
    enum need what;
    const char *format, *advice;
} advice[] = {
    {NEED_LINES, "perf-data", "Build with -g, and give --symfs DIR if the binaries have moved"},
    {NEED_LINES, "perf-script", "Build with -g, and print them with `perf script -F +srcline`"},
    {NEED_LINES, "callgrind", "Build the program with -g"},
    {NEED_LINES, "pprof", "Add them with `pprof -proto -symbolize=force PROGRAM FILE`"},
    {NEED_LINES, "jfr",
     "Compile with line numbers, which is javac's default, and record stack traces"},
    {NEED_LINES, "cpuprofile", "Record with `node --cpu-prof`, which writes positionTicks"},
    {NEED_LINES, "gecko",
     "Record with line numbers, as the Firefox Profiler does once it has symbols"},
    {NEED_LINES, NULL,
     "Record with JFR, pprof, callgrind, `perf record`, `node --cpu-prof`, the Firefox Profiler or "
     "`py-spy record -f speedscope`"},
    {NEED_TIMES, "perf-script", "Print them with `perf script -F +time`"},
    {NEED_TIMES, NULL,
     "JFR, perf.data, Chrome and Paje traces, .cpuprofile and the Firefox Profiler have them"},
    {NEED_LABELS, "pprof", "In Go, pprof.Do adds them"},
    {NEED_LABELS, NULL,
     "JFR, pprof, perf.data and Chrome traces have them, and so do several inputs merged"},
    {NEED_SINGLE_CALLS, NULL,
     "Traces time single calls, and JFR its waits; `proftree timeline` shows when samples were "
     "taken"},
};

bool metric_has(const struct profile *profile, const struct metric *metric, enum need what)
{
    const struct pieces *pieces = &metric->pieces;
    switch (what) {
    case NEED_LINES:
        return metric_has_lines(profile, metric);
    case NEED_LABELS:
        for (size_t i = 0; profile->divisions.labels.count && i < pieces->list.count; i++)
            if (pieces->list.at[i].labels != NO_LABELS)
                return true;
        return false;
    case NEED_SINGLE_CALLS:
        return pieces->slow.count;
    default:
        return pieces->timed;
    }
}

static const char *advice_for(const struct profile *profile, enum need what)
{
    size_t i = 0;
    what = what == NEED_WINDOW ? NEED_TIMES : what;
    while (advice[i].what != what ||
           (advice[i].format && strcmp(advice[i].format, profile->format) != 0))
        i++;
    return advice[i].advice;
}

bool absent_fail(const struct profile *profile, const struct metric *metric, enum need what,
                 struct diag *diag)
{
    static const char *const nouns[] = {"source lines", "timestamps",
                                        "timestamps, which --from and --until need", "labels",
                                        "single calls or waits"};
    const char *source = profile->name ? profile->name : profile->source;
    if (profile->predates_pieces)
        return diag_fail(diag, "%s was stored by a release that kept no %s. Import the file again",
                         source, nouns[what]);
    struct strbuf others = {0};
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (metric_has(profile, &profile->metrics.at[i], what))
            strbuf_printf(&others, "%s%s", others.count ? ", " : "", profile->metrics.at[i].name);
    if (others.count)
        diag_fail(diag, "%s: '%s' has no %s. These metrics do, for --metric: %s", source,
                  metric->name, nouns[what], others.at);
    else
        diag_fail(diag, "%s has no %s. %s", source, nouns[what], advice_for(profile, what));
    free(others.at);
    return false;
}
