"""Java Flight Recorder files. The recordings in fixtures/jfr cover what a JVM usually writes."""
import gzip
import struct

from cli.jfr_case import JfrCase
from cli.jfr_writer import (COMMON, SECOND, Chunk, counted, method, record, stack, string, thread,
                            varint)
from support import FIXTURES

NO_VALUE = -2**63
WORK = FIXTURES / "jfr/jdk17-work.jfr.gz"
SERVE = FIXTURES / "jfr/jdk25-serve.jfr.gz"


def patched(data, offset, value):
    """With another value in one of the header's 8-byte fields."""
    return data[:offset] + struct.pack(">q", value) + data[offset + 8:]


class Names(JfrCase):
    def test_lambdas_and_hidden_classes_lose_the_tail_that_changes_from_run_to_run(self):
        chunk = Chunk()
        for owner in ("p.Shop$$Lambda$12/4567890", "p/Shop$$Lambda.0x00007f0000001a00",
                      "p.Shop$$Lambda$34+0x00007f0000002b00/5678901",
                      "p.Shop$$Lambda/0x00007f0000003c00", "p/Shop$$Lambda$567.0x00007f0000004d00",
                      "LambdaForm$MH/1234", "LambdaForm$MH+0x0000000800c01000.77",
                      "p/Shop$1", "p/Lambda$2", "p/7"):
            chunk.sample(owner + ":run")
        self.assertEqual(self.selfs(self.saved(chunk)),
                         {"p.Shop$$Lambda.run": 5, "LambdaForm$MH.run": 2, "p.Shop$1.run": 1,
                          "p.Lambda$2.run": 1, "p.7.run": 1})

    def test_every_kind_of_string(self):
        chunk = Chunk()
        for spelling in (b"\2" + chunk.key("java.lang.String", "pooled"),
                         b"\3\7\xed\xa0\xb5\xed\xb2\x87x",
                         b"\4" + counted([varint(unit) for unit in (0xD835, 0xDC87, ord("x"))]),
                         b"\5\3\xe9t\xe9", b"\3\6\xc0\x80\xed\xa0\xb5\xff", b"\0", b"\1"):
            frame = {"method": {**method("A:"), "name": {"string": spelling}}}
            chunk.add("jdk.ExecutionSample", {"frames": [frame]})
        self.assertEqual(self.selfs(self.saved(chunk), "--strict"),
                         {"A.pooled": 1, "A.\U0001d487x": 2, "A.été": 1, "A": 2,
                          "A.\ufffd\ufffd\ufffd": 1})

    def test_a_name_longer_than_a_jvm_allows_is_cut_with_a_warning(self):
        path = self.saved(Chunk().sample("x" * 70_000))
        self.assertEqual(self.selfs(path), {"A." + "x" * 65_535: 1})
        self.warned(path, "names longer than 65,535")

    def test_native_frames_are_java_methods_unless_async_profiler_wrote_the_chunk(self):
        frames = [("java/io/File:exists", "Native")]
        symbols = [("libz.so.1.2:", "Native"), ("libjvm.so:a/b.c", "C++"), (":stub", "Inlined")]
        path = self.saved(Chunk().sample(*frames), Chunk(async_profiler=True).sample(*symbols))
        rows = self.functions(path)
        self.assertEqual({name: row["module"] or None for name, row in rows.items()},
                         {"java.io.File.exists": None, "libz.so.1.2": "libz.so.1.2",
                          "a/b.c": "libjvm.so", "stub": None})

    def test_what_no_pool_holds_still_counts(self):
        chunk = Chunk().sample().add("jdk.ExecutionSample").add("jdk.ExecutionSample", varint(-5))
        chunk.add("jdk.ExecutionSample", {"frames": [{"method": varint(77)}]}, on=varint(77))
        self.assertEqual(self.selfs(self.saved(chunk), "--strict"),
                         {"[no stack]": 3, "[unknown]": 1})

    def test_truncated_stacks_share_a_root(self):
        chunk = Chunk().sample("main", "f").add("jdk.ExecutionSample",
                                                stack("g", "f", truncated=True), times=2)
        path = self.saved(chunk)
        self.assertEqual(self.outline(path), [(0, "[truncated stacks]", 2), (1, "A.g", 2),
                                              (2, "A.f", 2), (0, "A.main", 1), (1, "A.f", 1)])
        self.noted(path, saying="2 of 3 stacks .*-XX:FlightRecorderOptions=stackdepth=")

    def test_a_stack_of_100000_frames(self):
        chunk = Chunk()
        frame = chunk.encode("StackFrame", stack("f")["frames"][0])
        chunk.add("jdk.ExecutionSample", {"frames": [frame] * 100_000})
        self.assertEqual(self.costs(self.saved(chunk)), {"A.f": (1, 1, None)})

    def test_threads_are_told_apart_by_id_and_nameless_virtual_ones_are_grouped(self):
        first = Chunk().sample("f", on=thread("pool", 1), times=4)
        second = Chunk().sample("f", on=thread("pool", 2), times=3).sample("f", on=thread("pool"))
        second.sample("f", on={"osName": "GC", "osThreadId": 7})
        for number in (8, 9):
            second.sample("f", on={"javaName": "", "javaThreadId": number, "virtual": True})
        threads = self.json("threads", self.saved(first, second))["threads"]
        self.assertEqual([(row["name"], row["total"]) for row in threads],
                         [("pool", 5), ("pool", 3), ("[virtual threads]", 2), ("GC", 1)])


