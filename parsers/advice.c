/* Files that people bring and proftree does not read, each with the way to one that it does. */
#include "format.h"

/* A Perfetto trace is a run of field 1, each a packet that names its sequence or its time. */
static bool is_perfetto(struct str head)
{
    enum { PACKETS_NEEDED = 2, PACKET_TAG = 0x0A };
    int packets = 0;
    bool binary = false;
    while (head.len > 1 && head.ptr[0] == PACKET_TAG && packets < 8) {
        size_t length = 0, at = 1;
        for (unsigned shift = 0; at < head.len && shift < 28; shift += 7) {
            length |= (size_t)(head.ptr[at] & 0x7F) << shift;
            if (!(head.ptr[at++] & 0x80))
                break;
        }
        length = MIN(length, head.len - at);
        for (size_t i = 0; i < length; i++)
            binary |= (unsigned char)head.ptr[at + i] < '\t';
        head = str_after(head, at + length);
        packets++;
    }
    return binary && packets >= PACKETS_NEEDED && (!head.len || head.ptr[0] == PACKET_TAG);
}

const char *format_advice(struct str head)
{
    static const char perf[] =
        "this is perf.data; convert it with `perf script -i FILE | proftree -`";
    static const char gprof[] =
        "this is gprof's gmon.out, which has addresses and no names; run `gprof -b -p PROGRAM FILE "
        "| proftree - --rules gprof.rules`, with the rules for gprof from docs/rules.md, or get a "
        "call tree with `valgrind --tool=callgrind` or `perf record -g`";
    const struct {
        struct str magic;
        const char *advice;
    } known[] = {
        {STR("PERFILE2"), perf},
        {STR("2ELIFREP"), perf},
        {STR("gmon\1\0\0\0"), gprof},
        {STR("gmon\0\0\0\1"), gprof},
        {STR("nBpRoFiLeR"), "this is a VisualVM or NetBeans snapshot (.nps); open it there, choose "
                            "Export > Forward Calls, and save as CSV or XML"},
        {STR("Nettrace\x14\0\0\0"), "this is a .NET trace (.nettrace); convert it with "
                                    "`dotnet-trace convert --format speedscope FILE`"},
        {STR("SQLite format 3\0"), "this is a SQLite database, which cannot be read from a pipe or "
                                   "an archive; give the path of the file itself"},
        {STR("JAVA PROFILE 1."),
         "this is a Java heap dump (.hprof), which has no call tree; record "
         "allocations with -XX:StartFlightRecording=settings=profile"},
        {STR("\x04\x22\x4d\x18"), "this is LZ4 data; unpack it with `lz4 -dc FILE | proftree -`"},
        {STR("7z\xbc\xaf\x27\x1c"), "this is a 7-Zip archive; unpack it with `7z x FILE`"},
        {STR("\177ELF"),
         "this is a program, not a profile; record one with `perf record -g PROGRAM`, "
         "then run `perf script | proftree -`"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_starts(head, known[i].magic))
            return known[i].advice;
    if (is_perfetto(head))
        return "this is a Perfetto protobuf trace; convert it with `traceconv json FILE out.json`, "
               "or its call stack samples to pprof with `traceconv profile --perf FILE`";
    return NULL;
}
