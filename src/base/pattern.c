#include "src/base/pattern.h"

#include "src/base/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

enum { JIT_STACK_START = 32 << 10, JIT_STACK_LIMIT = 8 << 20 };

struct pattern {
    char *text;
    pcre2_code *code;
    pcre2_code *for_bytes; /* where `code` is for characters; NULL if only they can match */
    bool by_character;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* NULL where the machine has no JIT */
    const PCRE2_SIZE *bounds;
    const char *subject;
    bool as_shown;
    int groups; /* that the last match set */
};

static bool names_bytes(const char *text)
{
    for (const char *c = text; (c = strchr(c, '\\')) && c[1]; c += 2)
        if (c[1] == 'x' && c[2] && strchr("89abcdefABCDEF", c[2]) && isxdigit((unsigned char)c[3]))
            return true;
    return !utf8_is_clean(str_of(text));
}

struct pattern *pattern_compile(const char *text, unsigned flags, struct diag *diag)
{
    int status;
    PCRE2_SIZE offset;
    bool by_character = !(flags & PATTERN_BYTES) && !names_bytes(text);
    uint32_t options = flags & PATTERN_ANY_CASE ? PCRE2_CASELESS : 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                     options | (by_character ? PCRE2_UTF : PCRE2_NEVER_UTF),
                                     &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR cause[200];
        pcre2_get_error_message(status, cause, sizeof cause);
        diag_fail(diag, "bad pattern '%.200s': %s at offset %zu", text, (char *)cause, offset);
        return NULL;
    }
    struct pattern *pattern = xcalloc(1, sizeof *pattern);
    pattern->text = xstrdup(text);
    pattern->code = code;
    pattern->as_shown = flags & PATTERN_AS_SHOWN;
    pattern->by_character = by_character;
    if (by_character)
        pattern->for_bytes = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                           options | PCRE2_NEVER_UTF, &status, &offset, NULL);
    pattern->match = mem_check(pcre2_match_data_create_from_pattern(code, NULL));
    pattern->bounds = pcre2_get_ovector_pointer(pattern->match);
    pattern->context = mem_check(pcre2_match_context_create(NULL));
    size_t compiled = 0;
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &compiled);
    if (compiled) {
        pattern->stack = mem_check(pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_LIMIT, NULL));
        pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack);
    }
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    pcre2_code_free(pattern->for_bytes);
    free(pattern->text);
    free(pattern);
}

bool pattern_match(struct pattern *pattern, struct str subject, struct diag *diag)
{
    pattern->subject = subject.ptr ? subject.ptr : "";
    bool usual = !pattern->by_character || utf8_is_clean(subject);
    const pcre2_code *code = usual ? pattern->code : pattern->for_bytes;
    int status = PCRE2_ERROR_NOMATCH;
    if (code)
        status = (usual && pattern->stack ? pcre2_jit_match : pcre2_match)(
            code, (PCRE2_SPTR)pattern->subject, subject.len, 0, PCRE2_NO_UTF_CHECK, pattern->match,
            pattern->context);
    pattern->groups = MAX(status, 0);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH)
        return diag_fail(diag,
                         "the pattern '%.200s' reached PCRE2's match limit on '%.*s'; "
                         "look for a repeat inside a repeat",
                         pattern->text, STR_SHOWN(subject));
    return status > 0;
}

int pattern_group_number(const struct pattern *pattern, const char *name)
{
    int number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);
    return number < 0 ? -1 : number;
}

const char *pattern_group_name(const struct pattern *pattern, size_t n)
{
    uint32_t count = 0, entry_size = 0;
    const char *table = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &table);
    return n < count ? table + n * entry_size + 2 : NULL; /* an entry opens with its number */
}

struct str pattern_group(const struct pattern *pattern, int number)
{
    if (number < 0 || number >= pattern->groups)
        return (struct str){0};
    const PCRE2_SIZE *bounds = pattern->bounds + 2 * (size_t)number;
    if (bounds[0] == PCRE2_UNSET || bounds[1] < bounds[0])
        return (struct str){0};
    return (struct str){pattern->subject + bounds[0], bounds[1] - bounds[0]};
}

const char *pattern_text(const struct pattern *pattern)
{
    return pattern->text;
}

static void append_literally(struct strbuf *out, unsigned char c)
{
    if (c < ' ' || c >= 0x7F)
        strbuf_printf(out, "\\x%02x", c);
    else
        strbuf_printf(out, strchr("\\^$.|?*+()[]{}", c) ? "\\%c" : "%c", c);
}

char *pattern_for_exactly(const char *text)
{
    struct strbuf out = {0};
    strbuf_putc(&out, '^');
    for (; *text; text++)
        append_literally(&out, (unsigned char)*text);
    strbuf_putc(&out, '$');
    return strbuf_take(&out);
}

/* A report leaves parts of a name out, and the folders of the file that follows it. */
static char *pattern_for_shown(const char *text)
{
    static const struct {
        const char *shown, *pattern;
    } marks[] = {{"(?i)", "(?i)"}, {"…", ".*"}, {"..", ".*"}, {" (", " \\((?:.*[/\\\\])?"}};
    struct strbuf out = {0};
    struct str rest = str_of(text + (text[0] == '~' && text[1]));
    rest.len -= str_ends(rest, STR(" [+]")) ? strlen(" [+]") : 0;
    while (rest.len) {
        size_t mark = 0;
        while (mark < COUNT_OF(marks) && !str_starts(rest, str_of(marks[mark].shown)))
            mark++;
        if (mark < COUNT_OF(marks))
            strbuf_puts(&out, marks[mark].pattern);
        else
            append_literally(&out, (unsigned char)*rest.ptr);
        rest = str_after(rest, mark < COUNT_OF(marks) ? strlen(marks[mark].shown) : 1);
    }
    return strbuf_take(&out);
}

bool pattern_search(const char *text, unsigned flags,
                    bool (*search)(void *context, struct pattern *pattern, struct diag *diag),
                    void *context, struct diag *diag)
{
    struct diag as_pattern = {0};
    struct pattern *pattern = pattern_compile(text, flags, &as_pattern);
    bool found = pattern && search(context, pattern, diag);
    pattern_free(pattern);
    if (found || diag->failed)
        return found;
    char *literal = pattern_for_shown(text);
    pattern = pattern_compile(literal, flags | PATTERN_AS_SHOWN, &(struct diag){0});
    found = pattern && search(context, pattern, &(struct diag){0});
    pattern_free(pattern);
    free(literal);
    if (!found && as_pattern.failed)
        diag_fail(diag, "%s", as_pattern.message);
    return found;
}

bool pattern_is_as_shown(const struct pattern *pattern)
{
    return pattern->as_shown;
}
