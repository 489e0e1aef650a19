/* Says what is missing or unsure, how much of the cost that touches, and what would help. */
#include "parsers/perf_data/recording.h"

enum { MODULES_NAMED = 3 };

/* A sentence is the share, `what`, the modules if it is theirs, and `advice`. */
static const struct {
    const char *what, *advice;
    const char *counted_as;
    bool is_fault;
} texts[FLAW_COUNT] = {
    [FLAW_MISSING] = {.what = "has unnamed frames in files that were not found",
                      .advice = "give a folder that holds them with --symfs"},
    [FLAW_DIFFERS] =
        {.what = "has unnamed frames in files that are not used, as their build id differs "
                 "from the recorded one",
         .advice = "give a folder that holds the recorded builds with --symfs",
         .is_fault = true},
    [FLAW_NEWER] =
        {.what = "may have wrong names, from files that changed after the recording and have no "
                 "build id in it",
         .advice = "record again, with `perf record --buildid-mmap`",
         .is_fault = true},
    [FLAW_UNCHECKED] = {.what = "has names from files that cannot be checked against the recording",
                        .advice = "`perf record --buildid-mmap` notes every file's build id"},
    [FLAW_STRIPPED] = {.what = "has unnamed frames in code without symbols",
                       .advice = "install the debug files, or build with -g and do not strip"},
    [FLAW_NO_KALLSYMS] =
        {.what = "has unnamed frames in the kernel",
         .advice = "they need the recorded kernel's /proc/kallsyms, which root can read, "
                   "or a copy of it under --symfs"},
    [FLAW_NO_JIT_MAP] =
        {.what = "has unnamed frames in code from a JIT compiler",
         .advice = "have the runtime write its map, as with Java's -XX:+DumpPerfMapAtExit or "
                   "Node's --perf-basic-prof"},
    [FLAW_STRAY] = {.what = "has broken stacks, which lead to an address that holds no code",
                    .advice =
                        "build with -fno-omit-frame-pointer, or record with `--call-graph dwarf`",
                    .counted_as = "broken stacks"},
    [FLAW_TOO_DEEP] =
        {.what = "has stacks that reach the limit on depth, and lack any outer frames",
         .advice = "raise the sysctl kernel.perf_event_max_stack, and N in `--call-graph fp,N`",
         .counted_as = "truncated stacks"},
    [FLAW_COPY_SHORT] = {.what =
                             "has stacks that lack their outer frames, as perf copied too little",
                         .advice = "record with a larger size, up to `--call-graph dwarf,65528`",
                         .counted_as = "truncated stacks"},
    [FLAW_NO_RULES] =
        {.what = "has stacks that could not be unwound to their start",
         .advice = "code without unwinding tables needs frame pointers and `--call-graph fp`",
         .counted_as = "broken stacks"},
    [FLAW_NOT_UNWOUND] =
        {.what = "lacks the user's stack, as only frame pointers and x86-64's DWARF are "
                 "followed",
         .advice = "use `perf script | proftree -`, or record with `--call-graph fp`",
         .counted_as = "broken stacks",
         .is_fault = true},
};

static int by_flawed_frames(const void *left, const void *right)
{
    const struct perf_module *const *a = left, *const *b = right;
    int order = COMPARE((*b)->flawed_frames, (*a)->flawed_frames);
    return order ? order : COMPARE(*a, *b);
}

static void list_modules(const struct perf_recording *recording, unsigned flaw, struct strbuf *text)
{
    VEC(const struct perf_module *) having = {0};
    for (size_t i = 0; i < recording->modules.count; i++)
        if (recording->modules.at[i].flaws_seen >> flaw & 1)
            VEC_PUSH(having, &recording->modules.at[i]);
    VEC_SORT(having, by_flawed_frames);
    for (size_t i = 0; i < MIN(having.count, MODULES_NAMED); i++)
        strbuf_printf(text, "%s%s", i ? ", " : " (",
                      builder_text(recording->builder, str_of(having.at[i]->path)));
    if (having.count > MODULES_NAMED)
        strbuf_printf(text, " and %zu more", having.count - MODULES_NAMED);
    strbuf_puts(text, having.count ? ")" : "");
    free(having.at);
}

static void tell_flaw(struct perf_recording *recording, unsigned flaw)
{
    struct builder *builder = recording->builder;
    int64_t samples = recording->flawed[flaw].samples, cost = recording->flawed[flaw].cost;
    double share = cost ? fraction_of(cost, builder_total(builder, 0))
                        : fraction_of(samples, recording->kept_samples);
    struct strbuf text = {0};
    strbuf_printf(&text, "%s of %s %s", format_percent(share).text,
                  cost ? builder_metric_name(builder, 0) : "the count of samples",
                  texts[flaw].what);
    if (flaw < FLAW_STRAY)
        list_modules(recording, flaw, &text);
    if (texts[flaw].is_fault)
        diag_warn(recording->diag, "%s; %s", text.at, texts[flaw].advice);
    else
        builder_note(builder, "%s; %s.", text.at, texts[flaw].advice);
    if (texts[flaw].counted_as)
        builder_count(builder, texts[flaw].counted_as, samples);
    free(text.at);
}

void perf_tell_caveats(struct perf_recording *recording)
{
    for (unsigned flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (recording->flawed[flaw].samples)
            tell_flaw(recording, flaw);
    /* Newer versions of perf end by counting again what the kernel reported along the way. */
    int64_t lost = MAX(recording->lost_records, recording->lost_samples);
    if (lost) {
        builder_count(recording->builder, "lost samples", lost);
        diag_warn(recording->diag,
                  "perf lost samples (%s), which no figure includes; record with a larger buffer, "
                  "such as `-m 16M`, or a lower -F",
                  format_count(lost).text);
    }
    if (recording->throttles)
        builder_note(recording->builder,
                     "The kernel paused the sampling to limit its rate (%s times), so the totals "
                     "are too low; record with a lower -F.",
                     format_count(recording->throttles).text);
}
