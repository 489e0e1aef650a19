#include "parsers/paje/record.h"

#include "src/base/units.h"

#define BIT(field) (1u << (field))
#define ON_CONTAINER (BIT(FIELD_TIME) | BIT(FIELD_TYPE) | BIT(FIELD_CONTAINER))
#define WITH_VALUE (ON_CONTAINER | BIT(FIELD_VALUE))
#define LINK_END (WITH_VALUE | BIT(FIELD_PEER) | BIT(FIELD_KEY))

static const struct {
    const char *name;
    unsigned required;
} kinds[KIND_COUNT] = {
    [DEFINE_CONTAINER_TYPE] = {"PajeDefineContainerType", BIT(FIELD_NAME)},
    [DEFINE_STATE_TYPE] = {"PajeDefineStateType", BIT(FIELD_NAME)},
    [DEFINE_EVENT_TYPE] = {"PajeDefineEventType", BIT(FIELD_NAME)},
    [DEFINE_VARIABLE_TYPE] = {"PajeDefineVariableType", BIT(FIELD_NAME)},
    [DEFINE_LINK_TYPE] = {"PajeDefineLinkType", BIT(FIELD_NAME)},
    [DEFINE_VALUE] = {"PajeDefineEntityValue", BIT(FIELD_NAME) | BIT(FIELD_TYPE)},
    [TRACE_FILE] = {"PajeTraceFile", 0},
    [UNKNOWN_KIND] = {"", 0},
    [CREATE_CONTAINER] = {"PajeCreateContainer",
                          BIT(FIELD_TIME) | BIT(FIELD_NAME) | BIT(FIELD_CONTAINER)},
    [DESTROY_CONTAINER] = {"PajeDestroyContainer", BIT(FIELD_TIME) | BIT(FIELD_NAME)},
    [SET_STATE] = {"PajeSetState", WITH_VALUE},
    [PUSH_STATE] = {"PajePushState", WITH_VALUE},
    [POP_STATE] = {"PajePopState", ON_CONTAINER},
    [RESET_STATE] = {"PajeResetState", ON_CONTAINER},
    [NEW_EVENT] = {"PajeNewEvent", WITH_VALUE},
    [SET_VARIABLE] = {"PajeSetVariable", WITH_VALUE},
    [ADD_VARIABLE] = {"PajeAddVariable", WITH_VALUE},
    [SUB_VARIABLE] = {"PajeSubVariable", WITH_VALUE},
    [START_LINK] = {"PajeStartLink", LINK_END},
    [END_LINK] = {"PajeEndLink", LINK_END},
};

/* Each field's current name comes before those from before 2012. Files mix the two freely. */
static const struct {
    const char *name;
    enum paje_field field;
    enum paje_kind only_in; /* or KIND_COUNT */
} field_names[] = {
    {"Time", FIELD_TIME, KIND_COUNT},
    {"Name", FIELD_NAME, KIND_COUNT},
    {"Container", FIELD_NAME, DESTROY_CONTAINER},
    {"Type", FIELD_TYPE, KIND_COUNT},
    {"EntityType", FIELD_TYPE, KIND_COUNT},
    {"ContainerType", FIELD_TYPE, KIND_COUNT},
    {"Container", FIELD_CONTAINER, KIND_COUNT},
    {"Value", FIELD_VALUE, KIND_COUNT},
    {"StartContainer", FIELD_PEER, START_LINK},
    {"SourceContainer", FIELD_PEER, START_LINK},
    {"EndContainer", FIELD_PEER, END_LINK},
    {"DestContainer", FIELD_PEER, END_LINK},
    {"Key", FIELD_KEY, KIND_COUNT},
    {"Alias", FIELD_ALIAS, KIND_COUNT},
    {"Size", FIELD_SIZE, KIND_COUNT},
    {"Volume", FIELD_SIZE, KIND_COUNT},
    {"Filename", FIELD_FILENAME, KIND_COUNT},
};

/* A quoted token has no escapes. A lone ' is an ordinary character; a lone " takes the rest. */
static const char *take_quoted(const char *at, const char *end, struct str *token)
{
    const char *close = memchr(at + 1, *at, (size_t)(end - at - 1));
    if (!close && *at == '\'')
        return NULL;
    *token = str_between(at + 1, close ? close : end);
    return close ? close + 1 : end;
}

