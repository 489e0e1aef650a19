/*
 * Visual Studio's CallTreeSummary.csv, from Export Report Data or `VSPerfReport /summary:calltree`.
 * Level 0 is the process. A sampled report counts samples. An instrumented one, by default, has
 * no column of times: only calls, averages and percents, each with two decimals.
 */
#include <math.h>

#include "parsers/common/cells.h"
#include "parsers/common/remainder.h"
#include "parsers/format.h"
#include "src/input/csv.h"

/* Each kind of figure is a pair: the inclusive one, then the exclusive. */
enum field {
    LEVEL,
    NAME,
    MODULE,
    CALLS,
    SAMPLES,
    TIME = 6,
    PERCENT = 8,
    AVERAGE = 10,
    SAMPLES_PERCENT = 12,
    FIELD_COUNT
};

static const char *const titles[FIELD_COUNT] = {
    "Level",
    "Function Name",
    "Module Name",
    "Number of Calls",
    "Inclusive Samples",
    "Exclusive Samples",
    "Elapsed Inclusive Time|Elapsed Inclusive Time (msec)",
    "Elapsed Exclusive Time|Elapsed Exclusive Time (msec)",
    "Elapsed Inclusive Time %",
    "Elapsed Exclusive Time %",
    "Avg Elapsed Inclusive Time",
    "Avg Elapsed Exclusive Time",
    "Inclusive Samples %"};

static const double MILLISECOND = 1e6, LAST_DIGIT = 0.01;

/* A row whose times can be worked out only once the whole is known. Negative for a missing one. */
struct relative_row {
    struct printed_row row;
    uint64_t line;
    double percent[2], average[2];
};

struct visualstudio_reader {
    struct builder *builder;
    struct printed_tree *tree;
    struct cell_style style;
    enum field kind; /* SAMPLES, TIME or PERCENT: the figures that the costs come from */
    VEC(struct relative_row) held;
    struct remainder largest;
};

static bool is_header(const struct csv_row *row)
{
    return csv_column(row, titles[LEVEL]) != CSV_NO_COLUMN &&
           csv_column(row, titles[NAME]) != CSV_NO_COLUMN;
}

static bool is_telling_header(const struct csv_row *row)
{
    return is_header(row) && strcasestr(strbuf_text(&row->text), "inclusive");
}

static enum confidence visualstudio_sniff(struct str head, bool whole)
{
    (void)whole;
    return csv_has_header(head, is_telling_header) ? SNIFF_CERTAIN : SNIFF_NO;
}

static uint32_t frame_of(struct visualstudio_reader *reader, const struct str *cells, int64_t level)
{
    struct str name = cell_trim(cells[NAME]), method = cell_without_arguments(name);
    struct str module = cells[MODULE].ptr ? cell_trim(cells[MODULE]) : STR("");
    if (level == 0)
        return printed_thread(reader->tree, name, STR(""));
    bool managed = memchr(method.ptr, '.', method.len) && !str_find(method, STR("::"));
    return builder_function_in(reader->builder, managed ? method : name, module, STR(""));
}

static double read_figure(struct visualstudio_reader *reader, struct str cell)
{
    struct diag *diag = builder_diag(reader->builder);
    struct printed_number number;
    struct str rest = cell;
    if (!cell.ptr || !cell_take_number(&rest, reader->style.mark, "a number", &number, diag))
        return -1;
    if (rest.len && !str_is(rest, "%"))
        diag_fail(diag, "expected a number, found '%.*s'", STR_SHOWN(cell));
    return number_to_double(number);
}

static void read_row(struct visualstudio_reader *reader, const struct str *cells)
{
    struct diag *diag = builder_diag(reader->builder);
    int64_t level;
    if (!cell_trim(cells[NAME]).len)
        diag_fail(diag, "this row has no function name");
    if (diag->failed || !cell_count(cells[LEVEL], &level, diag))
        return;
    struct relative_row held = {.row = printed_blank_row(frame_of(reader, cells, level), level),
                                .line = diag->line};
    if (!cell_calls(cells[CALLS], &held.row.calls, diag))
        return;
    if (reader->kind != PERCENT) {
        if (!cell_costs(cells[reader->kind], cells[reader->kind + 1], &reader->style,
                        &held.row.values[0], diag))
            return;
        struct str percent = cells[reader->kind == SAMPLES ? SAMPLES_PERCENT : PERCENT];
        remainder_consider(&reader->largest,
                           (struct remainder){(double)held.row.values[0].total,
                                              percent.ptr ? cell_percent(cell_trim(percent)) : -1,
                                              LAST_DIGIT});
        printed_add(reader->tree, &held.row);
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        held.percent[i] = read_figure(reader, cells[PERCENT + i]);
        held.average[i] = read_figure(reader, cells[AVERAGE + i]);
    }
    VEC_PUSH(reader->held, held);
}

