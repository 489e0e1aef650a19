/* Chooses the parser for an input, and runs it. */
#include "parsers/common/paste.h"
#include "src/input/json.h"

enum {
    FIRST_HEAD = 32 << 10,
    SECOND_HEAD = 8 << 20,
    LONGEST_PASTE = 1 << 20,
    MOST_LINES_ABOVE = 20
};

static char *format_names(void)
{
    struct strbuf names = {0};
    for (size_t i = 0; i < formats_count; i++)
        strbuf_printf(&names, "%s%s", names.count ? ", " : "", formats[i]->name);
    return strbuf_take(&names);
}

static const struct format *find_named(const char *name, struct diag *diag)
{
    for (size_t i = 0; i < formats_count; i++)
        if (str_is_folded(str_of(name), formats[i]->name))
            return formats[i];
    char *names = format_names();
    diag_fail(diag, "there is no format '%s'. The formats are: %s", name, names);
    free(names);
    return NULL;
}

/* The surest format, and another that is as sure. Either may be NULL. */
struct guess {
    const struct format *best, *rival;
    enum confidence confidence;
};

/* `head` is longer than `size` unless it is the whole file. */
static struct guess sniff_head(struct str head, size_t size)
{
    bool whole = head.len <= size;
    head.len = MIN(head.len, size);
    struct guess guess = {0};
    enum confidence surest = SNIFF_NO;
    for (size_t i = 0; i < formats_count && head.len; i++) {
        bool asked = formats[i]->sniff && !(formats[i]->last_resort && surest);
        enum confidence confidence = asked ? formats[i]->sniff(head, whole) : SNIFF_NO;
        if (confidence > surest) {
            surest = confidence;
            guess = (struct guess){formats[i], NULL, confidence};
        } else if (confidence && confidence == surest) {
            guess.rival = formats[i];
        }
    }
    return surest <= SNIFF_MAYBE && format_advice(head) ? (struct guess){0} : guess;
}

static struct guess sniff(struct input *in)
{
    struct str head = input_peek(in, FIRST_HEAD + 1);
    struct guess guess = sniff_head(head, FIRST_HEAD);
    return guess.best || head.len <= FIRST_HEAD || format_advice(head)
               ? guess
               : sniff_head(input_peek(in, SECOND_HEAD + 1), SECOND_HEAD);
}

static struct guess sniff_text(struct str text, const struct format *named)
{
    if (named)
        return (struct guess){named, NULL, named->sniff(text, true)};
    struct guess guess = sniff_head(text, FIRST_HEAD);
    return guess.best || text.len <= FIRST_HEAD ? guess : sniff_head(text, SECOND_HEAD);
}

/* What happened to the text on its way to the parser. */
struct cleaning {
    char *skipped; /* or NULL */
    bool has_gaps;
    line_numbers parts;
};

/* Colours and odd blanks on a few lines may be part of a name, unless the text is for people. */
static bool needs_cleaning(const struct paste *paste, const struct format *format)
{
    for (enum paste_mark mark = 0; mark < PASTE_MARK_COUNT; mark++) {
        size_t lines = paste->marks[mark].lines;
        bool in_names = mark == PASTE_COLOURS || mark == PASTE_SPACES;
        if (lines &&
            (!format || format->takes & TAKES_PART ||
             (in_names ? lines > 2 && 2 * lines > paste->filled_lines
                       : mark != PASTE_GAPS && mark != PASTE_BARS && mark != PASTE_MARKUP)))
            return true;
    }
    return false;
}

/* What pasting does shows at the ends, so a long text that a format is sure of is looked at there.
 */
static bool is_plainly_a_file(struct str text, struct guess guess)
{
    enum { END = 8 << 10, LONG_TEXT = 64 << 10 };
    if (text.len < LONG_TEXT || !guess.best || guess.confidence < SNIFF_LIKELY ||
        guess.best->takes & TAKES_PART)
        return false;
    struct str head = {text.ptr, END}, tail = str_after(text, text.len - END);
    str_next_line(&tail, &(struct str){0});
    bool plain = true;
    for (int i = 0; i < 2; i++) {
        struct paste paste = unpaste(i ? tail : head, (struct unpasting){.keeps_indent = i});
        plain &= !needs_cleaning(&paste, guess.best);
        paste_free(&paste);
    }
    return plain;
}

/*
 * Undoes what pasting did to a small text, and keeps one profile of several. `guess` is for the
 * text as it came, which stays unless a format is as sure of the cleaned one.
 */