class Layout(JfrCase):
    def test_ids_and_keys_last_for_one_chunk(self):
        path = self.saved(Chunk().sample("f"), Chunk().sample("g", times=2),
                          Chunk(first_id=500).sample("h", times=3),
                          Chunk(first_id=500).add("jdk.ExecutionSample", varint(1)))
        self.assertEqual(self.selfs(path, "--strict"),
                         {"A.f": 1, "A.g": 2, "A.h": 3, "[no stack]": 1})

    def test_fields_are_found_by_name_among_any_others(self):
        chunk = Chunk({"Nothing": "", "Pair": "a:float b:java.lang.String[] c:Nothing[]",
                       "jdk.ThreadPark": "x:Pair[] duration:long@MILLISECONDS y:double " + COMMON})
        pair = {"a": b"\xff" * 4, "b": ["p", None], "c": [{}, {}]}
        chunk.add("jdk.ThreadPark", stack("f"), duration=3, x=[pair, pair], y=b"\xff" * 8)
        self.assertEqual(self.selfs(self.saved(chunk)), {"A.f": 3_000_000})

    def test_frames_may_be_pooled_and_stacks_may_be_in_place(self):
        chunk = Chunk({"StackTrace": "frames:StackFrame*[]",
                       "jdk.ExecutionSample": "stackTrace:StackTrace"}).sample("main", "f")
        self.assertEqual(self.outline(self.saved(chunk)), [(0, "A.main", 1), (1, "A.f", 1)])

    def test_keys_use_all_64_bits(self):
        chunk = Chunk()
        keys = [2**64 - 1, 2**63 + 1, 2**56, 2**56 - 1, 1]
        chunk.pools["Method"] = {chunk.encode("Method", method(f"f{i}")): key
                                 for i, key in enumerate(keys)}
        chunk.add("jdk.ExecutionSample", {"frames": [{"method": varint(key), "lineNumber": -1}
                                                     for key in reversed(keys)]})
        self.assertEqual(self.outline(self.saved(chunk)), [(i, f"A.f{i}", 1) for i in range(5)])

    def test_numbers_of_every_length_are_skipped_at_every_alignment(self):
        chunk = Chunk({"jdk.ThreadPark": "x:long[] duration:long@TICKS " + COMMON})
        for before in range(9):
            for bits in range(0, 64, 7):
                chunk.add("jdk.ThreadPark", stack("f"), duration=1,
                          x=[1] * before + [2**bits, -1, 2**56, 300] + [1] * 9)
        self.assertEqual(self.selfs(self.saved(chunk), "--strict"), {"A.f": 9 * 10})

    def test_the_first_of_two_entries_with_one_key_counts_and_a_pool_may_be_empty(self):
        chunk = Chunk().sample("first")
        later = {"Symbol": {string("second"): chunk.pools["Symbol"][string("first")]}, "State": {}}
        self.assertEqual(self.selfs(self.saved(chunk.bytes(later=later))), {"A.first": 1})

    def test_format_1_has_other_prefixes(self):
        name = "com.oracle.jdk.ExecutionSample"
        chunk = Chunk({name: COMMON}).add(name, stack("f"))
        self.assertEqual(self.selfs(self.saved(chunk.bytes(version=(1, 0)))), {"A.f": 1})

    def test_each_chunk_has_its_own_tick_rate(self):
        chunk = Chunk().add("jdk.ThreadPark", stack("f"), duration=60 * SECOND)
        path = self.saved(chunk.bytes(rate=3 * SECOND), chunk.bytes(rate=2 * SECOND))
        self.assertEqual(self.selfs(path), {"A.f": 50 * SECOND})


