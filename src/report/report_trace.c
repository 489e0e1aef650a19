/* A trace's messages, variables and events. */
#include "src/report/on_one_profile.h"

enum { NAMES_IN_BRIEF = 3 };

static void fill_message(const void *context, const void *item, struct row *row)
{
    const struct message *message = item;
    (void)context;
    row_text(row, "type", "type", message->type)->spare = 1;
    row_text(row, "sender", "sender", message->sender);
    row_text(row, "receiver", "receiver", message->receiver);
    row_value(row, "count", "count", message->count, UNIT_COUNT);
    row_value(row, "bytes", "bytes", message->bytes, UNIT_BYTES);
    row_value(row, "total_latency", "latency", message->total_latency, UNIT_NS);
    row_per_call(row, "mean_latency", "mean", message->total_latency, message->count, UNIT_NS);
    row_value(row, "max_latency", "max", message->max_latency, UNIT_NS);
}

static void fill_variable(const void *context, const void *item, struct row *row)
{
    const struct variable *variable = item;
    (void)context;
    row_text(row, "name", "variable", variable->name);
    row_text(row, "container", "container", variable->container);
    row_value(row, "updates", "updates", variable->updates, UNIT_COUNT)->spare = 1;
    row_real(row, "min", "min", CELL_REAL, variable->min);
    row_real(row, "mean", "mean", CELL_REAL, variable->mean);
    row_real(row, "max", "max", CELL_REAL, variable->max);
    row_real(row, "last", "last", CELL_REAL, variable->last)->spare = 2;
    row_real(row, "integral", "integral", CELL_REAL, variable->integral);
}

static void fill_event(const void *context, const void *item, struct row *row)
{
    const struct event *event = item;
    (void)context;
    row_text(row, "type", "type", event->type);
    row_text(row, "value", "value", event->value);
    row_text(row, "container", "container", event->container);
    row_value(row, "count", "count", event->count, UNIT_COUNT);
    row_value(row, "first", "first", event->first, UNIT_NS);
    row_value(row, "last", "last", event->last, UNIT_NS);
}

static int compare_messages(const void *left, const void *right)
{
    const struct message *a = left, *b = right;
    int sign = COMPARE(b->total_latency, a->total_latency);
    sign = sign ? sign : strverscmp(a->sender, b->sender);
    sign = sign ? sign : strverscmp(a->receiver, b->receiver);
    return sign ? sign : strcmp(a->type, b->type);
}

static void write_section(struct report *report, const char *key, const char *heading,
                          struct table table, size_t limit)
{
    if (!table.count && !report->json)
        return;
    report_heading(report, "%s", heading);
    report_limited(report, key, TABLE_EXTRA, table, report->json ? 0 : limit, "rows");
}

void report_trace_tables(struct report *report, const struct profile *profile, size_t limit)
{
    VEC(struct message) messages = {0};
    for (size_t i = 0; i < profile->messages.count; i++)
        VEC_PUSH(messages, profile->messages.at[i]);
    VEC_SORT(messages, compare_messages);
    write_section(report, "messages", "Messages", TABLE_OF(messages, fill_message, NULL), limit);
    write_section(report, "variables", "Variables",
                  TABLE_OF(profile->variables, fill_variable, NULL), limit);
    write_section(report, "events", "Events", TABLE_OF(profile->events, fill_event, NULL), limit);
    free(messages.at);
}

static void describe_messages(struct report *report, const struct profile *profile)
{
    const struct message *slowest = profile->messages.at;
    double count = 0, bytes = 0, latency = 0;
    size_t sized = 0;
    for (size_t i = 0; i < profile->messages.count; i++) {
        const struct message *message = &profile->messages.at[i];
        count += (double)message->count;
        latency += (double)message->total_latency;
        bytes += message->bytes == UNKNOWN ? 0 : (double)message->bytes;
        sized += message->bytes != UNKNOWN;
        slowest = compare_messages(message, slowest) < 0 ? message : slowest;
    }
    char *text =
        xformat("Messages: %s%s%s%s, mean latency %s. Most time in transit: %s to %s, %s.",
                format_mean(count, UNIT_COUNT).text, sized ? ", " : "",
                sized && sized < profile->messages.count ? "at least " : "",
                sized ? format_mean(bytes, UNIT_BYTES).text : "",
                format_mean(count > 0 ? latency / count : 0, UNIT_NS).text, slowest->sender,
                slowest->receiver, format_value(slowest->total_latency, UNIT_NS).text);
    report_item(report, text);
    free(text);
}

static void describe_names(struct report *report, const char *what, double count,
                           const char *counted, struct interner *names)
{
    struct strbuf text = {0};
    strbuf_printf(&text, "%s: %s%s", what, format_mean(count, UNIT_COUNT).text, counted);
    for (size_t i = 0; i < MIN(names->keys.count, NAMES_IN_BRIEF); i++)
        strbuf_printf(&text, "%s%s", i ? ", " : " of ", names->keys.at[i].ptr);
    if (names->keys.count > NAMES_IN_BRIEF)
        strbuf_printf(&text, " and %zu more", names->keys.count - NAMES_IN_BRIEF);
    strbuf_putc(&text, '.');
    if (names->keys.count)
        report_item(report, text.at);
    free(text.at);
    interner_free(names);
}

void report_trace_in_brief(struct report *report, const struct profile *profile)
{
    if (!profile->messages.count && !profile->variables.count && !profile->events.count)
        return;
    report_heading(report, "Also in the trace (see `proftree info`)");
    if (profile->messages.count)
        describe_messages(report, profile);
    struct interner names = {0};
    double updates = 0, events = 0;
    for (size_t i = 0; i < profile->variables.count; i++) {
        intern(&names, str_of(profile->variables.at[i].name));
        updates += (double)profile->variables.at[i].updates;
    }
    describe_names(report, "Variables", updates, updates == 1 ? " update" : " updates", &names);
    for (size_t i = 0; i < profile->events.count; i++) {
        intern(&names, str_of(profile->events.at[i].type));
        events += (double)profile->events.at[i].count;
    }
    describe_names(report, "Events", events, "", &names);
}
