/*
 * speedscope's own JSON (https://www.speedscope.app/file-format-schema.json), which py-spy,
 * dotnet-trace and others write: shared frames, and profiles that are lists of weighted stacks or
 * of open and close events. Real files have keys in any order, null for what is optional, numbers
 * as strings, a frame for each line executed, and closes that do not match the innermost open.
 */
#include "parsers/speedscope/build.h"

#include "parsers/format.h"

static enum confidence speedscope_sniff(struct str head, bool whole)
{
    (void)whole;
    enum { SCHEMA = 1, FRAMES = 2, EVENTS = 4, STACKS = 8, TYPED = 0x70 };
    static const char *const paths[] = {
        "$schema=https://www.speedscope.app/file-format-schema.json",
        "shared.frames",
        "profiles[].events[].frame",
        "profiles[].samples[][]",
        "profiles[].startValue",
        "profiles[].endValue",
        "profiles[].unit"};
    uint32_t found = json_find_paths(head, paths, COUNT_OF(paths));
    if (found & SCHEMA)
        return SNIFF_CERTAIN;
    return found & (FRAMES | EVENTS) || (found & STACKS && found & TYPED) ? SNIFF_LIKELY : SNIFF_NO;
}

/* Keeps as many decimals as fit. False if the value is absent. */
static bool read_decimal(struct json *json, struct decimal *value)
{
    const struct json_token *token = json_next(json);
    for (uint8_t dropped = 0; dropped * 3 <= FIXED_POWER; dropped++) {
        int64_t digits;
        if (str_to_scaled(token->text, FIXED_POWER - dropped * 3, &digits)) {
            *value = (struct decimal){digits, dropped};
            return true;
        }
    }
    json_not_a_number(json, token);
    return false;
}

static uint32_t child_of(struct speedscope *file, uint32_t parent, uint32_t frame)
{
    return draft_child_within_limit(&file->tree, parent, frame, builder_diag(file->builder));
}

static void add_weight(struct speedscope *file, uint32_t node, struct decimal weight)
{
    fixed_point *sum = &file->sums.at[node].weight;
    if (fixed_point_of(weight) > INT64_MAX * FIXED_ONE - *sum)
        fail_too_large(builder_diag(file->builder), "a sum");
    else
        *sum += fixed_point_of(weight);
}

/* A profile while it is read. */
struct reading {
    struct speedscope *file;
    struct scope_profile *profile;
    VEC(uint32_t) stacks;              /* each sample's node */
    VEC(struct decimal) early_weights; /* those that came before their samples */
    size_t weights;
};

static void read_event(struct reading *reading, struct json *json)
{
    struct stack_event event = {.frame = NO_ID};
    bool timed = false, typed = false;
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "at")) {
            timed = read_decimal(json, &event.at);
        } else if (str_is(key, "frame")) {
            event.frame = json_index(json);
        } else if (str_is(key, "type")) {
            struct str type = json_text(json);
            event.opens = str_is(type, "O");
            typed = event.opens || str_is(type, "C");
        } else {
            json_skip(json);
        }
    }
    if (json->cut)
        return;
    if (!timed || !typed || event.frame == NO_ID)
        input_fail(json->in, "an event needs \"at\", \"frame\", and a \"type\" of O or C");
    else
        VEC_PUSH(reading->profile->events, event);
}

static void read_stack(struct reading *reading, struct json *json)
{
    uint32_t node = reading->profile->root;
    for (bool listed = json_array(json); listed && json_item(json);)
        node = child_of(reading->file, node, json_index(json));
    if (json->cut)
        return;
    reading->file->empty_samples += node == reading->profile->root;
    VEC_PUSH(reading->stacks, node);
    VEC_EXTEND(reading->file->sums, (size_t)node + 1);
    reading->file->sums.at[node].samples++;
}

static void read_weight(struct reading *reading, struct json *json)
{
    struct decimal weight;
    if (!read_decimal(json, &weight))
        input_fail(json->in, "expected a weight, found null");
    else if (weight.digits < 0)
        input_fail(json->in, "a weight is negative; a profile can only add up");
    else if (reading->weights < reading->stacks.count && !reading->early_weights.count)
        add_weight(reading->file, reading->stacks.at[reading->weights], weight);
    else if (reading->weights == reading->early_weights.count)
        VEC_PUSH(reading->early_weights, weight);
    reading->weights++;
}

static void read_unit(struct scope_profile *profile, struct json *json)
{
    struct str unit = json_text(json);
    if (str_is_folded(unit, "none"))
        profile->scale = (struct scale){UNIT_COUNT, 1};
    else if (unit.len && (!scale_find(unit, &profile->scale) || FIXED_ONE % profile->scale.factor))
        input_fail(json->in,
                   "expected none, bytes, or a unit from nanoseconds to seconds, "
                   "found '%.*s'",
                   STR_SHOWN(unit));
}