/* Looks at eight bytes at a time, since a loop over tokens of mixed lengths mispredicts. */
static inline const char *find_blank(const char *at, const char *end)
{
    while (at < end) {
        uint64_t word = word_at(at);
        uint64_t below =
            (word - EACH_BYTE * '!') & ~word & EACH_BYTE * 0x80; /* right up to its lowest bit */
        at += below ? __builtin_ctzll(below) / 8 : 8;
        if (below && (at >= end || is_blank(*at)))
            break;
        at += below != 0;
    }
    return MIN(at, end);
}

/* A # starts a comment only where a token would start, since Batsim puts it inside aliases. */
static inline __attribute__((always_inline)) bool next_token(struct str *line, struct str *token)
{
    const char *at = line->ptr, *end = at + line->len, *after = NULL;
    while (at < end && is_blank(*at))
        at++;
    if (at == end || *at == '#')
        return false;
    if (*at == '"' || *at == '\'')
        after = take_quoted(at, end, token);
    if (!after) {
        after = find_blank(at, end);
        *token = str_between(at, after);
    }
    *line = str_between(after, end);
    return true;
}

/*
 * Most lines are short, with no quotes and no comment. For those it returns a bit for each byte
 * that is in a token, so that no token waits for the end of the one before; for others, 0.
 */
static inline uint64_t find_plain_tokens(struct str line)
{
    if (line.len >= 64)
        return 0;
    uint64_t blanks = 0;
    sixteen_bytes marks = {0}; /* one just past the line only costs time */
    for (size_t at = 0; at < line.len; at += sizeof(sixteen_bytes)) {
        sixteen_bytes bytes = sixteen_at(line.ptr + at);
        blanks |= BITS_WHERE((bytes == ' ') | (bytes == '\t')) << at;
        marks |= (sixteen_bytes)((bytes == '"') | (bytes == '\'') | (bytes == '#'));
    }
    return bits_of(marks) ? 0 : ~blanks & (((uint64_t)1 << line.len) - 1);
}

/* The tokens of a line, by either way. */
struct tokens {
    struct str rest;       /* of a line that is not plain */
    const char *base;      /* of one that is */
    uint64_t starts, ends; /* a bit for each of its tokens that is left */
};

static inline struct tokens tokens_of(struct str line)
{
    uint64_t plain = find_plain_tokens(line);
    return (struct tokens){str_after(line, plain ? line.len : 0), line.ptr, plain & ~(plain << 1),
                           ~plain & plain << 1};
}

static inline __attribute__((always_inline)) bool take_token(struct tokens *tokens,
                                                             struct str *token)
{
    if (!tokens->starts)
        return next_token(&tokens->rest, token);
    *token = str_between(tokens->base + __builtin_ctzll(tokens->starts),
                         tokens->base + __builtin_ctzll(tokens->ends));
    tokens->starts &= tokens->starts - 1;
    tokens->ends &= tokens->ends - 1;
    return true;
}

bool paje_opens_block(struct str line)
{
    line = str_trim(line);
    if (!str_skip(&line, STR("%")))
        return false;
    line = str_trim(line);
    line = str_cut(&line, ' ');
    return str_is_folded(str_cut(&line, '\t'), "EventDef");
}

static void open_block(struct paje_reader *reader, struct str rest)
{
    struct str name, number;
    if (!next_token(&rest, &name) || !next_token(&rest, &number)) {
        input_fail(reader->in, "expected a kind of record and its number after %%EventDef");
        return;
    }
    paje_index_set(&reader->numbers, 0, number, reader->layouts.count);
    VEC_PUSH(reader->layouts, (struct paje_layout){0});
    struct paje_layout *layout = reader->open = &VEC_LAST(reader->layouts);
    layout->kind = UNKNOWN_KIND;
    for (enum paje_kind kind = 0; kind < KIND_COUNT; kind++)
        if (str_is_folded(name, kinds[kind].name))
            layout->kind = kind;
    layout->lacking = kinds[layout->kind].required;
}

static bool name_applies(size_t i, enum paje_kind kind)
{
    return field_names[i].only_in == KIND_COUNT || field_names[i].only_in == kind;
}

