/* Every option, and how each takes its argument. */
#include <math.h>

#include "src/cli/options.h"

#define FIELD(name) offsetof(struct options, name)

static void *field_of(struct options *options, const struct option *option)
{
    return (char *)options + option->detail;
}

/* The place of a word among an option's choices, or -1. */
static int choice_of(const struct option *option, const char *word)
{
    struct str choices = str_of(option->argument);
    for (int i = 0; choices.len; i++)
        if (str_is_folded(str_cut(&choices, '|'), word))
            return i;
    return -1;
}

#define SETTER(name)                                                                               \
    static const char *name(struct options *options, const struct option *option,                  \
                            const char *argument)

SETTER(set_flag)
{
    (void)argument;
    *(bool *)field_of(options, option) = true;
    return NULL;
}

SETTER(set_text)
{
    *(const char **)field_of(options, option) = argument;
    return *argument ? NULL : "some text";
}

const char *option_text(struct options *options, const struct option *option)
{
    return option->set == set_text ? *(const char **)field_of(options, option) : NULL;
}

SETTER(set_count)
{
    enum unit unit;
    bool whole = !strchr(argument, '.') &&
                 quantity_parse(str_of(argument), &unit, field_of(options, option));
    return whole && unit == UNIT_COUNT ? NULL : "a whole number, 0 or more";
}

SETTER(set_percent)
{
    char *end;
    double *percent = field_of(options, option);
    *percent = strtod(argument, &end);
    bool sound =
        end > argument && (!*end || strcmp(end, "%") == 0) && isfinite(*percent) && *percent >= 0;
    return sound ? NULL : "a percentage, such as 0.5";
}

SETTER(set_time)
{
    enum unit unit;
    int64_t *time = field_of(options, option);
    bool sound = quantity_parse(str_of(argument), &unit, time) && (unit == UNIT_NS || !*time);
    return sound ? NULL : "a time with its unit, such as 2.5s or 300ms";
}

SETTER(set_time_unit)
{
    struct scale scale;
    (void)option;
    if (!scale_find(str_of(argument), &scale) || scale.unit != UNIT_NS)
        return "one of s, ms, us, ns";
    options->reading.time_unit = scale.factor;
    return NULL;
}

SETTER(set_memory)
{
    enum unit unit;
    (void)option;
    size_t length = strlen(argument);
    char *size =
        xformat("%s%s", argument, length && strchr("kKmMgGtT", argument[length - 1]) ? "B" : "");
    bool sound = quantity_parse(str_of(size), &unit, &options->max_memory) && unit != UNIT_NS &&
                 options->max_memory > 0;
    free(size);
    return sound ? NULL : "a size, such as 500MB or 2GB";
}

SETTER(set_style)
{
    (void)argument;
    bool clash = options->style != STYLE_TEXT && options->style != option->detail;
    options->style = (enum report_style)option->detail;
    return clash ? "to be the only one of --json, --csv and --markdown" : NULL;
}

SETTER(set_color)
{
    int choice = choice_of(option, argument);
    options->color = (enum color_choice)MAX(choice, 0);
    return choice < 0 ? option->argument : NULL;
}

SETTER(set_order)
{
    int choice = choice_of(option, strcmp(argument, "per_call") == 0 ? "per-call" : argument);
    options->order = (enum function_order)MAX(choice, 0);
    return choice < 0 ? option->argument : NULL;
}

SETTER(add_transform)
{
    static const char *const levels[] = {"class", "package", "module"};
    if (option->detail == TRANSFORM_GROUP_BY) {
        int choice = choice_of(option, argument);
        if (choice < 0 || (size_t)choice >= COUNT_OF(levels))
            return option->argument;
        argument = levels[choice];
    }
    VEC_PUSH(options->selection.transforms,
             (struct transform){(enum transform_kind)option->detail, argument});
    return NULL;
}

SETTER(add_tag)
{
    (void)option;
    VEC_PUSH(options->tags, argument);
    return strchr(argument, '=') && *argument != '=' ? NULL : "KEY=VALUE";
}

SETTER(add_where)
{
    (void)option;
    VEC_PUSH(options->selection.wheres, argument);
    return strchr(argument, '=') && *argument != '=' ? NULL : "KEY=REGEX";
}

SETTER(add_runs)
{
    options->next_words = &options->runs[option->detail];
    VEC_PUSH(*options->next_words, argument);
    return *argument && !str_starts(str_of(argument), STR("--")) ? NULL : "an input";
}

SETTER(add_source)
{
    (void)option;
    VEC_PUSH(options->sources, argument);
    return *argument ? NULL : "a folder";
}

enum {
    ON_PIECES = SOURCE_LINES | TIMELINE | SLOWEST | LABELS,
    ANALYSING = ON_PIECES | BROWSE | SUMMARY | TREE | TOP | HOT | CALLS | THREADS | INFO | DIFF |
                CHECK | EXPORT | HISTORY,
    READING = (ANALYSING & ~HISTORY) | IMPORT | SQL,
    REPORTING = EVERY_COMMAND & ~(BROWSE | EXPORT | REMOVE),
};

