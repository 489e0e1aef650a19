/*
 * Makes sets of labels. A key with too many values is dropped whole, since keeping its first ones
 * would depend on the order of reading.
 */
#include "src/model/builder_state.h"

void builder_use_labels(struct builder *builder, uint32_t set)
{
    builder->labels.in_use = set;
}

static void drop_key(struct builder *builder, uint32_t key, const char *why)
{
    builder->labels.of_key.at[key].dropped = true;
    builder_note(builder, "The label '%.*s' is left out: %s.",
                 STR_SHOWN(builder->labels.keys.keys.at[key]), why);
}

static void drop_widest_key(struct builder *builder)
{
    struct label_state *state = &builder->labels;
    uint32_t widest = NO_ID;
    for (uint32_t key = 0; key < state->of_key.count; key++)
        if (!state->of_key.at[key].dropped &&
            (widest == NO_ID || state->of_key.at[key].values > state->of_key.at[widest].values))
            widest = key;
    drop_key(builder, widest, "labels come in too many combinations, and it has the most values");
    state->sets_at_last_drop = builder->profile->divisions.sets.count;
}

/* NO_ID if the key is dropped. */
static uint32_t find_label(struct builder *builder, struct str name, struct str value)
{
    struct label_state *state = &builder->labels;
    struct divisions *divisions = &builder->profile->divisions;
    if (state->of_key.count == MAX_LABEL_KEYS && intern_find(&state->keys, name) == NO_ID) {
        builder_note(builder, "Only the first %d keys of labels are kept.", MAX_LABEL_KEYS);
        return NO_ID;
    }
    uint32_t key = intern(&state->keys, name);
    VEC_EXTEND(state->of_key, (size_t)key + 1);
    if (state->of_key.at[key].dropped)
        return NO_ID;
    strbuf_truncate(&state->scratch, 0);
    strbuf_putc(&state->scratch, (char)key);
    strbuf_add(&state->scratch, value);
    uint32_t label = intern(&state->labels, strbuf_str(&state->scratch));
    if (label < divisions->labels.count)
        return label;
    struct label made = {divisions_text(divisions, name), divisions_text(divisions, value)};
    VEC_PUSH(divisions->labels, made);
    VEC_PUSH(state->key_of, key);
    if (++state->of_key.at[key].values <= MAX_LABEL_VALUES)
        return label;
    drop_key(builder, key, "it has more than 65,536 values");
    return NO_ID;
}

uint32_t builder_label(struct builder *builder, uint32_t set, struct str key, struct str value)
{
    struct divisions *divisions = &builder->profile->divisions;
    uint32_t label =
        builder->wanted.labels && key.len && value.len ? find_label(builder, key, value) : NO_ID;
    if (label == NO_ID)
        return set;
    uint32_t *larger = id_map_at(&builder->labels.sets, id_pair(set, label));
    if (*larger == NO_ID) {
        *larger = (uint32_t)divisions->sets.count;
        VEC_PUSH(divisions->sets, (struct label_set){set, label});
        if (divisions->sets.count - builder->labels.sets_at_last_drop > MAX_LABEL_SETS)
            drop_widest_key(builder);
    }
    return *larger;
}

/* Returns each label's new number, or NO_ID. */
static uint32_t *remove_dropped_labels(struct builder *builder)
{
    struct divisions *divisions = &builder->profile->divisions;
    uint32_t *number = xmalloc(divisions->labels.count, sizeof *number), kept = 0;
    for (size_t i = 0; i < divisions->labels.count; i++) {
        number[i] =
            builder->labels.of_key.at[builder->labels.key_of.at[i]].dropped ? NO_ID : kept++;
        if (number[i] != NO_ID)
            divisions->labels.at[number[i]] = divisions->labels.at[i];
    }
    divisions->labels.count = kept;
    return number;
}

void builder_settle_labels(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct divisions *divisions = &profile->divisions;
    size_t label_count = divisions->labels.count, set_count = divisions->sets.count;
    uint32_t *labels = remove_dropped_labels(builder);
    if (divisions->labels.count == label_count) {
        free(labels);
        return;
    }
    uint32_t *sets = xcalloc(set_count, sizeof *sets);
    id_map_free(&builder->labels.sets);
    divisions->sets.count = 1;
    for (size_t i = 1; i < set_count; i++) {
        struct label_set set = {sets[divisions->sets.at[i].rest],
                                labels[divisions->sets.at[i].label]};
        uint32_t *known = set.label == NO_ID
                              ? &set.rest
                              : id_map_at(&builder->labels.sets, id_pair(set.rest, set.label));
        if (*known == NO_ID) {
            *known = (uint32_t)divisions->sets.count;
            VEC_PUSH(divisions->sets, set);
        }
        sets[i] = *known;
    }
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        struct pieces *pieces = &profile->metrics.at[metric].pieces;
        for (size_t i = 0; i < pieces->list.count; i++)
            pieces->list.at[i].labels = sets[pieces->list.at[i].labels];
        for (size_t i = 0; i < pieces->slow.count; i++)
            pieces->slow.at[i].labels = sets[pieces->slow.at[i].labels] & INT32_MAX;
    }
    free(sets);
    free(labels);
}
