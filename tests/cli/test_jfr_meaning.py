"""JFR events that mean different things under one name, and counts that need a caveat."""
from cli.jfr_case import JfrCase
from cli.jfr_writer import SECOND, TIMED, Chunk, method, stack, thread

JUC = "java/util/concurrent/"
AQS = JUC + "locks/AbstractQueuedSynchronizer"
PARK = (JUC + "locks/LockSupport:park", "jdk/internal/misc/Unsafe:park")


def following(chunk, seconds=1):
    """As the JVM that wrote a chunk at 0 writes it, so many seconds on."""
    return chunk.bytes(start=seconds * SECOND, ticks=seconds * SECOND)


def of_another_jvm(chunk):
    return chunk.bytes(start=60 * SECOND)


class AsyncProfiler(JfrCase):
    @staticmethod
    def sampled(states, **settings):
        chunk = Chunk(async_profiler=True).settings("jdk.ExecutionSample", **settings)
        for state, times in states.items():
            chunk.sample(state, state={"name": "STATE_" + state}, times=times)
        return chunk

    def test_cpu_and_wall_samples_of_one_event_type_stay_apart(self):
        for settings in ({}, {"event": "cpu", "wall": "1000"}):
            path = self.saved(self.sampled({"RUNNABLE": 3, "DEFAULT": 2, "SLEEPING": 9},
                                           **settings))
            self.assertEqual(self.metrics(path), ["samples", "wall", "wall-awake"])
            self.assertEqual(self.selfs(path), {"A.DEFAULT": 2})
            self.assertEqual(self.selfs(path, "--metric", "wall"),
                             {"A.RUNNABLE": 3, "A.SLEEPING": 9})
            self.assertEqual(self.selfs(path, "--metric", "wall-awake"), {"A.RUNNABLE": 3})
            self.not_noted(path)

    def test_wall_samples_are_samples_only_where_no_cpu_was_sampled(self):
        states = {"RUNNABLE": 1, "SLEEPING": 3}
        path = self.saved(self.sampled(states, event="wall"))
        self.assertEqual(self.metrics(path), ["samples", "samples-awake"])
        self.noted(path, saying="75.0% of the samples are of sleeping")
        path = self.saved(self.sampled(states, event="cpu", wall="1000"))
        self.assertEqual(self.metrics(path), ["wall", "wall-awake"])

    def test_each_joined_recording_is_sorted_by_its_own_settings(self):
        batched = Chunk(async_profiler=True).add("profiler.WallClockSample", stack("f"), samples=7)
        path = self.saved(self.sampled({"RUNNABLE": 1}, event="cpu"), batched,
                          self.sampled({"RUNNABLE": 4}, wall="1000"),
                          self.sampled({"DEFAULT": 2}, event="cpu"))
        self.assertEqual(self.selfs(path), {"A.RUNNABLE": 1, "A.DEFAULT": 2})
        self.assertEqual(self.selfs(path, "--metric", "wall"), {"A.RUNNABLE": 4, "A.f": 7})

    def test_live_objects_date_from_their_allocation(self):
        chunk = Chunk(async_profiler=True)
        for name, size, time in (("f", 100, 5), ("f", 20, 50), ("g", 3, 60)):
            chunk.add("profiler.LiveObject", stack(name), at=900, allocationSize=size,
                      allocationTime=time)
        path = self.saved(chunk)
        self.assertEqual(self.selfs(path, "--metric", "live"), {"A.f": 120, "A.g": 3})
        self.assertEqual(self.selfs(path, "--until", "55ns"), {"A.f": 120})
        self.noted(path, saying=r"sampled objects alone \(3\)")

    def test_native_locks_are_a_metric_of_their_own_and_never_displace_the_primary(self):
        chunk = Chunk(async_profiler=True).add("profiler.NativeLock", stack("f"), duration=8)
        path = self.saved(chunk.add("profiler.Malloc", size=1))
        self.assertEqual(self.metrics(path), ["native-alloc", "native-lock"])
        self.assertEqual(self.selfs(path, "--metric", "native-lock"), {"A.f": 8})


