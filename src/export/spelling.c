#include "src/export/spelling.h"

#include "src/base/text.h"

void spelling_escape(struct strbuf *out, char byte)
{
    strbuf_printf(out, "\\x%02x", (unsigned char)byte);
}

void spelling_append(struct strbuf *out, struct str text)
{
    for (size_t at = 0; at < text.len;) {
        uint32_t code = 0;
        size_t length = utf8_decode(str_after(text, at), &code);
        bool control = !length || code < ' ' || (code >= 0x7F && code < 0xA0);
        bool at_an_end = at == 0 || at + 1 == text.len;
        bool escaped = code == ' ' || code == '\t' ? at_an_end : control;
        for (size_t end = at + MAX(length, 1); at < end; at++)
            (escaped ? spelling_escape : strbuf_putc)(out, text.ptr[at]);
    }
}

void spelling_compare(struct respelled *respelled, const char *name, const char *written)
{
    if (strcmp(name, written) != 0 && !respelled->count++)
        respelled->example = xstrdup(written);
}

void spelling_note(struct respelled *respelled, struct export_job *job)
{
    if (respelled->count)
        diag_warn(&job->notes,
                  "changed names that the format cannot hold (%s, the first to '%.*s')",
                  format_count(respelled->count).text, STR_SHOWN(str_of(respelled->example)));
    free(respelled->example);
}
