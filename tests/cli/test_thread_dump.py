"""Thread dumps, their labels, and the findings on their locks."""
import json

from support import FIXTURES, Case

DEPOT = FIXTURES / "thread-dump/depot.jstack"
LOCK = "java.util.concurrent.locks.ReentrantLock$NonfairSync"


def java(number, state, *lines):
    return (f'"t{number}" #{number} prio=5 nid=0x1\n   java.lang.Thread.State: {state}\n'
            + "".join(f"\t{line}\n" for line in lines) + "\n")


def blocked(number, address):
    return java(number, "BLOCKED", "at shop.Stock.take(Stock.kt:40)",
                f"- waiting to lock <0x{address}> (a shop.Stock)")


class ThreadDump(Case):
    def labels(self, key, *args, **how):
        return {row["value"]: row["total"] for row in self.json("labels", *args, **how)["labels"]
                if row["key"] == key and row["value"]}

    def lock_findings(self, *args, **how):
        return [finding for finding in self.json("summary", *args, **how)["findings"]
                if finding["kind"] in ("deadlock", "contention")]

    def test_parked_goroutines_are_not_blamed(self):
        def commands(state):
            text = "".join(f"goroutine {n} [{state}]:\nmain.(*silo).wait(0x1)\n"
                           "\t/src/silo.go:5 +0x1e\n\n" for n in range(1, 41))
            return [row["command"] for row in self.json("summary", "-", stdin=text)["findings"]
                    if row["kind"] == "own-code"]
        self.assertEqual(commands("chan receive, 2 minutes"), [])
        self.assertEqual(commands("runnable"), [r"lines '\(\*silo\).wait'"])

    def test_holders_and_cycles(self):
        self.assertEqual(self.labels("holder", DEPOT),
                         {"picker-0": 5, "in": 1, "out": 1, 'le"ft #1': 1, "right": 1})
        self.assertEqual(self.labels("deadlock", DEPOT), {"in, out": 2, 'le"ft #1, right': 2})
        self.assertEqual(self.labels("state", DEPOT)["BLOCKED"], 7)

    def test_findings_from_a_file_and_a_database(self):
        self.proftree("import", DEPOT, "--db", "runs.db")
        for source in DEPOT, "runs.db":
            found = self.lock_findings(source)
            self.assertEqual([(row["kind"], row["function"], row["line"]) for row in found],
                             [("deadlock", "depot.Depot.move", 9),
                              ("deadlock", "depot.Depot.swap", 10),
                              ("contention", "depot.Depot$Stock.take", 6)])
            self.assertRegex(found[2]["text"], "^5 threads .*Stock.* picker-0 holds it")

    def test_what_is_not_contention(self):
        pool = "at java.util.concurrent.ThreadPoolExecutor.getTask(ThreadPoolExecutor.java:1062)"
        park = "at jdk.internal.misc.Unsafe.park(Native Method)"
        calm = "".join(java(number, "RUNNABLE", "at shop.A.b(A.java:1)") for number in range(4))
        for name, text in {
            "a lock each": "".join(blocked(number, number) for number in range(20)),
            "once in five dumps": "".join(blocked(number, 1) for number in range(4)) + calm * 4,
            "idle at the lock of a queue": "".join(
                java(number, "WAITING", park, f"- parking to wait for  <0x1> (a {LOCK})", pool)
                for number in range(20)),
            "in wait()": "".join(
                java(number, "WAITING", "at shop.A.b(A.java:1)", "- waiting on <0x1> (a shop.A)",
                     "- locked <0x1> (a shop.A)") for number in range(20)),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.lock_findings("-", stdin=text), [])

    def test_a_thread_in_wait_holds_nothing(self):
        text = blocked(1, 7) + java(2, "RUNNABLE", "at a.B.c(B.java:1)", "- locked <0x7> (a a.B)")
        for awaited in "<0x7> (a a.B)", "<no object reference available>":
            waiter = java(3, "WAITING", "at a.B.d(B.java:2)", f"- waiting on {awaited}",
                          "- locked <0x7> (a a.B)")
            self.assertEqual(self.labels("holder", "-", stdin=text + waiter), {"t2": 1})

    def test_dumps_in_a_log(self):
        dump = "".join(blocked(number, 1) for number in range(3))
        text = dump + "12:00 ERROR failed\n\tat shop.Log.write(Log.java:3)\n" + dump
        self.assertEqual(self.costs("-", "--strict", stdin=text), {"shop.Stock.take": (6, 6, None)})
        self.assertEqual(self.labels("waiters", "-", stdin=text), {"3": 6})
        line = self.json("lines", "take", "-", stdin=text)["lines"][0]
        self.assertEqual((line["file"], line["line"]), ("shop/Stock.kt", 40))

    def test_other_text_inside_a_stack(self):
        text = java(1, "RUNNABLE", "at a.B.c(B.java:1)", "12:00 INFO", "at a.B.main(B.java:9)")
        self.assertEqual(self.outline("-", stdin=text), [(0, "a.B.main", 1), (1, "a.B.c", 1)])
        self.assertRegex(self.proftree("top", "-", stdin=text).stderr, "other text.*line 4")

    def test_a_virtual_thread_stands_on_its_carrier(self):
        text = java(1, "RUNNABLE", "at j.Pool.mount(Pool.java:2)", "at j.Pool.run(Pool.java:1)",
                    "Mounted virtual thread #24", "at a.B.c(B.java:1)", "at a.B.task(B.java:9)")
        self.assertEqual([name for _, name, _ in self.outline("-", "--strict", stdin=text)],
                         ["j.Pool.run", "j.Pool.mount", "a.B.task", "a.B.c"])

    def test_the_text_of_a_management_bean(self):
        text = ('"a" prio=5 Id=7 BLOCKED on shop.Stock@1b6d owned by "b" Id=8\n'
                "\tat app//shop.Stock.take(Stock.java:4)\n\t-  blocked on shop.Stock@1b6d\n"
                "\tat java.base@17.0.2/java.lang.Thread.run(Thread.java:833)\n\t...\n\n")
        self.assertEqual(self.labels("holder", "-", stdin=text), {"b": 1})
        rows = self.functions("-", stdin=text)
        self.assertEqual({name: row["module"] for name, row in rows.items()},
                         {"shop.Stock.take": None, "java.lang.Thread.run": "java.base",
                          "[truncated stacks]": None})

    def test_dump_to_file(self):
        lock, take = "shop.Stock@1f64484a", "shop.Stock.take(Stock.java:8)"
        run = "java.base/java.lang.VirtualThread.run(VirtualThread.java:456)"
        waiting = {"state": "BLOCKED", "blockedOn": lock, "stack": [take, run]}
        holding = {"state": "RUNNABLE", "stack": [take, run],
                   "monitorsOwned": [{"depth": 0, "locks": [lock]}]}
        threads = [{"tid": str(n), "name": "", **(waiting if n > 22 else holding)}
                   for n in range(22, 26)]
        text = "".join(f'#{row["tid"]} "" virtual {row["state"]} 2026-01-30T05:23:57.42Z\n'
                       f'    at {take}\n'
                       f'    - {"waiting to lock" if "blockedOn" in row else "locked"} <{lock}>\n'
                       f'    at {run}\n\n' for row in threads)
        for dump in text, json.dumps({"threadDump": {"threadContainers": [{"threads": threads}]}}):
            self.assertRegex(self.lock_findings("-", stdin=dump)[0]["text"],
                             "^3 threads .* class Stock, .*Stock.java:8. The thread #22 holds it")
        self.assertEqual(self.outline("-", stdin=f'#1 "main"\n      {take}\n      {run}\n'),
                         [(0, "java.lang.VirtualThread.run", 1), (1, "shop.Stock.take", 1)])

    def test_py_spy(self):
        text = ('Thread 66 (active+gil): "MainThread"\n    discount (shop (old).py:10)\n'
                '        Locals:\n            pair: (1, 2)\n    main (shop.py:34)\n'
                'Thread 0x7F68 (idle)\n    clock_nanosleep (libc.so.6)\n    poll (shop.py:27)\n')
        rows = self.functions("-", "--metric", "runnable", "--strict", stdin=text)
        self.assertEqual({name: (row["file"], row["self"]) for name, row in rows.items()
                          if row["total"]},
                         {"discount": ("shop (old).py", 1), "main": ("shop.py", 0)})
        self.assertEqual(self.functions("-", stdin=text)["clock_nanosleep"]["module"], "libc.so.6")

    def test_go(self):
        def waiting(number, address):
            return (f"goroutine {number} [semacquire]:\nsync.(*Mutex).lockSlow({address})\n"
                    "\t/go/src/sync/mutex.go:171 +0x1\nsync.(*Mutex).Lock(...)\n"
                    "\t/go/src/sync/mutex.go:90\nmain.take()\n\t/src/main.go:4 +0x2\n\n")
        text = "".join(waiting(number, hex(number // 4)) for number in range(1, 8))
        self.assertEqual(self.labels("waiters", "-", stdin=text), {"3": 3, "4": 4})
        text = "fatal error: all goroutines are asleep - deadlock!\n\n" + waiting(1, "0x1")
        self.assertEqual([row["kind"] for row in self.lock_findings("-", stdin=text)], ["deadlock"])
        groups = FIXTURES / "thread-dump/mill.groups"
        self.assertEqual(self.labels("shift", groups), {"night": 20})
        self.assertRegex(self.proftree("top", "-", stdin=groups.read_text().split("5 @")[0]).stderr,
                         "has 26 goroutines, and lists 20")

    def test_gdb(self):
        rows = self.functions(FIXTURES / "thread-dump/mill.gdb")
        self.assertEqual((rows["poll"]["module"], rows["Sieve::operator<"]["file"]),
                         ("libc.so.6", "sieve.cc"))
        text = "".join(f"Thread {number} (LWP {number}):\n#0  futex_wait () from libc.so.6\n"
                       "#1  0x1 in ___pthread_mutex_lock (mutex=0x40 <m>) from libc.so.6\n"
                       "#2  0x2 in take () at mill.c:3\n" for number in range(1, 5))
        self.assertEqual([row["function"] for row in self.lock_findings("-", stdin=text)], ["take"])