class Metrics(JfrCase):
    def test_only_metrics_with_events_exist_and_their_order_is_fixed(self):
        chunk = Chunk().add("profiler.Malloc", stack("f"), size=9)
        for kind in ("FileRead", "FileWrite", "FileForce", "SocketRead", "SocketWrite"):
            chunk.add("jdk." + kind, stack("f"), duration=10)
        path = self.saved(chunk.add("jdk.NativeMethodSample", stack("f")))
        self.assertEqual(self.metrics(path), ["io", "native-samples", "native-alloc"])
        self.assertEqual(self.selfs(path), {"A.f": 50})
        self.assertEqual(self.selfs(path, "--metric", "native-alloc"), {"A.f": 9})

    def test_tlab_events_count_only_in_a_file_with_no_allocation_samples(self):
        tlab = Chunk().add("jdk.ObjectAllocationInNewTLAB", stack("f"), allocationSize=8,
                           tlabSize=4000)
        tlab.add("jdk.ObjectAllocationInNewTLAB", stack("f"), allocationSize=16)
        tlab.add("jdk.ObjectAllocationOutsideTLAB", stack("g"), allocationSize=500)
        self.assertEqual(self.selfs(self.saved(tlab)), {"A.f": 4016, "A.g": 500})
        path = self.saved(tlab, Chunk().add("jdk.ObjectAllocationSample", stack("h"), weight=7))
        self.assertEqual(self.selfs(path), {"A.h": 7})
        self.noted(path, saying="leaves out the chunks that have only TLAB")

    def test_cpu_time_sums_the_periods_and_warns_of_lost_samples(self):
        chunk = Chunk().add("jdk.CPUTimeSample", stack("f"), samplingPeriod=5)
        chunk.add("jdk.CPUTimeSample", stack("f"), samplingPeriod=20)
        chunk.add("jdk.CPUTimeSample", stack("f"), samplingPeriod=10, failed=True)
        path = self.saved(chunk.add("jdk.CPUTimeSamplesLost", lostSamples=2, times=2))
        self.assertEqual(self.selfs(path), {"A.f": 25, "[no stack]": 10})
        self.assertEqual(self.selfs(path, "--metric", "cpu-time-samples"),
                         {"A.f": 2, "[no stack]": 1})
        self.warned(path, r"lost CPU time samples \(4\)")

    def test_data_loss_is_a_warning(self):
        self.warned(self.saved(Chunk().sample("f").add("jdk.DataLoss", amount=512)),
                    "dropped 512 B of events")

    def test_wall_samples_are_weighted_and_sleeping_ones_can_be_left_out(self):
        chunk = Chunk(async_profiler=True)
        for name, state, samples in (("f", "STATE_RUNNABLE", 1), ("g", "STATE_SLEEPING", 9)):
            chunk.add("profiler.WallClockSample", stack(name), state={"name": state},
                      samples=samples)
        path = self.saved(chunk)
        self.assertEqual(self.selfs(path), {"A.f": 1, "A.g": 9})
        self.assertEqual(self.selfs(path, "--metric", "wall-awake"), {"A.f": 1})
        self.noted(path, saying="90.0% of the samples are of sleeping threads")

    def test_frame_types_split_the_self_of_a_function(self):
        chunk = Chunk()
        for times, kind in enumerate(("Interpreted", "JIT compiled", "C1 compiled", "Inlined",
                                      "Native"), 1):
            chunk.sample("main", ("f", kind), times=times)
        row = self.functions(self.saved(chunk), "--frame-types")["A.f"]
        self.assertEqual([row[kind] for kind in ("interpreted", "compiled", "inlined", "native")],
                         [1, 2 + 3, 4, 5])

    def test_a_frame_of_no_known_type_is_noted(self):
        self.noted(self.saved(Chunk().sample(("f", "Dreamt"))), saying="count as native")

    def test_a_negative_or_missing_amount_counts_as_nothing(self):
        chunk = Chunk()
        for duration in (7, -3, NO_VALUE, 2**63 - 1):
            chunk.add("jdk.ThreadPark", stack("f"), duration=duration)
        path = self.saved(chunk)
        self.assertEqual(self.selfs(path), {"A.f": 7})
        self.warned(path, r"negative or missing amount count as 0 \(3, the first at offset")

    def test_a_recording_with_no_metric_lists_its_events(self):
        chunk = Chunk({"jdk.CPULoad": ""}).add("jdk.CPULoad", times=3)
        path = self.saved(chunk.add("jdk.InitialSystemProperty"))
        self.assertEqual(self.json("top", path)["total"], 0)
        self.warned(path, r"It holds jdk.CPULoad \(3\), jdk.InitialSystemProperty \(1\)$")
        self.warned(self.saved(Chunk()), "It holds no events at all")

    def test_settings_are_kept_but_never_the_environment(self):
        chunk = Chunk().sample("f")
        chunk.add("jdk.InitialEnvironmentVariable", key="SECRET_KEY", value="SECRET")
        chunk.add("jdk.InitialSystemProperty", key="SECRET.key", value="SECRET")
        chunk.add("jdk.JVMInformation", jvmVersion="VM 21, built on SECRET",
                  jvmArguments="-Dkey=SECRET")
        for kind, name, value in (("jdk.ExecutionSample", "period", "20 ms"),
                                  ("jdk.ExecutionSample", "filter", "SECRET"),
                                  ("jdk.ThreadPark", "threshold", "SECRET")):
            chunk.add("jdk.ActiveSetting", id=chunk.ids[kind], name=name, value=value)
        self.proftree("import", self.saved(chunk), "--db", "store")
        self.assertNotIn(b"SECRET", (self.scratch / "store").read_bytes())
        shown = self.text("info", "store")
        self.assertRegex(shown, r"jdk.ExecutionSample period\W+20 ms")
        self.assertRegex(shown, r"JVM\W+VM 21\n")


