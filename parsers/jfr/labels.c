/* The labels of an event. They are a fixed list, since other fields hold paths and addresses. */
#include "parsers/jfr/classes.h"
#include "parsers/jfr/recording.h"

static uint32_t read_labels(struct jfr_recording *recording, uint32_t class, uint32_t holder)
{
    struct strbuf *text = &recording->labels.text;
    struct jfr_record record;
    jfr_read_entry(&recording->chunk, class, &record);
    strbuf_truncate(text, 0);
    jfr_add_type_name(text, jfr_text(&recording->chunk, &record, F_NAME));
    uint32_t set = builder_label(recording->builder, NO_LABELS, STR("class"), strbuf_str(text));
    if (holder == NO_ID)
        return set;
    return builder_label(recording->builder, set, STR("holder"),
                         jfr_thread_name(&recording->threads, holder));
}

uint32_t jfr_labels_of(struct jfr_recording *recording, const struct jfr_record *event,
                       enum jfr_state state)
{
    struct jfr_labels *labels = &recording->labels;
    if (state != STATE_OTHER) { /* a sample, which has no other labels */
        if (labels->by_state[state] == NO_LABELS)
            labels->by_state[state] =
                builder_label(recording->builder, NO_LABELS, STR("state"),
                              state == STATE_SLEEPING ? STR("SLEEPING") : STR("RUNNABLE"));
        return labels->by_state[state];
    }
    uint32_t class = jfr_entry_of(&recording->chunk, event, F_CLASS);
    uint32_t holder = jfr_entry_of(&recording->chunk, event, F_PREVIOUS_OWNER);
    if (class == NO_ID && holder == NO_ID)
        return NO_LABELS;
    uint32_t *set = id_map_at(&labels->by_entries, id_pair(class, holder));
    if (*set == NO_ID)
        *set = read_labels(recording, class, holder);
    return *set;
}
