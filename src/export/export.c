#include "export/export.h"

static const struct exporter *const exporters[] = {
    &exporter_folded,    &exporter_pprof, &exporter_speedscope,
    &exporter_callgrind, &exporter_svg,   &exporter_html,
};

const struct exporter *exporter_implied(const char *path)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        for (const char *const *end = exporters[i]->extensions; *end; end++)
            if (length >= strlen(*end) && str_is_folded(str_of(path + length - strlen(*end)), *end))
                return exporters[i];
    return NULL;
}

const struct exporter *exporter_choose(const char *name, const char *path, struct diag *diag)
{
    if (!name && path && exporter_implied(path))
        return exporter_implied(path);
    for (size_t i = 0; name && i < COUNT_OF(exporters); i++)
        if (str_is_folded(str_of(name), exporters[i]->name))
            return exporters[i];
    struct strbuf names = {0};
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        strbuf_printf(&names, "%s%s", i ? ", " : "", exporters[i]->name);
    if (name)
        diag_fail(diag, "cannot write '%s'; --to takes one of: %s", name, names.at);
    else
        diag_fail(diag, "say which format to write, with --to and one of: %s", names.at);
    free(names.at);
    return NULL;
}

void export_write(struct export_job *job)
{
    if (!tree_total(job->tree) && !job->diff)
        diag_warn(&job->notes, "there is no cost to write for %s", job->tree->metric->name);
    job->exporter->write(job);
}