class Methods(JfrCase):
    @staticmethod
    def call(chunk, names, start, end, **how):
        """As the JVM writes it: the stack stops short of the method."""
        *callers, name = names.split()
        return chunk.add("jdk.MethodTrace", stack(*callers), method=method(name), at=start,
                         duration=end - start, **how)

    def nested(self):
        chunk = self.call(Chunk(), "main f glue g g", 20, 30)
        self.call(chunk, "main f glue g", 10, 50)
        return self.call(chunk, "main f", 0, 100)

    def test_nested_calls_count_their_time_once(self):
        path = self.saved(self.nested())
        self.assertEqual(self.costs(path), {"A.f": (60, 100, 1), "A.g": (40, 40, 2),
                                            "A.glue": (0, 40, None), "A.main": (0, 100, None)})

    def test_the_spread_is_of_whole_calls(self):
        row = self.functions(self.saved(self.nested()))["A.g"]
        self.assertEqual((row["min"], row["max"], row["slowest_start"], row["slowest_thread"]),
                         (10, 40, 10, "main"))

    def test_a_caller_may_come_in_a_later_chunk(self):
        first = self.call(Chunk(), "f g", 10, 50)
        second = self.call(Chunk(), "f", 0, SECOND + 40)
        path = self.saved(first, second.bytes(start=SECOND, ticks=SECOND))
        self.assertEqual(self.selfs(path), {"A.f": SECOND, "A.g": 40})

    def test_calls_of_two_runs_never_nest(self):
        path = self.saved(self.nested(), self.nested().bytes(start=60 * SECOND), self.nested())
        self.assertEqual(self.selfs(path, "--strict"), {"A.f": 180, "A.g": 120})

    def test_calls_of_two_virtual_threads_never_nest(self):
        chunk = self.call(Chunk(), "f", 0, 100, on={"javaThreadId": 8, "virtual": True})
        self.call(chunk, "g", 10, 50, on={"javaThreadId": 9, "virtual": True})
        self.assertEqual(self.selfs(self.saved(chunk)), {"A.f": 100, "A.g": 40})

    def test_calls_without_stacks_nest_by_time_and_the_later_of_equals_is_the_caller(self):
        chunk = self.call(self.call(Chunk(), "g", 10, 50), "f", 10, 50)
        self.assertEqual(self.outline(self.saved(chunk)), [(0, "A.f", 40), (1, "A.g", 40)])

    def test_calls_that_overlap_are_noted(self):
        self.noted(self.saved(self.call(self.call(Chunk(), "f", 0, 20), "g", 10, 30)),
                   saying=r"\(1, lasting 20 ns\) overlap another without nesting")

    def test_async_profiler_has_the_method_on_the_stack(self):
        chunk = Chunk(async_profiler=True).add("jdk.MethodTrace", stack("main", "f"), duration=9)
        self.assertEqual(self.outline(self.saved(chunk)), [(0, "A.main", 9), (1, "A.f", 9)])

    def test_a_window_clips_calls(self):
        path = self.saved(self.nested())
        self.assertEqual(self.costs(path, "--from", "40ns", "--until", "70ns"),
                         {"A.f": (20, 30, 1), "A.g": (10, 10, 1), "A.glue": (0, 10, None),
                          "A.main": (0, 30, None)})

    @staticmethod
    def totals(*rows):
        chunk = Chunk()
        for name, descriptor, calls, least, mean, most in rows:
            chunk.add("jdk.MethodTiming", method=method(name, descriptor), invocations=calls,
                      minimum=least, average=mean, maximum=most)
        return chunk

    def test_timing_is_running_totals_and_overloads_merge_afterwards(self):
        none = (NO_VALUE,) * 3
        path = self.saved(self.totals(("f", "()V", 2, 5, 6, 7), ("f", "(I)V", 1, 30, 30, 30)),
                          self.totals(("f", "()V", 10, 4, 8, 20), ("unused", "()V", 0, *none),
                                      ("quick", "()V", 3, *none)),
                          self.totals(("f", "()V", 5, 5, 5, 5)))
        self.assertEqual(self.costs(path, "--strict"),
                         {"A.f": (110, 110, 11), "A.quick": (0, 0, 3)})
        row = self.functions(path)["A.f"]
        self.assertEqual((row["min"], row["max"]), (4, 30))

    def test_timing_cannot_be_cut_to_a_window(self):
        timing = self.totals(("f", "()V", 2, 5, 6, 7))
        self.refused("top", self.saved(timing), "--until", "1s", saying="only method timing")
        path = self.saved(timing.sample("f"))
        self.assertEqual(self.metrics(path, "--until", "1s"), ["samples"])
        self.noted(path, "--until", "1s", saying="method-stats is left out")


