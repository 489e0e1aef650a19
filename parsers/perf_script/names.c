#include "parsers/perf_script/names.h"

static struct str module_name(struct builder *builder, struct str path)
{
    if (str_ends(path, STR(" (deleted)")))
        path.len -= strlen(" (deleted)");
    if (str_is(path, "[unknown]") || str_is(path, "unknown"))
        return STR("");
    return str_starts(path, STR("[")) ? path : builder_module(builder, path);
}

/* Code without a symbol is named after its module. simpleperf writes "libc.so[+4f2a]" for it. */
uint32_t perf_function(struct builder *builder, const struct perf_frame *text, struct str path,
                       struct strbuf *scratch)
{
    struct str name = text->symbol, module = module_name(builder, path);
    bool unknown = str_is(name, "[unknown]") || str_is(name, "unknown") ||
                   (str_ends(name, STR("]")) && str_starts(name, module) &&
                    str_starts(str_after(name, module.len), STR("[+")));
    if (!name.len || (unknown && module.len)) {
        bool bracketed = !unknown || module.ptr[0] == '[';
        strbuf_truncate(scratch, 0);
        strbuf_puts(scratch, !unknown ? "0x" : bracketed ? "" : "[");
        strbuf_add(scratch, unknown ? module : text->address);
        strbuf_puts(scratch, bracketed ? "" : "]");
        name = strbuf_str(scratch);
    }
    return builder_function_in(builder, name, module, STR(""));
}
