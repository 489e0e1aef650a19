/* saver.h - what the files that write a profile share. */
#pragma once

#include "src/store/insert.h"

struct saver {
    struct store *store;
    const struct profile *profile;
    int64_t id, first_frame, first_node, first_metric;
};

static inline int64_t frame_id(const struct saver *saver, uint32_t frame)
{
    return frame == NO_ID ? UNKNOWN : saver->first_frame + frame;
}

static inline void insert_string(struct insert *rows, const char *text)
{
    insert_text(rows, str_of(text));
}

static inline void insert_text_or_null(struct insert *rows, struct str text)
{
    if (text.len)
        insert_text(rows, text);
    else
        insert_integer(rows, UNKNOWN);
}

static inline void start_row(struct insert *rows, int64_t owner, size_t position)
{
    insert_integer(rows, owner);
    insert_integer(rows, (int64_t)position);
}
