/*
 * The metadata is a string table and then a tree of elements with attributes, much like XML:
 * root > metadata > class > field > annotation. A class may be used before it is declared.
 */
#include "parsers/jfr/schema.h"

#include "src/base/units.h"

enum { DEEPEST_ELEMENT = 32 };

static const struct {
    const char *name;
    enum jfr_slot slot;
} slot_names[] = {
    {"allocationSize", F_ALLOCATION_SIZE},
    {"allocationTime", F_ALLOCATION_TIME},
    {"amount", F_AMOUNT},
    {"average", F_AVERAGE},
    {"biased", F_BIASED},
    {"classLoader", F_CLASS_LOADER},
    {"descriptor", F_DESCRIPTOR},
    {"duration", F_DURATION},
    {"eventThread", F_THREAD},
    {"failed", F_FAILED},
    {"frames", F_FRAMES},
    {"gcId", F_GC_ID},
    {"id", F_ID},
    {"invocations", F_INVOCATIONS},
    {"javaName", F_JAVA_NAME},
    {"javaThreadId", F_JAVA_THREAD_ID},
    {"jvmVersion", F_JVM_VERSION},
    {"klass", F_CLASS}, /* in format 1 */
    {"lineNumber", F_LINE_NUMBER},
    {"longestPause", F_LONGEST_PAUSE},
    {"lostSamples", F_LOST_SAMPLES},
    {"maximum", F_MAXIMUM},
    {"method", F_METHOD},
    {"minimum", F_MINIMUM},
    {"monitorClass", F_CLASS},
    {"name", F_NAME},
    {"objectClass", F_CLASS},
    {"osName", F_OS_NAME},
    {"osThreadId", F_OS_THREAD_ID},
    {"parkedClass", F_CLASS},
    {"previousOwner", F_PREVIOUS_OWNER},
    {"sampledThread", F_THREAD},
    {"samples", F_SAMPLES},
    {"samplingPeriod", F_SAMPLING_PERIOD},
    {"size", F_SIZE},
    {"stackTrace", F_STACK_TRACE},
    {"startTime", F_START_TIME},
    {"state", F_STATE},
    {"sumOfPauses", F_SUM_OF_PAUSES},
    {"throwables", F_THROWABLES},
    {"thrownClass", F_CLASS},
    {"timeSpan", F_TIME_SPAN},
    {"tlabSize", F_TLAB_SIZE},
    {"truncated", F_TRUNCATED},
    {"type", F_TYPE},
    {"value", F_VALUE},
    {"virtual", F_VIRTUAL},
    {"weight", F_WEIGHT},
};

