#include "parsers/format.h"

extern const struct format format_jprofiler, format_yourkit, format_visualvm, format_sample,
    format_instruments, format_visualstudio, format_dottrace, format_async_tree, format_jfr,
    format_paje, format_memtracker, format_hdf5_iod, format_folded, format_perf_script,
    format_pprof, format_chrome_trace, format_cpuprofile, format_speedscope, format_gecko,
    format_callgrind, format_rules;
extern const struct format format_perf_report, format_pprof_text, format_pstats_text, format_gprof,
    format_pyinstrument, format_arthas, format_uftrace, format_printed, format_table,
    format_flamegraph_svg, format_async_flame, format_pstats, format_thread_dump, format_v8_heap,
    format_massif, format_perf_data;

const struct format *const formats[] = {
    &format_jprofiler,    &format_yourkit,        &format_visualvm,    &format_sample,
    &format_instruments,  &format_visualstudio,   &format_dottrace,    &format_async_tree,
    &format_jfr,          &format_paje,           &format_memtracker,  &format_hdf5_iod,
    &format_folded,       &format_perf_data,      &format_perf_script, &format_pprof,
    &format_chrome_trace, &format_cpuprofile,     &format_speedscope,  &format_gecko,
    &format_callgrind,    &format_flamegraph_svg, &format_async_flame, &format_pstats,
    &format_thread_dump,  &format_v8_heap,        &format_massif,      &format_perf_report,
    &format_pprof_text,   &format_pstats_text,    &format_gprof,       &format_pyinstrument,
    &format_arthas,       &format_uftrace,        &format_printed,     &format_table,
    &format_rules,
};
const size_t formats_count = COUNT_OF(formats);
