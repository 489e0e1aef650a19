/*
 * page.h - the data of the exported page, which script/sheet.js reads.
 *
 * A sheet is one metric, with or without --busy and --mine. Each is a JSON document of its own, so
 * the page parses only those that are looked at. All of them refer to one list of frames.
 */
#pragma once

#include "src/export/export.h"
#include "src/report/json_writer.h"

enum { TIMELINE_COLUMNS = 100 };

/* Numbers ids from 0, in the order in which they are first mentioned. */
struct numbering {
    struct id_map numbers;
    VEC(uint32_t) ids;
};

static inline uint32_t numbering_add(struct numbering *numbering, uint32_t id)
{
    uint32_t *number = id_map_at(&numbering->numbers, (uint64_t)id + 1);
    if (*number == NO_ID) {
        *number = (uint32_t)numbering->ids.count;
        VEC_PUSH(numbering->ids, id);
    }
    return *number;
}

static inline bool numbering_has(const struct numbering *numbering, uint32_t id)
{
    return id_map_get(&numbering->numbers, (uint64_t)id + 1) != NO_ID;
}

static inline void numbering_free(struct numbering *numbering)
{
    id_map_free(&numbering->numbers);
    free(numbering->ids.at);
}

struct quoted_file {
    const struct source_file *source;
    bool *quoted; /* by line, from 0 */
};

struct page {
    struct export_job *job;
    struct study *study;
    struct json_writer *json; /* of the document that is being written */
    struct numbering frames;
    VEC(struct quoted_file) files;
    uint32_t *row_of; /* that of the first sheet */
};

struct sheet {
    struct page *page;
    const struct selection *selection;
    const struct tree *tree;
    uint32_t most_nodes;
    VEC(char *) omissions; /* a sentence for each thing that is left out */

    uint32_t *row_of;            /* by node: its row, or that of the [smaller] that holds it */
    const struct tree *lines;    /* made by line, if the page has its stacks; or NULL */
    const struct tree *threaded; /* it kept its threads and follows pieces; or NULL */
};

static inline void page_put_frame(struct page *page, uint32_t frame)
{
    json_put_integer(page->json, NULL, numbering_add(&page->frames, frame));
}

/* A copy whose transforms are its own, for the caller to free. */
struct selection page_selection(const struct selection *selection, bool busy, bool mine);
/* Starts and ends an element that holds one JSON object. */
void page_begin_document(struct page *page, const char *id);
void page_end_document(struct page *page);

struct sheet_key {
    const struct metric *metric;
    bool busy, mine;
};

/* The first is what the job asked for. free(list.at) releases it. */
typedef VEC(struct sheet_key) sheet_list;

/* Writes the document of each sheet, and counts the metrics that have none. */
sheet_list page_write_sheets(struct page *page, size_t *metrics_left_out);

bool sheet_is_timed(const struct sheet *sheet);

/* The parts of a sheet, in the order in which they must be written. */
void sheet_put_nodes(struct sheet *sheet);
void sheet_put_functions(struct sheet *sheet);
void sheet_put_links(struct sheet *sheet);
void sheet_put_lines(struct sheet *sheet, const struct tree *by_line);
void sheet_put_divisions(struct sheet *sheet);
void sheet_put_pieces(struct sheet *sheet);

/* The parts of the last document. */
void page_put_findings(struct page *page);
void page_put_sources(struct page *page);
