#include "parsers/jfr/classes.h"

#include <ctype.h>

/* Removes one of `separators`, then `prefix`, then one or more digits, if `name` ends so. */
static bool cut_number(struct str *name, const char *separators, struct str prefix)
{
    struct str head = *name;
    while (head.len && (prefix.len ? isxdigit((unsigned char)head.ptr[head.len - 1])
                                   : is_digit(head.ptr[head.len - 1])))
        head.len--;
    if (head.len == name->len || head.len <= prefix.len + 1 || !str_ends(head, prefix))
        return false;
    head.len -= prefix.len + 1;
    if (!strchr(separators, head.ptr[head.len]))
        return false;
    *name = head;
    return true;
}

/*
 * A class that the JVM generates ends in an address, a hash and a serial number, or some of them,
 * which change from run to run: Shop$$Lambda$71+0x00007f1f950420d0/502800944.
 */
static struct str without_run_tail(struct str name)
{
    struct str head = name;
    cut_number(&head, "/.", STR(""));
    bool had_address = cut_number(&head, "/.+", STR("0x"));
    struct str lambda = head;
    if (cut_number(&lambda, "$", STR("")) && str_ends(lambda, STR("$$Lambda")))
        return lambda;
    return had_address || str_find(head, STR("LambdaForm$")) ? head : name;
}

/* Files spell a package with dots or with slashes. */
static void add_with_separator(struct strbuf *out, struct str name, char separator)
{
    size_t i = out->count;
    strbuf_add(out, name);
    for (; i < out->count; i++)
        if (out->at[i] == '/' || out->at[i] == '.')
            out->at[i] = separator;
}

void jfr_add_class_name(struct strbuf *out, struct str name)
{
    add_with_separator(out, without_run_tail(name), '.');
}

/* What an array holds: "B" or "Ljava/lang/String;". */
static struct str element_named(struct str code)
{
    static const char codes[] = "ZBCSIJFD";
    static const char *const names[] = {"boolean", "byte", "char",  "short",
                                        "int",     "long", "float", "double"};
    for (size_t i = 0; code.len == 1 && i < COUNT_OF(names); i++)
        if (code.ptr[0] == codes[i])
            return str_of(names[i]);
    bool is_class = str_starts(code, STR("L")) && str_ends(code, STR(";"));
    return is_class ? (struct str){code.ptr + 1, code.len - 2} : code;
}

void jfr_add_type_name(struct strbuf *out, struct str name)
{
    size_t rank = 0;
    while (rank < name.len && name.ptr[rank] == '[')
        rank++;
    jfr_add_class_name(out, rank ? element_named(str_after(name, rank)) : name);
    while (rank--)
        strbuf_add(out, STR("[]"));
}

bool jfr_add_source_file(struct strbuf *out, struct str name)
{
    if (!name.len || without_run_tail(name).len != name.len || str_ends(name, STR("$$Lambda")))
        return false;
    size_t end = name.len;
    while (end && name.ptr[end - 1] != '/' && name.ptr[end - 1] != '.')
        end--;
    while (end < name.len && name.ptr[end] == '$') /* an outer class may start with these */
        end++;
    while (end < name.len && name.ptr[end] != '$')
        end++;
    bool is_kotlin =
        end > 2 && str_ends((struct str){name.ptr, end}, STR("Kt")); /* a file's functions */
    add_with_separator(out, (struct str){name.ptr, is_kotlin ? end - 2 : end}, '/');
    strbuf_add(out, is_kotlin ? STR(".kt") : STR(".java"));
    return true;
}