class Windows(JfrCase):
    def test_time_counts_from_the_first_chunk_by_the_clock_of_each(self):
        first = Chunk().sample("early", at=7 * SECOND + 1).sample("edge", at=8 * SECOND)
        second = Chunk().sample("late", at=SECOND).sample("last", at=2 * SECOND)
        path = self.saved(first.bytes(ticks=7 * SECOND),
                          second.bytes(start=5 * SECOND, rate=2 * SECOND))
        self.assertEqual(self.selfs(path, "--until", "1s"), {"A.early": 1})
        self.assertEqual(self.selfs(path, "--from", "1s", "--until", "6s"),
                         {"A.edge": 1, "A.late": 1})

    def test_waits_are_clipped(self):
        chunk = Chunk()
        for name, start, duration in (("before", 0, 10), ("into", 5, 10), ("across", -5, 100),
                                      ("out", 28, 10), ("after", 30, 10)):
            chunk.add("jdk.JavaMonitorEnter", stack(name), at=start, duration=duration)
        self.assertEqual(self.selfs(self.saved(chunk), "--from", "10ns", "--until", "30ns"),
                         {"A.into": 5, "A.across": 20, "A.out": 2})

    def test_a_batch_of_wall_samples_is_spread_over_its_span(self):
        kind = "profiler.WallClockSample"
        path = self.saved(Chunk().add(kind, stack("f"), at=10, samples=5, timeSpan=40))
        self.assertEqual(self.selfs(path, "--until", "30ns"), {"A.f": 2})
        self.assertEqual(self.selfs(path, "--from", "30ns"), {"A.f": 3})
        path = self.saved(Chunk({kind: COMMON + " samples:int"}).add(kind, stack("f"), samples=5))
        self.assertEqual(self.selfs(path, "--until", "1ns"), {"A.f": 5})
        self.noted(path, "--until", "1ns", saying="wholly or not at all")

    def test_an_empty_window_keeps_the_metrics_and_says_so(self):
        self.assertEqual(self.metrics(WORK, "--from", "1h"), self.metrics(WORK))
        self.noted(WORK, "--from", "1h", saying="No event falls in the window")

    def test_events_with_no_time_cannot_be_windowed(self):
        path = self.saved(Chunk({"jdk.ExecutionSample": "stackTrace:StackTrace*"}).sample("f"))
        self.refused("top", path, "--from", "1s", saying="need timestamps")


