/* Chooses the parser for an input, and runs it. */
#include "parsers/common/cleaning.h"
#include "src/input/json.h"

enum { MOST_LINES_ABOVE = 20 };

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

/* JSON and XML allow nothing before them, such as a ticket's fence or a line of a log. */
static void blame_text_above(struct input *in, struct str head)
{
    struct str line;
    for (int above = 1; above <= MOST_LINES_ABOVE && str_next_line(&head, &line); above++) {
        bool opens = head.len && head.ptr[0] && strchr("{[<", head.ptr[0]);
        const struct format *format = opens ? guess_from_head(head, FIRST_HEAD).best : NULL;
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
        guess =
            named && input_peek(in, 1).len ? (struct guess){.best = named} : guess_from_input(in);
        guess = cleaning_apply(in, guess, named, part, cleaning);
        const char *own = guess.best || advice ? NULL : advice_for(in);
        if (own)
            advice =
                in->member ? xformat("'%s' in the archive: %s", in->member, own) : xstrdup(own);
    }
    if (!guess.best)
        refuse(in, advice);
    else if (guess.rival)
        input_fail(in, "it could be %s or %s; choose with --format", guess.best->name,
                   guess.rival->name);
    free(advice);
    return input_ok(in) ? guess.best : NULL;
}

const struct format *format_guess(struct input *in)
{
    const struct format *format = NULL;
    while (!format && input_ok(in) && input_next_file(in)) {
        struct cleaning cleaning = {0};
        struct guess guess = guess_from_input(in);
        format = guess.best ? guess.best : cleaning_apply(in, guess, NULL, 0, &cleaning).best;
        cleaning_free(&cleaning);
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
        if (guess_from_input(in).best)
            diag_warn(in->diag, "only the first profile in the archive is read, not '%s'",
                      in->member);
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
    cleaning_record(cleaning, builder);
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
    cleaning_free(&cleaning);
    return profile;
}
