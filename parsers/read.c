/* Chooses the parser for an input, and runs it. */
#include "format.h"
#include "input/json.h"

enum { FIRST_HEAD = 32 << 10, SECOND_HEAD = 8 << 20 };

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

static const struct format *sniff_head(struct input *in, size_t size)
{
    struct str head = input_peek(in, size + 1);
    bool whole = head.len <= size;
    head.len = MIN(head.len, size);
    const struct format *best = NULL, *rival = NULL;
    enum confidence surest = SNIFF_NO;
    for (size_t i = 0; i < formats_count && head.len; i++) {
        enum confidence confidence = formats[i]->sniff ? formats[i]->sniff(head, whole) : SNIFF_NO;
        if (confidence > surest) {
            surest = confidence;
            best = formats[i];
            rival = NULL;
        } else if (confidence && confidence == surest) {
            rival = formats[i];
        }
    }
    if (rival)
        input_fail(in, "it could be %s or %s; choose with --format", best->name, rival->name);
    return rival || (surest == SNIFF_MAYBE && format_advice(head)) ? NULL : best;
}

static const struct format *detect(struct input *in)
{
    const struct format *format = sniff_head(in, FIRST_HEAD);
    struct str head = input_peek(in, FIRST_HEAD + 1);
    if (!format && head.len > FIRST_HEAD && !format_advice(head))
        format = sniff_head(in, SECOND_HEAD);
    return format;
}

static void refuse(struct input *in, const char *path)
{
    struct str head = in->archive ? STR("") : input_peek(in, FIRST_HEAD);
    const char *advice = format_advice(head);
    if (!advice && path && str_ends(str_of(path), STR(".jps")))
        advice = "this is named like a JProfiler snapshot (.jps); convert it with `jpexport FILE "
                 "CallTree -format=xml tree.xml`, or with View > Export in JProfiler";
    json_blame_damage(head, in->diag);
    char *names = format_names();
    if (advice)
        input_fail(in, "%s", advice);
    else if (!in->archive && !head.len)
        input_fail(in, "it is empty");
    else
        input_fail(in,
                   "%s. The formats are: %s. For another layout see --rules; for text that "
                   "is not UTF-8, --encoding",
                   in->archive ? "the archive holds no file of a known format"
                               : "not a profile of a known format",
                   names);
    free(names);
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
        if (sniff_head(in, FIRST_HEAD))
            diag_warn(in->diag, "only the first profile in the archive is read, not '%s'",
                      in->member);
}

struct profile *format_read(struct input *in, const struct read_options *options)
{
    const char *name = options->rules ? "rules" : options->format;
    const struct format *named = name ? find_named(name, in->diag) : NULL, *format = NULL;
    while (!format && input_ok(in) && input_next_file(in))
        format = named && input_peek(in, 1).len ? named : detect(in);
    if (!format) {
        refuse(in, in->diag->source);
        return NULL;
    }
    if (!check_options(format, options, in->diag))
        return NULL;

    struct builder *builder = builder_new(in->diag);
    builder->profile->format = format->name;
    if (in->member)
        builder_meta(builder, STR("archive member"), str_of(in->member));
    format->parse(in, builder, options);
    record_options(builder, options);
    warn_of_other_members(in);
    return builder_finish(builder);
}