static const struct {
    const char *name;
    enum jfr_shape shape;
} primitives[] = {
    {"boolean", JFR_BYTE}, {"byte", JFR_BYTE},     {"char", JFR_SHORT},
    {"short", JFR_SHORT},  {"int", JFR_INT},       {"long", JFR_LONG},
    {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
};

/* What an element is, which depends on its parent as well as its name. */
enum role { ROLE_OTHER, ROLE_ROOT, ROLE_METADATA, ROLE_CLASS, ROLE_FIELD };

/* The attributes that matter; those that an element lacks are empty. */
struct element {
    struct str tag, name, id, class_id, value, pooled, dimension;
    size_t children;
};

struct annotation {
    size_t field;
    struct str class_id, value;
};

struct loader {
    struct jfr_schema *schema;
    struct jfr_cursor cursor;
    VEC(struct str) strings;
    VEC(struct str) field_classes; /* by field */
    VEC(struct annotation) annotations;
};

static void read_strings(struct loader *loader)
{
    struct strbuf text = {0};
    for (size_t left = jfr_count(&loader->cursor); left && !loader->cursor.bad; left--) {
        strbuf_truncate(&text, 0);
        jfr_append_string(&text, loader->cursor);
        jfr_skip_string(&loader->cursor);
        VEC_PUSH(loader->strings,
                 (struct str){arena_copy(&loader->schema->text, text.at, text.count), text.count});
    }
    free(text.at);
}

static struct str take_string(struct loader *loader)
{
    uint64_t index = jfr_varint(&loader->cursor);
    if (index < loader->strings.count)
        return loader->strings.at[index];
    jfr_spoil(&loader->cursor);
    return STR("");
}

static struct element take_element(struct loader *loader)
{
    struct element element = {
        take_string(loader), STR(""), STR(""), STR(""), STR(""), STR(""), STR(""), 0};
    for (size_t left = jfr_count(&loader->cursor); left && !loader->cursor.bad; left--) {
        struct str key = take_string(loader), value = take_string(loader);
        if (str_is(key, "name"))
            element.name = value;
        else if (str_is(key, "id"))
            element.id = value;
        else if (str_is(key, "class"))
            element.class_id = value;
        else if (str_is(key, "value"))
            element.value = value;
        else if (str_is(key, "constantPool"))
            element.pooled = value;
        else if (str_is(key, "dimension"))
            element.dimension = value;
    }
    element.children = jfr_count(&loader->cursor);
    return element;
}

static void add_type(struct loader *loader, const struct element *element)
{
    struct jfr_schema *schema = loader->schema;
    struct jfr_type type = {.name = element->name, .shape = JFR_STRUCT};
    if (str_starts(type.name, STR("com.oracle.jdk."))) /* as JDK 9 and 10 name their events */
        str_skip(&type.name, STR("com.oracle."));
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (str_is(type.name, primitives[i].name))
            type.shape = primitives[i].shape;
    int64_t id;
    if (str_to_i64(element->id, &id))
        *id_map_at(&schema->by_id, (uint64_t)id) = (uint32_t)schema->types.count;
    else
        jfr_spoil(&loader->cursor);
    VEC_PUSH(schema->types, type);
}

static void add_field(struct loader *loader, const struct element *element)
{
    struct jfr_field field = {.shape = str_is(element->pooled, "true") ? JFR_KEY : JFR_UNDECLARED,
                              .is_array = str_is(element->dimension, "1")};
    for (size_t i = 0; i < COUNT_OF(slot_names) && !field.slot; i++)
        if (str_is(element->name, slot_names[i].name))
            field.slot = slot_names[i].slot;
    VEC_PUSH(loader->schema->fields, field);
    VEC_PUSH(loader->field_classes, element->class_id);
    VEC_LAST(loader->schema->types).field_count++;
}

static enum role add_element(struct loader *loader, const struct element *element, enum role parent)
{
    if (parent == ROLE_ROOT && str_is(element->tag, "metadata"))
        return ROLE_METADATA;
    if (parent == ROLE_METADATA && str_is(element->tag, "class")) {
        add_type(loader, element);
        return ROLE_CLASS;
    }
    if (parent == ROLE_CLASS && str_is(element->tag, "field")) {
        add_field(loader, element);
        return ROLE_FIELD;
    }
    if (parent == ROLE_FIELD && str_is(element->tag, "annotation") &&
        VEC_LAST(loader->schema->fields).slot)
        VEC_PUSH(loader->annotations, (struct annotation){loader->schema->fields.count - 1,
                                                          element->class_id, element->value});
    return ROLE_OTHER;
}

static void read_elements(struct loader *loader)
{
    struct open_element {
        enum role role;
        size_t children_left;
    } open[DEEPEST_ELEMENT] = {{ROLE_ROOT, take_element(loader).children}};
    for (size_t depth = 1; depth && !loader->cursor.bad;) {
        struct open_element *parent = &open[depth - 1];
        if (!parent->children_left) {
            depth--;
        } else if (depth == DEEPEST_ELEMENT) {
            jfr_spoil(&loader->cursor);
        } else {
            parent->children_left--;
            struct element element = take_element(loader);
            open[depth++] = (struct open_element){add_element(loader, &element, parent->role),
                                                  element.children};
        }
    }
}

static struct jfr_type *type_spelled(const struct jfr_schema *schema, struct str id_text)
{
    int64_t id;
    return str_to_i64(id_text, &id) ? jfr_type_with_id(schema, (uint64_t)id) : NULL;
}

static void link_types(struct loader *loader)
{
    struct jfr_schema *schema = loader->schema;
    size_t next = 0;
    for (size_t i = 0; i < schema->types.count; i++) {
        struct jfr_type *type = &schema->types.at[i];
        type->fields = type->field_count ? &schema->fields.at[next] : NULL;
        type->all_varints = type->shape == JFR_STRUCT && type->field_count;
        for (size_t end = next + type->field_count; next < end; next++) {
            struct jfr_field *field = &schema->fields.at[next];
            field->type = type_spelled(schema, loader->field_classes.at[next]);
            if (field->type && field->shape != JFR_KEY)
                field->shape = field->type->shape;
            type->all_varints &= field->shape <= JFR_LONG && !field->is_array;
            type->slot[field->slot] = field;
        }
        type->slot[F_IGNORED] = NULL;
        if (type->shape == JFR_STRING)
            schema->string = type;
        else if (str_is(type->name, "jdk.types.FrameType"))
            schema->frame_type = type;
    }
}

static void set_units(struct loader *loader)
{
    for (size_t i = 0; i < loader->annotations.count; i++) {
        const struct annotation *annotation = &loader->annotations.at[i];
        const struct jfr_type *type = type_spelled(loader->schema, annotation->class_id);
        struct scale scale;
        if (type && str_is(type->name, "jdk.jfr.Timespan") &&
            scale_find(annotation->value, &scale) && scale.unit == UNIT_NS)
            loader->schema->fields.at[annotation->field].unit = scale.factor;
    }
}

bool jfr_schema_load(struct jfr_schema *schema, struct jfr_cursor cursor)
{
    struct str source = {(const char *)cursor.at, jfr_left(&cursor)};
    if (source.len && str_equal(source, strbuf_str(&schema->source)))
        return true;
    jfr_schema_free(schema);
    struct loader loader = {.schema = schema, .cursor = cursor};
    read_strings(&loader);
    read_elements(&loader);
    if (!loader.cursor.bad) {
        link_types(&loader);
        set_units(&loader);
        strbuf_add(&schema->source, source);
    }
    free(loader.strings.at);
    free(loader.field_classes.at);
    free(loader.annotations.at);
    return !loader.cursor.bad;
}

void jfr_schema_free(struct jfr_schema *schema)
{
    for (size_t i = 0; i < schema->types.count; i++)
        id_map_free(&schema->types.at[i].pool);
    free(schema->types.at);
    free(schema->fields.at);
    free(schema->source.at);
    id_map_free(&schema->by_id);
    arena_free(&schema->text);
    *schema = (struct jfr_schema){0};
}
