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

bool speedscope_add_frames(struct speedscope *file)
{
    struct scope_frame *frames = file->frames.at;
    bool dotnet = false;
    for (size_t i = 0; i < file->frames.count; i++) {
        frames[i].frame =
            definitions_frame(&file->definitions, file->builder, frames[i].definition);
        struct str name = str_of(builder_frame(file->builder, frames[i].frame)->name);
        dotnet |= str_is(name, "CPU_TIME") || str_is(name, "UNMANAGED_CODE_TIME");
    }
    for (size_t i = 0; i < file->frames.count; i++) {
        const struct frame *frame = builder_frame(file->builder, frames[i].frame);
        frames[i].skipped = names_thread(file, frame, dotnet) || is_self_cost(file, frame);
        if (exported_by(file, "py-spy") && name_is_anonymous(str_of(frame->name)))
            builder_note(file->builder, "py-spy gives the line that was running, so a lambda of "
                                        "several lines can show as several functions.");
    }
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
    return (struct scope_frame){.frame = frame};
}
