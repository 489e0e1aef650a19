/* Files that people bring and proftree does not read, each with the way to one that it does. */
#include "parsers/format.h"
#include "src/input/protobuf.h"

#define WITH_PPROF "convert it with `go tool pprof -proto -output=out.pb.gz PROGRAM FILE`"

/* A Perfetto trace is a run of field 1, each a packet that names its sequence or its time. */
static bool is_perfetto(struct str head)
{
    enum { PACKETS_NEEDED = 2, PACKETS_SEEN = 8, PACKET_TAG = 0x0A };
    int packets = 0;
    bool binary = false;
    for (; head.len > 1 && head.ptr[0] == PACKET_TAG && packets < PACKETS_SEEN; packets++) {
        struct protobuf_field packet;
        if (!protobuf_prefix(&head, &packet))
            break;
        size_t length = (size_t)MIN(packet.value, head.len);
        for (size_t i = 0; i < length; i++)
            binary |= (unsigned char)head.ptr[i] < '\t';
        head = str_after(head, length);
    }
    return binary && packets >= PACKETS_NEEDED && (!head.len || head.ptr[0] == PACKET_TAG);
}

/* The first line of a heap, contention or thread profile, or of any that Go prints for debug=1. */
static bool is_pprof_text(struct str head)
{
    const struct str starts[] = {STR("heap profile: "), STR("--- heapz "), STR("--- contention"),
                                 STR("--- mutex:"), STR("--- threadz ")};
    head = str_trim(head);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(head, starts[i]))
            return true;
    struct str kind = str_cut(&head, ' ');
    return kind.len && !memchr(kind.ptr, '\n', kind.len) &&
           str_starts(head, STR("profile: total "));
}

const char *format_advice(struct str head)
{
    static const char perf[] = "this is perf.data of another byte order; convert it with `perf "
                               "script -i FILE | proftree -`";
    static const char gprof[] =
        "this is gprof's gmon.out, which has addresses and no names; run `gprof PROGRAM FILE "
        "| proftree -`";
    static const char gperftools[] = "this is a CPU profile of gperftools; " WITH_PPROF;
    static const char heap_dump[] =
        "this is a Java heap dump (.hprof), which has no call tree; "
        "record allocations with -XX:StartFlightRecording=settings=profile";
    const struct {
        struct str magic;
        const char *advice;
    } known[] = {
        {STR("PERFILE2"), perf},
        {STR("2ELIFREP"), perf},
        {STR("gmon\1\0\0\0"), gprof},
        {STR("gmon\0\0\0\1"), gprof},
        /* The words 0, 3 and 0, of eight bytes or four, in either byte order. */
        {STR("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), gperftools},
        {STR("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0"), gperftools},
        {STR("\0\0\0\0\3\0\0\0\0\0\0\0"), gperftools},
        {STR("\0\0\0\0\0\0\0\3\0\0\0\0"), gperftools},
        {STR("nBpRoFiLeR"), "this is a VisualVM or NetBeans snapshot (.nps); open it there, choose "
                            "Export > Forward Calls, and save as CSV or XML"},
        {STR("Nettrace\x14\0\0\0"), "this is a .NET trace (.nettrace); convert it with "
                                    "`dotnet-trace convert --format speedscope FILE`"},
        {STR("SQLite format 3\0"), "this is a SQLite database, which cannot be read from a pipe or "
                                   "an archive; give the path of the file itself"},
        {STR("JAVA PROFILE 1.0.1\0"), heap_dump},
        {STR("JAVA PROFILE 1.0.2"), heap_dump},
        {STR("{\"snapshot\":{\"meta\""),
         "this is a V8 heap snapshot (.heapsnapshot), a graph of objects with no call tree; record "
         "allocations with `node --heap-prof`"},
        {STR("\x04\x22\x4d\x18"), "this is LZ4 data; unpack it with `lz4 -dc FILE | proftree -`"},
        {STR("7z\xbc\xaf\x27\x1c"), "this is a 7-Zip archive; unpack it with `7z x FILE`"},
        {STR("TRACE START ["), "this is a trace of Xdebug; record with xdebug.mode=profile"},
        {STR("\177ELF"),
         "this is a program, not a profile; record one with `perf record -g PROGRAM`, "
         "then run `proftree perf.data`"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_starts(head, known[i].magic))
            return known[i].advice;
    if (str_starts(head, STR("<!DOCTYPE html>")) &&
        str_find(head, STR("<meta name=\"generator\" content=\"proftree ")))
        return "this is a page that proftree exported; open it in a web browser, or ask its sender "
               "for the profile or a database";
    struct str rest = head;
    if (str_find(str_cut(&rest, '\n'), STR("sample.interval=")))
        return "this is R's Rprof.out; run `Rscript -e 'summaryRprof(\"FILE\")' | proftree -`";
    if (is_pprof_text(head))
        return "this is a profile in pprof's old text format; " WITH_PPROF
               ", or fetch it from a Go program without debug=1";
    if (is_perfetto(head))
        return "this is a Perfetto protobuf trace; convert it with `traceconv json FILE out.json`, "
               "or its call stack samples to pprof with `traceconv profile --perf FILE`";
    return NULL;
}
