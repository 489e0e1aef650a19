/* labels.h - a sample's labels. Some say which thread it is of, and the rest stay labels. */
#pragma once

#include "parsers/pprof/tables.h"

/* Its texts are indexes of strings. It has no padding, so two can be compared whole. */
struct pprof_thread {
    uint64_t name, id_text, id_number;
    uint64_t has_number;
};

struct pprof_labels {
    const struct pprof_tables *tables;
    struct builder *builder;
    bool wanted;
    uint8_t *roles;              /* by string */
    struct interner seen;        /* the labels of whole samples, as the file has them */
    VEC(uint32_t) sets;          /* by id in `seen` */
    VEC(struct pprof_label) own; /* of the sample at hand */
    struct strbuf value;
};

struct pprof_labels pprof_labels_new(const struct pprof_tables *tables, struct builder *builder);
/* Has the builder use a sample's labels, and returns its thread. */
struct pprof_thread pprof_use_labels(struct pprof_labels *labels, struct str message);
void pprof_labels_free(struct pprof_labels *labels);
