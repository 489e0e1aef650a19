"""The source lines, times, labels and GC figures of Java Flight Recorder files."""
import json

from cli.jfr_case import JfrCase
from cli.jfr_writer import SECOND, Chunk, stack, thread
from support import FIXTURES

MS = SECOND // 1000
JIT = "JIT compiled"


def named(name):
    return {"name": {"string": name}}


class DivisionsCase(JfrCase):
    def lines(self, path, *args, pattern="."):
        return [row for row in self.json("lines", pattern, path, "--limit", 0, *args)["lines"]
                if row["line"]]

    def labels(self, path, *args):
        return {f"{row['key']}={row['value']}": row["total"]
                for row in self.json("labels", path, "--limit", 0, *args)["labels"] if row["value"]}

    def gc(self, *args):
        return {key: value for key, value in self.json("info", *args)["counts"].items()
                if key.startswith("gc_") or key == "duration_ns"}


class JfrLines(DivisionsCase):
    def test_the_file_is_the_package_and_the_outer_class(self):
        trace = stack(("Main:main", JIT, 3), ("a.b.$Odd$1:call", JIT, 300),
                      ("a/b/Shop$$Lambda$7+0x00007f1f950420d0/5028:run", JIT, 1),
                      ("a/Lost:call", JIT, -1), ("a/Glue:invoke", "Native", 9),
                      ("a/b$c/Shop$Basket:add", JIT, 41))
        # The second layout takes the slow way through a stack.
        for layout in {}, {"StackFrame": "lineNumber:int type:jdk.types.FrameType* method:Method*"}:
            path = self.saved(Chunk(layout).add("jdk.ExecutionSample", trace, times=2))
            self.assertCountEqual(
                [(row["file"], row["line"], row["self"], row["total"]) for row in self.lines(path)],
                [("Main.java", 3, 0, 2), ("a/b/$Odd.java", 300, 0, 2),
                 ("a/b$c/Shop.java", 41, 2, 2)])

    def test_the_class_of_a_kotlin_file_names_that_file(self):
        path = self.saved(Chunk().sample(("a/FeedKt$main$1:run", JIT, 6)))
        self.assertEqual([row["file"] for row in self.lines(path)], ["a/Feed.kt"])

    def test_derived_metrics_have_lines(self):
        trace = stack(("f", JIT, 7))
        path = self.saved(
            Chunk(async_profiler=True)
            .add("jdk.JavaMonitorEnter", trace, duration=5)
            .add("jdk.CPUTimeSample", trace, samplingPeriod=10, times=3)
            .add("profiler.WallClockSample", trace, samples=2, state={"name": "STATE_RUNNABLE"})
            .add("profiler.WallClockSample", trace, samples=9, state={"name": "STATE_SLEEPING"}))
        for metric, own in {"contention": 5, "cpu-time-samples": 3, "wall-awake": 2}.items():
            self.assertEqual([(row["line"], row["self"])
                              for row in self.lines(path, "--metric", metric)], [(7, own)])
            self.assertEqual(sum(one["total"] for one in
                                 self.json("timeline", path, "--metric", metric)["bins"]), own)


