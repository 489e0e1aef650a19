/*
 * One page that needs no other file and no network: page.html, its style and scripts, and the
 * profile as JSON. Names reach the page only through that JSON, and the scripts treat them as text.
 */
#include "src/analysis/names.h"
#include "src/analysis/threads.h"
#include "src/export/page/page.h"
#include "src/export/picture.h"
#include "src/report/caption.h"

enum { CAPTION_WIDTH = 46 }; /* what a row has room for on a phone */

static const char style[] = {
#include "src/export/page/page.css.inc"
    '\0'};
static const char body[] = {
#include "src/export/page/page.html.inc"
    '\0'};
/* They share one scope, and run in this order. */
static const char script[] = {
#include "src/export/page/script/base.js.inc"

#include "src/export/page/script/format.js.inc"

#include "src/export/page/script/frames.js.inc"

#include "src/export/page/script/nodes.js.inc"

#include "src/export/page/script/sheet.js.inc"

#include "src/export/page/script/filter.js.inc"

#include "src/export/page/script/state.js.inc"

#include "src/export/page/script/search.js.inc"

#include "src/export/page/script/details.js.inc"

#include "src/export/page/script/flame_paint.js.inc"

#include "src/export/page/script/flame.js.inc"

#include "src/export/page/script/columns.js.inc"

#include "src/export/page/script/table.js.inc"

#include "src/export/page/script/lists.js.inc"

#include "src/export/page/script/inverted.js.inc"

#include "src/export/page/script/trees.js.inc"

#include "src/export/page/script/functions.js.inc"

#include "src/export/page/script/calls.js.inc"

#include "src/export/page/script/lines.js.inc"

#include "src/export/page/script/divisions.js.inc"

#include "src/export/page/script/chart.js.inc"

#include "src/export/page/script/heading.js.inc"

#include "src/export/page/script/keys.js.inc"

#include "src/export/page/script/main.js.inc"
    '\0'};

static void put_part(struct json_writer *json, const char *start, const char *end)
{
    char *part = str_dup(str_between(start, end));
    json_put_text(json, NULL, part);
    free(part);
}

/*
 * As three texts that join to the whole: up to the class, up to the method, and the rest. Returns
 * where the second starts.
 */
static const char *put_name(struct json_writer *json, const char *name, bool has_parts)
{
    struct name_parts parts = name_split(name);
    const char *brief = name, *method = name;
    if (has_parts && parts.class.len) {
        brief = parts.brief.ptr;
        method = MAX(parts.class.ptr + parts.class.len, brief);
        method += strspn(method, ".:#");
    }
    put_part(json, name, brief);
    put_part(json, brief, method);
    json_put_text(json, NULL, method);
    return brief;
}

static void put_caption(struct json_writer *json, const struct frame *frame, const char *brief)
{
    struct strbuf caption = {0};
    caption_append(&caption, frame, CAPTION_WIDTH, true);
    if (strcmp(strbuf_text(&caption), brief) != 0)
        json_put_text(json, NULL, strbuf_text(&caption));
    free(caption.at);
}

/* Each is: name, place, enum frame_kind, hue, and a caption if that is not the class and method. */
static void put_frames(struct page *page)
{
    json_put_array(page->json, "frames");
    for (size_t i = 0; i < page->frames.ids.count; i++) {
        uint32_t id = page->frames.ids.at[i];
        const struct frame *frame = &page->study->frames.at[id];
        char *thread = frame->kind == FRAME_THREAD ? thread_label(frame) : NULL;
        const char *name = thread ? thread : frame->name;
        json_put_array(page->json, NULL);
        const char *brief =
            put_name(page->json, id == ROOT_FRAME ? "all" : name, frame->kind == FRAME_FUNCTION);
        json_put_text(page->json, NULL, *frame->file ? frame->file : frame->module);
        json_put_integer(page->json, NULL, frame->kind);
        json_put_integer(page->json, NULL, picture_hue(frame));
        if (id != ROOT_FRAME && frame->kind == FRAME_FUNCTION)
            put_caption(page->json, frame, brief);
        json_end_array(page->json);
        free(thread);
    }
    json_end_array(page->json);
}

static void put_sheet_keys(struct json_writer *json, const sheet_list *sheets)
{
    json_put_array(json, "sheets");
    for (size_t i = 0; i < sheets->count; i++) {
        json_put_object(json, NULL);
        json_put_text(json, "metric", sheets->at[i].metric->name);
        json_put_bool(json, "busy", sheets->at[i].busy);
        json_put_bool(json, "mine", sheets->at[i].mine);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_data(struct export_job *job)
{
    /* A study of its own, so that what the caller did before does not show in the page. */
    struct study *own = job->diff ? NULL : study_new(job->tree->profile);
    struct page page = {.job = job, .study = own ? own : job->tree->study};
    size_t left_out = 0;
    sheet_list sheets = page_write_sheets(&page, &left_out);
    page_begin_document(&page, "data");
    json_put_text(page.json, "title", job->tree->profile->source);
    json_put_bool(page.json, "compared", job->diff);
    json_put_integer(page.json, "metricsLeftOut", (int64_t)left_out);
    put_sheet_keys(page.json, &sheets);
    page_put_findings(&page);
    page_put_sources(&page);
    put_frames(&page);
    page_end_document(&page);
    for (size_t i = 0; i < page.files.count; i++)
        free(page.files.at[i].quoted);
    free(page.files.at);
    free(page.row_of);
    free(sheets.at);
    numbering_free(&page.frames);
    if (own)
        study_free(own);
}

static void write_html(struct export_job *job)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"proftree " VERSION "\">\n<title>",
          job->out);
    picture_put_text(job->out, str_of(job->tree->profile->source));
    fprintf(job->out, "</title>\n<style>\n%s</style>\n%s", style, body);
    write_data(job);
    fprintf(job->out, "<script>\n%s</script>\n</html>\n", script);
}

const struct exporter exporter_html = {
    .name = "html",
    .extensions = {".html", ".htm"},
    .picture = true,
    .keeps = {.lines = true, .times = true, .labels = true},
    .write = write_html,
};
