/*
 * The debug output of HDF5's FastForward IOD plugin (src/H5VLiod*.c, 2014 to 2016). It has no
 * specification, no timestamps and no prefixes. Clients print to standard output and the server to
 * standard error, so a log holds either or both, among the application's own lines.
 *
 * It is more than a rules file can say: one object's id is decimal in some lines and hex in others,
 * and one fault prints up to three lines.
 */
#include <inttypes.h>

#include "parsers/common/cells.h"
#include "parsers/common/ledger.h"
#include "parsers/format.h"
#include "src/base/pattern.h"

enum object_form { AS_WRITTEN, IN_HEX, VERSION_NUMBER, TRANSACTION };
enum { OPERATION_GROUP = 1, OBJECT_GROUP = 2 };

struct shape {
    const char *pattern; /* for the start of a line: the operation, then perhaps the object */
    enum object_form form;
};

/* The first shape that fits counts. Every line from a client names its task, an "axe". */
static const struct shape client_shapes[] = {
    {"((?:Prefetch|Evict) object) ([0-9a-f]+) at tr ", AS_WRITTEN},
    {"(Read Context \\w+), version (\\d+)", VERSION_NUMBER},
    {"(Transaction (?:start|Finish|Abort|Set Dependency|Skip)), (?:number |tr )?(\\d+)",
     TRANSACTION},
    {"(File Create) (.*) IOD ROOT ID \\d", AS_WRITTEN},
    {"(File Open) (.*) axe id \\d", AS_WRITTEN},
    {"(File Close) Root ID (\\d+)", IN_HEX},
    {"(\\w+ Close|Attribute (?:Read|Write)|Anon Dataset Create|View Create) (?:at )?IOD ID (\\d+)",
     IN_HEX},
    {"((?:Group|Map|Dataset|Attribute) Create|Datatype Commit) (.*?),? IOD ID \\d", AS_WRITTEN},
    {"((?:Group|Dataset|Datatype|Attribute|Map) Open) (.*) LOC ID \\d", AS_WRITTEN},
    {"(Attribute (?:Remove|Exists)) loc (?>.*? name )(.*), axe id \\d", AS_WRITTEN},
    {"(Attribute Rename) (?>(.*?) to ).* LOC ID \\d", AS_WRITTEN},
    {"((?:Link|Object|Attribute) [A-Za-z_ ]{1,20}) axe \\d+: (.*) ID \\w+$", AS_WRITTEN},
    {"([A-Za-z ]{1,20} open by token) \\d+: ID (\\w+)$", IN_HEX},
    {"(Dataset (?:Read|Write|GET size|Set Extent)|MAP (?:Get count|Get|EXISTS|DELETE|set)|"
     "Link Create (?:Hard|Soft)|(?:Set|Get|Remove) index info)\\b.*axe id \\d",
     AS_WRITTEN},
};

static const struct shape server_shapes[] = {
    {"((?:Exact Acquire|Next Acquire|Release|Persist) Read Context) (\\d+)$", VERSION_NUMBER},
    {"(Snapshot) .* with Read Context (\\d+)$", VERSION_NUMBER},
    {"(Acquire LAST Read Context)$", AS_WRITTEN},
    {"(Transaction (?:Start|Finish|Acquire after Finish|Set_Dependency)|Aborting Transaction) "
     "(\\d+)(?: on \\d+)?$",
     TRANSACTION},
    {"(Transaction Skip) \\d+ starting at (\\d+)$", TRANSACTION},
    {"((?:Prefetch|Evict) Object) \\(OID ([0-9a-f]+) OH ", AS_WRITTEN},
    {"(Start (?i:dataset|attribute|map|view) \\w+) (?:Key -?\\d+ )?on (?:OH \\d+ )?OID ([0-9a-f]+)",
     AS_WRITTEN},
    {"(Start Object Open by token) = ([0-9a-f]+)", AS_WRITTEN},
    {"(Start (?:dataset|group|map|attribute) create|Start datatype commit) (.*) at \\d+"
     "(?: with ID .*)?$",
     AS_WRITTEN},
    {"(Start (?:dataset|group|map|datatype) open) (.*) at \\(OH ", AS_WRITTEN},
    {"(Start attribute open) (?>(.*?) at ).*\\(OH ", AS_WRITTEN},
    {"(Start Object [A-Za-z ]{1,20}?) on (.*) \\(OH ", AS_WRITTEN},
    {"(Start file create) (.*) with MDKV ", AS_WRITTEN},
    {"(Start file open) (.*) -?\\d+ -?\\d+$", AS_WRITTEN},
    {"(Start link Exists) for (.*) on CV ", AS_WRITTEN},
    {"(Start link Remove) (.*) at \\(", AS_WRITTEN},
    {"(Start attribute Remove) (.+)", AS_WRITTEN},
    {"(Start attribute Rename) (.*?) to ", AS_WRITTEN},
    {"(Start attribute Exists) (?=.* on CV )(.*)/", AS_WRITTEN},
    {"(Link Get_(?:Info|val)) on link (.+)", AS_WRITTEN},
    /* The rarer ones. Naming a kind of object keeps out the application's "Start ..." lines. */
    {"(Start (?i:file|group|dataset|dset|datatype|attribute|map|link|object|view|index|analysis)"
     "(?: (?!(?:on|at|for|with)\\b)[A-Za-z_]+\\b){1,3})",
     AS_WRITTEN},
};

