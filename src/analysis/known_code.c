/* Data alone. A frame that no owner rule matches is the user's own. */
#include "src/analysis/known_code.h"

#define WORD_END "(?![\\w$])"
#define C_NAME_END "(?:$|[@( +]|\\.(?:isra|part|cold|constprop))"
#define CPP_START "^[<&*\\[(]*(?:mut |const |dyn )?" /* a Rust name may be "<&T as Trait>::f" */
#define JVM_START "^(?:L(?=[a-z]+/))?"
#define DOTNET_START "^(?:[\\w.]+!)?"
/* What follows a Go package, and not a Java one: io.Copy, net/http.(*conn).serve. */
#define GO_FUNCTION                                                                                \
    "(?:/[a-z0-9_.]+)*\\.(?:\\(|\\w+(?:\\[.*|\\.(?:func|gowrap|deferwrap)[\\d.]+|\\.abi0)?$|"      \
    "\\w+(?:\\[.*\\])?\\.\\w+(?:\\.func[\\d.]+)?$)"
#define RELATIVE_PATH "(?:^|\\()"

const struct owner_rule owner_rules[] = {
    /* What has no symbol and no module, and what profilers make up. */
    {OWNER_KERNEL, PART_MODULE,
     .pattern = "^\\[kernel|^vmlinu|\\.ko(?:\\.\\w+)?$|^ntoskrnl|\\.sys$"},
    {OWNER_KERNEL, PART_NAME, .pattern = "_\\[k\\]$|^\\[kernel"},
    {OWNER_RUNTIME, PART_NAME,
     .pattern = "^\\((?:program|idle|root|garbage collect(?:or|ion))\\)$|^\\[(?:Garbage collection|"
                "Native|External Code|Thread Pool|GC)|^(?:RegExp|Builtin|BytecodeHandler|Stub|"
                "Handler):|^wasm-function\\[|^[Vv]8\\.|^[<{](?:built-in|method ')|^<frozen |"
                "\\[c function\\]|\\(unknown:?\\d*\\)$|\\$\\$Lambda\\b"},
    {OWNER_UNKNOWN, PART_BARE_NAME,
     .pattern =
         "^\\[.*\\]$|^0x[0-9a-fA-F]+(?:$| \\()|^<?[Uu]nknown|^\\?\\?|^/[\\w./+-]+$|^(?:[Pp]rocess|"
         "[Tt]hread) [(\\d]|^[PT]\\d+$"},

    /* Dependency folders, and then the places of standard libraries. */
    {OWNER_LIBRARY, PART_FILE,
     .pattern = "(?:^|[/\\\\(])(?:site-packages|dist-packages|node_modules|vendor|third_party|"
                "gems|_deps|pkg[/\\\\]mod|\\.cargo|\\.conan2?|vcpkg_installed|\\.nuget)[/\\\\]|"
                "@v\\d+\\.\\d+[^/]*/|/include/(?!c\\+\\+/)(?:boost|eigen3|Eigen)/"},
    {OWNER_RUNTIME, PART_FILE,
     .pattern = "^(?:node:|native |internal/.*\\.js|ext:|resource://|chrome://|self-hosted|"
                "php:internal)|<frozen "
                "|<built-in>|(?:^|\\()<string>|<internal:|"
                "[/\\\\](?:lib(?:64)?/(?:python|pypy)[\\d.]+t?|"
                "(?i:python)\\d*[/\\\\]Lib|lib/ruby)[/\\\\]",
     .is_managed = true},
    {OWNER_RUNTIME, PART_FILE,
     .pattern = "^/usr/(?:local/)?(?:include|lib/gcc|lib/llvm[^/]*|go|lib/go[^/]*)/|"
                "/include/c\\+\\+/|^System\\.[\\w.]+$|^/?rustc/|/rustlib/|^library/(?:std|core|"
                "alloc)/|/sysdeps/|glibc-|^\\./nptl/"},
    /* Massif gives no folders. */
    {OWNER_RUNTIME, PART_FILE,
     .pattern = "^(?:(?:stl_\\w+|new_allocator|alloc_traits|basic_string|hashtable_policy|"
                "shared_ptr\\w*|unique_ptr|std_\\w+|invoke)\\.h|\\w+\\.tcc|(?:dl-\\w+|rtld|"
                "libc-start|pthread_create)\\.c)$"},
    {OWNER_RUNTIME, PART_FILE,
     .pattern = "^@(?:Base|Compiler|julialib|juliasrc|stdlib)/|/julia/(?:base|stdlib)/"},
    /* Some profilers give a Python file as it would be imported. */
    {OWNER_RUNTIME, PART_FILE,
     .pattern = RELATIVE_PATH
     "(?:(?:asyncio|collections|concurrent|ctypes|email|encodings|html|http|importlib|"
     "json|logging|multiprocessing|pathlib|re|sqlite3|unittest|urllib|xml|"
     "zipfile)/[\\w/]+|abc|argparse|ast|base64|bisect|calendar|codecs|contextlib|copy|"
     "copyreg|csv|dataclasses|datetime|_?strptime|decimal|difflib|enum|fnmatch|"
     "fractions|functools|genericpath|glob|gzip|hashlib|heapq|inspect|ipaddress|linecache|os|"
     "pathlib|pickle|posixpath|pprint|queue|random|re|runpy|selectors|shutil|socket|"
     "socketserver|sre_\\w+|ssl|statistics|string|subprocess|tarfile|tempfile|"
     "textwrap|threading|tokenize|traceback|typing|uuid|warnings|weakref|"
     "zipfile)\\.py\\b",
     .is_managed = true},
    {OWNER_LIBRARY, PART_FILE,
     .pattern = RELATIVE_PATH
     "(?:aiohttp|anyio|boto3|botocore|bs4|celery|click|dateutil|django|fastapi|flask|"
     "gevent|grpc|gunicorn|httpcore|httpx|jinja2|lxml|matplotlib|numpy|pandas|PIL|"
     "psycopg2?|pydantic|pymongo|_?pytest|redis|requests|rest_framework|scipy|sklearn|"
     "sqlalchemy|starlette|tensorflow|torch|tornado|transformers|urllib3|uvicorn|"
     "werkzeug|yaml)/[\\w/]+\\.py\\b",
     .is_managed = true},
    /* Any other script is the user's, even if a function in it is called read or select. */
    {OWNER_USER, PART_FILE, .pattern = "\\.(?:py|[cm]?[jt]sx?|rb|erb|php|lua|jl)(?:$|[:?)])",
     .is_managed = true},

    {OWNER_RUNTIME, PART_MODULE,
     .pattern =
         "^(?:lib(?:c|m|mvec|dl|rt|pthread|util|resolv|gcc_s|stdc\\+\\+|c\\+\\+(?:abi)?|"
         "unwind|atomic|gomp|i?omp5?|gfortran|jvm|java|jli|jimage|nio|net|zip|verify|"
         "management|art|node|v8|ruby|coreclr|clrjit|objc|dyld|dispatch|swiftCore|mpi\\w*|"
         "open-pal|open-rte|pmix|[jt][ec]malloc\\w*|mimalloc|asyncProfiler|profiler|[atl]san|"
         "std-[0-9a-f]+)[-.]|libpython|libsystem_|libSystem\\.|libnss_|"
         "mca_\\w+\\.so|orte(?:run|d)$|ld[-.]|ld64|dyld$|"
         "\\[?(?:vdso|vsyscall)|linux-vdso|vgpreload|(?:python|pypy|ruby|php|"
         "perl)[\\d.]*(?:\\.exe)?$|(?:java|node|dotnet)(?:\\.exe)?$|(?i:ntdll|kernel32|"
         "kernelbase|ucrtbase|user32|win32u|msvc[rp]\\w*|vcruntime\\w*|mscorlib|clr|"
         "coreclr|clrjit|netstandard)(?i:\\.dll)?$|System\\.|(?:Core)?Foundation$)"},
    {OWNER_LIBRARY, PART_MODULE,
     .pattern = "^(?:lib(?:z|zstd|lz4|lzma|bz2|snappy|ssl|crypto|curl|sqlite3|pq|mysqlclient|"
                "xml2|expat|pcre2?|png\\d*|jpeg|(?:open)?blas|lapack|fftw3|mkl_\\w+|hdf5|"
                "protobuf|grpc|uv|event|glib|icu\\w+|tbb|cuda\\w*|cublas|cudnn|nccl|fabric|"
                "uc[pts]|boost_\\w+|Qt\\w+|GL|X11)[-.]|Microsoft\\.)"},
    {OWNER_LIBRARY, PART_MODULE_PATH,
     .pattern = "^(?:/usr(?:/local)?)?/lib(?:32|64)?/.*\\.(?:so|dylib)\\b|^/(?:System|system|"
                "apex|vendor)/|/site-packages/|/node_modules/|(?i:\\\\Windows\\\\)"},

    {OWNER_RUNTIME, PART_NAME,
     .pattern =
         JVM_START "(?:java|javax|jdk|sun|com[./]sun|kotlin|scala|groovy|clojure|dalvik|android|"
                   "com[./]android|com[./]intellij[./]rt|libcore|org[./]codehaus[./]groovy|"
                   "org[./]jruby)[./]",
     .is_managed = true},
    {OWNER_LIBRARY, PART_NAME,
     .pattern = JVM_START
     "(?:org[./](?:apache|springframework|hibernate|eclipse|glassfish|jboss|wildfly|"
     "slf4j|junit|openjdk|gradle|postgresql|mariadb|h2|sqlite|mongodb|bson|json|yaml|"
     "joda|jooq|jsoup|xerial|lz4|rocksdb|bouncycastle|aspectj|objectweb|mockito|"
     "quartz|thymeleaf|mybatis|redisson|xnio|vertx|antlr)|"
     "com[./](?:google[./](?:common|gson|protobuf|inject)|fasterxml|zaxxer|mysql|"
     "oracle|microsoft|amazonaws|squareup|esotericsoftware|codahale|yammer|lmax|"
     "typesafe|datastax|rabbitmq|alibaba[./](?:fastjson2?|druid)|"
     "github[./](?:benmanes|luben))|io[./](?:netty|grpc|vertx|reactivex|micrometer|"
     "prometheus|opentelemetry|undertow|lettuce|quarkus|micronaut|ktor|dropwizard)|"
     "ch[./]qos|net[./](?:bytebuddy|sf|jpountz)|jakarta|kotlinx|androidx|akka|reactor|"
     "okhttp3|okio|retrofit2|feign|oracle|datadog|lombok|redis[./]clients|"
     "software[./]amazon|one[./]profiler)[./]"},
    {OWNER_RUNTIME, PART_NAME,
     .pattern = "^(?:runtime[./]|gosave_|gcWriteBarrier|aeshash|(?:memeq|cmp|indexbyte|"
                "count)body|type:|(?:bufio|bytes|cmp|context|crypto|encoding|errors|fmt|hash|"
                "html|image|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|slices|sort|"
                "strconv|strings|sync|syscall|testing|time|unicode|unique|(?:archive|compress|"
                "container|database|debug|go|index|internal|text|vendor)(?=/))" GO_FUNCTION ")"},
    {OWNER_LIBRARY, PART_NAME,
     .pattern = "^(?:golang\\.org/x|google\\.golang\\.org|go\\.uber\\.org|gopkg\\.in|"
                "go\\.opentelemetry\\.io)/"},
    {OWNER_RUNTIME, PART_NAME,
     .pattern =
         CPP_START "(?:std|core|alloc|hashbrown|__gnu_cxx|__cxxabiv1|__1|v8|node|dyld\\d?)::|"
                   "^_\\$LT\\$(?:std|core|alloc)\\.\\.|^_ZN?K?(?:S[tsao]|9__gnu_cxx|4core|3std|"
                   "5alloc)|^_Z(?:nw|na|dl|da)|^operator (?:new|delete)|"
                   /* Rust's own types have no path, and C++ reserves these names. */
                   "^<[^:]*(?: as (?:std|core|alloc|hashbrown)::|>::)|^(?:__\\w+<|_[MS]_[a-z]|"
                   "__gthread_|[\\w()]+<.*__gnu_cxx::__(?:ops|normal_iterator))"},
    {OWNER_LIBRARY, PART_NAME,
     .pattern =
         CPP_START "(?:boost|absl|folly|Eigen|fmt|nlohmann|rapidjson|spdlog|tbb|grpc|"
                   "google::protobuf|testing|benchmark|tokio|serde\\w*|rayon\\w*|regex\\w*|hyper|"
                   "mio|futures\\w*|crossbeam\\w*|parking_lot\\w*)::"},
    {OWNER_RUNTIME, PART_NAME, .pattern = DOTNET_START "(?:System|Internal\\.Runtime|Interop)[.+]"},
    {OWNER_LIBRARY, PART_NAME,
     .pattern = DOTNET_START
     "(?:Microsoft|Newtonsoft|Npgsql|Dapper|Serilog|NLog|AutoMapper|StackExchange)\\."},
    {OWNER_RUNTIME, PART_NAME,
     .pattern = "^(?:Array|Hash|String|Symbol|Integer|Float|Range|Regexp|Kernel|Enumerable|"
                "Enumerator|Comparable|Class|Module|IO|File|Time|Set|Struct|Mutex|Monitor|"
                "Thread(?:::\\w+)?)#|^\\((?:sweeping|marking)\\)"},
    {OWNER_LIBRARY, PART_NAME,
     .pattern = "^(?:Active(?:Record|Support|Model|Job)|Action(?:Controller|Dispatch|View)|Rails|"
                "Rack|Puma|Sidekiq|Bundler|Arel|RSpec)(?:::|[#.])"},
    /* The C library, and interpreters, where they are linked in or no module is given. */
    {OWNER_RUNTIME, PART_NAME,
     .pattern =
         "^(?:__(?:libc|GI|mem|str|wmem|pthread|lll|futex|cxa|gxx|tls|vdso|ieee754|clone|"
         "new_sem|kmpc?|rust|rdl|psynch|ulock|sched|poll|select|nanosleep|clock|read|"
         "write|open|close|v?fprintf|random)|_(?:dl|IO|int|pthread|Unwind|dispatch)_|"
         "_?Py[A-Z_]|rb_|vm_(?:exec|call)|uv_|Builtins_|pthread_|P?MPI(?:[RD]\\w*)?_|"
         "ompi_|opal_|GOMP_|gomp_|objc_|je_|tc_(?:malloc|free|new|delete)|(?:_start|"
         "start_thread|thread_start|clone3?|\\(below main\\)|malloc\\w*|calloc|realloc|"
         "c?free|mem(?:cpy|move|set|cmp|chr)|str(?:len|n?cmp|n?cpy|n?cat|r?chr|str|dup|"
         "to[dl]+)|v?[fs]?n?printf|qsort(?:_r)?|msort_with_tmp|clock_(?:gettime|"
         "nanosleep)|gettimeofday|[un]?(?:ano)?sleep|epoll_p?wait|sched_yield|syscall)" C_NAME_END
         ")|@(?:plt|@?GLIBC)"},
    /* py-spy's native frames: "read (libc.so.6)". */
    {OWNER_RUNTIME, PART_FILE, .pattern = " \\(lib(?:c|m|pthread|python[\\d.]+|stdc\\+\\+)[-.]"},
    /* States of a trace. */
    {OWNER_RUNTIME, PART_BARE_NAME,
     .pattern = "^(?:Waiting|Sleeping|Idle|Blocked|Sending|Receiving|Barrier)$"},
    /* Where a stack enters Linux. What is only ever called from the kernel is the kernel's too. */
    {OWNER_KERNEL, PART_BARE_NAME,
     .pattern = "^(?:entry_SYSCALL|do_syscall_64|system_call_fastpath|__(?:x64|arm64)_sys_|"
                "asm_(?:exc|sysvec|common)_|el[01]t?h?_(?:64_)?(?:sync|irq|svc)|"
                "(?:async_)?page_fault$|apic_timer_interrupt|ret_from_(?:fork|intr)|"
                "secondary_startup_64|common_startup_64|start_secondary|tracesys$)"},

    /* Beside scripts, C is their interpreter's. Julia gives a shared object as a file. */
    {OWNER_RUNTIME, PART_FILE, .pattern = "\\.(?:[chS]|cpp|so[.\\d]*)$|^(?:unknown|\\?)$",
     .if_managed = true},
    /* viztracer's built-in functions: "sqlite3.Cursor.fetchone". */
    {OWNER_RUNTIME, PART_BARE_NAME, .pattern = "^[\\w.]+$", .if_managed = true, .if_python = true},
    /* Beside Java methods or scripts, a name with no class and no place is built in. */
    {OWNER_RUNTIME, PART_BARE_NAME,
     .pattern = "^[^./]*(?:$|\\.(?:isra|part|cold|constprop|\\d))|^\\.", .if_managed = true},
};

