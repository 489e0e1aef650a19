#include "format.h"

#define FORMAT(name) extern const struct format format_##name __attribute__((weak))
FORMAT(jprofiler);
FORMAT(yourkit);
FORMAT(visualvm);
FORMAT(sample);
FORMAT(instruments);
FORMAT(visualstudio);
FORMAT(dottrace);
FORMAT(async_tree);
FORMAT(jfr);
FORMAT(paje);
FORMAT(memtracker);
FORMAT(hdf5_iod);
FORMAT(folded);
FORMAT(perf_script);
FORMAT(pprof);
FORMAT(chrome_trace);
FORMAT(cpuprofile);
FORMAT(speedscope);
FORMAT(gecko);
FORMAT(callgrind);
FORMAT(rules);

const struct format *const formats[] = {
    &format_jprofiler,   &format_yourkit,      &format_visualvm,   &format_sample,
    &format_instruments, &format_visualstudio, &format_dottrace,   &format_async_tree,
    &format_jfr,         &format_paje,         &format_memtracker, &format_hdf5_iod,
    &format_folded,      &format_perf_script,  &format_pprof,      &format_chrome_trace,
    &format_cpuprofile,  &format_speedscope,   &format_gecko,      &format_callgrind,
    &format_rules,
};
const size_t formats_count = COUNT_OF(formats);