/* The declared type of a field is not read: writers do not keep to it. */
static void add_field(struct paje_layout *layout, struct str name)
{
    enum paje_field field = FIELD_UNUSED;
    for (size_t i = 0; i < COUNT_OF(field_names) && field == FIELD_UNUSED; i++)
        if (name_applies(i, layout->kind) && str_is_folded(name, field_names[i].name) &&
            (field_names[i].field >= FIELD_ALIAS || layout->lacking & BIT(field_names[i].field)))
            field = field_names[i].field;
    VEC_PUSH(layout->fields, (uint8_t)field);
    layout->lacking &= ~BIT(field);
    if (field <= FIELD_ALIAS)
        layout->needed = layout->fields.count;
}

static void read_header_line(struct paje_reader *reader, struct str rest)
{
    struct str word;
    if (!next_token(&rest, &word))
        return;
    if (str_is_folded(word, "EventDef"))
        open_block(reader, rest);
    else if (str_is_folded(word, "EndEventDef"))
        reader->open = NULL;
    else if (reader->open)
        add_field(reader->open, word);
    else
        diag_count(reader->in->diag, "skipped % lines outside any %EventDef block");
}

static void read_comment(struct paje_reader *reader, struct str line)
{
    line = str_trim(line);
    if (!reader->generator && str_skip(&line, STR("#This file was generated using ")))
        reader->generator = str_dup(line);
}

static bool fail_on_layout(struct paje_reader *reader, const struct paje_layout *layout)
{
    size_t i = 0;
    while (!name_applies(i, layout->kind) || !(layout->lacking & BIT(field_names[i].field)))
        i++;
    return input_fail(reader->in, "the %%EventDef of this %s has no field %s",
                      kinds[layout->kind].name, field_names[i].name);
}

static bool drop_cut_line(struct input *in)
{
    diag_warn(in->diag, "the trace is cut short in line %s, which is left out",
              format_count((int64_t)in->diag->line).text);
    return false;
}

static bool split_fields(struct paje_reader *reader, const struct paje_layout *layout,
                         struct tokens line, struct paje_record *record)
{
    if (layout->lacking)
        return fail_on_layout(reader, layout);
    record->kind = layout->kind;
    for (enum paje_field field = FIELD_ALIAS; field < FIELD_UNUSED; field++)
        record->field[field] = (struct str){line.base, 0};
    size_t count = 0;
    while (count < layout->fields.count &&
           take_token(&line, &record->field[layout->fields.at[count]]))
        count++;
    if (count < layout->needed)
        return reader->in->unterminated
                   ? drop_cut_line(reader->in)
                   : input_fail(reader->in, "this %s has %zu fields, and its %%EventDef gives %zu",
                                kinds[layout->kind].name, count, layout->fields.count);
    if (layout->needed == layout->fields.count && take_token(&line, &record->field[FIELD_UNUSED]))
        diag_count(reader->in->diag, "lines have more fields than their %EventDef, which are "
                                     "ignored; a name with spaces needs quotes");
    return true;
}

/* Only a quote that starts a token opens anything. */
static bool ends_inside_quotes(struct str line)
{
    for (struct str token; (line = str_trim(line)).len;) {
        if (line.ptr[0] == '"' && !memchr(line.ptr + 1, '"', line.len - 1))
            return true;
        if (!next_token(&line, &token))
            break;
    }
    return false;
}

bool paje_next_record(struct paje_reader *reader, struct paje_record *record)
{
    struct input *in = reader->in;
    for (struct str line, number; input_line(in, &line);) {
        struct tokens tokens = tokens_of(line);
        if (!take_token(&tokens, &number)) {
            read_comment(reader, line);
            continue;
        }
        if (str_starts(number, STR("%"))) {
            read_header_line(reader, str_between(number.ptr + 1, line.ptr + line.len));
            continue;
        }
        reader->open = NULL;
        uint32_t id = paje_index_get(&reader->numbers, 0, number);
        if (in->unterminated && (id == NO_ID || ends_inside_quotes(tokens.rest)))
            return drop_cut_line(in);
        if (id != NO_ID)
            return split_fields(reader, &reader->layouts.at[id], tokens, record);
        diag_count(in->diag, "skipped lines that start with no number from an %EventDef");
    }
    return false;
}

void paje_reader_free(struct paje_reader *reader)
{
    for (size_t i = 0; i < reader->layouts.count; i++)
        free(reader->layouts.at[i].fields.at);
    free(reader->layouts.at);
    paje_index_free(&reader->numbers);
    free(reader->generator);
}