#define ERRNO "(-?\\d+ \\([^()]*\\))\\."

/* In each branch the first group is the message and the second the cause. Either may be empty. */
static const char failure_pattern[] =
    "^(?|()" ERRNO "$"
    "|(?:\\S+:\\d+\\s+)?(?=-?\\d+ \\([^()]*\\)\\. --- (.+))" ERRNO
    "|(can't .*?|Retry failed\\.*) " ERRNO "$"
    "|()ret: (-?\\d+ error: .*)"
    "|(Errrr\\.+ [^.]*|FAILED [^,]*)"
    "|((?:[Cc]an't|[Ff]ailed) .*|DSET open FAILED|Operation Failed!|Data Corruption detected.*))";
enum { MESSAGE_GROUP = 1, CAUSE_GROUP = 2 };

enum { SHAPES = COUNT_OF(client_shapes) + COUNT_OF(server_shapes) };

struct grammar {
    struct pattern *patterns[SHAPES];
};

/* Adjacent lines of failure, which count as one. */
struct fault {
    bool open;
    struct strbuf message, cause;
};

struct parser {
    struct builder *builder;
    struct grammar grammar;
    struct pattern *failure;
    uint32_t events, failures;
    struct fault fault;
    struct strbuf line, operation, object;
};

static bool is_client(size_t shape)
{
    return shape < COUNT_OF(client_shapes);
}

static const struct shape *shape_at(size_t shape)
{
    return is_client(shape) ? &client_shapes[shape]
                            : &server_shapes[shape - COUNT_OF(client_shapes)];
}

static void grammar_init(struct grammar *grammar, struct diag *diag)
{
    for (size_t i = 0; i < SHAPES; i++) {
        char *anchored = xformat("^%s", shape_at(i)->pattern);
        grammar->patterns[i] = pattern_compile(anchored, PATTERN_BYTES, diag);
        free(anchored);
    }
}

static void grammar_free(struct grammar *grammar)
{
    for (size_t i = 0; i < SHAPES; i++)
        pattern_free(grammar->patterns[i]);
}

/* The shape of a line, or SHAPES if it is no operation. */
static size_t find_shape(struct grammar *grammar, struct str line, struct diag *diag)
{
    if (!line.len || line.ptr[0] < 'A' || line.ptr[0] > 'Z' || str_starts(line, STR("Done ")))
        return SHAPES;
    size_t shape = 0;
    while (shape < SHAPES && !pattern_match(grammar->patterns[shape], line, diag))
        shape++;
    return shape;
}

/* Words that only this log has. Looking for them first spares other files the patterns. */
static bool has_jargon(struct str text)
{
    static const char *const jargon[] = {"axe id ", "Read Context", "OH ", "with MDKV",
                                         "Done with Transaction"};
    for (size_t i = 0; i < COUNT_OF(jargon); i++)
        if (str_find(text, str_of(jargon[i])))
            return true;
    return false;
}

static enum confidence hdf5_iod_sniff(struct str head, bool whole)
{
    (void)whole;
    if (!has_jargon(head))
        return SNIFF_NO;
    struct diag diag = {0};
    struct grammar grammar;
    grammar_init(&grammar, &diag);
    size_t lines = 0, operations = 0;
    for (struct str line; operations < 2 && !diag.failed && str_next_line(&head, &line);) {
        line = str_trim(line);
        lines += line.len > 0;
        bool is_stack = line.len && memchr(line.ptr, ';', line.len); /* as this log exports to */
        operations += !is_stack && find_shape(&grammar, line, &diag) < SHAPES;
    }
    grammar_free(&grammar);
    return operations == 2 || (operations && lines <= 3) ? SNIFF_LIKELY : SNIFF_NO;
}

static bool to_u64(struct str digits, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.len; i++)
        if (!is_digit(digits.ptr[i]) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, digits.ptr[i] - '0', value))
            return false;
    return true;
}

/*
 * Since 2016 a dataset opened by token has its id in hex already. Ids carry their type in their top
 * bits, so such an id has 16 digits, and at least 19 in decimal.
 */