class Unfinished(JfrCase):
    SOUND = Chunk().sample("f").bytes()

    def test_real_recordings_of_two_jdks_can_be_joined(self):
        work, serve = (gzip.decompress(path.read_bytes()) for path in (WORK, SERVE))
        path = self.saved(work, serve, work, serve)
        for alone, metric in ((WORK, "samples"), (SERVE, "method-time")):
            self.assertEqual(self.selfs(path, "--metric", metric, "--strict"),
                             {name: 2 * own
                              for name, own in self.selfs(alone, "--metric", metric).items()})

    def test_a_killed_jvm_is_read_up_to_its_last_flush(self):
        killed = Chunk().sample("g").bytes(state=3)
        path = self.saved(killed, self.SOUND)
        self.assertEqual(self.selfs(path), {"A.f": 1, "A.g": 1})
        self.warned(path, f"unfinished.* offset {len(killed)}$")
        report = self.json("top", self.saved(killed, b"loose", self.SOUND[:68]))
        self.assertEqual(report["total"], 1)
        self.assertRegex(report["warnings"][1], "ignored the last 73 B.*follow the last flush")

    def test_a_chunk_that_was_never_flushed(self):
        header = patched(self.SOUND[:68], 16, 0)
        self.refused("top", self.saved(header, b"events"), saying="unfinished")
        for parts in ((self.SOUND, header, b"events"), (header, self.SOUND)):
            path = self.saved(*parts)
            self.assertEqual(self.selfs(path), {"A.f": 1})
            self.warned(path, r"chunk at offset \d+ is unfinished")

    def test_a_cut_file_keeps_its_whole_chunks(self):
        for kept in (2, 40, 68, len(self.SOUND) - 1):
            path = self.saved(self.SOUND, self.SOUND[:kept])
            self.assertEqual(self.selfs(path), {"A.f": 1})
            self.warned(path, f"cut short: it ends at offset {len(self.SOUND) + kept},")
        self.refused("top", self.saved(self.SOUND[:100]),
                     saying="unfinished or cut short: it ends at offset 100")

    def test_bytes_after_the_last_chunk_are_a_warning(self):
        self.warned(self.saved(self.SOUND, b"\n"),
                    f"offset {len(self.SOUND)}, which start no chunk")