const struct activity_rule activity_rules[] = {
    {ACTIVITY_IDLE, .name = "^(?:\\(idle\\)$|(?:do_idle|cpu_idle\\w*|default_idle|native_safe_halt|"
                            "intel_idle)\\b)"},
    {ACTIVITY_WAITS_FOR_WORK,
     .name = "ThreadPoolExecutor[.:;]+getTask|ForkJoinPool[.:;]+awaitWork|(?:Queue|"
             "WatchService)[.:;]+take" WORD_END
             "|ReferenceQueue[.:;]+remove|waitForReferencePendingList|"
             "SelectorImpl[.:;]+(?:select|doSelect)|(?:ServerSocket|"
             "ServerSocketChannelImpl)[.:;]+accept|epoll[./]Native[.:;]+epollWait|^_*(?:GI_+|"
             "libc_)?(?:epoll_p?wait2?|kevent|accept4?|workq_kernreturn|mach_msg2?_trap)\\b|"
             "^AttachListener::dequeue|Thread[.:;]+[jJ]oin\\b|"
             "^_*(?:GI_+)?pthread_(?:clock)?join|^sync\\.\\(\\*WaitGroup\\)\\.Wait|"
             "^runtime\\.(?:chanrecv|selectgo)|^uv__io_poll$|^runtime\\.netpoll$|"
             "^runtime/pprof\\.writeRuntimeProfile|\\(\\*TCPListener\\)\\.Accept|"
             "LowLevelLifoSemaphore\\.Wait"},
    {ACTIVITY_WAITS_FOR_WORK, .name = "^(?:select|get|accept|join)" WORD_END,
     .file = "\\b(?:selectors|queues?|socket|threading)\\.py"},
    {ACTIVITY_WAITS_FOR_WORK, .name = "^(?:Future\\.)?(?:result|as_completed|wait)" WORD_END,
     .file = "\\bfutures/_base\\.py"},
    {ACTIVITY_WAITS_UNSEEN, .name = "^_worker" WORD_END, .file = "\\bthread\\.py"},
    {ACTIVITY_WAITS_FOR_WORK, .name = "^poptask$", .file = "\\btask\\.jl$"},
    {ACTIVITY_WAITS_FOR_PEERS,
     .name = "^P?MPI_(?i:wait|barrier|recv|s?send|probe|all|reduce|bcast|gather|scatter|scan|"
             "win_fence|finalize)|^(?:gomp_\\w*barrier|GOMP_barrier|__kmpc?_\\w*(?:barrier|"
             "wait)|_*pthread_barrier_wait)|^\\[(?:lib(?:gomp|i?omp5?)|mca_btl_\\w+)\\.so|"
             "^(?:opal_progress|ompi_request_default_wait|MPIDI\\w*_[pP]rogress)|^(?:Sending|"
             "Receiving|Barrier)$|CyclicBarrier[.:;]+await|Phaser[.:;]+\\w*[aA]waitAdvance"},
    {ACTIVITY_COLLECTS_GARBAGE,
     .name =
         "^(?:\\(garbage collect(?:or|ion)\\)|\\[Garbage collection|runtime\\.(?:gcBgMarkWorker|"
         "gcAssistAlloc|bgsweep|gcStart)$|gc_collect_main|"
         "i?jl_(?:gc_collect|parallel_gc_threadfun)|(?:G1|CM|PS|Z|"
         "Shenandoah)\\w*Task::work|\\w+Task::do_it|\\((?:sweeping|marking)\\)|"
         "v8::internal::Heap::CollectGarbage)"},
    {ACTIVITY_WAITS_FOR_LOCK,
     .name = "^(?:_*(?:GI_+)?lll_lock_wa(?:it|ke)|__psynch_mutexwait|"
             "(?:native_)?queued_spin_lock_slowpath|_*pthread_spin_lock|"
             "(?:internal/)?sync\\.\\(\\*(?:RW)?Mutex\\)\\.(?i:R?(?:un)?lock)|"
             "sync\\.runtime_Semacquire(?:RW)?Mutex|ObjectMonitor::(?:EnterI|TrySpin))|"
             "Mutex>?::(?:lock_contended|wake)|RawMutex::lock_slow|"
             "Reentrant(?:ReadWrite)?Lock(?:\\$\\w+)?[.:;]+lock(?:Interruptibly)?" WORD_END},
    {ACTIVITY_WAITS,
     .name = "(?:Unsafe|LockSupport)[.:;]+park|Object[.:;]+wait|Thread[.:;]+[sS]leep|"
             "^_*(?:GI_+)?(?:pthread_cond_\\w*wait|(?:do_)?futex|(?:new_)?sem_\\w*wait|"
             "(?:clock_)?nanosleep|u?sleep\\b|p?poll\\b|p?select\\b|psynch_cvwait|ulock_wait|"
             "semwait|sigwait|wait4|waitpid)|^runtime\\.(?:gopark|notet?sleep)|"
             "^time\\.[Ss]leep|^(?:Nt|Zw)(?:WaitFor|DelayExecution)|^(?:Waiting|Sleeping|Idle|"
             "Blocked)$|Monitor\\.Wait|WaitHandle\\.Wait|Console\\.ReadLine"},
    {ACTIVITY_WAITS, .name = "^wait" WORD_END, .file = "\\bthreading\\.py"},
    {ACTIVITY_ALLOCATES, .name = "^runtime\\.mallocgc$"},
};

const size_t owner_rule_count = COUNT_OF(owner_rules),
             activity_rule_count = COUNT_OF(activity_rules);

const char interruptions[] = "^(?:runtime\\.asyncPreempt|asm_sysvec_\\w+|(?:asm_)?common_interrupt|"
                             "apic_timer_interrupt|el[01]\\w*_irq)(?:\\.abi0|_\\[k\\])?$";
