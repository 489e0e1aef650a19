#include "parsers/flame/flame.h"

#include "parsers/jfr/classes.h"
#include "src/model/definitions.h"

uint32_t flame_metric(struct builder *builder, struct str unit, int64_t *factor)
{
    static const char *const known[] = {"ns", "us", "ms", "s", "bytes"};
    struct scale scale = {UNIT_COUNT, 1};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_is(unit, known[i]))
            scale_find(unit, &scale);
    *factor = scale.factor;
    const char *name = scale.unit == UNIT_NS ? "time" : scale.unit ? "bytes" : "samples";
    uint32_t metric = builder_metric(builder, str_of(name), scale.unit);
    char *about = xformat("the widths of the frames, which the file calls %.*s", STR_SHOWN(unit));
    builder_describe(builder, metric, about);
    free(about);
    if (str_is(unit, "samples"))
        builder_set_samples(builder, metric, metric);
    return metric;
}

/* "main (app/run.py:12)" as py-spy writes it, with or without the line. */
static bool find_bracketed_place(struct str name, struct definition *place)
{
    const char *open = str_find(name, STR(" ("));
    if (!open || !str_ends(name, STR(")")))
        return false;
    place->file = str_between(open + 2, name.ptr + name.len - 1);
    return definition_split_place(place) || str_ends(place->file, STR(".py"));
}

/* "com/acme/Shop.pay:12", as async-profiler writes it when asked for lines. */
static uint32_t at_java_line(struct builder *builder, uint32_t function, struct str name)
{
    struct definition place = {.file = name};
    if (!definition_split_place(&place) || memchr(name.ptr, ' ', name.len))
        return function;
    const char *dot = memrchr(place.file.ptr, '.', place.file.len);
    struct strbuf file = {0};
    if (dot && memchr(name.ptr, '/', name.len) && name.ptr[0] != '/' && !place.column &&
        jfr_add_source_file(&file, str_between(name.ptr, dot)))
        function = builder_at_line(builder, function, strbuf_str(&file), place.line);
    free(file.at);
    return function;
}

uint32_t flame_function(struct builder *builder, struct str name, struct str module)
{
    if (!name.len)
        return builder_marker(builder, "[unknown]");
    const char *tick = memchr(name.ptr, '`', name.len); /* DTrace's "libc.so.1`read" */
    if (tick && !memchr(name.ptr, ' ', (size_t)(tick - name.ptr)) && tick > name.ptr &&
        tick[-1] != ':')
        module = str_between(name.ptr, tick);
    struct definition place = {0};
    if (!find_bracketed_place(name, &place))
        return at_java_line(builder, builder_function_in(builder, name, module, STR("")), name);
    return builder_at_line(builder, builder_function_in(builder, name, module, place.file), STR(""),
                           place.line);
}

/* With --function, py-spy writes first lines, and so has even the main module at its top. */
void flame_note_first_lines(struct builder *builder)
{
    bool found = false;
    for (uint32_t id = ROOT_FRAME + 1; id < builder_frame_count(builder); id++) {
        struct str name = str_of(builder_frame(builder, id)->name);
        struct definition place = {0};
        if (!str_starts(name, STR("<module> (")) || !find_bracketed_place(name, &place))
            continue;
        if (place.line > 1)
            return;
        found |= place.line == 1;
    }
    if (!found)
        return;
    builder_state(builder, ONLY_FIRST_LINES);
    builder_note(builder, "Every <module> is at line 1. If py-spy ran with --function, each line "
                          "is its function's first, and there is no cost by line.");
}

void flame_note_narrow(struct builder *builder, uint32_t metric, int64_t count, int64_t factor)
{
    if (count > 1 && count <= INT64_MAX / factor)
        builder_note(builder,
                     "A flame graph may leave out narrow frames; the narrowest here has %s. What "
                     "is left out counts as its caller's self, so a function that is spread thin "
                     "shows too little.",
                     format_value(count * factor, builder_metric_unit(builder, metric)).text);
}