/* The time that 100% stands for, by the calls and averages of the outermost functions. */
static double find_whole(const struct visualstudio_reader *reader)
{
    double time = 0, percent = 0;
    int64_t outermost = INT64_MAX;
    for (size_t i = 0; i < reader->held.count; i++) {
        const struct relative_row *held = &reader->held.at[i];
        if (held->row.indent == 0 || held->row.indent > outermost)
            continue;
        outermost = held->row.indent;
        time += (double)MAX(held->row.calls, 0) * held->average[0] * MILLISECOND;
        percent += held->percent[0];
    }
    /* Percents that nearly make 100 differ from it only by their rounding. */
    return percent > 0 ? time * 100 / (fabs(percent - 100) < 0.1 ? 100 : percent) : 0;
}

static int64_t to_time(double nanoseconds, struct diag *diag)
{
    if (nanoseconds < 0)
        return UNKNOWN;
    if (nanoseconds < 0x1p63)
        return llround(nanoseconds);
    fail_too_large(diag, "a time");
    return 0;
}

/* Of the percent and the average, takes the one whose last digit is worth less. */
static void add_held_rows(struct visualstudio_reader *reader)
{
    struct diag *diag = builder_diag(reader->builder);
    double one_percent = find_whole(reader) / 100;
    if (reader->held.count && !(one_percent > 0))
        diag_fail(diag, "the outermost rows' averages are all 0, so no time can be worked out; "
                        "add the column Elapsed Inclusive Time and export again");
    remainder_consider(&reader->largest, (struct remainder){100 * one_percent, 100, 0});
    for (size_t i = 0; i < reader->held.count && !diag->failed; i++) {
        struct relative_row *held = &reader->held.at[i];
        double per_average = (double)MAX(held->row.calls, 0) * MILLISECOND;
        bool by_average = per_average > 0 && per_average < one_percent &&
                          (held->average[1] >= 0 || held->percent[1] < 0);
        const double *figures = by_average ? held->average : held->percent;
        double worth = by_average ? per_average : one_percent;
        diag->line = held->line;
        if (held->row.indent)
            held->row.values[0] = (struct printed_value){to_time(figures[0] * worth, diag),
                                                         to_time(figures[1] * worth, diag),
                                                         to_time(LAST_DIGIT * worth, diag)};
        printed_add(reader->tree, &held->row);
    }
    free(reader->held.at);
}

static uint32_t choose_metric(struct visualstudio_reader *reader, const size_t *columns)
{
    struct builder *builder = reader->builder;
    if (columns[SAMPLES] != CSV_NO_COLUMN) {
        uint32_t metric = builder_metric(builder, STR("samples"), UNIT_COUNT);
        builder_set_samples(builder, metric, metric);
        reader->kind = SAMPLES;
        reader->style = (struct cell_style){.mark = MARK_NONE, .bare = {UNIT_COUNT, 1}};
        return metric;
    }
    reader->kind = columns[TIME] != CSV_NO_COLUMN ? TIME : PERCENT;
    reader->style.bare = (struct scale){UNIT_NS, (int64_t)MILLISECOND};
    if (reader->kind == TIME)
        builder_note(builder, "The file names no unit; times are taken as milliseconds.");
    else if (columns[PERCENT] != CSV_NO_COLUMN && columns[AVERAGE] != CSV_NO_COLUMN &&
             columns[CALLS] != CSV_NO_COLUMN)
        builder_note(builder, "The file has no times; they are worked out from its percents and "
                              "averages, taken as milliseconds.");
    else
        diag_fail(builder_diag(builder),
                  "the header has no column to take costs from; export again with "
                  "Inclusive Samples or Elapsed Inclusive Time");
    return builder_metric(builder, STR("time"), UNIT_NS);
}

static void visualstudio_parse(struct input *in, struct builder *builder,
                               const struct read_options *options)
{
    (void)options;
    struct csv *csv = csv_open(in, is_header, "Level,Function Name,Inclusive Samples");
    if (!csv)
        return;
    size_t columns[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        columns[i] = csv_column(&csv->header, titles[i]);
    struct visualstudio_reader reader = {
        .builder = builder,
        .style.mark = csv_decimal_mark(csv, &columns[TIME], FIELD_COUNT - TIME)};
    uint32_t metric = choose_metric(&reader, columns);
    reader.tree = printed_begin(builder, &metric, 1, INDENTS_RELIABLE);
    while (csv_next(csv)) {
        struct str cells[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            cells[i] = csv_field(csv, columns[i]);
        read_row(&reader, cells);
    }
    csv_close(csv);
    add_held_rows(&reader);
    printed_end(reader.tree);
    remainder_add(&reader.largest, builder, metric, false);
}

const struct format format_visualstudio = {
    .name = "visualstudio",
    .summary = "Visual Studio's CallTreeSummary.csv, sampled or instrumented",
    .sniff = visualstudio_sniff,
    .parse = visualstudio_parse,
};
