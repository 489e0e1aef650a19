"""The findings that name a cause: each where it must fire, and where it must not."""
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
    def test_the_call_and_its_line(self):
        text = perf(*[(0, "p", "main:2;price:41;qsort;memcpy")] * 41,
                    *[(0, "p", "main:3;f:7")] * 59)
        self.fires("own-code", text, r"^price spends 41.0% of all time in qsort, from price.c:41",
                   function="price", file="price.c", line=41, command="lines price")
        self.assertRegex(self.found("own-code", text)[1]["text"], "f takes 59.0% .*, at f.c:7")

    def test_a_line_of_an_inlined_header_is_not_the_users(self):
        text = perf(*[(0, "p", "copy@/usr/include/c++/12/map:9;malloc")] * 20)
        self.fires("own-code", text, r"in malloc\.$", line=None)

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

    def test_locks_on_sampled_stacks(self):
        def spinning(count):
            return f"main.put;sync.(*Mutex).Lock;runtime.procyield {count}\nmain.get 100\n"
        self.fires("contention", spinning(100), "Locks take 50.0%", function="main.put")
        self.assertEqual(self.found("contention", spinning(10)), [])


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
