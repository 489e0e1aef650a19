"""The findings that name a cause: each where it must fire, and where it must not."""
import json
import shlex

from cli.jfr_writer import SECOND, Chunk, stack, thread
from cli.test_jfr_divisions import JIT, MS, named
from cli.test_timeline import server
from profiles import perf, trace
from support import FIXTURES, Case


class CausesCase(Case):
    def found(self, kind, profile):
        """Also checks that a database says the same, and that each command runs."""
        path = self.file("in", profile)
        findings = self.json("summary", path)["findings"]
        (self.scratch / "db").unlink(missing_ok=True)
        self.proftree("import", path, "--db", "db")
        self.assertEqual(self.json("summary", "db")["findings"], findings)
        findings = [row for row in findings if row["kind"] == kind]
        for row in findings:
            self.proftree(*shlex.split(row["command"]), path)
        return findings

    def fires(self, kind, profile, saying, **fields):
        first = self.found(kind, profile)[0]
        self.assertRegex(first["text"], saying)
        self.assertEqual({key: first[key] for key in fields}, fields)


class OwnCode(CausesCase):
    def test_a_function_of_pythons_library_has_its_file(self):
        text = json.dumps([{"ph": "X", "cat": "py-spy", "name": name, "ts": 0, "dur": 10**6,
                            "args": {"filename": file, "line": 7}} for name, file in (
                                ("scrub", "etl.py"), ("sub", "/usr/lib/python3/re/__init__.py"))])
        self.fires("own-code", text, r"^scrub spends 100.0% of all time in sub \(re/__init__.py\)")

    def test_the_call_and_its_line(self):
        text = perf(*[(0, "p", "main:2;price:41;qsort;memcpy")] * 41,
                    *[(0, "p", "main:3;f:7")] * 59)
        self.fires("own-code", text, r"^price spends 41.0% of all time in qsort, from price.c:41",
                   function="price", file="price.c", line=41, command="lines price")
        self.assertRegex(self.found("own-code", text)[1]["text"], "f takes 59.0% .*, at f.c:7")

    def test_the_command_takes_no_other_function_and_is_one_line(self):
        out = self.text("summary", "-", "--width", "24", stdin="read_all;read;qsort 100\n")
        self.assertIn("\n  proftree calls '^read$' FILE\n", out)

    def test_a_line_of_an_inlined_header_is_not_the_users(self):
        text = perf(*[(0, "p", "copy@/usr/include/c++/12/map:9;malloc")] * 20)
        self.fires("own-code", text, r"in malloc\.$", line=None)

    def test_a_copy_of_members_is_its_callers_doing(self):
        text = "get;A::A;B::B;std::map<int>::map 70\nget;C::C;qsort 30\n"
        self.assertEqual([row["text"] for row in self.found("own-code", text)],
                         ["get spends 70.0% of the total in A::A.",
                          "C::C spends 30.0% of the total in qsort."])

    def test_a_python_thread_that_never_leaves_its_line_sleeps(self):
        text = ("run (threading.py:9);tidy (app.py:5) 100\n"
                "<module> (app.py:9);price (app.py:2) 100\n")
        self.assertEqual([row["command"] for row in self.found("own-code", text)], ["lines price"])

    def test_v8_has_no_line_of_a_call_so_the_callers_first_is_given(self):
        nodes = [{"id": 1, "callFrame": {"functionName": "view", "url": "a.js", "lineNumber": 2},
                  "children": [2], "hitCount": 1, "positionTicks": [{"line": 6, "ticks": 1}]},
                 {"id": 2, "callFrame": {"functionName": "parse"}, "hitCount": 99}]
        self.fires("own-code", json.dumps({"nodes": nodes, "startTime": 0, "endTime": 1}),
                   "^view spends 99.0% .* in parse, from a.js:3 or below", line=3,
                   command="calls view")

    def test_a_framework_that_calls_back_is_not_blamed(self):
        text = "a.A.main;java.a.Loop.run 20\n" + "".join(
            f"a.A.main;java.a.Loop.run;a.A.task{n} 8\n" for n in range(10))
        self.assertEqual(self.found("own-code", text), [])

    def test_a_library_answers_where_no_own_code_is_on_the_stack(self):
        text = ("java.lang.Thread.run;io.prometheus.Scraper.read;java.a.Regex.match 30\n"
                + "".join(f"a.A.task{n} 7\n" for n in range(10)))
        self.fires("own-code", text, "Scraper.read, in a library, spends 30.0%")

    def test_many_short_reads_but_not_one_long_wait_for_a_client(self):
        def reads(count):
            chunk = Chunk().sample("f", at=10 * SECOND)
            for n in range(count):
                chunk.add("jdk.SocketRead", stack(("fetch", JIT, 5), "java/net/Socket:read"),
                          at=n * 100 * MS, duration=8 * SECOND // count)
            return chunk.bytes()
        self.fires("own-code", reads(100), "A.fetch waits 8 s, .* in Socket.read", line=5)
        self.assertEqual(self.found("own-code", reads(1)), [])

    def test_reads_count_from_a_fifth_of_the_run(self):
        def reads(each):
            chunk = Chunk().sample("f", at=10 * SECOND)
            for n in range(100):
                chunk.add("jdk.SocketRead", stack(("fetch", JIT, 5), "java/net/Socket:read"),
                          at=n * 100 * MS, duration=each)
            return chunk.bytes()
        self.fires("own-code", reads(21 * MS), "A.fetch waits 2.1 s, in a run of 10.0 s,")
        self.assertEqual(self.found("own-code", reads(19 * MS)), [])

    def test_waits_of_jdk_25_and_for_futures(self):
        def waits(kind, *callees, works=True):
            chunk = Chunk().sample("f", at=10 * SECOND)
            for n in range(40 * works):
                chunk.sample(f"f{n}")
            return chunk.add(kind, stack(("fetch", JIT, 5), *callees), duration=SECOND,
                             times=30).bytes()
        park = "jdk/internal/misc/Unsafe:park"
        self.fires("own-code", waits("jdk.SocketRead"), "A.fetch waits 30 s", line=5)
        self.fires("own-code", waits("jdk.ThreadPark", "java/util/concurrent/FutureTask:get", park),
                   "A.fetch waits 30 s, .* in FutureTask.get", line=5)
        self.assertEqual(self.found("own-code", waits("jdk.ThreadPark", "java/a/Q:poll", park)), [])
        self.assertEqual(self.found("own-code", waits("jdk.ThreadPark", "java/a/Future:get", park,
                                                      works=False)), [])

    def test_native_samples_count_on_a_thread_that_also_runs(self):
        def reading(on):
            chunk = Chunk()
            for n in range(10):
                chunk.sample(f"f{n}", times=10)
            return chunk.add("jdk.NativeMethodSample", stack(("fetch", JIT, 5), "java/a/S:read"),
                             on=on, times=90).bytes()
        self.fires("own-code", reading(thread("main")), "90 times in native code, against 100",
                   line=5)
        self.assertEqual(self.found("own-code", reading(thread("listener", 2))), [])

    def test_throttled_exceptions_are_scaled_to_the_jvms_count(self):
        chunk = (Chunk().sample("f", at=10 * SECOND).add("jdk.ExceptionStatistics", throwables=5)
                 .add("jdk.ExceptionStatistics", throwables=400005))
        self.assertIn("counted 400,000 exceptions", self.text(self.file("in", chunk.bytes())))
        for name, times in ("parse", 75), ("other", 25):
            chunk.add("jdk.JavaExceptionThrow", stack(name, "java/a/I:parseInt"), times=times)
        self.fires("own-code", chunk.bytes(), "A.parse throws an estimated 300,000 times")

    def test_exceptions_count_from_a_thousand_a_second(self):
        def throws(count):
            chunk = Chunk().sample("f", at=10 * SECOND)
            for n in range(count):
                chunk.add("jdk.JavaExceptionThrow",
                          stack(("parse", JIT, 5), "java/lang/Integer:parseInt"), at=n * MS // 2)
            return chunk.bytes()
        self.fires("own-code", throws(10100), "A.parse throws 10,100 times, in a run of 10.0 s,")
        self.assertEqual(self.found("own-code", throws(9900)), [])


class Spike(CausesCase):
    def test_a_stall_in_the_usual_work(self):
        self.fires("spike", perf(*server(4, 5)), "rebuild takes 100% .* only 10.0%",
                   function="rebuild", until=5 * SECOND, **{"from": 4 * SECOND})

    def test_beside_other_work_and_under_a_closure(self):
        stall = [(4 + n / 100, "q", "main.func1;rebuild:3;index:8;qsort") for n in range(100)]
        self.fires("spike", perf(*sorted([*server(), *stall])),
                   r"^rebuild takes 50% .* rebuild.c:3. Most .* index calling qsort, at index.c:8",
                   function="rebuild", line=3)

    def test_noise_start_up_and_stages_are_none(self):
        stages = [(tick / 100, "p", "load" if tick < 450 else "sort" if tick < 550 else "save")
                  for tick in range(1000)]
        for samples in server(), server(0.001, 1), server(9, 10), stages:
            self.assertEqual(self.found("spike", perf(*samples)), [])


class Contention(CausesCase):
    @staticmethod
    def bank(wait):
        chunk = Chunk().sample("f", at=10 * SECOND)
        for n in range(4):
            for holder, part in [(thread("auditor", 9), 1), (thread(f"t{n ^ 1}", 10 + (n ^ 1)), 3)]:
                chunk.add("jdk.JavaMonitorEnter", stack(("post", JIT, 9)), previousOwner=holder,
                          on=thread(f"t{n}", n + 10), duration=wait * part // 4,
                          monitorClass=named("Ledger"))
        return chunk

    def test_the_holder_is_the_one_that_does_not_wait(self):
        self.fires("contention", self.bank(6 * SECOND).bytes(),
                   r"and 3 more wait 24 s, 60.0% .* Ledger, in A.post.* auditor holds", line=9)

    def test_short_waits_and_idle_pools_are_none(self):
        chunk = self.bank(100 * MS).add(
            "jdk.ThreadPark", stack("java/util/concurrent/ThreadPoolExecutor:getTask"),
            duration=10 * SECOND, times=9)
        self.assertEqual(self.found("contention", chunk.bytes()), [])

    def test_one_thread_at_a_semaphore_is_only_paced(self):
        def waiting(count):
            chunk = Chunk().sample("f", at=10 * SECOND)
            for n in range(count):
                chunk.add("jdk.ThreadPark", stack("submit"), on=thread(f"t{n}", n + 10),
                          duration=8 * SECOND, parkedClass=named("java/util/concurrent/Semaphore"))
            return chunk.bytes()
        self.assertEqual(self.found("contention", waiting(1)), [])
        self.fires("contention", waiting(3), "and 2 more wait 24 s")

    def test_locks_on_sampled_stacks(self):
        def spinning(count):
            return f"main.put;sync.(*Mutex).Lock;runtime.procyield {count}\nmain.get 100\n"
        self.fires("contention", spinning(100), "Locks take 50.0%", function="main.put")
        self.assertEqual(self.found("contention", spinning(10)), [])
        self.fires("contention", "put;__GI___lll_lock_wait 15\nput;__GI___lll_lock_wake 15\nf 70\n",
                   "Locks take 30.0%")


class Others(CausesCase):
    def test_gc_pauses(self):
        def paused(length):
            return (Chunk().sample("f")
                    .add("jdk.GarbageCollection", duration=length, gcId=1, sumOfPauses=length,
                         longestPause=length)
                    .add("jdk.ObjectAllocationSample", stack(("scale", JIT, 8)), weight=9000,
                         objectClass=named("[I")).bytes())
        self.fires("gc", paused(400 * MS), r"40.0% of the run.* A.scale .* mostly int\[\]", line=8)
        self.assertEqual(self.found("gc", paused(20 * MS)), [])

    def test_gc_that_is_forced_or_stalls_allocations(self):
        chunk = Chunk().sample("f", at=SECOND).add("jdk.ZAllocationStall", duration=300 * MS)
        chunk.add("jdk.ObjectAllocationSample", stack("f"), weight=9)
        self.fires("gc", chunk.bytes(), "Threads wait 300 ms, in a run of 1")
        chunk.add("jdk.GarbageCollection", duration=400 * MS, sumOfPauses=400 * MS)
        chunk.add("jdk.SystemGC", stack(("tidy", JIT, 6), "java/lang/System:gc"), duration=400 * MS)
        self.fires("gc", chunk.bytes(), "A.tidy has 100.0% of the time in System.gc", line=6)

    def test_a_ranks_helper_threads_are_no_peers(self):
        self.fires("straggler", trace(("p1", "solve", 0, 1000), ("p2", "solve", 0, 400),
                                      ("p2", "opal_progress", 400, 600), ("p3", "poll", 0, 2),
                                      ("p4", "poll", 0, 2)), "^p1 works for 1 ms, and its peer")

    def test_peers_that_sleep_at_their_barrier(self):
        samples = [(0, f"w{n}", "work;step") for n in range(4) for _ in range(50)]
        serial = [(0, "w0", "main;load")] * 150
        serial.append((0, "w1", "GOMP_barrier"))
        self.assertEqual(self.found("straggler", perf(*samples, *serial)), [])
        samples += [(0, "w2", "work;border:7")] * 150
        self.assertEqual(self.found("straggler", perf(*samples)), [])
        self.fires("straggler", perf(*samples, (0, "w1", "pthread_barrier_wait")),
                   "^w2 works for 200 ms, .* 50 ms before waiting, 75.0%", function="border")

    def test_imbalance_is_that_of_the_users_function(self):
        text = perf(*[(0, f"w{n}", "cell:4;malloc") for n in [1] * 200 + [2, 3, 4] * 20])
        self.fires("imbalance", text, "^cell takes 200 ms on w1", line=4)

    def test_gc_on_sampled_stacks(self):
        def collecting(count):
            return f"runtime.gcBgMarkWorker {count}\nmain.make;runtime.mallocgc 60\n"
        self.fires("gc", collecting(40), "takes 40.0%", function="main.make")
        self.assertEqual(self.found("gc", collecting(5)), [])

    def test_straggler(self):
        def ranks(*works):
            return trace(*(span for n, work in enumerate(works) for span in [
                (f"rank-{n}", "solve", 0, work), (f"rank-{n}", "MPI_Barrier", work, 1000 - work)]))
        self.fires("straggler", ranks(400, 410, 990, 400), "^rank-2 works for 990 µs.* 3 peers",
                   function="solve")
        self.assertEqual(self.found("imbalance", ranks(400, 410, 990, 400)), [])
        for works in (900, 950, 990, 920), (400, 990, 990, 400), (400, 400, 410, 400):
            self.assertEqual(self.found("straggler", ranks(*works)), [])

    def test_label(self):
        def allocated(*weights):
            chunk = Chunk()
            for n, weight in enumerate(weights):
                chunk.add("jdk.ObjectAllocationSample", stack("f"), weight=weight,
                          objectClass=named(f"C{n}"))
            return chunk.bytes()
        self.fires("label", allocated(10, 80, 10), "^class=C1 has 80.0%", function="A.f")
        self.assertEqual(self.found("label", allocated(55, 45)), [])

    def test_the_readme_shows_real_output(self):
        summary = self.text(FIXTURES / "pprof/checkout.pb.gz")
        findings = summary.split("Findings\n")[1].split("\n\n")[0]
        self.assertIn(findings, (FIXTURES.parent / "README.md").read_text())
