"""pprof profiles, written here field by field."""
from support import Case


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


class Profile:
    """Writes the tables after the samples, as Go does. Ids are large and sparse."""

    def __init__(self, *types):
        self.strings, self.locations, self.tables = [b""], {}, b""
        self.body = b"".join(field(1, self.type(text)) for text in types or ["cpu/nanoseconds"])

    def string(self, text):
        if text.encode() not in self.strings:
            self.strings.append(text.encode())
        return self.strings.index(text.encode())

    def type(self, text):
        name, unit = text.split("/")
        return field(1, self.string(name)) + field(2, self.string(unit))

    def location(self, names):
        """The location of "outer+inlined"."""
        if names not in self.locations:
            number = self.locations[names] = 2**40 + 128 * len(self.locations)
            lines = b""
            for offset, name in enumerate(reversed(names.split("+"))):
                self.tables += field(5, field(1, number + offset) + field(2, self.string(name)))
                lines += field(4, field(1, number + offset))
            self.tables += field(4, field(1, number) + lines)
        return self.locations[names]

    def sample(self, stack, *values, labels=None, packed=True):
        """`stack` is "root;leaf", or location ids from the leaf up."""
        if isinstance(stack, str):
            stack = [self.location(names) for names in reversed(stack.split(";"))]
        body = b"".join(field(number, b"".join(map(varint, items))) if packed else
                        b"".join(field(number, item) for item in items)
                        for number, items in [(1, stack), (2, values)])
        for key, value in (labels or {}).items():
            content = field(3, value) if isinstance(value, int) else field(2, self.string(value))
            body += field(3, field(1, self.string(key)) + content)
        return self.add(2, body)

    def add(self, number, value):
        self.body += field(number, self.string(value) if isinstance(value, str) else value)
        return self

    def bytes(self):
        return self.body + self.tables + b"".join(field(6, text) for text in self.strings)


