/*
 * Nothing in the text declares its fields, and the command and the symbol are free text. A header
 * is therefore read outwards from its time or its event. Where that leaves two readings of a
 * number, its padding decides: perf prints an address 16 wide, a period 10, and an id at least 5.
 */
#include "parsers/perf_script/lines.h"

#include <ctype.h>

#include "parsers/perf_script/later_fields.h"
#include "parsers/perf_script/sources.h"

/* Each with the blank that separates it from the field before. */
enum { ADDRESS_WIDTH = 17, PERIOD_WIDTH = 11, ID_WIDTH = 6 };

struct word {
    struct str text;
    size_t width; /* with the blanks before it */
};

static struct word take_first(struct str *line)
{
    size_t start = 0;
    while (start < line->len && is_blank(line->ptr[start]))
        start++;
    size_t end = start;
    while (end < line->len && !is_blank(line->ptr[end]))
        end++;
    struct word word = {{line->ptr + start, end - start}, end};
    *line = str_after(*line, end);
    return word;
}

/* `line` must not end in a blank, and is left so. */
static struct word take_last(struct str *line)
{
    size_t end = line->len, start = end;
    while (start && !is_blank(line->ptr[start - 1]))
        start--;
    line->len = start;
    while (line->len && is_blank(line->ptr[line->len - 1]))
        line->len--;
    return (struct word){{line->ptr + start, end - start}, end - line->len};
}

static struct word peek_last(struct str line)
{
    return take_last(&line);
}

static bool made_of(struct str text, const char *allowed)
{
    for (size_t i = 0; i < text.len; i++)
        if (!text.ptr[i] || !strchr(allowed, text.ptr[i]))
            return false;
    return text.len > 0;
}

static bool is_decimal(struct str text)
{
    size_t digits = 0;
    while (digits < text.len && is_digit(text.ptr[digits]))
        digits++;
    return digits && digits == text.len;
}

static bool is_address(struct str text)
{
    return text.len <= 16 && made_of(text, "0123456789abcdefABCDEF");
}

static struct str without_offset(struct str name)
{
    const char *plus = name.len ? memrchr(name.ptr, '+', name.len) : NULL;
    if (!plus)
        return name;
    struct str offset = str_between(plus, name.ptr + name.len);
    return str_skip(&offset, STR("+0x")) && is_address(offset) ? str_between(name.ptr, plus) : name;
}

/* Fields such as insn and iregs follow the module. */
static struct str without_later_fields(struct str text)
{
    const char *open = str_find(text, STR(" (/"));
    open = open ? open : str_find(text, STR(" (["));
    if (!open || str_ends(text, STR(")")))
        return text;
    const char *close = memrchr(open, ')', (size_t)(text.ptr + text.len - open));
    return close ? str_between(text.ptr, close + 1) : text;
}

/* Symbols and modules both hold parentheses, so the module's are balanced from the end. */
static struct str take_module(struct str *text)
{
    if (!str_ends(*text, STR(")")))
        return STR("");
    size_t open = text->len - 1;
    for (size_t depth = 1; depth && open;) {
        char c = text->ptr[--open];
        depth = depth + (c == ')') - (c == '(');
    }
    if (text->ptr[open] != '(' || (open && !is_blank(text->ptr[open - 1])))
        return STR("");
    struct str module = {text->ptr + open + 1, text->len - open - 2};
    *text = str_trim((struct str){text->ptr, open});
    return module;
}

bool perf_read_frame(struct str line, struct perf_frame *frame)
{
    struct str whole = line, address = take_first(&line).text;
    str_skip(&address, STR("0x"));
    if (!is_address(address))
        return false;
    line = without_later_fields(str_trim(line));
    struct str module = without_offset(take_module(&line));
    *frame = (struct perf_frame){whole, address, without_offset(line),
                                 str_is(module, "inlined") ? STR("") : module};
    return true;
}

/*
 * Reads the frame that may end a header, and returns what precedes it. A data address or the text
 * of a tracepoint can come first, and the target of a branch after it.
 */
