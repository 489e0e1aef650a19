/* export.h - the formats that proftree writes, and what a writer is given. */
#pragma once

#include <stdio.h>

#include "src/analysis/diff.h"
#include "src/analysis/selection.h"
#include "src/source/source.h"

struct export_job {
    const struct exporter *exporter;
    const struct tree *tree; /* under the selection; in a comparison, the pairing's */
    const struct selection *selection;
    struct tree_form form;   /* that the tree was asked for in */
    const struct diff *diff; /* NULL without a baseline */
    struct sources *sources; /* NULL unless the page is to quote source text */
    FILE *out;               /* the caller tests it for errors */
    struct diag *diag;
    struct diag notes; /* its warnings say where the output departs from the profile */
};

struct exporter {
    const char *name;
    const char *extensions[4]; /* ends of file names that imply it; NULL ends them */
    bool binary;
    bool picture;            /* for people: it carries its own caveats, and can show a baseline */
    struct dimensions keeps; /* where the profile has them */
    /* Writes nothing if it fails the job's diag. */
    void (*write)(struct export_job *job);
};

extern const struct exporter exporter_folded, exporter_pprof, exporter_speedscope,
    exporter_callgrind, exporter_svg, exporter_html;

/* The one that the end of `path` implies, or NULL. */
const struct exporter *exporter_implied(const char *path);
/* By name in any letter case; or, if that is NULL, by the end of `path`. NULL after an error. */
const struct exporter *exporter_choose(const char *name, const char *path, struct diag *diag);
/* Writes the job, and fills its notes. */
void export_write(struct export_job *job);
/* Likewise, to a file that is written whole or not at all. False after an error. */
bool export_to_file(struct export_job *job, const char *path);
