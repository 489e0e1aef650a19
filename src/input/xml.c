#include "src/input/xml.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <pthread.h>

#include "src/base/bounds.h"
#include "src/base/units.h"

/* libxml2's time grows with the square of a tag's attributes, and of the namespaces in scope. */
enum { CHUNK = 64 << 10, MAX_MARKUP = 256 << 10, MAX_ATTRIBUTES = 256, MAX_NAMESPACES = 1000 };
/* Elements around and inside those that stand for the frames of the deepest stack. */
enum { WRAPPING_DEPTH = 8 };
/* libxml2 gives five pointers for each attribute. */
enum { ATTRIBUTE_NAME, ATTRIBUTE_PREFIX, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END, ATTRIBUTE_FIELDS };

struct xml_reader {
    struct diag *diag;
    const struct xml_handler *handler;
    void *context;
    xmlParserCtxtPtr parser;
    uint64_t lines_before; /* blank ones, which libxml2 does not allow before the declaration */
    int64_t depth;
    int namespaces;
    size_t pending; /* bytes given to libxml2 since it last reported something */
    bool ending, cut;
    struct strbuf text;
};

/* Called first by each callback. False once there is an error, which also stops libxml2. */
static bool proceed(struct xml_reader *reader)
{
    reader->pending = 0;
    if (reader->diag->failed)
        xmlStopParser(reader->parser);
    else
        reader->diag->line = reader->lines_before + (unsigned)xmlSAX2GetLineNumber(reader->parser);
    return !reader->diag->failed;
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int defaulted, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespaces, (void)defaulted;
    struct xml_reader *reader = context;
    /* At the end of a cut file, libxml2 reports a tag that lacks the rest of its attributes. */
    if (!proceed(reader) || (reader->ending && reader->depth))
        return;
    reader->namespaces += namespace_count;
    strbuf_truncate(&reader->text, 0);
    if (reader->depth >= MAX_STACK_DEPTH + WRAPPING_DEPTH)
        diag_fail(reader->diag, "the XML is nested deeper than the limit of %s levels",
                  format_count(MAX_STACK_DEPTH).text);
    else if (attribute_count > MAX_ATTRIBUTES || reader->namespaces > MAX_NAMESPACES)
        diag_fail(reader->diag,
                  "the XML passes the limit of %d attributes in a tag, or of %d "
                  "namespaces",
                  MAX_ATTRIBUTES, MAX_NAMESPACES);
    else
        reader->handler->open(reader->context,
                              &(struct xml_element){str_of((const char *)name), reader->depth++,
                                                    (size_t)attribute_count, attributes});
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct xml_reader *reader = context;
    if (!proceed(reader) || reader->cut)
        return;
    struct xml_element element = {.name = str_of((const char *)name), .depth = --reader->depth};
    if (reader->handler->close)
        reader->handler->close(reader->context, &element, strbuf_str(&reader->text));
    strbuf_truncate(&reader->text, 0);
}

static void on_text(void *context, const xmlChar *text, int length)
{
    struct xml_reader *reader = context;
    if (!proceed(reader) || !reader->handler->close)
        return;
    if (reader->text.count > MAX_LINE_BYTES)
        diag_fail(reader->diag, "a text is longer than the limit of %zu MB", MAX_LINE_BYTES >> 20);
    else
        strbuf_add(&reader->text, (struct str){(const char *)text, (size_t)length});
}

/* Entities and default attributes can only be declared here, as no outside DTD is loaded. */
static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    struct xml_reader *reader = context;
    if (proceed(reader) && *reader->parser->input->cur == '[') {
        diag_fail(reader->diag, "the XML declares entities or other markup in its DOCTYPE, which "
                                "no profiler does; they are refused, as they can grow without end");
        xmlStopParser(reader->parser);
    }
}

static void report(struct xml_reader *reader, const xmlError *error)
{
    if (error->code == XML_ERR_NO_MEMORY)
        mem_exhausted();
    if (error->level != XML_ERR_FATAL || reader->diag->failed || reader->cut)
        return;
    reader->diag->line = reader->lines_before + (unsigned)error->line;
    reader->cut = reader->ending && reader->depth;
    struct str message = str_of(error->message ? error->message : "");
    bool encoding = str_find(message, STR("UTF-8")) || str_find(message, STR("ncoding"));
    message = str_cut(&message, '\n');
    if (reader->cut)
        diag_warn(reader->diag,
                  "the file is cut short: it ends at line %" PRIu64 ", inside an "
                  "XML element",
                  reader->diag->line);
    else
        diag_fail(reader->diag, "bad XML: %.*s%s", (int)MIN(message.len, 200), message.ptr,
                  encoding ? "; name the file's encoding with --encoding" : "");
}

#if LIBXML_VERSION >= 21200
static void on_error(void *context, const xmlError *error)
#else
static void on_error(void *context, xmlError *error)
#endif
{
    report(context, error);
}