static struct str take_trailing_frame(struct str text, struct perf_frame *frame)
{
    const char *arrow = str_find(text, STR(" => "));
    if (arrow)
        text = str_between(text.ptr, arrow);
    const char *start = NULL, *end = NULL;
    for (struct str rest = text; rest.len;) {
        const char *before = rest.ptr;
        struct word word = take_first(&rest);
        if (start && perf_opens_later_fields(word.text))
            break;
        bool address = word.width >= ADDRESS_WIDTH - 1 && is_address(word.text);
        if (address && word.width >= ADDRESS_WIDTH)
            start = before;
        /* A physical address has no blank of its own before it. */
        if (start == before || (start && !address && !perf_is_later_field(word.text)))
            end = word.text.len ? rest.ptr : end;
    }
    if (!start)
        return text;
    perf_read_frame(str_between(start, end), frame);
    return str_between(text.ptr, start);
}

static void read_rest(struct str rest, struct perf_header *header)
{
    struct perf_frame frame = {0};
    struct str before = str_trim(take_trailing_frame(rest, &frame));
    bool in_place = frame.address.len && (!before.len || is_address(before));
    if (!frame.address.len)
        perf_read_frame(rest, &frame);
    /* Anywhere else, only a module tells a frame from a number in a tracepoint's text. */
    if (in_place || (frame.module.len && !made_of(frame.module, "0123456789abcdefx, ")))
        header->frame = frame;
}

static bool is_cpu(struct str text)
{
    return str_skip(&text, STR("[")) && str_ends(text, STR("]")) &&
           made_of((struct str){text.ptr, text.len - 1}, "-0123456789");
}

static bool is_id(struct str text)
{
    return is_decimal(text) || str_is(text, "-1");
}

static bool is_id_pair(struct str text)
{
    return is_id(str_cut(&text, '/')) && is_id(text);
}

static bool is_time(struct str text)
{
    if (!str_ends(text, STR(":")))
        return false;
    text.len--;
    return is_decimal(str_cut(&text, '.')) && is_decimal(text);
}

static bool is_event(struct str text)
{
    return text.len > 1 && text.ptr[text.len - 1] == ':' && isalnum((unsigned char)text.ptr[0]);
}

static bool is_side_band(struct str text)
{
    return str_starts(text, STR("PERF_RECORD_"));
}

/* Without a time between them, a period stands where an id might. */
static void take_period(struct str *front, struct perf_header *header)
{
    struct str rest = *front;
    struct word last = take_last(&rest);
    struct str before = peek_last(rest).text;
    bool follows_id = is_cpu(before) || is_id_pair(before) || (is_id(before) && before.len > 3);
    if (is_decimal(last.text) && (follows_id || last.width >= PERIOD_WIDTH - !rest.len)) {
        header->period = last.text;
        *front = rest;
    }
}

/* What precedes the time: command, ids, processor, mode letters, and date and time of day. */
static void read_front(struct str front, struct perf_header *header)
{
    while (front.len && is_blank(front.ptr[front.len - 1]))
        front.len--;
    if (!header->time.len)
        take_period(&front, header);

    struct str rest = front, word = take_last(&rest).text;
    if (word.len > 8 && word.ptr[2] == ':' && made_of(word, "0123456789:.")) {
        take_last(&rest);
        front = rest;
        word = take_last(&rest).text;
    }
    struct str before = peek_last(rest).text;
    if (made_of(word, "KUHGgMESp") && (is_cpu(before) || is_id(before) || is_id_pair(before)))
        front = rest;
    if (is_cpu(peek_last(front).text))
        header->cpu = take_last(&front).text;

    struct word ids = peek_last(front);
    bool anchored = header->time.len || header->event.len;
    if (is_id_pair(ids.text)) {
        header->process = str_cut(&ids.text, '/');
        header->thread = ids.text;
    } else if (is_id(ids.text) && (anchored || ids.width >= ID_WIDTH || ids.width == front.len)) {
        header->thread = ids.text;
    }
    if (header->thread.len)
        take_last(&front);
    header->command = str_trim(front);
}