const struct option option_table[] = {
    {"invert", 0, NULL, GROUP_OWN, TREE | DIFF,
     "bottom up: functions by self cost, then their callers", set_flag, FIELD(invert)},
    {"depth", 0, "N", GROUP_OWN, TREE | DIFF, "show N levels of the tree (0: all)", set_count,
     FIELD(depth)},
    {"min-percent", 0, "P", GROUP_OWN, TREE | DIFF,
     "leave out rows under P% (default 0; 0.1 for a large tree as text)", set_percent,
     FIELD(min_percent)},
    {"fold", 0, NULL, GROUP_OWN, TREE, "fold runs of frames that only pass cost down", set_flag,
     FIELD(fold)},
    {"of-parent", 0, NULL, GROUP_OWN, TREE, "give percents of the parent, not of the whole",
     set_flag, FIELD(of_parent)},
    {"sort", 0, "self|total|calls|per-call|max|name", GROUP_OWN, TOP | DIFF,
     "order of the functions; diff takes self or total", set_order, 0},
    {"limit", 'n', "N", GROUP_OWN, TOP | HOT | CALLS | THREADS | INFO | DIFF | HISTORY | ON_PIECES,
     "show N rows (0: all)", set_count, FIELD(limit)},
    {"source", 0, "DIR", GROUP_OWN, SOURCE_LINES | BROWSE | EXPORT,
     "look for source under DIR, not the working directory; may be repeated", add_source, 0},
    {"bins", 0, "N", GROUP_OWN, TIMELINE, "at most N steps of time (default: the width, or 100)",
     set_count, FIELD(bins)},
    {"spread", 0, NULL, GROUP_OWN, TOP, "show min, median, p95, p99 and max of single calls",
     set_flag, FIELD(spread)},
    {"frame-types", 0, NULL, GROUP_OWN, TOP,
     "split self into interpreted, compiled, inlined and native", set_flag, FIELD(frame_types)},
    {"tree", 0, NULL, GROUP_OWN, DIFF, "compare by path, not by function", set_flag,
     FIELD(diff_tree)},
    {"normalize", 0, NULL, GROUP_OWN, DIFF | BROWSE | EXPORT,
     "compare shares: scale the earlier profile to the later one's total", set_flag,
     FIELD(normalize)},
    {"before", 0, "INPUT", GROUP_OWN, DIFF | CHECK,
     "the earlier runs, all that follow: files, folders, DATABASE:NAME or DATABASE:KEY=VALUE",
     add_runs, BEFORE},
    {"after", 0, "INPUT", GROUP_OWN, DIFF | CHECK, "the later runs, likewise", add_runs, AFTER},
    {"last", 0, "N", GROUP_OWN, DIFF | CHECK,
     "of the profiles that tags choose, take the newest N (0: all)", set_count, FIELD(last)},
    {"fail-over", 0, "PERCENT", GROUP_OWN, DIFF,
     "exit 1 if the total or one function grows by more than this share of the old total",
     set_percent, FIELD(fail_over)},
    {"budget", 0, "FILE", GROUP_OWN, CHECK, "the rules, one a line", set_text, FIELD(budget)},
    {"baseline", 0, "INPUT", GROUP_OWN, BROWSE | CHECK | EXPORT,
     "an earlier profile to compare with", set_text, FIELD(baseline)},
    {"to", 0, "folded|pprof|speedscope|callgrind|svg|html", GROUP_OWN, EXPORT,
     "the format to write", set_text, FIELD(export_to)},
    {"output", 'o', "FILE", GROUP_OWN, EXPORT, "write here, not to standard output", set_text,
     FIELD(output)},
    {"db", 0, "FILE", GROUP_OWN, IMPORT, "the database; made if it is missing", set_text,
     FIELD(database)},
    {"name", 0, "NAME", GROUP_OWN, IMPORT, "the profile's name (default: the file's)", set_text,
     FIELD(name)},
    {"merge", 0, NULL, GROUP_OWN, IMPORT,
     "store the inputs as one profile, such as a fleet's shard", set_flag, FIELD(merge)},
    {"tag", 0, "KEY=VALUE", GROUP_OWN, IMPORT,
     "shown by list and history, and chooses runs for --before; may be repeated", add_tag, 0},

    {"format", 0, "NAME", GROUP_READING, READING,
     "read as this format, whatever the content suggests", set_text, FIELD(reading.format)},
    {"encoding", 0, "NAME", GROUP_READING, READING,
     "the text's encoding, if not UTF-8 and unmarked", set_text, FIELD(reading.encoding)},
    {"rules", 0, "FILE", GROUP_READING, READING, "read a home-made format that FILE describes",
     set_text, FIELD(reading.rules)},
    {"time-unit", 0, "s|ms|us|ns", GROUP_READING, READING,
     "the unit of a trace's or a table's times, if it names none", set_time_unit, 0},
    {"from", 0, "TIME", GROUP_READING, READING | HISTORY,
     "skip what precedes TIME, counted from the start, such as 2.5s", set_time,
     FIELD(reading.window.from)},
    {"until", 0, "TIME", GROUP_READING, READING | HISTORY, "skip what follows TIME", set_time,
     FIELD(reading.window.until)},
    {"state-type", 0, "REGEX", GROUP_READING, READING, "read only these Paje state types", set_text,
     FIELD(reading.state_type)},
    {"symfs", 0, "DIR", GROUP_READING, READING, "look for perf.data's binaries under DIR", set_text,
     FIELD(reading.symfs)},
    {"part", 0, "N", GROUP_READING, READING, "read the Nth profile of a text that has several",
     set_count, FIELD(reading.part)},
    {"demangle", 0, NULL, GROUP_CHOOSING, READING, "decode C++ names", set_flag, FIELD(demangle)},

    {"metric", 0, "NAME", GROUP_CHOOSING, ANALYSING, "the metric to show; info lists them",
     set_text, FIELD(selection.metric)},
    {"thread", 0, "REGEX", GROUP_CHOOSING, ANALYSING, "only these threads or ranks", set_text,
     FIELD(selection.thread)},
    {"by-thread", 0, NULL, GROUP_CHOOSING, ANALYSING, "keep threads apart", set_flag,
     FIELD(by_thread)},
    {"where", 0, "KEY=REGEX", GROUP_CHOOSING, ANALYSING,
     "only cost whose label matches; may be repeated", add_where, 0},
    {"by-label", 0, "KEY", GROUP_CHOOSING, ANALYSING & ~(SOURCE_LINES | SLOWEST | LABELS),
     "keep the values of a label apart", set_text, FIELD(selection.by_label)},
    {"app", 0, "REGEX", GROUP_CHOOSING, ANALYSING,
     "your own code, by name, module or file, in place of the guess", set_text,
     FIELD(selection.app)},

    {"mine", 0, NULL, GROUP_TRANSFORMS, ANALYSING,
     "charge all other code to its callers in your own", add_transform, TRANSFORM_MINE},
    {"busy", 0, NULL, GROUP_TRANSFORMS, ANALYSING, "remove the stacks that only wait for work",
     add_transform, TRANSFORM_BUSY},
    {"focus", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "root the tree at these functions",
     add_transform, TRANSFORM_FOCUS},
    {"drop", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "remove the stacks through them",
     add_transform, TRANSFORM_DROP},
    {"hide", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "charge them to their callers", add_transform,
     TRANSFORM_HIDE},
    {"hide-file", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "hide the functions of these files",
     add_transform, TRANSFORM_HIDE_FILE},
    {"hide-module", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "hide the functions of these modules",
     add_transform, TRANSFORM_HIDE_MODULE},
    {"collapse", 0, "REGEX", GROUP_TRANSFORMS, ANALYSING, "fold their callees into them",
     add_transform, TRANSFORM_COLLAPSE},
    {"collapse-recursion", 0, NULL, GROUP_TRANSFORMS, ANALYSING,
     "fold each recursion into its outermost call", add_transform, TRANSFORM_COLLAPSE_RECURSION},
    {"group-by", 0, "class|package|module", GROUP_TRANSFORMS, ANALYSING,
     "merge functions into their groups", add_transform, TRANSFORM_GROUP_BY},

    {"json", 0, NULL, GROUP_OUTPUT, REPORTING, "one JSON object", set_style, STYLE_JSON},
    {"csv", 0, NULL, GROUP_OUTPUT, REPORTING, "the main table as CSV", set_style, STYLE_CSV},
    {"markdown", 0, NULL, GROUP_OUTPUT, REPORTING, "Markdown, for a ticket or pull request",
     set_style, STYLE_MARKDOWN},
    {"color", 0, "auto|always|never", GROUP_OUTPUT, EVERY_COMMAND,
     "auto: on a terminal, unless NO_COLOR is set", set_color, 0},
    {"width", 0, "N", GROUP_OUTPUT, REPORTING,
     "columns of text (default: the terminal's, or 100; 0: cut nothing)", set_count, FIELD(width)},

    {"strict", 0, NULL, GROUP_GENERAL, READING | HISTORY, "exit 2 on any warning", set_flag,
     FIELD(strict)},
    {"jobs", 'j', "N", GROUP_GENERAL, EVERY_COMMAND,
     "threads to read with (default or 0: one a processor)", set_count, FIELD(jobs)},
    {"max-memory", 0, "SIZE", GROUP_GENERAL, EVERY_COMMAND,
     "stop rather than use more (default: half the machine's)", set_memory, 0},
    {"help", 'h', NULL, GROUP_GENERAL, EVERY_COMMAND, "show help", set_flag, FIELD(help)},
    {"version", 0, NULL, GROUP_GENERAL, EVERY_COMMAND, "show the version", set_flag,
     FIELD(version)},
};

const size_t option_count = COUNT_OF(option_table);