static struct guess clean(struct input *in, struct guess guess, const struct format *named,
                          size_t part, struct cleaning *cleaning)
{
    size_t limit = guess.best ? LONGEST_PASTE : SECOND_HEAD;
    struct str text = input_peek(in, limit + 1);
    if (!text.len || text.len > limit || memchr(text.ptr, '\0', text.len) ||
        (named && !named->sniff))
        return guess;
    enum confidence before = named ? named->sniff(text, true) : guess.confidence;
    struct unpasting how = {.fenced_only = true};
    struct paste paste = is_plainly_a_file(text, guess) ? (struct paste){0} : unpaste(text, how);
    bool cleaned = false;
    for (int attempt = 0; !cleaned && needs_cleaning(&paste, before ? guess.best : NULL);
         attempt++) {
        struct guess after = sniff_text(strbuf_str(&paste.text), named);
        bool is_log = after.confidence == SNIFF_MAYBE && paste.marks[PASTE_PREFIX].lines && !named;
        cleaned =
            after.confidence && !is_log && (after.best == guess.best || after.confidence >= before);
        guess = cleaned ? after : guess;
        if (cleaned || attempt || !paste.marks[PASTE_OUTSIDE].lines)
            break;
        paste_free(&paste);
        how.fenced_only = false;
        paste = unpaste(text, how);
    }
    if (cleaned && guess.best->is_log && paste.marks[PASTE_INDENT].lines) {
        struct paste indented = unpaste(text, (struct unpasting){how.fenced_only, true});
        bool is_its_own = guess.best->sniff(strbuf_str(&indented.text), true) >= guess.confidence;
        paste_free(is_its_own ? &paste : &indented);
        paste = is_its_own ? indented : paste;
    }
    if (cleaned) {
        cleaning->skipped = paste_describe(&paste);
        cleaning->has_gaps = paste.marks[PASTE_GAPS].lines;
    } else {
        strbuf_truncate(&paste.text, 0);
        strbuf_add(&paste.text, text);
    }
    if (guess.best && !guess.rival)
        cleaning->parts = paste_keep_part(&paste, guess.best, part);
    if (cleaned || cleaning->parts.count > 1)
        input_replace(in, strbuf_str(&paste.text));
    paste_free(&paste);
    return guess;
}

/* JSON and XML allow nothing before them, such as a ticket's fence or a line of a log. */
static void blame_text_above(struct input *in, struct str head)
{
    struct str line;
    for (int above = 1; above <= MOST_LINES_ABOVE && str_next_line(&head, &line); above++) {
        bool opens = head.len && head.ptr[0] && strchr("{[<", head.ptr[0]);
        const struct format *format = opens ? sniff_head(head, FIRST_HEAD).best : NULL;
        if (format)
            input_fail(in, "a %s profile seems to start at line %d; remove the text around it",
                       format->name, above + 1);
    }
}

static const char *advice_for(struct input *in)
{
    const char *name = in->member ? in->member : in->diag->source;
    const char *advice = format_advice(input_peek(in, FIRST_HEAD));
    if (!advice && name && str_ends(str_of(name), STR(".jps")))
        return "this is named like a JProfiler snapshot (.jps); convert it with `jpexport FILE "
               "CallTree -format=xml tree.xml`, or with View > Export in JProfiler";
    return advice;
}

static void refuse(struct input *in, const char *advice)
{
    struct str head = in->archive ? STR("") : input_peek(in, FIRST_HEAD);
    if (in->diag->warnings.count && !advice)
        input_fail(in, "no profile can be read from it: %s", in->diag->warnings.at[0].text);
    json_blame_damage(head, in->diag);
    if (!advice)
        blame_text_above(in, head);
    if (advice)
        input_fail(in, "%s", advice);
    else if (in->archive)
        input_fail(in,
                   "the archive holds no file of a known format; `proftree formats` lists them");
    else if (!head.len)
        input_fail(in, "it is empty");
    else
        input_fail(in, "not a profile of a known format: %s. `proftree formats` lists what is read",
                   format_describe_unknown(head));
}

/* Moves to the first file of the input that can be read, and returns its format. */
static const struct format *find_profile(struct input *in, const struct format *named, size_t part,
                                         struct cleaning *cleaning)
{
    char *advice = NULL;
    struct guess guess = {0};
    while (!guess.best && input_ok(in) && input_next_file(in)) {
        guess = named && input_peek(in, 1).len ? (struct guess){.best = named} : sniff(in);
        guess = clean(in, guess, named, part, cleaning);
        const char *own = guess.best || advice ? NULL : advice_for(in);
        if (own)
            advice =
                in->member ? xformat("'%s' in the archive: %s", in->member, own) : xstrdup(own);
    }
    if (guess.rival)
        input_fail(in, "it could be %s or %s; choose with --format", guess.best->name,
                   guess.rival->name);
    else if (!guess.best)
        refuse(in, advice);
    free(advice);
    return input_ok(in) ? guess.best : NULL;
}