/* What follows the time: period, event and the rest. */
static void read_back(struct str back, struct perf_header *header)
{
    struct str rest = back;
    struct word word = take_first(&rest);
    if (is_decimal(word.text)) {
        struct str after = rest;
        struct word next = take_first(&after);
        if (is_event(next.text) || word.width < ADDRESS_WIDTH) {
            header->period = word.text;
            back = rest;
            rest = after;
            word = next;
        }
    }
    header->side_band = is_side_band(word.text);
    if (header->side_band) {
        header->event = word.text;
        return;
    }
    if (is_event(word.text)) {
        header->event = (struct str){word.text.ptr, word.text.len - 1};
        back = rest;
    }
    if (str_trim(back).len)
        read_rest(back, header);
}

bool perf_read_header(struct str line, struct perf_header *header)
{
    *header = (struct perf_header){0};
    const char *event = NULL;
    for (struct str rest = line; rest.len;) {
        struct str word = take_first(&rest).text;
        if (is_time(word)) {
            header->time = (struct str){word.ptr, word.len - 1};
            read_back(rest, header);
            read_front(str_between(line.ptr, word.ptr), header);
            return true;
        }
        if (!event && (is_event(word) || is_side_band(word)))
            event = word.ptr;
    }
    if (!event)
        return false;
    read_back(str_between(event, line.ptr + line.len), header);
    read_front(str_between(line.ptr, event), header);
    return true;
}

void perf_read_bare_header(struct str line, struct perf_header *header)
{
    *header = (struct perf_header){0};
    read_front(take_trailing_frame(line, &header->frame), header);
}

bool perf_ends_stack(struct str line, bool lone_address)
{
    bool found = false;
    for (size_t addresses = 0; str_trim(line).len;) {
        struct word word = take_first(&line);
        if (perf_opens_later_fields(word.text))
            return true;
        if (perf_is_later_field(word.text))
            found = true;
        else if (is_address(word.text) && !addresses++)
            found |=
                lone_address || (word.width == ADDRESS_WIDTH - 1 && word.text.len < word.width);
        else
            return false;
    }
    return found;
}

bool perf_is_comment(struct str line)
{
    struct perf_header header;
    return str_starts(line, STR("#")) &&
           (str_starts(line, STR("# ")) || !perf_read_header(line, &header) || !header.time.len);
}

static bool names_a_module(const struct perf_frame *frame)
{
    return frame->module.len && strchr("/[", frame->module.ptr[0]);
}

/* Stricter than perf_read_frame: many lines start with a word that could be an address. */
static bool is_surely_a_frame(struct str line, bool after_header)
{
    struct perf_frame frame;
    if (!perf_read_frame(line, &frame))
        return false;
    bool padded = line.ptr[0] == '\t' && take_first(&line).width == ADDRESS_WIDTH;
    return padded || names_a_module(&frame) || (after_header && frame.module.len);
}

enum confidence perf_sniff(struct str head, bool whole)
{
    enum { LINES_SEEN = 200 };
    size_t typical = 0, others = 0;
    bool in_stack = false, after_header = false;
    struct str line;
    while (typical + others < LINES_SEEN && str_next_line(&head, &line) && (whole || head.len)) {
        struct perf_header header;
        if (!str_trim(line).len || perf_is_comment(line)) {
            in_stack = after_header = false;
        } else if (perf_read_header(line, &header) && header.time.len) {
            bool complete = header.thread.len && (header.event.len || header.frame.symbol.len);
            typical += complete || names_a_module(&header.frame);
            after_header = true;
        } else if (is_surely_a_frame(line, after_header)) {
            typical++;
            in_stack = true;
        } else if (!perf_is_source_line(line)) {
            /* bpftrace prints frames as perf does, and closes each stack with its count. */
            if (in_stack && str_starts(line, STR("]: ")))
                return SNIFF_NO;
            if (!header.event.len)
                perf_read_bare_header(line, &header);
            *(names_a_module(&header.frame) ? &typical : &others) += 1;
        }
    }
    return typical && typical >= others ? SNIFF_LIKELY : SNIFF_NO;
}
