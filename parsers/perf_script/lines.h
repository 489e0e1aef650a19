/* lines.h - the kinds of line that `perf script` prints. Absent fields are empty. */
#pragma once

#include "parsers/format.h"

struct perf_frame {
    struct str whole; /* all that was read */
    struct str address;
    struct str symbol; /* without its offset */
    struct str module; /* empty for an inlined frame too */
};

/* The line that starts a sample. */
struct perf_header {
    struct str command, process, thread, cpu, time, period, event;
    bool side_band;          /* no sample, but a PERF_RECORD_ line, whose name is in `event` */
    struct perf_frame frame; /* the only one, where there is no call stack */
};

/* An address, perhaps with a symbol and a module. */
bool perf_read_frame(struct str line, struct perf_frame *frame);
/* A header that has a time or an event to know it by. */
bool perf_read_header(struct str line, struct perf_header *header);
/* A header that has neither, as any line can be read. */
void perf_read_bare_header(struct str line, struct perf_header *header);
/*
 * The line that ends a stack, in place of an empty one, under -F +insn, +iregs and others. A
 * physical address is such a field; `lone_address` says that a frame here would not look like one.
 */
bool perf_ends_stack(struct str line, bool lone_address);
bool perf_is_comment(struct str line);

enum confidence perf_sniff(struct str head, bool whole);
