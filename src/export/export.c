#include "src/export/export.h"

#include "src/base/outfile.h"

static const struct exporter *const exporters[] = {
    &exporter_folded,    &exporter_pprof, &exporter_speedscope,
    &exporter_callgrind, &exporter_svg,   &exporter_html,
};

static bool is_implied(const struct exporter *exporter, struct str path)
{
    for (const char *const *end = exporter->extensions; *end; end++)
        if (path.len >= strlen(*end) &&
            str_is_folded(str_after(path, path.len - strlen(*end)), *end))
            return true;
    return false;
}

const struct exporter *exporter_implied(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        if (is_implied(exporters[i], str_of(path)))
            return exporters[i];
    return NULL;
}

const struct exporter *exporter_choose(const char *name, const char *path, struct diag *diag)
{
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        if (name ? str_is_folded(str_of(name), exporters[i]->name)
                 : path && is_implied(exporters[i], str_of(path)))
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

static void write_to(void *job, FILE *out)
{
    ((struct export_job *)job)->out = out;
    export_write(job);
}

bool export_to_file(struct export_job *job, const char *path)
{
    return outfile_write(path, write_to, job, job->diag);
}
