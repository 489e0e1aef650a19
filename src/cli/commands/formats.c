#include "src/cli/command.h"

static void fill_format(const void *context, const void *item, struct row *row)
{
    const struct format *format = *(const struct format *const *)item;
    (void)context;
    row_text(row, "name", "format", format ? format->name : "");
    row_text(row, "summary", "what it is", format ? format->summary : "");
}

static void run(struct job *job)
{
    struct table table = {.items = formats,
                          .count = formats_count,
                          .item_size = sizeof *formats,
                          .fill = fill_format,
                          .verbatim = true};
    report_begin(&job->report);
    report_table(&job->report, "formats", TABLE_MAIN, table);
    report_end(&job->report);
}

const struct command command_formats = {
    .name = "formats",
    .bit = FORMATS,
    .arguments = "",
    .fewest = 0,
    .most = 0,
    .summary = "the formats that can be read",
    .details =
        "Any of them may be packed with gzip, zstd, xz or bzip2, or lie in a zip or tar archive.",
    .example = "proftree formats",
    .run = run,
};
