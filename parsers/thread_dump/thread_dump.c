/*
 * Every thread's stack at one instant, leaf first; often several dumps in a row, among other text.
 * Each stack is a sample.
 */
#include "parsers/common/cells.h"
#include "parsers/format.h"
#include "parsers/thread_dump/dump.h"

/* Between a header and its first frame there may be a state, or labels. */
enum { MOST_LINES_BETWEEN = 2, JSON_HEAD = 4096 };

static const struct dialect *const dialects[] = {
    &dialect_java, &dialect_java_file, &dialect_go, &dialect_go_grouped,
    &dialect_gdb,  &dialect_python,    NULL};

static const struct dialect *dialect_of_header(struct str line)
{
    for (size_t i = 0; dialects[i]; i++)
        if (dialects[i]->is_header(line))
            return dialects[i];
    return NULL;
}

static enum confidence thread_dump_sniff(struct str head, bool whole)
{
    (void)whole;
    if (java_json_sniff(head))
        return SNIFF_CERTAIN;
    const struct dialect *dialect = NULL;
    bool has_goroutines = false; /* Go's other profiles have groups of the same shape */
    size_t since = 0;
    for (struct str line; str_next_line(&head, &line);) {
        line = cell_trim(line);
        if (!line.len)
            continue;
        has_goroutines |= str_starts(line, STR("goroutine profile: total "));
        const struct dialect *headed = dialect_of_header(line);
        if (headed) {
            dialect = headed != &dialect_go_grouped || has_goroutines ? headed : NULL;
            since = 0;
        } else if (dialect && since++ <= MOST_LINES_BETWEEN && dialect->is_frame(line)) {
            return SNIFF_LIKELY;
        }
    }
    return SNIFF_NO;
}

struct reader {
    struct dump dump;
    const struct dialect *dialect; /* of the last header */
    bool after_blank;
    uint64_t stray_line; /* of other text inside the open thread, or 0 */
};

static void end_thread(struct reader *reader)
{
    if (reader->dialect && reader->dialect->end_thread)
        reader->dialect->end_thread(&reader->dump);
    reader->dump.open = false;
    reader->stray_line = 0;
}

/* Other text ends a thread only after an empty line, since a log may break into a stack. */
static void read_line(struct reader *reader, struct str line, size_t indent)
{
    struct dump *dump = &reader->dump;
    const struct dialect *headed = dialect_of_header(line);
    if (headed) {
        end_thread(reader);
        reader->dialect = headed;
        headed->read_header(dump, line);
        return;
    }
    size_t frames = dump->frames.count;
    if (reader->dialect && dump->open && reader->dialect->read_line(dump, line, indent)) {
        if (reader->stray_line && dump->frames.count > frames) {
            diag_count_at(dump->in->diag, reader->stray_line, "skipped other text inside stacks");
            reader->stray_line = 0;
        }
        return;
    }
    if (reader->after_blank)
        end_thread(reader);
    else if (!reader->stray_line && frames && dump_thread(dump)->frames)
        reader->stray_line = dump->in->diag->line;
    for (size_t i = 0; dialects[i]; i++) {
        if (dialects[i]->is_title && dialects[i]->is_title(line)) {
            end_thread(reader);
            dump_flush(dump);
        }
        if (dialects[i]->read_other && dialects[i]->read_other(dump, line))
            end_thread(reader);
    }
}

static void thread_dump_parse(struct input *in, struct builder *builder,
                              const struct read_options *options)
{
    (void)options;
    struct reader reader = {.dump = {.in = in, .builder = builder, .subject = NO_ID}};
    struct dump *dump = &reader.dump;
    struct strbuf plain = {0};
    bool may_be_cut = false;
    bool is_json = java_json_sniff(input_peek(in, JSON_HEAD));
    if (is_json)
        java_json_read(dump);
    for (struct str raw; !is_json && cell_next_line(in, &plain, &raw);) {
        size_t indent = (size_t)cell_take_indent(&raw);
        struct str line = str_trim(raw);
        if (line.len)
            read_line(&reader, line, indent);
        reader.after_blank = !line.len;
        may_be_cut = in->unterminated && line.len && !str_ends(line, STR(")"));
    }
    if (may_be_cut && dump->open)
        diag_warn(in->diag, "the file ends within a line, so its last stack may be cut short");
    end_thread(&reader);
    dump_flush(dump);
    diag_leave_place(in->diag);
    if (!dump->dumps)
        input_fail(in, "found no thread with a stack, as jstack, Go, gdb or py-spy print them");
    builder_count(builder, "dumps", dump->dumps);
    builder_note(builder, "Each thread counts once in each dump, whether it runs or waits, so this "
                          "is not CPU time.");
    dump_free(dump);
    free(plain.at);
}

const struct format format_thread_dump = {
    .name = "thread-dump",
    .summary = "thread dumps of Java, Go, gdb and py-spy, one or many in a row",
    .is_log = true,
    .sniff = thread_dump_sniff,
    .parse = thread_dump_parse,
};