const struct format *format_guess(struct input *in)
{
    const struct format *format = NULL;
    while (!format && input_ok(in) && input_next_file(in)) {
        struct cleaning cleaning = {0};
        struct guess guess = sniff(in);
        format = guess.best ? guess.best : clean(in, guess, NULL, 0, &cleaning).best;
        free(cleaning.skipped);
        free(cleaning.parts.at);
    }
    return format;
}

static bool check_options(const struct format *format, const struct read_options *options,
                          struct diag *diag)
{
    if (window_is_set(options->window) && !(format->takes & TAKES_WINDOW))
        return diag_fail(diag, "--from and --until need timestamps, and %s has none", format->name);
    if (options->time_unit && !(format->takes & TAKES_TIME_UNIT))
        return diag_fail(diag, "--time-unit does not apply to %s", format->name);
    if (options->state_type && !(format->takes & TAKES_STATE_TYPE))
        return diag_fail(diag, "--state-type does not apply to %s", format->name);
    if (options->symfs && !(format->takes & TAKES_SYMFS))
        return diag_fail(diag, "--symfs does not apply to %s", format->name);
    return true;
}

static void record_time(struct builder *builder, const char *option, int64_t time, int64_t unset)
{
    if (time != unset)
        builder_meta(builder, str_of(option), str_of(format_value(time, UNIT_NS).text));
}

static void record_options(struct builder *builder, const struct read_options *options)
{
    record_time(builder, "--from", options->window.from, INT64_MIN);
    record_time(builder, "--until", options->window.until, INT64_MAX);
    record_time(builder, "--time-unit", options->time_unit, 0);
    if (options->state_type)
        builder_meta(builder, STR("--state-type"), str_of(options->state_type));
    if (options->encoding)
        builder_meta(builder, STR("--encoding"), str_of(options->encoding));
    if (options->rules)
        builder_meta(builder, STR("--rules"), str_of(basename(options->rules)));
}

/* The rest of an archive is looked at only to say that it is not read. */
static void warn_of_other_members(struct input *in)
{
    diag_leave_place(in->diag);
    while (input_ok(in) && input_next_file(in))
        if (sniff(in).best)
            diag_warn(in->diag, "only the first profile in the archive is read, not '%s'",
                      in->member);
}

static void record_cleaning(struct builder *builder, const struct cleaning *cleaning)
{
    if (cleaning->skipped && *cleaning->skipped)
        builder_note(builder, "Skipped in the pasted text: %s.", cleaning->skipped);
    if (cleaning->has_gaps)
        builder_note(builder,
                     "Rows are left out. In a tree, their cost may count as their caller's "
                     "self, and a row after the gap may stand under the wrong caller.");
}

static struct profile *read_as(const struct format *format, struct input *in,
                               const struct read_options *options, const struct cleaning *cleaning)
{
    struct builder *builder =
        builder_new(format->name, options->window, options->dimensions, in->diag);
    const char *source = in->diag->source;
    char *inside = in->member && source ? xformat("%s(%s)", source, in->member) : NULL;
    if (in->member)
        builder_meta(builder, STR("archive member"), str_of(in->member));
    in->diag->source = inside ? inside : source; /* lines and offsets are the member's */
    format->parse(in, builder, options);
    in->diag->source = source;
    free(inside);
    record_options(builder, options);
    record_cleaning(builder, cleaning);
    warn_of_other_members(in);
    return builder_finish(builder);
}

struct profile *format_read(struct input *in, const struct read_options *options)
{
    const char *name = options->rules ? "rules" : options->format;
    size_t part = (size_t)MAX(options->part, 1) - 1;
    struct cleaning cleaning = {0};
    const struct format *format =
        find_profile(in, name ? find_named(name, in->diag) : NULL, part, &cleaning);
    struct read_options remaining = *options;
    if (format && (cleaning.parts.count > 1 || !(format->takes & TAKES_PART))) {
        paste_tell_parts(cleaning.parts.at, cleaning.parts.count, options->part, in->diag);
        remaining.part = 0;
    }
    struct profile *profile = format && input_ok(in) && check_options(format, options, in->diag)
                                  ? read_as(format, in, &remaining, &cleaning)
                                  : NULL;
    free(cleaning.skipped);
    free(cleaning.parts.at);
    return profile;
}
