"""`perf script` text in the layouts that its versions and -F give."""
from support import Case


def frames(*texts):
    """Frame lines as perf pads them, each given as "ADDRESS REST"."""
    return "".join("\t{:>16} {}\n".format(*text.split(" ", 1)) for text in texts) + "\n"


STACK = frames("11a3 leaf+0x1a (/opt/app)", "1310 main+0x17 (/opt/app)")


class PerfScript(Case):
    def threads(self, text):
        return [thread["name"] for thread in self.json("threads", "-", stdin=text)["threads"]]

    def test_headers(self):
        for header, metric, unit, total, thread in [
                ("io 2 18040   553.124001:    2004 cpu-clock: ", "cpu-clock", "ns", 2004, "io 2"),
                ("[NET 0] 7/9 [003] 5.1: 30 cycles:uppp:", "cycles:uppp", "count", 30, "[NET 0]"),
                ("x     9/9     1.5: cpu-clock: ", "cpu-clock", "count", 1, "x"),
                ("a\t25 [007] 1.9:\t\t1000 task-clock:u:", "task-clock:u", "ns", 1000, "a"),
                ("dd 116 U      2.5:  7 cpu_core/cycles/: ", "cpu_core/cycles/", "count", 7, "dd"),
                ("app 12 [000] 1.0: sched:sched_switch: prev_pid=12 ==> next_pid=0",
                 "sched:sched_switch", "count", 1, "app"),
                ("io 2 18040 cycles: ", "cycles", "count", 1, "io 2"),
                ("io 2 18040        500 cycles: ", "cycles", "count", 500, "io 2"),
                ("io 2 18040        500 ", "events", "count", 500, "io 2"),
                ("io 2 ", "samples", "count", 1, "io 2"),
                ("#1 pool 5 1.0: 3 cycles:", "cycles", "count", 3, "#1 pool")]:
            with self.subTest(header):
                text = (header + "\n" + STACK) * 2
                report = self.json("top", "-", stdin=text)
                self.assertEqual([report[key] for key in ("metric", "unit", "total", "warnings")],
                                 [metric, unit, 2 * total, []])
                self.assertEqual(self.threads(text), [thread])

    def test_no_header_at_all(self):
        self.assertEqual(self.outline("-", stdin=("\n" + STACK) * 3),
                         [(0, "main", 3), (1, "leaf", 3)])

    def test_samples_of_one_line_are_not_a_stack(self):
        for front in ["", "              dd ", "              dd 12 1.0: cycles: ",
                      "              dd 12 1.0: cycles:     7ffd00001000"]:
            with self.subTest(front):
                text = "".join(f"{front}     55827c756179 {name} (/bin/dd)\n" for name in "aab")
                self.assertEqual(self.outline("-", stdin=text), [(0, "a", 2), (0, "b", 1)])

    def test_a_data_address_above_a_stack_is_no_frame(self):
        text = "app 1 1.0: 1 page-faults:     7ffd00001000 table+0x8 (/opt/app)\n" + STACK
        self.assertEqual(self.outline("-", stdin=text), [(0, "main", 1), (1, "leaf", 1)])

    def test_pasted_text_without_tabs_or_empty_lines(self):
        text = "dd 1 1.0: 5 cycles:\nface RegExp: a+ (/x)\n12 main (/x)\n" * 2
        self.assertEqual(self.outline("-", stdin=text), [(0, "main", 10), (1, "RegExp: a+", 10)])

    def test_names_and_modules(self):
        text = "app 1 1.0: 1 cycles:\n" + frames(
            "10 helper+0x1 (inlined)", "10 f(int (*)(char)) const+0x1 (/lib/liba.so (deleted))",
            "20 A::operator->+0xffff018fd5dce000 ([JIT app cache])", "30 [unknown] (/lib/libb.so)",
            "40 libc.so[+4f2a] (/lib/libc.so)", "45 alone+0x2 (inlined)",
            "50 g+0x4 (/lib/libd.so+0x1050)", "60 [unknown] ([unknown])")
        self.assertEqual(
            {name: row["module"] for name, row in self.functions("-", stdin=text).items()},
            {"helper": "liba.so", "f(int (*)(char)) const": "liba.so", "alone": None,
             "A::operator->": "[JIT app cache]", "[libb.so]": "libb.so", "[libc.so]": "libc.so",
             "g": "libd.so", "[unknown]": None})

    def test_source_lines_and_side_band_records_are_no_fault(self):
        text = ("app 1 0.5: PERF_RECORD_COMM exec: app:1/1\napp 1 1.0: 4 cycles:\n"
                "\t11a3 leaf (/opt/app)\n  a b.c:10\n\t1310 main (/opt/app)\n  app[1310]\n\n"
                "|10       again: x++;\n")
        report = self.json("top", "-", "--strict", stdin=text)
        self.assertEqual((report["total"], len(report["functions"])), (4, 2))

    def test_faults_are_warnings(self):
        sample = "app 1 1.0: 4 cycles:\n" + STACK
        for text, warning in [("app 1 0.5: PERF_RECORD_LOST lost 9\n" + sample, "lost samples"),
                              ("Warning: 3 out of order\n" + sample, "skipped lines.*line 1"),
                              (sample + STACK, "follow no sample"),
                              (sample + "app 1 2.0: cycles:\n" + STACK, "a period or not"),
                              (sample[:-12], "cut short in line 3")]:
            with self.subTest(warning):
                report = self.json("top", "-", stdin=text)
                self.assertEqual(report["total"], 4)
                self.assertRegex(report["warnings"][0], warning)

    def test_window_counts_from_the_first_sample(self):
        text = "".join(f"app 1 {100 + n}.250000: {2**n} cycles:\n{STACK}" for n in range(4))
        report = self.json("top", "-", "--from", "1s", "--until", "3s", stdin=text)
        self.assertEqual(report["total"], 6)
        self.refused("top", "-", "--from", "1s", stdin="app 1 cycles:\n" + STACK,
                     saying="need timestamps")

    def test_off_cpu_time_has_no_time_of_day(self):
        running = "".join(f"app 1 {n}.0: 5 cpu-clock:\n{STACK}" for n in (7, 9))
        for time in "18446744069.414584", "18446744069.414584321", "18446743011.000001":
            asleep = f"app 1 {time}: 900 offcpu-time:\n{STACK}"
            text = asleep + running
            report = self.json("top", "-", "--strict", "--metric", "offcpu-time", stdin=text)
            self.assertEqual((report["unit"], report["total"]), ("ns", 900))
            self.assertEqual(self.json("info", "-", stdin=text)["meta"]["duration"], "2 s")
            self.assertEqual(self.json("top", "-", "--from", "1s", stdin=text)["total"], 5)
            for content in text, asleep:
                self.refused("top", "-", "--from", "1s", "--metric", "offcpu-time", stdin=content,
                             saying="need timestamps")
        text = f"app 1 7.0: 40 offcpu-time:\n{STACK}{asleep}"
        report = self.json("top", "-", "--until", "1s", stdin=text)
        self.assertEqual(report["total"], 40)
        self.assertIn("only off-CPU samples with a time", report["warnings"][0])
        self.refused("top", "-", stdin=asleep.replace("offcpu-time", "cycles"), saying=r"2\^63")

    def test_fields_after_the_frames(self):
        for fields in ["       1a2b3c000", "ffff00001a2b3c00", "               0 4K 2M", " N/A",
                       " ABI:2    AX:0x14    BX:0x7f                0", " ilen: 3 insn: 48 01 c2",
                       " 0x11a3/0x1310/P/-/-/0  0x12/0x13/M/-/-/7 ", "\t IPC: 0.50 (10/20) "]:
            stack = STACK[:-1] + fields + "\n"
            for sample in ["app 1 1.0: 1 cycles:\n" + stack, "app 1 cycles:\n" + stack,
                           "app 1 1.0: 1 cycles:\n" + stack.expandtabs(), "app \n" + stack]:
                with self.subTest(sample):
                    self.assertEqual(self.outline("-", "--strict", stdin=sample * 2),
                                     [(0, "main", 2), (1, "leaf", 2)])
            if fields[0].isspace():
                text = f"app 1 1.0: 1 cycles: {'11a3':>16} leaf+0x1a{fields}\n"
                self.assertEqual(self.outline("-", stdin=text), [(0, "leaf", 1)])
        text = "app 1 1.0: 1 cycles:\n11a3 leaf\n12a0 add\n1310 main\n"
        self.assertEqual(len(self.outline("-", "--format", "perf-script", stdin=text)), 3)

    def recording(self, name, **periods):
        return self.file(name, "".join(f"app 1 1.0: {period} {event}:\n{STACK}"
                                       for event, period in periods.items()))

    def test_spellings_of_one_event(self):
        for short, long in [("cpu-clock", "cpu-clock:pppH"), ("cycles:u", "cycles:Pu"),
                            ("cpu/cycles/", "cpu/cycles/P"), ("c/ev/u", "c/ev:upp/")]:
            a = self.recording("a", **{short: 3})
            b = self.recording("b", faults=50, **{long: 4})
            for inputs in (a, b), (b, a):
                for flags in [], ["--metric", long]:
                    report = self.json("top", *inputs, *flags)
                    self.assertEqual((report["metric"], report["total"]), (short, 7))
            self.assertEqual(self.json("top", a, b, "--metric", long + "-samples")["total"], 2)
            self.assertEqual(self.json("top", b, "--metric", short)["metric"], long)
            self.assertEqual(self.json("diff", a, b)["total"], 4)

    def test_events_that_count_differently_are_never_summed(self):
        user = self.recording("user", **{"cycles:u": 1})
        both = self.recording("both", **{"cycles:k": 2, "cycles:upp": 4})
        twice = self.recording("twice", **{"cycles:up": 8, "cycles:upp": 16})
        self.assertEqual(self.json("top", user, both)["total"], 5)
        self.assertEqual(self.json("top", twice)["total"], 8)
        self.assertEqual(self.json("top", both, twice)["total"], 20)
        self.refused("top", both, "--metric", "cycles", saying="It has: cycles:k")
        self.refused("top", twice, "--metric", "cycles:u", saying="It has: cycles:up")
        self.refused("top", user, self.recording("all", cycles=1), saying="no metric in common")

    def test_a_period_that_is_too_large(self):
        self.refused("top", "-", stdin=f"app 1 1.0: {2**63} cycles:\n{STACK}",
                     saying=r":1: .*2\^63")

    def test_lookalikes_are_refused(self):
        for text in ["  bash-12  [001] d... 5.120: sched_switch: prev_comm=bash\n" * 3,
                     "@[\n" + STACK.rstrip("\n") + "\n]: 42\n"]:
            self.refused("top", "-", stdin=text, saying="not a profile")
        self.refused("top", "-", "--format", "perf-script", stdin="Dear all: hello\nagain\n",
                     saying="no sample")