class Contention(JfrCase):
    def contended(self, parks):
        """Which of {name: (class parked on, frames below the name)} are contention."""
        chunk = Chunk()
        for name, (owner, frames) in parks.items():
            chunk.add("jdk.ThreadPark", stack("t:" + name, *frames), duration=5,
                      parkedClass=owner and {"name": {"string": owner}})
        path = self.saved(chunk)
        self.assertEqual(self.json("top", path, "--metric", "park")["total"], 5 * len(parks))
        return {name[2:] for name, (_, total, _) in
                self.costs(path, "--metric", "contention").items() if name[:2] == "t." and total}

    def test_the_jdk_locks_are_known_by_class(self):
        locks = {"plain": JUC + "locks/ReentrantLock$NonfairSync",
                 "dotted": "java.util.concurrent.locks.ReentrantLock$FairSync",
                 "shared": JUC + "locks/ReentrantReadWriteLock$FairSync",
                 "stamped": JUC + "locks/StampedLock", "permit": JUC + "Semaphore$NonfairSync"}
        others = {"condition": AQS + "$ConditionObject", "pool": JUC + "ForkJoinPool",
                  "future": JUC + "CompletableFuture$Signaller", "sleep": None,
                  "latch": JUC + "CountDownLatch$Sync", "alike": JUC + "SemaphoreLike"}
        self.assertEqual(self.contended({name: (owner, ()) for name, owner
                                         in {**locks, **others}.items()}), set(locks))

    def test_other_locks_are_known_by_their_stacks(self):
        inner = (AQS + ":acquire", *PARK)
        self.assertEqual(self.contended({
            "mutex": ("p/Sync", ("p/Mutex:enter", AQS + ":acquire", *inner)),
            "fifo": ("p/Fifo", ("p/Fifo:lock", *PARK)),
            "classless": (None, (JUC + "locks/StampedLock:readLock", *PARK)),
            "gate": ("p/Sync", ("p/Gate:await", AQS + ":acquireSharedInterruptibly", *inner)),
            "condition": (None, ("p/Turn:lock", AQS + "$ConditionObject:await", *PARK)),
            "limiter": (None, ("p/Limiter:acquire", *PARK)),
            "future": (None, ("p/Remote:lock", JUC + "FutureTask:get", *PARK)),
        }), {"mutex", "fifo", "classless"})

    def test_monitors_and_locks_add_up_and_are_clipped(self):
        chunk = Chunk({"jdk.ThreadPark": TIMED + " klass:java.lang.Class*"})
        chunk.add("jdk.JavaMonitorEnter", stack("f"), duration=10)
        chunk.add("jdk.ThreadPark", stack("f"), duration=30,
                  klass={"name": {"string": JUC + "locks/StampedLock"}})
        path = self.saved(chunk.add("jdk.ThreadPark", stack("f"), duration=500))
        self.assertEqual(self.metrics(path), ["lock", "park", "contention"])
        self.assertEqual([self.selfs(path, "--metric", name)["A.f"] for name in self.metrics(path)],
                         [10, 530, 40])
        self.assertEqual(self.selfs(path, "--metric", "contention", "--until", "20ns"), {"A.f": 30})

    def test_an_idle_pool_has_none(self):
        self.assertEqual(self.contended({"idle": (JUC + "ForkJoinPool", PARK)}), set())