static void read_profile_field(struct reading *reading, struct json *json, struct str key)
{
    struct scope_profile *profile = reading->profile;
    if (str_is(key, "name")) {
        json_copy(json, &profile->name);
    } else if (str_is(key, "unit")) {
        read_unit(profile, json);
    } else if (str_is(key, "startValue")) {
        profile->has_start = read_decimal(json, &profile->start);
    } else if (str_is(key, "endValue")) {
        profile->has_end = read_decimal(json, &profile->end);
    } else if (str_is(key, "events")) {
        for (bool listed = json_array(json); listed && json_item(json);)
            if (json_object(json))
                read_event(reading, json);
    } else if (str_is(key, "samples")) {
        for (bool listed = json_array(json); listed && json_item(json); profile->sampled = true)
            read_stack(reading, json);
    } else if (str_is(key, "weights")) {
        for (bool listed = json_array(json); listed && json_item(json);)
            read_weight(reading, json);
    } else {
        json_skip(json);
    }
}

static void read_profile(struct speedscope *file, struct json *json)
{
    uint32_t root = child_of(file, ROOT, (uint32_t)file->profiles.count);
    VEC_PUSH(file->profiles, (struct scope_profile){.root = root});
    struct scope_profile *profile = &VEC_LAST(file->profiles);
    struct reading reading = {.file = file, .profile = profile};
    for (struct str key; json_key(json, &key);)
        read_profile_field(&reading, json, key);
    profile->cut = json->cut;
    for (size_t i = 0; i < MIN(reading.early_weights.count, reading.stacks.count); i++)
        add_weight(file, reading.stacks.at[i], reading.early_weights.at[i]);
    if (!json->cut && reading.weights != reading.stacks.count)
        input_fail(json->in, "a profile has %zu samples and %zu weights", reading.stacks.count,
                   reading.weights);
    if (!json->cut && !profile->scale.factor)
        input_fail(json->in, "a profile has no \"unit\"");
    free(reading.stacks.at);
    free(reading.early_weights.at);
}

/* The line may be the one that was running. The exporter, which may come later, tells. */
static void add_frame(struct speedscope *file, struct definition placed)
{
    struct definition bare = {placed.name, placed.module, placed.file, 0, 0};
    struct scope_frame frame = {
        .line = placed.line > 0 && placed.line <= UINT32_MAX ? (uint32_t)placed.line : 0};
    frame.definition = frame.sampled_definition =
        definitions_add(&file->definitions, name_is_anonymous(placed.name) ? placed : bare);
    if (name_is_comprehension(placed.name))
        frame.sampled_definition = definitions_add(&file->definitions, bare);
    VEC_PUSH(file->frames, frame);
}

static void read_frame(struct speedscope *file, struct json *json)
{
    struct strbuf name = {0}, path = {0};
    int64_t line = 0, column = 0;
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "name"))
            json_copy(json, &name);
        else if (str_is(key, "file"))
            json_copy(json, &path);
        else if (str_is(key, "line"))
            line = json_scaled(json, 0);
        else if (str_is(key, "col"))
            column = json_scaled(json, 0);
        else
            json_skip(json);
    }
    if (!json->cut)
        add_frame(file,
                  (struct definition){strbuf_str(&name), STR(""), strbuf_str(&path), line, column});
    free(name.at);
    free(path.at);
}

static void read_shared(struct speedscope *file, struct json *json)
{
    for (struct str key; json_key(json, &key);) {
        if (!str_is(key, "frames")) {
            json_skip(json);
            continue;
        }
        for (bool listed = json_array(json); listed && json_item(json);) {
            if (json_object(json))
                read_frame(file, json);
            else
                input_fail(json->in, "expected a frame, found null");
        }
    }
}

static void read_file(struct speedscope *file, struct json *json)
{
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "shared")) {
            if (json_object(json))
                read_shared(file, json);
        } else if (str_is(key, "profiles")) {
            for (bool listed = json_array(json); listed && json_item(json);)
                if (json_object(json))
                    read_profile(file, json);
        } else if (str_is(key, "exporter")) {
            json_copy(json, &file->exporter);
            builder_meta(file->builder, STR("exporter"), strbuf_str(&file->exporter));
        } else if (str_is(key, "name")) {
            builder_meta(file->builder, STR("name"), json_scalar(json));
        } else {
            json_skip(json);
        }
    }
}

static void speedscope_parse(struct input *in, struct builder *builder,
                             const struct read_options *options)
{
    (void)options;
    struct speedscope file = {.builder = builder};
    draft_init(&file.tree, 0);
    struct json json;
    json_open(&json, in);
    if (json_object(&json))
        read_file(&file, &json);
    json_close(&json);
    file.cut = json.cut;
    if (!file.profiles.count || !file.profiles.at[0].scale.factor)
        json_lacks(&json, "speedscope profile with a unit");
    if (input_ok(in))
        speedscope_build(&file);

    for (size_t i = 0; i < file.profiles.count; i++) {
        free(file.profiles.at[i].name.at);
        free(file.profiles.at[i].events.at);
    }
    free(file.profiles.at);
    free(file.frames.at);
    free(file.sums.at);
    free(file.exporter.at);
    draft_free(&file.tree);
    definitions_free(&file.definitions);
}

const struct format format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON, from py-spy, dotnet-trace and others",
    .takes = TAKES_WINDOW,
    .sniff = speedscope_sniff,
    .parse = speedscope_parse,
};