static void add_id(struct strbuf *out, struct str operation, struct str id)
{
    uint64_t value;
    if ((id.len == 16 && str_is(operation, "Dataset open by token")) || !to_u64(id, &value))
        strbuf_add(out, id);
    else
        strbuf_printf(out, "%" PRIx64, value);
}

static void add_operation(struct parser *parser, size_t shape)
{
    struct str operation = pattern_group(parser->grammar.patterns[shape], OPERATION_GROUP);
    struct str object = pattern_group(parser->grammar.patterns[shape], OBJECT_GROUP);
    enum object_form form = shape_at(shape)->form;
    strbuf_truncate(&parser->operation, 0);
    strbuf_add(&parser->operation, operation);
    strbuf_puts(&parser->operation, is_client(shape) ? "" : " (server)");
    strbuf_truncate(&parser->object, 0);
    strbuf_puts(&parser->object, form == VERSION_NUMBER ? "version "
                                 : form == TRANSACTION  ? "tr "
                                                        : "");
    if (form == IN_HEX)
        add_id(&parser->object, operation, object);
    else
        strbuf_add(&parser->object, object);
    ledger_add(
        parser->builder, ROOT, parser->events,
        (struct ledger_entry){strbuf_str(&parser->operation), strbuf_str(&parser->object), 1, 1});
}

static void extend_fault(struct parser *parser)
{
    struct fault *fault = &parser->fault;
    struct str message = pattern_group(parser->failure, MESSAGE_GROUP);
    while (str_ends(message, STR(".")))
        message.len--;
    fault->open = true;
    if (!fault->message.count)
        strbuf_add(&fault->message, message);
    if (!fault->cause.count)
        strbuf_add(&fault->cause, pattern_group(parser->failure, CAUSE_GROUP));
}

static void end_fault(struct parser *parser)
{
    struct fault *fault = &parser->fault;
    if (!fault->open)
        return;
    struct str name = fault->message.count ? strbuf_str(&fault->message) : STR("[no message]");
    ledger_add(parser->builder, ROOT, parser->failures, (struct ledger_entry){name, STR(""), 1, 1});
    builder_meta(parser->builder, name, strbuf_str(&fault->cause));
    fault->open = false;
    strbuf_truncate(&fault->message, 0);
    strbuf_truncate(&fault->cause, 0);
}

/* The message that follows a bare errno may say anything, unless it is the log going on. */
static bool names_fault(const struct fault *fault, struct str line)
{
    return fault->open && !fault->message.count && !str_starts(line, STR("Done with")) &&
           !str_starts(line, STR("Retry ")) && !str_starts(line, STR("Operation "));
}

static void read_line(struct parser *parser, struct str line)
{
    struct diag *diag = builder_diag(parser->builder);
    size_t shape = find_shape(&parser->grammar, line, diag);
    if (shape < SHAPES) {
        end_fault(parser);
        add_operation(parser, shape);
    } else if (pattern_match(parser->failure, line, diag)) {
        extend_fault(parser);
    } else if (names_fault(&parser->fault, line)) {
        strbuf_add(&parser->fault.message, line);
    } else {
        end_fault(parser);
        builder_count(parser->builder, "skipped_lines", 1);
        if (str_find(line, STR("axe id ")))
            diag_count(diag, "skipped lines that have an axe id and are no known operation");
    }
}

static void hdf5_iod_parse(struct input *in, struct builder *builder,
                           const struct read_options *options)
{
    (void)options;
    struct parser parser = {.builder = builder};
    grammar_init(&parser.grammar, in->diag);
    parser.failure = pattern_compile(failure_pattern, PATTERN_BYTES, in->diag);
    parser.events = builder_metric(builder, STR("events"), UNIT_COUNT);
    parser.failures = builder_metric(builder, STR("failures"), UNIT_COUNT);
    builder_describe(builder, parser.events, "operations begun, whether or not they failed");
    builder_describe(builder, parser.failures, "faults, each counted once however it is reported");
    for (struct str line; cell_next_line(in, &parser.line, &line);)
        if ((line = str_trim(line)).len)
            read_line(&parser, line);
    end_fault(&parser);

    diag_leave_place(in->diag);
    int64_t failures = builder_total(builder, parser.failures);
    if (!builder_total(builder, parser.events))
        input_fail(in, "found no operation of HDF5's IOD plugin");
    if (failures)
        builder_note(builder, "The log reports failures (%s); see --metric failures.",
                     format_count(failures).text);
    grammar_free(&parser.grammar);
    pattern_free(parser.failure);
    free(parser.fault.message.at);
    free(parser.fault.cause.at);
    free(parser.line.at);
    free(parser.operation.at);
    free(parser.object.at);
}

const struct format format_hdf5_iod = {
    .name = "hdf5-iod",
    .summary = "debug output of HDF5's FastForward IOD plugin",
    .is_log = true,
    .sniff = hdf5_iod_sniff,
    .parse = hdf5_iod_parse,
};