class Damage(JfrCase):
    def check(self, data, saying):
        with self.subTest(saying):
            self.refused("top", self.saved(data), "--format", "jfr", saying=saying)

    def test_headers(self):
        chunk = Chunk().sample("f")
        sound = chunk.bytes()
        self.check(b"main;f 1\n", "not a JFR recording")
        self.check(chunk.bytes(version=(0, 9)), r"format 0\.9 \(Oracle JDK 7 and 8\)")
        self.check(chunk.bytes(version=(3, 0)), r"format 3\.0 is not supported")
        self.check(chunk.bytes(flags=0), "without compressed integers")
        self.check(chunk.bytes(rate=0), "offset 56: .* 0 ticks per second")
        self.check(patched(sound, 8, 67), "offset 8: .* cannot be 67 bytes")
        self.check(patched(sound, 8, 2**62), "cut short")
        self.check(patched(sound, 16, len(sound)), "offset 16: .* checkpoint record is outside")
        self.check(patched(sound, 24, -1), "offset 24: .* metadata record is outside")
        self.check(patched(sound, 24, 68), "offset 68: .* expected a metadata record")

    def test_events(self):
        for events, saying in ((b"\0\0", "offset 68: .* size of this record"),
                               (varint(10**6) + b"\2", "offset 68: .* size of this record"),
                               (record(Chunk().ids["jdk.ExecutionSample"], b"\0"),
                                "offset 68: .* jdk.ExecutionSample event does not match")):
            chunk = Chunk()
            chunk.events = events
            self.check(chunk, saying)
        for kind in ("jdk.ThreadPark", "jdk.MethodTrace"):
            self.check(Chunk({kind: COMMON}).add(kind), f"{kind} events lack the field")

    def test_events_of_an_undeclared_type_are_skipped(self):
        chunk = Chunk().sample("f")
        chunk.events += record(999, b"abc")
        self.warned(self.saved(chunk), "type that their chunk does not declare")

    def test_sums_past_the_limit(self):
        self.check(Chunk().add("profiler.Malloc", size=2**62, times=2), r"2\^63")
        self.check(Chunk().add("jdk.ThreadPark", duration=2**62).bytes(rate=1), r"2\^63")
        self.check(Chunk().add("jdk.MethodTiming", invocations=2**40, average=2**40), r"2\^63")
        self.check(Chunk().add("jdk.MethodTrace", duration=2**62), "decades")

    def test_checkpoints_that_form_a_loop(self):
        chunk = Chunk()
        first = chunk.checkpoint({}, 10)
        self.assertEqual(len(first), 10)
        chunk.events = first + chunk.checkpoint({}, -10)
        self.check(patched(chunk.bytes(), 16, 78), "chain of checkpoints does not lead back")

    def test_constants_that_no_reading_could_finish(self):
        fanning = {f"T{i}": f"a:T{i + 1} b:T{i + 1} c:T{i + 1} d:T{i + 1}" for i in range(25)}
        for types, value in (({"T0": "again:T0"}, b""), ({**fanning, "T25": ""}, b""),
                             ({"T0": "all:T1[]", "T1": ""}, varint(2**60)),
                             ({"T0": "a:Undeclared"}, b"\0"), ({"T0": "a:long"}, b"\0\0"),
                             ({"T0": "a:java.lang.String"}, b"\6")):
            chunk = Chunk(types)
            chunk.key("T0", value)
            self.check(chunk, r"at offset \d+: .* constants in this checkpoint")

    def test_metadata_nested_without_end(self):
        chunk = Chunk()
        chunk.metadata = lambda: record(0, b"\0\0\1" + counted([string("a")]) + b"\0\0\1" * 10**5)
        self.check(chunk, "offset 68: .* metadata cannot be read")

    def test_a_pooled_string_that_refers_to_itself_is_empty(self):
        chunk = Chunk()
        loop = b"\2" + chunk.key("java.lang.String", b"\2\1")
        frame = {"method": {**method("A:"), "name": {"string": loop}}}
        path = self.saved(chunk.add("jdk.ExecutionSample", {"frames": [frame]}))
        self.assertEqual(self.selfs(path), {"A": 1})