class JfrLabels(DivisionsCase):
    def test_classes_are_spelled_as_in_java(self):
        chunk = Chunk()
        for weight, name in enumerate(["[B", "[[J", "[Ljava/lang/String;", "a/Bank$Ledger", "B",
                                       "[La/S$$Lambda/0x00007f7684007aa0;"], 1):
            chunk.add("jdk.ObjectAllocationSample", stack("f"), weight=weight,
                      objectClass=named(name))
        self.assertEqual(self.labels(self.saved(chunk)), {
            "class=byte[]": 1, "class=long[][]": 2, "class=java.lang.String[]": 3,
            "class=a.Bank$Ledger": 4, "class=B": 5, "class=a.S$$Lambda[]": 6})

    def test_each_chunk_has_its_own_classes_and_holders(self):
        path = self.saved(*(
            Chunk().add("jdk.JavaMonitorEnter", stack("f"), duration=time, monitorClass=named(kind),
                        previousOwner=thread(holder, time))
            for time, kind, holder in [(5, "Ledger", "auditor"), (7, "Till", "clerk")]))
        self.assertEqual(self.labels(path, "--metric", "contention"), {
            "class=Ledger": 5, "holder=auditor": 5, "class=Till": 7, "holder=clerk": 7})
        self.assertEqual(self.selfs(path, "--where", "holder=clerk"), {"A.f": 7})

    def test_only_wall_samples_have_a_state(self):
        runnable, sleeping = {"name": "STATE_RUNNABLE"}, {"name": "STATE_SLEEPING"}
        path = self.saved(Chunk(async_profiler=True)
                          .add("profiler.WallClockSample", stack("f"), samples=2, state=runnable)
                          .add("profiler.WallClockSample", stack("f"), samples=9, state=sleeping))
        self.assertEqual(self.labels(path), {"state=RUNNABLE": 2, "state=SLEEPING": 9})
        self.refused("labels", self.saved(Chunk().sample("f", state=runnable)), saying="no labels")


class JfrTimes(DivisionsCase):
    def test_whole_bins_of_a_database_equal_a_window_on_the_file(self):
        path = self.saved(
            Chunk(async_profiler=True).sample("a", at=100 * MS).sample("b", at=300 * MS)
            .add("jdk.FileRead", stack("read"), at=50 * MS, duration=700 * MS)
            .add("profiler.WallClockSample", stack("idle"), at=100 * MS, samples=8,
                 timeSpan=700 * MS + 3))
        self.proftree("import", path, "--db", "a.db")
        for start, end, expected in [(100, 300, [1, 200 * MS, 2]), (300, 800, [1, 450 * MS, 5]),
                                     (760, 790, [0, 0, 0])]:
            for metric, total in zip(["samples", "io", "wall"], expected):
                for source in path, "a.db":
                    report = self.json("top", source, "--metric", metric,
                                       "--from", f"{start}ms", "--until", f"{end}ms")
                    self.assertEqual(report["total"], total, (source, metric, start))

    def test_a_wait_that_began_before_the_recording_is_cut_by_from_0(self):
        path = self.saved(
            Chunk().add("jdk.FileRead", stack("read"), at=-300 * MS, duration=700 * MS))
        self.proftree("import", path, "--db", "a.db")
        for sources in [path], ["a.db"], ["a.db", path]:
            for flags, total in [((), 700), (("--from", "0"), 400), (("--until", "100ms"), 400)]:
                self.assertEqual(self.json("top", *sources, "--metric", "io", *flags)["total"],
                                 len(sources) * total * MS, (sources, flags))
        self.assertIn("The first bin includes 300 ms from before the recording began",
                      self.proftree("timeline", "a.db", "--metric", "io").stdout)

    def test_slowest_lists_waits_and_traced_calls(self):
        chunk = Chunk()
        for kind in "jdk.JavaMonitorEnter jdk.ThreadPark jdk.SocketRead profiler.NativeLock " \
                    "jdk.MethodTrace".split():
            chunk.add(kind, stack("f"), at=10, duration=5).add(kind, stack("f"), at=20, duration=9)
        path = self.saved(chunk)
        for metric in "lock park contention io native-lock method-time".split():
            calls = self.json("slowest", "A.f", path, "--metric", metric)["calls"]
            self.assertEqual([(call["start"], call["duration"]) for call in calls],
                             [(20, 9), (10, 5)], metric)

    def test_a_bad_time_costs_only_its_metric_the_timeline(self):
        path = self.saved(Chunk().sample("f").sample("f", at=2**62)
                          .add("jdk.FileRead", stack("g"), duration=9))
        self.proftree("import", path, "--db", "a.db")
        self.assertEqual(self.selfs("a.db"), {"A.f": 2})
        self.noted("a.db", saying=r"'samples' has no timeline.*\(1\)")
        self.proftree("timeline", path, status=2)
        self.assertEqual(self.json("timeline", path, "--metric", "io")["total"], 9)

    def test_chunks_out_of_order_are_noted(self):
        path = self.saved(Chunk().sample("f").bytes(start=5 * SECOND), Chunk().sample("g"))
        self.assertRegex(" ".join(self.json("timeline", path)["notes"]), "before the first one")


