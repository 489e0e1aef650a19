#include "parsers/callgrind/header.h"

#include <ctype.h>
#include <inttypes.h>

enum confidence callgrind_sniff(struct str head, bool whole)
{
    (void)whole;
    bool has_events = false, has_function = false;
    for (struct str line; str_next_line(&head, &line);) {
        if (str_is_folded(str_trim(line), "# callgrind format") && !has_function)
            return SNIFF_CERTAIN;
        has_events |= str_starts(line, STR("events:"));
        has_function |= str_starts(line, STR("fn="));
        if (has_events && has_function)
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

/* "ns", "Time_(10ns)", "cpu(ms)" or "sysTime (elapsed us)". False if it names no unit. */
static bool find_unit(struct str name, struct scale *scale)
{
    if (str_ends(name, STR(")"))) {
        size_t start = --name.len;
        while (start && name.ptr[start - 1] != '(' && name.ptr[start - 1] != ' ')
            start--;
        name = str_after(name, start);
    } else if (name.len < 2) {
        return false;
    }
    size_t digits = 0;
    while (digits < name.len && digits < 4 && is_digit(name.ptr[digits]))
        digits++;
    int64_t times = 1;
    if (digits)
        str_to_i64((struct str){name.ptr, digits}, &times);
    if (!times || !scale_find(str_after(name, digits), scale))
        return false;
    scale->factor *= times;
    return true;
}

static const char *meaning_of(struct str event)
{
    static const struct pair known[] = {
        {"Ir", "instructions executed"},
        {"Dr", "data reads"},
        {"Dw", "data writes"},
        {"I1mr", "instruction reads that missed the first cache"},
        {"D1mr", "data reads that missed the first cache"},
        {"D1mw", "data writes that missed the first cache"},
        {"ILmr", "instruction reads that missed the last cache"},
        {"DLmr", "data reads that missed the last cache"},
        {"DLmw", "data writes that missed the last cache"},
        {"Bc", "conditional branches"},
        {"Bcm", "conditional branches that were mispredicted"},
        {"Bi", "indirect branches"},
        {"Bim", "indirect branches that were mispredicted"},
        {"Ge", "global bus events"},
        {"sysCount", "system calls"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_is(event, known[i].key))
            return known[i].value;
    return "";
}

static void add_column(struct callgrind_header *header, struct str event)
{
    struct builder *builder = header->builder;
    uint32_t described = intern_find(&header->described, event);
    const char *about = described == NO_ID ? meaning_of(event) : header->long_names.at[described];
    bool memory = header->xdebug && str_starts(event, STR("Memory"));
    struct scale scale = {UNIT_COUNT, 1};
    if (header->old_xdebug && str_is(event, "Time"))
        scale = (struct scale){UNIT_NS, 1000};
    else if (memory)
        scale.unit = UNIT_BYTES;
    else if (!find_unit(event, &scale))
        find_unit(str_of(about), &scale);

    uint32_t metric = builder_metric(builder, event, scale.unit);
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.at[i].metric == metric)
            diag_fail(builder_diag(builder), "the event '%.*s' is listed twice", STR_SHOWN(event));
    if (memory)
        about = "growth of memory in use; freeing counts as 0, so totals do not add up";
    builder_describe(builder, metric, about);
    VEC_PUSH(header->columns, (struct callgrind_column){metric, scale.factor, memory, 0});
}

static void read_events(struct callgrind_header *header, struct str names)
{
    header->columns.count = 0;
    header->ended = false;
    while (names.len && !builder_failed(header->builder))
        add_column(header, callgrind_word(&names));
}

/* "event: NAME [= FORMULA] [: LONG NAME]", before or after the events: line. */
static void read_long_name(struct callgrind_header *header, struct str text)
{
    struct str event = str_trim(str_cut(&text, ':'));
    const char *about = builder_text(header->builder, str_trim(text));
    if (intern(&header->described, event) == header->long_names.count)
        VEC_PUSH(header->long_names, about);
    for (uint32_t metric = 0; metric < builder_metric_count(header->builder); metric++)
        if (str_is(event, builder_metric_name(header->builder, metric)))
            builder_describe(header->builder, metric, about);
}

/* Unlike summary:, which may hold cost that no function has, totals: is the sum of the lines. */
static void check_totals(struct callgrind_header *header, struct str totals)
{
    for (size_t i = 0; i < header->columns.count; i++) {
        struct callgrind_column *column = &header->columns.at[i];
        int64_t stated;
        if (str_to_i64(callgrind_word(&totals), &stated) && (uint64_t)stated != column->sum)
            diag_warn(builder_diag(header->builder),
                      "the costs of '%s' add up to %" PRIu64 ", but line %" PRIu64
                      " gives a total of %" PRId64,
                      builder_metric_name(header->builder, column->metric), column->sum,
                      builder_diag(header->builder)->line, stated);
        column->sum = 0;
    }
}

static void read_creator(struct callgrind_header *header, struct str creator)
{
    header->xdebug = str_starts(creator, STR("xdebug"));
    header->old_xdebug = str_starts(creator, STR("xdebug 2"));
    header->last_key = header->xdebug                           ? "summary"
                       : str_starts(creator, STR("callgrind-")) ? "totals"
                                                                : NULL;
}

bool callgrind_read_header(struct callgrind_header *header, struct str line)
{
    size_t length = 0;
    while (length < line.len && isalnum((unsigned char)line.ptr[length]))
        length++;
    struct str key = {line.ptr, length}, value = str_after(line, length);
    if (!length || !str_skip(&value, STR(":")))
        return false;
    value = str_trim(value);
    header->ended |= header->last_key && str_is(key, header->last_key);

    if (str_is(key, "events")) {
        read_events(header, value);
    } else if (str_is(key, "event")) {
        read_long_name(header, value);
    } else if (str_is(key, "totals")) {
        check_totals(header, value);
    } else if (str_is(key, "positions")) {
        for (header->positions = 0; callgrind_word(&value).len;)
            header->positions++;
    } else if (!str_is(key, "version") && !str_ends(value, STR(":"))) {
        if (str_is(key, "creator"))
            read_creator(header, value);
        builder_meta(header->builder, key, value);
    }
    return true;
}

void callgrind_free_header(struct callgrind_header *header)
{
    free(header->columns.at);
    free(header->long_names.at);
    interner_free(&header->described);
}
