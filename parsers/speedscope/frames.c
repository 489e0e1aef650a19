#include "parsers/speedscope/frames.h"

/* dotnet-trace and py-spy start each stack with frames that repeat the profile's name. */
static bool names_thread(const struct speedscope *file, const struct frame *frame, bool dotnet)
{
    struct str name = str_of(frame->name);
    if (frame->file[0] || exported_by(file, "proftree"))
        return false;
    if (exported_by(file, "py-spy"))
        return str_starts(name, STR("thread (")) || str_starts(name, STR("process "));
    return dotnet && (str_starts(name, STR("Process64 ")) || str_starts(name, STR("Process32 ")) ||
                      str_is(name, "(Non-Activities)") || str_is(name, "Threads") ||
                      str_starts(name, STR("Thread (")));
}

/* pyinstrument puts a function's own time in a child of this name. */
static bool is_self_cost(const struct speedscope *file, const struct frame *frame)
{
    return strcmp(frame->name, "[self]") == 0 && !exported_by(file, "proftree");
}

/* With --function, py-spy writes the first line in place of the running one, and does not say so.
 */
static void add_lines(struct speedscope *file)
{
    struct id_map first = {0};
    size_t placed = 0;
    bool varies = false;
    for (size_t i = 0; i < file->frames.count; i++) {
        struct scope_frame *frame = &file->frames.at[i];
        if (frame->skipped || !frame->line)
            continue;
        frame->at_line = builder_at_line(file->builder, frame->frame, STR(""), frame->line);
        uint32_t *line = id_map_at(&first, frame->frame);
        varies |= *line != NO_ID && *line != frame->line;
        *line = frame->line;
        placed++;
    }
    id_map_free(&first);
    if (!placed || varies)
        return;
    builder_state(file->builder, ONLY_FIRST_LINES);
    builder_note(file->builder, "Each function has one line only. If py-spy ran with --function, "
                                "that is its first, and there is no cost by line.");
}

bool speedscope_add_frames(struct speedscope *file)
{
    struct scope_frame *frames = file->frames.at;
    bool dotnet = false, py_spy = exported_by(file, "py-spy");
    for (size_t i = 0; i < file->frames.count; i++) {
        frames[i].frame = frames[i].at_line =
            definitions_frame(&file->definitions, file->builder,
                              py_spy ? frames[i].sampled_definition : frames[i].definition);
        struct str name = str_of(builder_frame(file->builder, frames[i].frame)->name);
        dotnet |= str_is(name, "CPU_TIME") || str_is(name, "UNMANAGED_CODE_TIME");
    }
    for (size_t i = 0; i < file->frames.count; i++) {
        const struct frame *frame = builder_frame(file->builder, frames[i].frame);
        frames[i].skipped = names_thread(file, frame, dotnet) || is_self_cost(file, frame);
        if (py_spy && name_is_anonymous(str_of(frame->name)) &&
            !name_is_comprehension(str_of(frame->name)))
            builder_note(file->builder, "py-spy gives the line that was running, so a lambda of "
                                        "several lines can show as several functions.");
    }
    if (py_spy && builder_wants(file->builder).lines)
        add_lines(file);
    return dotnet;
}

struct scope_frame speedscope_frame(struct speedscope *file, uint32_t index)
{
    if (index < file->frames.count)
        return file->frames.at[index];
    /* A file that is cut short may end before its frames. */
    if (!file->cut)
        diag_fail(builder_diag(file->builder),
                  "a stack has frame %u, and \"shared\" lists %zu frames", index,
                  file->frames.count);
    char *name = xformat("[frame %u]", index);
    uint32_t frame = builder_marker(file->builder, name);
    free(name);
    return (struct scope_frame){.frame = frame, .at_line = frame};
}