class JfrGc(DivisionsCase):
    def collected(self, pauses=((100, 10), (380, 20))):
        chunk = Chunk().sample("f").add("jdk.GarbageCollection", at=100 * MS, duration=300 * MS,
                                        gcId=4, sumOfPauses=30 * MS, longestPause=20 * MS)
        for start, length in pauses:
            chunk.add("jdk.GCPhasePause", at=start * MS, duration=length * MS, gcId=4)
        return chunk

    def figures(self, count, total, longest, duration):
        return {"gc_count": count, "gc_pause_ns": total * MS, "gc_longest_pause_ns": longest * MS,
                "duration_ns": duration * MS}

    def test_pauses_are_clipped_to_the_window(self):
        path = self.saved(self.collected())
        self.assertEqual(self.gc(path), self.figures(1, 30, 20, 1000))
        self.assertRegex(self.text("info", path), r"30 ms in all, 3\.0% of the run; longest 20")
        self.assertEqual(self.gc(path, "--until", "385ms"), self.figures(1, 15, 10, 385))
        self.assertEqual(self.gc(path, "--from", "500ms"), self.figures(0, 0, 0, 500))

    def test_a_collection_stands_in_for_pauses_that_are_missing(self):
        path = self.saved(self.collected(pauses=[(380, 20)]))
        self.assertEqual(self.gc(path), self.figures(1, 30, 20, 1000))
        self.noted(path, "--until", "200ms", saying="GC pauses may be too low")

    def test_joined_and_merged_recordings_keep_the_longest_pause(self):
        one, other = (self.file(name, self.collected().bytes()) for name in "ab")
        both = self.figures(2, 60, 20, 2000)
        self.assertEqual(self.gc(self.saved(self.collected(), self.collected())), both)
        self.assertEqual(self.gc(one, other), both)

    def test_zero_only_if_collections_were_recorded(self):
        for enabled, expected in ("false", {}), ("true", self.figures(0, 0, 0, 1000)):
            chunk = Chunk().sample("f").settings("jdk.GarbageCollection", enabled=enabled)
            self.assertEqual(self.gc(self.saved(chunk)), expected)

    def test_damage_costs_only_the_figures(self):
        for fault in {"duration": 2**62}, {"gcId": b""}:
            path = self.saved(self.collected().add("jdk.GCPhasePause", **fault))
            self.assertEqual(self.gc(path), {})
            self.noted(path, saying="GC figures are left out")


class JfrAgainstTheJdk(DivisionsCase):
    def test_lines_labels_and_gc_equal_jfr_print(self):
        path = FIXTURES / "jfr/jdk17-mill.jfr.gz"
        expected = json.loads((FIXTURES / "jfr/jdk17-mill.divisions.json").read_text())
        self.assertLessEqual(expected["gc"].items(), self.gc(path).items())
        self.assertEqual(list(expected["metrics"]), ["samples", "alloc", "lock"])
        for metric, parts in expected["metrics"].items():
            rows = self.lines(path, "--metric", metric, pattern=r"^town\.")
            self.assertEqual({row["file"] for row in rows}, {"town/Mill.java"})
            self.assertEqual({f"{row['name']}:{row['line']}":
                              {"self": row["self"], "total": row["total"]} for row in rows},
                             parts["lines"])
            if metric != "samples":
                self.assertEqual(self.labels(path, "--metric", metric), parts["labels"])
