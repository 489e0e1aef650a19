#include "src/analysis/names.h"

#include <ctype.h>

/* Where the components of a qualified name begin and end, brackets aside. */
struct scan {
    const char *start;       /* after a C++ return type */
    const char *slash;       /* the last one of a path, or NULL */
    const char *first_break; /* the separators after that slash */
    const char *last_break, *break_before;
    const char *named;         /* the last component before those that is no {closure}; or NULL */
    const char *capital_break; /* the first that a capital follows */
    size_t breaks, width;      /* how many, and the bytes in one */
    bool prose;                /* it has spaces and is not C++ */
};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_plain(char c)
{
    return (unsigned)(c | 0x20) - 'a' < 26 || is_digit(c) || c == '_';
}

/* Dots that compilers and file names add: f.isra.0, libc.so.6, Type..ctor. */
static bool is_suffix_dot(const char *start, const char *dot)
{
    static const char *const suffixes[] = {"isra",     "part", "cold", "constprop",
                                           "lto_priv", "llvm", "so"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        size_t length = dot[1] == suffixes[i][0] ? strlen(suffixes[i]) : 0;
        if (length && strncmp(dot + 1, suffixes[i], length) == 0 && strchr(". ", dot[length + 1]) &&
            (!dot[length + 1] || is_digit(dot[length + 2])))
            return true;
    }
    return dot == start || dot[-1] == '.' || !dot[1] || is_digit(dot[1]);
}

/* Rust ends a name with one: main::h4867309d69f27419. */
static bool is_rust_hash(const char *colons)
{
    enum { DIGITS = 16 };
    return colons[2] == 'h' && strspn(colons + 3, "0123456789abcdef") == DIGITS &&
           !colons[3 + DIGITS];
}

static void add_break(struct scan *scan, const char *at)
{
    const char *ended = scan->last_break ? scan->last_break + scan->width
                        : scan->slash    ? scan->slash + 1
                                         : scan->start;
    scan->named = *ended == '{' && scan->named ? scan->named : ended;
    scan->break_before = scan->last_break;
    scan->last_break = at;
    if (!scan->breaks++)
        scan->first_break = at;
    if (!scan->capital_break && is_capital(at[scan->width]))
        scan->capital_break = at;
}

static bool ends_the_name(const struct scan *scan, const char *at)
{
    bool starts_component = at == scan->start || at[-1] == '.' || at[-1] == ':';
    if (starts_component)
        return strncmp(at, "operator", 8) == 0 && !isalnum((unsigned char)at[8]);
    return *at == '(' || (*at == ' ' && (at[1] == '(' || at[1] == '['));
}

static struct scan scan_name(const char *name)
{
    struct scan scan = {.start = name, .width = strstr(name, "::") ? 2 : 1};
    size_t depth = 0;
    /* With no parameters there is no return type: "Worker::Run a.js" is a name and a remark. */
    bool untyped = scan.width == 2 && !strpbrk(name, "(<");
    for (const char *at = name; *at && (depth || !ends_the_name(&scan, at)); at++) {
        if (is_plain(*at))
            while (is_plain(at[1]))
                at++;
        else if (strchr("<([{", *at))
            depth++;
        else if (depth)
            depth -= strchr(">)]}", *at) && !(*at == '>' && at[-1] == '-');
        else if (*at == ' ' && untyped && scan.breaks)
            break;
        else if (*at == ' ')
            scan = (struct scan){.start = at + 1, .width = scan.width, .prose = scan.width == 1};
        else if (*at == '/')
            scan = (struct scan){
                .start = scan.start, .slash = at, .width = scan.width, .prose = scan.prose};
        else if (scan.width == 2
                     ? at[0] == ':' && at[1] == ':' && at > scan.start && !is_rust_hash(at)
                     : *at == '.' && !is_suffix_dot(scan.start, at))
            add_break(&scan, at);
    }
    return scan;
}

static const char *package_end(const struct scan *scan)
{
    if (scan->slash) /* java/util/Map.get, or net/http.Get */
        return is_capital(scan->slash[1]) ? scan->slash : scan->first_break;
    if (is_capital(*scan->start))
        return scan->break_before;
    if (scan->capital_break)
        return scan->capital_break;
    return scan->break_before ? scan->break_before : scan->first_break;
}

/* The last folder of the path, or two where that is a version: badger/v2.Open. */
static struct str go_package_start(const struct scan *scan)
{
    const char *start = scan->slash + 1;
    if (start[0] == 'v' && is_digit(start[1]))
        for (start--; start > scan->start && start[-1] != '/';)
            start--;
    return str_of(start);
}

struct name_parts name_split(const char *name)
{
    struct scan scan = scan_name(name);
    struct name_parts parts = {{name, 0},
                               {name, 0},
                               str_of(scan.width == 2 ? scan.start : name),
                               str_of(name),
                               str_of(name)};
    if (!scan.breaks || scan.prose || *name == '/')
        return parts;
    const char *end = package_end(&scan);
    if (end)
        parts.package = str_between(scan.start, end);
    /* java.util.Scanner is itself a class: a profile may be aggregated by class. */
    bool is_class = scan.width == 1 && !scan.slash && scan.breaks > 1 && end == scan.last_break;
    parts.class = is_class ? str_of(scan.start) : str_between(scan.start, scan.last_break);
    parts.brief = str_of(is_class ? scan.last_break + 1 : scan.named);
    parts.in_package = scan.slash ? go_package_start(&scan) : str_of(scan.start);
    return parts;
}