class Pprof(Case):
    def tree(self, profile, *args):
        return self.outline("-", *args, stdin=profile.bytes())

    def top(self, profile, *args):
        return self.json("top", "-", *args, stdin=profile.bytes())

    def test_inlined_functions_and_both_encodings_of_a_list(self):
        profile = Profile().sample("main;a+b;c", 5).sample("main;a+b", 2, packed=False)
        self.assertEqual(self.tree(profile.sample("main;c", 1).add(99, b"unknown")),
                         [(0, "main", 8), (1, "a", 7), (2, "b", 7), (3, "c", 5), (1, "c", 1)])

    def test_findings_need_a_second_of_delay_and_ten_goroutines(self):
        def kinds(metric, stack, cost):
            report = self.json("summary", "-", stdin=Profile(metric).sample(stack, cost).bytes())
            return [row["kind"] for row in report["findings"]]
        lock = "main.put;sync.(*Mutex).Unlock"
        self.assertEqual(kinds("delay/nanoseconds", lock, 10**9), ["contention"])
        self.assertEqual(kinds("delay/nanoseconds", lock, 10**9 - 1), [])
        self.assertEqual(kinds("delay/nanoseconds", "runtime.gcStart", 10**9), [])
        self.assertEqual(kinds("goroutine/count", "main.f;sort.Ints", 7), ["few-samples"])

    def test_ids_that_end_in_the_same_bytes_are_told_apart(self):
        profile = Profile()
        for number, name in [(1, "short"), (128, "long")]:
            profile.add(5, field(1, number) + field(2, profile.string(name)))
            profile.add(4, field(1, number) + field(4, field(1, number)))
        profile.sample([1], 4).sample([128], 2).sample([1], 1)
        self.assertEqual(self.tree(profile), [(0, "short", 5), (0, "long", 2)])

    def test_units(self):
        profile = Profile("wall/microseconds", "space/kilobytes", "energy/joules", "wall/count")
        profile.sample("f", 3, 2, 7, 9)
        for metric, unit, total in [("wall", "ns", 3000), ("space", "bytes", 2048),
                                    ("energy", "count", 7), ("wall-2", "count", 9)]:
            report = self.top(profile, "--metric", metric)
            self.assertEqual((report["unit"], report["total"]), (unit, total))

    def test_every_spelling_of_a_unit_that_pprof_takes(self):
        units = {"hr": 3600 * 10**9, "hour": 3600 * 10**9, "sec": 10**9, "Millisecond": 10**6}
        for power, prefix in enumerate(["kilo", "mega", "giga", "tera", "peta"], 1):
            for spelling in prefix + "byte", prefix[0] + "byte", prefix[0].upper() + "B":
                units[spelling] = 1024**power
        units.update({spelling + "s": factor for spelling, factor in units.items()})
        profile = Profile(*(f"in-{unit}/{unit}" for unit in units)).sample("f", *[3] * len(units))
        metrics = self.json("info", "-", "--limit", 0, stdin=profile.bytes())["metrics"]
        self.assertEqual([row["total"] for row in metrics], [3 * n for n in units.values()])

    def test_negative_types_are_refused_one_by_one(self):
        profile = Profile("live/count", "made/bytes", "live/bytes").add(14, "live")
        path = self.file("delta.pb", profile.sample("f", 1, 64, 8).sample("g", -2, 32, -1).bytes())
        self.proftree("import", path, "--db", "runs.db")
        for inputs, total in ([path], 96), (["runs.db"], 96), ([path, path], 192):
            report = self.json("top", *inputs, "--strict")
            self.assertEqual((report["metric"], report["total"]), ("made", total))
            for name in "live", "LIVE-2":
                self.refused("top", *inputs, "--metric", name, saying="negative.*It has: made")
        self.refused("top", path, "--metric", "liv", saying="has no metric 'liv'")
        self.refused("top", "-", saying="'a' is negative",
                     stdin=Profile("a/count", "b/count").sample("f", -1, 0).bytes())

    def test_a_sampled_heap_is_not_exact(self):
        for period, fidelity in (4096, "sampled"), (1, "exact"):
            profile = Profile("inuse_space/bytes").sample("main;f", 8192).add(12, period)
            path = self.file(f"{period}.pb", profile.add(11, profile.type("space/bytes")).bytes())
            self.proftree("import", path, "--db", f"{period}.db")
            for source in path, f"{period}.db":
                self.assertEqual(self.json("top", source)["fidelity"], fidelity)
                text = self.text("summary", source)
                self.assertEqual("scaled up from samples" in text, period > 1)
                self.assertNotIn("printed", text)

    def test_the_default_metric_has_data(self):
        profile = Profile("a/count", "b/count", "c/count").sample("f", 1, 2, 0)
        self.assertEqual(self.top(profile)["metric"], "b")
        self.assertEqual(self.top(profile.add(14, "a"))["metric"], "a")

    def test_thread_labels(self):
        profile = Profile().sample("f", 8, labels={"thread name": "pool", "thread id": 1})
        profile.sample("f", 4, labels={"thread_name": "pool", "thread_id": "2"})
        profile.sample("f", 2, labels={"thread": "ui", "threadpool": "x"})
        profile.sample("f", 1, labels={"tid": 77})
        threads = self.json("threads", "-", stdin=profile.bytes())["threads"]
        self.assertEqual([(thread["name"], thread["total"]) for thread in threads],
                         [("pool", 8), ("pool", 4), ("ui", 2), ("77", 1)])

    def test_drop_frames(self):
        profile = Profile().add(7, "alloc.*").add(8, "alloc_kept")
        profile.sample("main;alloc(int);mmap", 8).sample("main;alloc_kept", 4)
        profile.sample("alloc_root;realloc+alloc_inlined", 2)
        self.assertEqual(self.tree(profile), [(0, "main", 12), (1, "alloc_kept", 4),
                                              (0, "alloc_root", 2), (1, "realloc", 2)])

    def test_a_location_without_lines_is_named_by_its_offset(self):
        profile = Profile()
        profile.add(3, field(1, 1) + field(2, 0x7000) + field(4, 0x100)
                    + field(5, profile.string("/lib/libz.so")))
        profile.add(4, field(1, 1) + field(2, 1) + field(3, 0x7020))
        profile.add(4, field(1, 2) + field(3, 0xbeef))
        self.assertEqual(self.tree(profile.sample([1, 2], 3)),
                         [(0, "0xbeef", 3), (1, "libz.so+0x120", 3)])

    def test_anonymous_functions_differ_by_place(self):
        profile = Profile()
        for number in (1, 2):
            profile.add(5, field(1, number) + field(2, profile.string("(anonymous)"))
                        + field(4, profile.string("app.js")) + field(5, 10 * number))
            profile.add(4, field(1, number) + field(4, field(1, number))).sample([number], number)
        self.assertEqual([(row["file"], row["self"]) for row in self.top(profile)["functions"]],
                         [("app.js:20", 2), ("app.js:10", 1)])

    def test_faults_are_warnings(self):
        report = self.top(Profile().sample([5], 3).add(7, "("))
        self.assertEqual(report["functions"][0]["name"], "[unknown]")
        self.assertRegex("\n".join(report["warnings"]), "not a pattern.*\n.*locations.*offset")
        cut = self.json("top", "-", stdin=Profile().sample("main;leaf", 3).bytes()[:-2])
        self.assertEqual(cut["total"], 3)
        self.assertRegex(cut["warnings"][0], "cut short.*offset")

    def test_errors(self):
        whole = Profile().sample("f", 1)
        for content, message in [
                (Profile().sample("f", -1).bytes(), "offset 6: .*negative"),
                (Profile().sample("f", 1, 2).bytes(), "offset 6: .*one value for each"),
                (Profile().sample("f", 2**62).sample("g", 2**62).bytes(), r"2\^63"),
                (Profile("t/seconds").sample("f", 2**62).bytes(), r"2\^63"),
                (whole.bytes() * 2, "given twice"), (whole.body, "ends before the names"),
                (whole.bytes() + b"\x12" + varint(2**50), "not a field")]:
            with self.subTest(message):
                self.refused("top", "-", stdin=content, saying=message)
        self.refused("top", "-", "--format", "pprof", stdin="hello\n", saying="pprof profile")

    def test_a_deep_stack(self):
        profile = Profile()
        profile.sample([profile.location("f")] * 100_000, 3)
        self.assertEqual(self.costs("-", stdin=profile.bytes()), {"f": (3, 3, None)})
