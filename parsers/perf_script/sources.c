/*
 * A source line is two blanks and FILE:LINE, then perhaps "(discriminator N)" and "(inlined)".
 * Where there is no debug information it is "??:0", "FILE:?" or MODULE[ADDRESS].
 */
#include "parsers/perf_script/sources.h"

#include "parsers/perf_script/later_fields.h"

/* Without a call stack, fields such as insn go on in the same line. */
static struct str without_remarks(struct str text)
{
    for (struct str rest = text; rest.len;) {
        struct str word = str_cut(&rest, ' ');
        if (str_is(word, "(inlined)") || str_is(word, "(discriminator") ||
            perf_opens_later_fields(word))
            return str_trim(str_between(text.ptr, word.ptr));
    }
    return text;
}

static bool read_source(struct str line, struct perf_source *source)
{
    *source = (struct perf_source){STR(""), 0};
    if (!str_skip(&line, STR("  ")) || !line.len || is_blank(line.ptr[0]))
        return false;
    line = without_remarks(str_trim(line));
    size_t start = line.len;
    while (start && is_digit(line.ptr[start - 1]))
        start--;
    if (start && start < line.len && line.ptr[start - 1] == ':') {
        source->file = (struct str){line.ptr, start - 1};
        if (str_is(source->file, "??") || !str_to_i64(str_after(line, start), &source->line))
            source->line = 0;
        return true;
    }
    return str_ends(line, STR(":?")) ||
           (str_ends(line, STR("]")) && !memchr(line.ptr, ' ', line.len) &&
            !memchr(line.ptr, '\t', line.len));
}

bool perf_is_source_line(struct str line)
{
    struct perf_source source;
    return read_source(line, &source);
}

uint32_t perf_add_source(struct perf_sources *sources, struct str line)
{
    uint32_t id = intern(&sources->texts, line);
    if (id == sources->places.count) {
        struct perf_source source;
        read_source(sources->texts.keys.at[id], &source);
        VEC_PUSH(sources->places, source);
    }
    return id;
}

void perf_free_sources(struct perf_sources *sources)
{
    interner_free(&sources->texts);
    free(sources->places.at);
    *sources = (struct perf_sources){0};
}
