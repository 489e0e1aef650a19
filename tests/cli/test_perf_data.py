"""perf.data: its records, with names from text files. test_perf_symbols.py has the binaries."""
import random
import struct
import subprocess

from cli.perf_writer import (ADDRESS, BRANCHES, CHAIN, ID, IDENTIFIER, IN_KERNEL, IN_USER, KERNEL,
                             PERIOD, RAW, READ, REGISTERS, STACK, TIME, USUAL, Event, Recording,
                             record, words)
from support import FIXTURES, Case

MAIN, WORK, REST = 0x1010, 0x1110, 0x1210
TEXT = 0xffffffff81000000
SYMFS = "--symfs", "."


class PerfData(Case):
    def jit(self, *events, **how):
        self.file("tmp/perf-7.map", "1000 100 main\n0x1100 0x100 int Job.work(a, b)\n"
                                    "1200 100 replaced\n1200 100 rest\nno symbol\n")
        return Recording(*events, **how).comm("app").mmap("//anon", 0x1000, 0x1000)

    def totals(self, recording, *args):
        costs = self.costs(self.file("in.data", recording.file()), *SYMFS, *args)
        return {name: total for name, (_, total, _) in costs.items()}

    def info(self, content, *args):
        return self.json("info", "-", *SYMFS, *args, stdin=content)

    def test_a_file_and_a_pipe_read_as_their_text_does(self):
        recording = self.jit(Event("cpu-clock:pp"), Event("cycles:u")).fork(7, 7, tid=8)
        recording.sample(WORK, MAIN, period=500).sample(REST, MAIN, period=9, event=2, cpu=1)
        recording.comm("io 2", tid=8).sample(0x1f00, MAIN, period=70, tid=8, cpu=3)
        recording.sample(0x9000, period=4, pid=30)
        main = "\t1010 main (/tmp/perf-7.map)\n\n"
        text = ("app 7/7 [000] 1.000004: 500 cpu-clock:pp:\n"
                f"\t1110 int Job.work(a, b) (/tmp/perf-7.map)\n{main}"
                f"app 7/7 [001] 1.000005: 9 cycles:u:\n\t1210 rest (/tmp/perf-7.map)\n{main}"
                "io 2 7/8 [003] 1.000007: 70 cpu-clock:pp:\n"
                f"\t1f00 [unknown] (/tmp/perf-7.map)\n{main}"
                ":30 30/30 [000] 1.000008: 4 cpu-clock:pp:\n\t9000 [unknown] ([unknown])\n\n")
        for command, key in ((["info"], "metrics"), (["labels"], "labels"), (["timeline"], "bins"),
                             (["tree", "--by-thread"], "nodes"), (["top"], "functions"),
                             (["top", "--metric", "cycles:u"], "functions"),
                             (["top", "--from", "2us", "--until", "4us"], "functions")):
            expected = self.json(*command, "-", stdin=text)[key]
            for content in recording.file(), recording.pipe():
                self.assertEqual(self.json(*command, "-", *SYMFS, stdin=content)[key], expected)

    def test_records_are_ordered_across_rounds(self):
        recording = Recording().sample(0x1000, time=30).sample(0x1000, period=10, time=50).round()
        recording.mmap("/a", 0x1000, 16, time=20).mmap("/b", 0x1000, 16, time=40).round()
        recording.sample(0x1000, period=100, time=70).round().mmap("/c", 0x1000, 16, time=60)
        self.assertEqual(self.totals(recording), {"[a]": 1, "[b]": 10, "[c]": 100})

    def test_mappings_and_forks_against_a_table_of_pages(self):
        choose, recording = random.Random(1), Recording()
        pages, expected = {1: {}}, {}
        for number in range(3000):
            pid, page, kind = choose.choice(list(pages)), choose.randrange(1, 200), choose.random()
            if kind < 0.02:
                child = choose.choice([other for other in range(1, 20) if other != pid])
                recording.fork(child, pid)
                pages[child] = dict(pages[pid])
            elif kind < 0.4:
                size = choose.choice((1, 1, 2, 3, 30))
                recording.mmap(f"/{number}", page << 12, size << 12, pid=pid)
                pages[pid].update(dict.fromkeys(range(page, page + size), f"[{number}]"))
            else:
                recording.sample(page << 12 | choose.choice((0, 4095)), pid=pid)
                name = pages[pid].get(page, "[unknown]")
                expected[name] = expected.get(name, 0) + 1
        self.assertEqual(self.totals(recording), expected)

    def test_a_child_has_its_parents_name_until_it_execs(self):
        recording = self.jit().fork(9, 7).sample(WORK, pid=9).comm("tool", pid=9)
        recording.mmap("/bin/tool", 0x1000, 0x1000, pid=9).sample(WORK, pid=9, period=10)
        recording.sample(WORK, period=100)
        labels = self.json("labels", "-", *SYMFS, stdin=recording.file())["labels"]
        self.assertEqual({row["value"]: row["total"] for row in labels if row["key"] == "process"},
                         {"app (9)": 1, "tool (9)": 10, "app (7)": 100})
        self.assertEqual(self.totals(recording), {"int Job.work(a, b)": 101, "[tool]": 10})

    def test_a_return_address_belongs_to_its_call(self):
        self.assertEqual(self.totals(self.jit().sample(0x1200, 0x1100)), {"rest": 1, "main": 1})

    def test_layouts(self):
        for fields, more in ((USUAL - IDENTIFIER + ID + ADDRESS, b""), (USUAL - TIME, b""),
                             (USUAL + RAW + BRANCHES, struct.pack("<II", 4, 0) + words(1, 2, 3, 4)),
                             (USUAL - CHAIN, b""), (USUAL - PERIOD, b"")):
            recording = self.jit(Event("a", fields), Event("b", fields, period=5))
            recording.sample(MAIN, more=more).sample(REST, event=2, period=5, more=more)
            self.assertEqual(self.totals(recording, "--metric", "b", "--strict"), {"rest": 5})

    def test_a_group_weighs_each_event_by_its_growth(self):
        lead, other = (Event(name, USUAL + READ, read_format=12) for name in ("lead", "other"))
        recording = self.jit(lead, other).sample(MAIN, counts=words(2, 100, 1, 7, 2))
        recording.sample(REST, counts=words(2, 130, 1, 7, 2))
        self.assertEqual(self.totals(recording), {"main": 100, "rest": 30})
        self.assertEqual(self.totals(recording, "--metric", "other-samples"), {"main": 1})

    def test_a_tracepoint_counts_its_hits(self):
        recording = self.jit(Event("sched:sched_switch", kind=2)).sample(MAIN).sample(MAIN)
        self.assertEqual([(row["name"], row["total"]) for row in
                          self.info(recording.file())["metrics"]], [("sched:sched_switch", 2)])

    def test_summed_off_cpu_time_has_no_place_in_a_window(self):
        recording = self.jit(Event(), Event("offcpu-time")).sample(MAIN)
        recording.sample(REST, event=2, period=800, time=2**64 - 2**32)
        self.assertEqual(self.totals(recording, "--metric", "offcpu-time"), {"rest": 800})
        self.refused("top", "in.data", "--until", "1s", "--metric", "offcpu-time", saying="sums")

    def kernel(self, moved):
        recording = self.jit().mmap("[kernel.kallsyms]_text", TEXT + moved, 0x200, TEXT + moved,
                                    pid=-1, mode=KERNEL)
        recording.mmap("/lib/modules/snd-pcm.ko", TEXT + 0x9000, 0x100, pid=-1, mode=KERNEL)
        recording.add(17, struct.pack("<QIHH", TEXT + 0xa000, 64, 1, 0) + b"bpf_one\0")
        return recording.sample(IN_KERNEL, TEXT + 0xa001, TEXT + 0x9001, TEXT + moved + 0x100,
                                TEXT + moved + 0x301, IN_USER, MAIN)

    def test_the_kernel_is_named_wherever_it_was_loaded(self):
        self.assertRegex(self.info(self.kernel(0).file())["notes"][0], "100.0% .*kallsyms")
        self.file("proc/kallsyms", "".join(f"{TEXT + at:x} {rest}\n" for at, rest in (
            (0, "T _text"), (0x100, "t read"), (0x300, "T start"), (0x400, "B _end"),
            (0x9000, "t play\t[snd_pcm]"))))
        for moved, driver in (0, "play"), (0x1000, "[snd-pcm.ko]"):
            rows = self.functions("-", *SYMFS, stdin=self.kernel(moved).file())
            self.assertEqual({name: row["module"] for name, row in rows.items()}, {
                "main": "perf-7.map", driver: "snd-pcm.ko",
                **dict.fromkeys(("read", "start", "bpf_one"), "[kernel.kallsyms]")})

    def test_another_kernel_is_not_named_after_the_running_one(self):
        recording = self.kernel(0).build_id("[kernel.kallsyms]", "12" * 20, KERNEL)
        self.assertIn("[kernel.kallsyms]", self.functions("-", stdin=recording.file()))
        self.file(f"home/.debug/.build-id/12/{'12' * 19}/kallsyms", f"{TEXT:x} T _text\n")
        self.assertIn("_text", self.functions("-", stdin=recording.file(), env={"HOME": "home"}))

    def test_what_is_missing_is_told_with_its_share(self):
        recording = self.jit().mmap("/lib/gone.so", 0x5000, 16).mmap("//anon", 0x1000, 16, pid=8)
        recording.sample(0x5001, 0x5002, period=50).sample(0x1001, pid=8, period=25)
        recording.sample(WORK, 0x77, period=20).sample(*[MAIN] * 127, period=5)
        recording.add(2, words(1, 30)).add(2, words(1, 4)).add(13, words(34)).add(5, words(0, 1, 1))
        info = self.info(recording.file())
        self.assertRegex("\n".join(info["notes"]),
                         r"50.0% of cpu-clock .* not found \(/lib/gone.so\).*--symfs.*\n"
                         r"25.0% .*perf-8.map.*\n20.0% .*broken.*--call-graph dwarf.*\n"
                         r"5.0% .*perf_event_max_stack.*\n.*paused.*-F")
        self.assertRegex(info["warnings"][0], r"lost samples \(34\).*-m")
        counts = {"lost samples": 34, "broken stacks": 1, "truncated stacks": 1}
        self.assertLessEqual(counts.items(), info["counts"].items())

    def test_stacks_of_another_processor_are_not_guessed(self):
        recording = self.jit(Event(fields=USUAL + REGISTERS + STACK), arch="aarch64")
        recording.sample(more=words(2, *[MAIN] * 20, 8, WORK, 8))
        self.assertRegex(self.info(recording.file())["warnings"][0], "lacks the user's stack")

    def test_compressed_records_may_be_cut_anywhere(self):
        recording = self.jit()
        for _ in range(20000):
            recording.sample(REST, MAIN)
        packed = subprocess.run(["zstd"], input=b"".join(recording.records), check=True,
                                capture_output=True).stdout
        parts = [packed[at:at + 5001] for at in range(0, len(packed), 5001)]
        for wrap in (lambda part: record(81, part),
                     lambda part: record(83, words(len(part)) + part + bytes(-len(part) % 8))):
            recording.records = list(map(wrap, parts))
            self.assertEqual(self.totals(recording, "--strict"), {"main": 20000, "rest": 20000})

    def test_a_file_that_perf_did_not_finish(self):
        whole = self.jit().sample(MAIN, period=3).file()
        end = sum(struct.unpack_from("<QQ", whole, 40))
        for content, warning in (whole[:48] + bytes(8) + whole[56:end], "has not finished"), (
                whole[:end], "the end of the file is missing"):
            info = self.info(content)
            self.assertEqual((info["metric"], info["total"]), ("cpu-clock", 3))
            self.assertRegex(info["warnings"][0], warning)

    def test_damage_is_named_with_its_offset(self):
        for damage, saying in ((struct.pack("<IHH", 9, 0, 4), "a record is too short"),
                               (record(9, words(1, 2)), "a sample is too short"),
                               (record(10, words(1)), "a record is too short"),
                               (record(81, b"not zstd"), "compressed records are damaged"),
                               (struct.pack("<IHH", 9, 0, 16), "runs past the end")):
            recording = self.jit().sample(MAIN)
            offset = sum(struct.unpack_from("<QQ", recording.file(), 40))
            recording.records.append(damage)
            self.refused("top", "-", stdin=recording.file(), saying=f"offset {offset}: .*{saying}")
        self.refused("top", "-", stdin=self.jit().file(), saying="no samples")
        self.refused("top", "-", stdin=self.jit().sample(MAIN, period=2**63).file(), saying="limit")
        unlisted = self.jit(Event(), Event("b")).sample(MAIN).sample(MAIN, event=5)
        self.assertRegex(self.info(unlisted.file())["warnings"][0], "does not list")

    def test_symfs_must_apply(self):
        self.refused("top", FIXTURES / "perf-data/kiln.data", "--symfs", "none", saying="folder")
        self.refused("top", "-", *SYMFS, stdin="a;b 1\n", saying="does not apply to folded")

    def test_a_script_must_name_its_file(self):
        self.file("perf.data", (FIXTURES / "perf-data/kiln.data").read_bytes())
        self.refused(saying="name a file")