static uint64_t skip_blank_lines(struct input *in)
{
    uint64_t lines = 0;
    for (struct str next;
         (next = input_peek(in, 1)).len && !str_trim((struct str){next.ptr, 1}).len;
         input_skip(in, 1))
        lines += next.ptr[0] == '\n';
    return lines;
}

static void feed(struct xml_reader *reader, struct input *in)
{
    for (struct str chunk; (chunk = input_peek(in, CHUNK)).len; input_skip(in, chunk.len)) {
        chunk.len = MIN(chunk.len, CHUNK);
        reader->pending += chunk.len;
        if (xmlParseChunk(reader->parser, chunk.ptr, (int)chunk.len, 0) &&
            reader->parser->disableSAX)
            input_fail(in, "bad XML: its bytes are not in the encoding that it declares; name the "
                           "right one with --encoding");
        if (reader->pending > MAX_MARKUP)
            input_fail(in, "an XML tag or comment is longer than the limit of %d kB",
                       MAX_MARKUP >> 10);
    }
    reader->ending = true;
    if (input_ok(in))
        xmlParseChunk(reader->parser, NULL, 0, 1);
}

void xml_read(struct input *in, const struct xml_handler *handler, void *context)
{
    xmlSAXHandler callbacks = {.initialized = XML_SAX2_MAGIC,
                               .startElementNs = on_open,
                               .endElementNs = on_close,
                               .characters = on_text,
                               .ignorableWhitespace = on_text,
                               .cdataBlock = on_text,
                               .internalSubset = on_doctype,
                               .serror = on_error};
    struct xml_reader reader = {.diag = in->diag,
                                .handler = handler,
                                .context = context,
                                .lines_before = skip_blank_lines(in)};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    /* Faults of encoding go to the thread's handler, which would otherwise print them. */
    xmlSetStructuredErrorFunc(&reader, on_error);
    reader.parser = mem_check(xmlCreatePushParserCtxt(&callbacks, &reader, NULL, 0, NULL));
    /* NOENT decodes &amp; in attributes. HUGE lifts the limit on depth, which we set ourselves. */
    xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE |
                                         (in->recoded ? XML_PARSE_IGNORE_ENC : 0));
    feed(&reader, in);
    xmlFreeDoc(reader.parser->myDoc);
    xmlFreeParserCtxt(reader.parser);
    xmlSetStructuredErrorFunc(NULL, NULL);
    free(reader.text.at);
}

struct str xml_attribute(const struct xml_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *const *fields = (const char *const *)element->attributes + i * ATTRIBUTE_FIELDS;
        if ((fields[ATTRIBUTE_NAME][0] | 0x20) == (name[0] | 0x20) &&
            strcasecmp(fields[ATTRIBUTE_NAME], name) == 0)
            return str_between(fields[ATTRIBUTE_VALUE], fields[ATTRIBUTE_END]);
    }
    return (struct str){0};
}

struct str xml_prefixed_attribute(const struct xml_element *element, const char *prefix,
                                  const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *const *fields = (const char *const *)element->attributes + i * ATTRIBUTE_FIELDS;
        if (fields[ATTRIBUTE_PREFIX] && strcmp(fields[ATTRIBUTE_PREFIX], prefix) == 0 &&
            strcmp(fields[ATTRIBUTE_NAME], name) == 0)
            return str_between(fields[ATTRIBUTE_VALUE], fields[ATTRIBUTE_END]);
    }
    return (struct str){0};
}

/* What follows the first `end` in the text, or nothing. */
static struct str skip_past(struct str text, struct str end)
{
    const char *found = str_find(text, end);
    return found ? str_between(found + end.len, text.ptr + text.len) : STR("");
}

struct str xml_from_root(struct str head)
{
    for (;;) {
        head = str_trim(head);
        if (str_starts(head, STR("<!--")))
            head = skip_past(head, STR("-->"));
        else if (str_starts(head, STR("<?")) || str_starts(head, STR("]")))
            head = skip_past(head, STR(">"));
        else if (!str_starts(head, STR("<!")))
            return str_starts(head, STR("<")) ? head : STR("");
        else {
            /* A DOCTYPE's declarations are stepped over one by one, so that its refusal is told. */
            size_t at = 2;
            while (at < head.len && head.ptr[at] != '>' && head.ptr[at] != '[')
                at++;
            head = str_after(head, MIN(at + 1, head.len));
        }
    }
}

bool xml_is_next(struct input *in)
{
    return xml_from_root(input_peek(in, CHUNK)).len;
}

bool xml_starts_with(struct str text, const char *name)
{
    return str_skip(&text, STR("<")) && str_skip(&text, str_of(name)) && text.len &&
           strchr(" \t\r\n/>", text.ptr[0]);
}