class Identity(JfrCase):
    def threads(self, path):
        return [(row["name"], row["total"]) for row in self.json("threads", path)["threads"]]

    def test_a_renamed_thread_is_one_thread(self):
        first = Chunk().sample("f", on=thread("old"), times=2)
        second = Chunk().sample("f", on=thread("new"), times=3).sample("f", on=thread("new", 2))
        for seconds in (1, 600):
            path = self.saved(first, following(second, seconds))
            self.assertEqual(self.threads(path), [("old", 5), ("new", 1)])
            self.noted(path, saying=r"renamed \(1\) .*'old' became 'new'")

    def test_threads_of_two_jvms_or_with_no_ids_are_not_renamed(self):
        first = Chunk().sample("f", on=thread("a"), times=4)
        second = Chunk().sample("f", on=thread("b"), times=3)
        second.sample("f", on={"osName": "c"}, times=2).sample("f", on={"osName": "d"})
        path = self.saved(first, of_another_jvm(second))
        self.assertEqual(self.threads(path), [("a", 4), ("b", 3), ("c", 2), ("d", 1)])
        self.not_noted(path)

    def test_timings_of_one_class_in_two_loaders_add_up(self):
        def totals(*calls):
            chunk = Chunk()
            for loader, count in enumerate(calls, 1):
                timed = method("f")
                timed["type"]["classLoader"] = bytes([loader])
                chunk.add("jdk.MethodTiming", method=timed, invocations=count, average=10 * loader)
            return chunk

        path = self.saved(totals(1, 2, 4), following(totals(3, 7)))
        time = 3 * 10 + 7 * 20 + 4 * 30
        self.assertEqual(self.costs(path), {"A.f": (time, time, 14)})


class Caveats(JfrCase):
    @staticmethod
    def thrown(*counts, **settings):
        chunk = Chunk().add("jdk.JavaExceptionThrow", stack("f"), times=3)
        for count in counts:
            chunk.add("jdk.ExceptionStatistics", throwables=count)
        return chunk.settings("jdk.JavaExceptionThrow", **settings)

    def test_throttled_exceptions_give_the_true_total(self):
        self.noted(self.saved(self.thrown(5020, 20, throttle="100/s")),
                   saying="throttled to 100/s: the recording has 3 of the 5,000 ")
        self.noted(self.saved(self.thrown(throttle="100/s")), saying="100/s, so some may be miss")
        self.noted(self.saved(self.thrown(0, 90)), saying="3 of the 90 ")

    def test_the_true_total_spans_chunks_but_not_gaps_or_jvms(self):
        first, second = self.thrown(10, 30, throttle="1/s"), self.thrown(100, 105)
        self.noted(self.saved(first, following(second)), saying="6 of the 95 ")
        for later in (following(second, 60), of_another_jvm(second)):
            self.noted(self.saved(first, later), saying="6 of the 25 ")

    def test_exceptions_that_are_all_there_need_no_note(self):
        for chunk in (self.thrown(), self.thrown(7, 11, throttle="off"),
                      self.thrown(7, 10, throttle="100/s")):
            self.not_noted(self.saved(chunk))

    def test_throttled_io_is_noted_if_the_file_has_that_event(self):
        chunk = Chunk().add("jdk.FileRead", duration=1).settings("jdk.SocketRead", throttle="9/s")
        self.not_noted(self.saved(chunk))
        self.noted(self.saved(chunk.add("jdk.SocketRead")), saying="'io' is throttled to 9/s")

    def test_biased_cpu_time_samples(self):
        chunk = Chunk().add("jdk.CPUTimeSample", stack("f"), samplingPeriod=1, times=3)
        chunk.add("jdk.CPUTimeSample", stack("f"), samplingPeriod=1, at=50, biased=True, times=2)
        path = self.saved(chunk)
        self.noted(path, saying="2 of 5 samples in 'cpu-time' are biased")
        self.not_noted(path, "--until", "50ns")

    @staticmethod
    def allocated(*samples):
        chunk = Chunk()
        for number, time, weight in samples:
            chunk.add("jdk.ObjectAllocationSample", stack("f"), on=thread("t", number), at=time,
                      weight=weight)
        return chunk

    def test_the_first_allocation_sample_of_each_thread(self):
        path = self.saved(self.allocated((1, 20, 100), (1, 10, 500), (2, 15, 200)),
                          following(self.allocated((1, SECOND, 200))))
        self.assertEqual(self.selfs(path), {"A.f": 1000})
        self.noted(path, saying=r"70.0% of 'alloc' \(700 B\) is in each thread's first sample")
        self.noted(path, "--from", "12ns", saying=r"40.0% of 'alloc' \(200 B\)")
        self.not_noted(path, "--from", "18ns")
        self.not_noted(self.saved(self.allocated((1, 1, 9), (1, 2, 991))))
