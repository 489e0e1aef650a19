#include "parsers/printed/wrap.h"

#include "parsers/common/paste.h"

enum { MOST_LINES = 12 };

static int64_t open_brackets(struct str text)
{
    int64_t open = 0;
    for (size_t i = 0; i < text.len; i++)
        open += text.ptr[i] ? !!strchr("([{<", text.ptr[i]) - !!strchr(")]}>", text.ptr[i]) : 0;
    return open;
}

struct str wrap_sequel(line_list lines, size_t index)
{
    struct str next = index < lines.count ? str_trim(lines.at[index]) : STR("");
    return next.len && !is_digit(next.ptr[0]) && !paste_is_sentence(next) ? next : STR("");
}

size_t wrap_complete(struct str *name, line_list lines, size_t index, struct arena *arena)
{
    int64_t open = str_find(*name, STR("operator<")) ? 0 : open_brackets(*name);
    size_t count = 0;
    for (struct str next;
         open > 0 && count < MOST_LINES && (next = wrap_sequel(lines, index + count)).len; count++)
        open += open_brackets(next);
    if (open || !count)
        return 0;
    struct strbuf out = {0};
    strbuf_add(&out, *name);
    for (size_t i = 0; i < count; i++) {
        strbuf_putc(&out, ' ');
        strbuf_add(&out, wrap_sequel(lines, index + i));
    }
    *name = (struct str){arena_copy(arena, out.at, out.count), out.count};
    free(out.at);
    return count;
}
