"""Input that is wrong, endless or hostile gets a message that names the file, never a crash."""
import collections
import csv
import gzip
import io
import json
import lzma
import re
import resource
import struct
import subprocess
import tarfile
import zlib

from support import ENVIRONMENT, FIXTURES, PLAIN_PROGRAM, PROGRAM, Case

MEGABYTE = 1 << 20
BOMB_MEGABYTES = 3072
STYLES = [[], ["--markdown"], ["--csv"], ["--json"]]


def joined(compress, start, filler):
    return compress(start) + compress(filler * MEGABYTE) * BOMB_MEGABYTES


def gzip_bomb(start, filler):
    return joined(gzip.compress, start, filler)


def xz_bomb(start, filler):
    return joined(lambda part: lzma.compress(part, preset=0), start, filler)


def zstd_bomb(start, filler):
    """One frame, as in RFC 8878: raw blocks, then blocks that each repeat one byte."""
    def block(kind, size, content, last=0):
        return (size << 3 | kind << 1 | last).to_bytes(3, "little") + content
    size = 128 << 10
    parts = [start[at:at + size] for at in range(0, len(start), size)]
    return (b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(block(0, len(part), part) for part in parts) +
            block(1, size, filler) * (BOMB_MEGABYTES * MEGABYTE // size) + block(0, 0, b"", 1))


def zip_bomb(start, filler):
    """A zip's first member. Its checksum is left 0, as no reader should get that far."""
    packer = zlib.compressobj(wbits=-15)
    first, again = (packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH)
                    for part in (start, filler * MEGABYTE))
    data = first + again * BOMB_MEGABYTES + packer.flush()
    sizes = len(data), len(start) + BOMB_MEGABYTES * MEGABYTE
    return (struct.pack("<4s5H3I2H", b"PK\3\4", 20, 0, 8, 0, 0, 0, *sizes, 1, 0) + b"m" + data +
            b"PK\5\6" + bytes(18))


class Confined(Case):
    """Runs the sanitized build, under a bound on CPU that stops a hang."""

    program = PROGRAM
    limits = {resource.RLIMIT_CPU: 30}

    def confined(self, *args, status=0):
        def limit():
            for kind, most in self.limits.items():
                resource.setrlimit(kind, (most, most))
        done = subprocess.run([self.program, *map(str, args)], cwd=self.scratch, env=ENVIRONMENT,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              preexec_fn=limit)
        self.assertEqual(done.returncode, status, f"proftree {args}: {done.stderr}")
        return done

    def check_refusal(self, content, saying, *args):
        if content is not None:
            self.file("bad", content)
        done = self.confined("summary", "bad", *args, status=2)
        self.assertRegex(done.stderr, rf"\Aproftree: bad\b.*{saying}.*\n\Z")
        self.assertEqual(done.stdout, "")


class InLittleMemory(Confined):
    """Runs the plain build under `ulimit -v 1000000`, in which the sanitizers cannot start."""

    program = PLAIN_PROGRAM
    limits = {**Confined.limits, resource.RLIMIT_AS: 1000000 << 10}


class NoProfile(Confined):
    def test_missing_file(self):
        self.check_refusal(None, "No such file")

    def test_folder(self):
        (self.scratch / "bad").mkdir()
        self.check_refusal(None, "the folder holds no profile")

    def test_empty(self):
        for content in b"", b"\xef\xbb\xbf", gzip.compress(b""):
            self.check_refusal(content, "it is empty")
        self.check_refusal(b"", "it is empty", "--format", "folded")
        self.refused("top", "-", saying="standard input: it is empty")

    def test_prose(self):
        prose = "Dear all,\n\nthe build took 12 s on Monday, and 15 on Friday.\nSee you at 10\n"
        self.check_refusal(prose, "not a profile of a known format: it looks like text.*--rules")

    def test_text_above_a_document(self):
        for name, above in ("chrome-trace/mixed.json", "--8<--"), ("jprofiler/mail-tree.xml", "$"):
            text = f"See this:\n{above}\n{(FIXTURES / name).read_text()}\n"
            self.check_refusal(text, f"a {name.split('/')[0]} profile seems to start at line 3")

    def test_no_format_makes_a_profile_of_prose(self):
        self.file("letter", "Dear all,\n\nthe build is slow.\n")
        for row in self.json("formats")["formats"]:
            with self.subTest(row["name"]):
                self.refused("top", "letter", "--format", row["name"], saying="^proftree: letter")

    def test_one_bad_input_among_good_ones(self):
        self.file("good", "main;work 1\n")
        self.refused("top", "good", "gone", "good", saying="gone: cannot open it")


class Numbers(Confined):
    def test_largest_sum_is_exact(self):
        profile = f"main;a {2**62}\nmain;b {2**62 - 1}\n"
        self.assertEqual(self.costs("-", stdin=profile)["main"], (0, 2**63 - 1, None))

    def test_sum_past_the_limit(self):
        self.check_refusal(f"main;a {2**62}\nmain;b {2**62}\n", r"limit of 2\^63")
        self.check_refusal(f"main;a 1\nmain;b {2**63}\n", r":2: .*limit of 2\^63")

    def test_merged_sum_past_the_limit(self):
        self.file("half", f"main;a {2**62}\n")
        self.refused("top", "half", "half", saying=r"half: .*limit of 2\^63")

    def test_negative_weight(self):
        self.check_refusal("main;a 5\nmain;b -3\n", ":2: the weight '-3' is negative")


class Markup(Confined):
    def test_json_nested_without_end(self):
        self.check_refusal("[" * 3000000, "(not a profile|nested deeper)")
        self.check_refusal('{"traceEvents": [{"ph": "X", "args": ' + '{"a":[' * 600000,
                           "nested deeper than the limit of 1,000,000 levels")

    def test_xml_nested_without_end(self):
        self.check_refusal("<a>" * 100000, "not a profile")
        self.check_refusal('<tree type="Call Tree">' + "<a>" * 1100000,
                           "nested deeper than the limit of 1,000,000")

    def test_xml_entities(self):
        self.file("secret", "swordfish")
        bomb = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">'
                                             for n in range(12))
        tree = (FIXTURES / "jprofiler/mail-tree.xml").read_text()
        tree = tree[tree.index("<tree"):].replace('methodName="', 'methodName="&e12;')
        for entities in bomb, '<!ENTITY e12 SYSTEM "secret">':
            self.check_refusal(f'<?xml version="1.0"?>\n<!DOCTYPE tree [{entities}]>\n{tree}',
                               "declares entities")


class MarkupInLittleMemory(InLittleMemory, Markup):
    pass


class Bombs(InLittleMemory):
    """Each file is at most 3 MB, and unpacks to 3 GB."""

    def test_zeros(self):
        for bomb in gzip_bomb, zstd_bomb, xz_bomb, zip_bomb:
            with self.subTest(bomb.__name__):
                self.check_refusal(bomb(b"", b"\0"), "known format")

    def test_endless_line(self):
        for bomb in gzip_bomb, zstd_bomb, xz_bomb, zip_bomb:
            with self.subTest(bomb.__name__):
                self.check_refusal(bomb(b"main;a 1\n" * 5000, b"a"),
                                   ":5001: this line is longer than the limit of 64 MB")

    def test_blank_lines(self):
        self.check_refusal(gzip_bomb(b"", b"\n"), "known format")
        self.check_refusal(zstd_bomb(b"main;a 1\n", b"\n"), "10,000,000 lines in a row are blank")

    def test_json_start(self):
        for start, filler in (b'[{"ph": "X", "ts": 1},', b" "), (b'[{"ph": "X", "name": "', b"a"):
            self.check_refusal(zstd_bomb(b'{"traceEvents": ' + start, filler),
                               "a JSON value is longer than the limit of 64 MB")

    def test_pprof_start(self):
        profile = gzip.decompress((FIXTURES / "pprof/mill.pb.gz").read_bytes())
        self.check_refusal(gzip_bomb(profile, b"\0"), "not a field of a pprof profile")

    def test_jfr_chunk_that_claims_it_all(self):
        header = gzip.decompress((FIXTURES / "jfr/jdk17-work.jfr.gz").read_bytes())[:68]
        header = header[:8] + struct.pack(">q", BOMB_MEGABYTES * MEGABYTE) + header[16:]
        self.check_refusal(zstd_bomb(header, b"\0"),
                           "(unpacks to more than the limit of 1 GB|out of memory: the limit is)")
        self.check_refusal(None, "out of memory: the limit is 50 MB", "--max-memory", "50MB")

    def test_sound_records_past_the_limit(self):
        line = b"main;" + b"a" * 56 + b" 1\n"
        self.check_refusal(lzma.compress(line * (16 * MEGABYTE // 64), preset=0) * 192,
                           "unpacks to more than the limit of 1 GB")

    def test_a_pipe_is_refused_before_what_lies_far_in(self):
        block = lzma.compress((b"main;" + b"a" * 56 + b" 1\n") * (16 * MEGABYTE // 64), preset=0)
        done = subprocess.run([self.program, "top", "-"], capture_output=True,
                              input=block * 12 + lzma.compress(b"main -1\n") + block * 180)
        self.assertRegex(done.stderr, b"unpacks to more than the limit of 1 GB")
        done = subprocess.run([self.program, "top", "-", "--json"], capture_output=True,
                              input=block * 6 + lzma.compress(b"main;b 5\n") * 5000)
        self.assertEqual(json.loads(done.stdout)["total"], 96 * MEGABYTE // 64 + 25000)

    def test_sound_records_below_the_limit_are_all_read(self):
        line = b"main;" + b"a" * 56 + b" 1\n"
        self.file("dense", lzma.compress(line * (16 * MEGABYTE // 64), preset=0) * 8)
        self.assertEqual(json.loads(self.confined("top", "dense", "--json").stdout)["total"],
                         128 * MEGABYTE // 64)

    def test_bytes_that_are_only_passed_over(self):
        member = tarfile.TarInfo("zeros")
        member.size = BOMB_MEGABYTES * MEGABYTE
        self.check_refusal(zstd_bomb(member.tobuf(), b"\0"),
                           "unpacks to more than the limit of 1 GB")


class Limits(Confined):
    def test_frames_in_a_stack(self):
        self.file("deepest", "f;" * 999999 + "f 7\n")
        self.assertEqual(json.loads(self.confined("top", "deepest", "--json").stdout)["total"], 7)
        self.check_refusal("f;" * 1000000 + "f 7\n", "deeper than the limit of 1,000,000 frames")

    def test_length_of_a_line(self):
        start = b"main;a 1\n" * 5000 + b"#"
        self.file("longest", start + b"x" * (64 * MEGABYTE - 1) + b"\nmain;a 1\n")
        self.assertEqual(json.loads(self.confined("top", "longest", "--json").stdout)["total"],
                         5001)
        self.check_refusal(start + b"x" * 64 * MEGABYTE + b"\n", "longer than the limit of 64 MB")


class LimitsInLittleMemory(InLittleMemory, Limits):
    def test_max_memory(self):
        self.check_refusal("".join(f"main;f{n} 1\n" for n in range(200000)),
                           r"out of memory: the limit is 8 MB \(see --max-memory",
                           "--max-memory", "8MB")
        self.assertIn("200,000", self.confined("top", "bad", "--max-memory", "200MB").stdout)

    def test_max_memory_covers_sqlite(self):
        self.file("small", "main;a 1\n")
        done = self.confined("sql", "select length(randomblob(200000000))", "small",
                             "--max-memory", "50MB", status=2)
        self.assertIn("out of memory: the limit is 50 MB", done.stderr)


class DeepStack(Confined):
    DEPTH = 100000

    def setUp(self):
        super().setUp()
        self.names = [f"f{n}" for n in range(self.DEPTH)]
        self.file("deep", ";".join(self.names) + " 7\n")

    def test_every_report_in_every_style(self):
        self.file("budget", "^f99999$ self <= 7\n")
        self.file("shallow", "f0 1\n")
        commands = (["summary"], ["tree"], ["tree", "--invert"], ["top"], ["hot"],
                    ["calls", "^f99998$"], ["diff", "shallow"], ["diff", "--tree", "shallow"],
                    ["check", "--budget", "budget"])
        for number, command in enumerate(commands):
            # The sanitized build is slow at this, so there the styles take turns.
            for style in STYLES if self.program == PLAIN_PROGRAM else [STYLES[number % 4]]:
                with self.subTest(command + style):
                    self.assertTrue("f99999" in self.confined(*command, "deep", *style).stdout)

    def test_values(self):
        def result(*args):
            return json.loads(self.confined(*args, "--json").stdout)
        self.assertEqual(result("hot", "deep")["paths"][0]["frames"], self.names)
        self.assertEqual(result("threads", "deep")["total"], 7)
        self.assertEqual(result("info", "deep")["total"], 7)
        self.confined("import", "deep", "--db", "db")
        self.assertEqual(result("hot", "db")["paths"][0]["frames"], self.names)
        self.assertEqual(result("sql", "select max(depth) as d, sum(self) as s from tree",
                                "db")["rows"],
                         [{"d": self.DEPTH - 1, "s": 7}])
        self.assertIn("f99999", self.confined("history", "^f99999$", "db").stdout)

    def test_inverting_a_recursion_with_cost_at_every_level(self):
        """Each call of a and b has 2 µs of its own. A branch holds the calls at least as deep."""
        self.file("trace", json.dumps([
            {"ph": "X", "name": "ab"[n % 2], "pid": 1, "tid": 1, "ts": n,
             "dur": 2 * (self.DEPTH - n)}
            for n in range(self.DEPTH)]))
        table = self.confined("tree", "--invert", "trace", "--csv").stdout
        rows = csv.DictReader(io.StringIO(table))
        expected = [(depth, "ab"[(inner + depth) % 2],
                     2000 * len(range(depth + (inner + depth) % 2, self.DEPTH, 2)))
                    for inner in (0, 1) for depth in range(self.DEPTH - 1 + inner)]
        found = [(int(row["depth"]), row["name"], int(row["total"])) for row in rows]
        self.assertTrue(found == expected)

    def test_transforms(self):
        self.file("recursive", "a;b;" * (self.DEPTH // 2) + "c 7\n")
        for args, frames in ((["deep", "--focus", "^f99990$"], self.names[-10:]),
                             (["deep", "--hide", r"f\d\d"], self.names[:10]),
                             (["deep", "--collapse", "^f9$"], self.names[:10]),
                             (["recursive", "--collapse-recursion"], ["a", "b", "c"])):
            paths = json.loads(self.confined("hot", *args, "--json").stdout)["paths"]
            self.assertEqual([(path["frames"], path["self"]) for path in paths], [(frames, 7)])

    def test_exports(self):
        for kind in "folded", "pprof", "speedscope", "callgrind":
            with self.subTest(kind):
                self.confined("export", "deep", "--to", kind, "-o", kind)
                top = json.loads(self.confined("top", kind, "--json").stdout)["functions"][0]
                self.assertEqual((top["name"], top["self"]), ("f99999", 7))
        for kind in "svg", "html":
            self.assertTrue("f0" in self.confined("export", "deep", "--to", kind).stdout)


class DeepStackInLittleMemory(InLittleMemory, DeepStack):
    pass


class Recursions(Case):
    def test_inverting_recursions_that_part_ways(self):
        stacks = [(*start, *"f" * n, *end) for start in ("a", "fb", "bfffc")
                  for n in range(1, 400) for end in ("", "g")]
        weighted = {stack: 1 + n % 7 for n, stack in enumerate(stacks)}
        lines = "".join(f"{';'.join(stack)} {weight}\n" for stack, weight in weighted.items())
        totals, selfs, path = collections.Counter(), collections.Counter(), ""
        for stack, weight in weighted.items():
            inverted = "".join(reversed(stack))
            selfs[inverted] = weight
            for length in range(1, len(stack) + 1):
                totals[inverted[:length]] += weight
        found = {}
        for node in self.json("tree", "--invert", "-", stdin=lines)["nodes"]:
            path = path[:node["depth"]] + node["name"]
            found[path] = node["total"], node["self"]
        self.assertTrue(found == {path: (total, selfs[path]) for path, total in totals.items()})


class Encodings(Case):
    PROFILE = "main;café 3\nmain;größe 2\n"
    COSTS = {"main": (0, 5, None), "café": (3, 3, None), "größe": (2, 2, None)}

    def test_bytes_that_are_not_utf8(self):
        self.file("latin", self.PROFILE.encode("latin-1"))
        done = self.proftree("top", "latin", "--json")
        self.assertRegex(done.stderr, "warning: latin: .*--encoding")
        result = json.loads(done.stdout)
        self.assertRegex(result["warnings"][0], "--encoding")
        self.assertEqual([row["name"] for row in result["functions"]],
                         [r"caf\xe9", r"gr\xf6\xdfe", "main"])
        self.refused("top", "latin", "--strict", saying="--encoding")

    def test_named_encoding(self):
        for encoding in "iso-8859-1", "cp1252", "utf-16le", "utf-16be":
            content = self.PROFILE.encode(encoding)
            for packed in content, gzip.compress(content):
                self.assertEqual(self.costs("-", "--encoding", encoding, "--strict", stdin=packed),
                                 self.COSTS)

    def test_a_byte_order_mark_outranks_the_option(self):
        for encoding in "utf-8-sig", "utf-16", "utf-32":
            self.assertEqual(self.costs("-", "--encoding", "cp1252",
                                        stdin=self.PROFILE.encode(encoding)), self.COSTS)

    def test_wrong_encoding(self):
        self.file("latin", self.PROFILE.encode("latin-1"))
        self.refused("top", "latin", "--encoding", "klingon", saying="unknown encoding 'klingon'")
        self.refused("top", "latin", "--encoding", "utf-8", saying="latin: byte 8 is not valid")
        self.refused("top", "-", stdin=self.PROFILE.encode("utf-16le"), saying="--encoding")

    def test_a_file_name_that_is_not_utf8(self):
        name = b"caf\xe9".decode(errors="surrogateescape")
        self.file(name, "main;a 1\n")
        self.proftree("import", name, "--db", "db", "--tag", f"{name}={name}")
        self.assertEqual(self.json("list", "db")["profiles"][0]["name"], r"caf\xe9")
        self.assertEqual(self.json("summary", name)["total"], 1)


class HostileNames(Case):
    CONTROLS = ["\x1b[2J\x1b]0;title\x07", "csi\x9b31m", "back\bspace\x7f", "two\r\nlines",
                "flip\u202eped"]
    FORMULAS = ["=1+1", "+1", "-1+A1", "@SUM(A1)", " =A1"]
    NAMES = CONTROLS + FORMULAS + ["a|b`c<img src=x>", 'say "a,b"', "'); DROP TABLE node; --",
                                   "%s%n"]
    RAW_CONTROL = "[\0-\t\v-\x1f\x7f-\x9f\u202e]"

    def setUp(self):
        super().setUp()
        events = [{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 10 * n, "dur": 10}
                  for n, name in enumerate(self.NAMES)]
        events.append({"ph": "M", "name": "thread_name", "pid": 1, "tid": 1,
                       "args": {"name": self.CONTROLS[0]}})
        self.trace = self.file("trace\x1b[31m", json.dumps({"traceEvents": events})).name

    def test_no_control_reaches_the_terminal(self):
        self.file("budget", ". self <= 1s\n")
        self.proftree("import", self.trace, "--db", "db", "--tag", "\x1b[1m=\x1b[2m")
        commands = [[*command, self.trace] for command in (
            ["summary"], ["tree", "--by-thread"], ["top"], ["hot"], ["calls", "."], ["threads"],
            ["info"], ["diff", self.trace], ["check", "--budget", "budget"],
            ["sql", 'select name as "\x1b[3m", profile from functions'])]
        for command in commands + [["list", "db"], ["history", ".", "db"]]:
            for style in STYLES:
                with self.subTest(command + style):
                    done = self.proftree(*command, *style)
                    self.assertNotRegex(done.stdout + done.stderr, self.RAW_CONTROL)

    def test_text_shows_the_codes(self):
        self.assertIn(r"\x1b[2J\x1b]0;title\x07", self.text("top", self.trace))

    def test_json_and_sql_keep_each_name(self):
        names = [name.strip() for name in self.NAMES]
        self.assertCountEqual([name.strip() for name in self.functions(self.trace)], names)
        self.proftree("import", self.trace, "--db", "db", "--name", self.NAMES[-2])
        rows = self.json("sql", "select name from functions", f"db:{self.NAMES[-2]}")["rows"]
        self.assertCountEqual([row["name"].strip() for row in rows], names)

    def test_csv_holds_no_formula(self):
        for command in ["top"], ["sql", "select name from functions"]:
            rows = csv.DictReader(io.StringIO(self.text(*command, self.trace, "--csv")))
            names = [row["name"] for row in rows]
            self.assertEqual(len(names), len(self.NAMES))
            self.assertLessEqual({"'=1+1", "'+1", "'-1+A1", "'@SUM(A1)", 'say "a,b"'}, set(names))
            self.assertEqual([name for name in names if re.match(r"\s*[-=+@]", name)], [])

    def test_markdown_keeps_markup_in_code(self):
        self.assertIn(r"| `` a\|b`c<img src=x> `` |", self.text("top", self.trace, "--markdown"))
        for command in "summary", "tree", "hot":
            prose = re.sub(r"(?s)(`+).*?(?<!`)\1(?!`)", "",
                           self.text(command, self.trace, "--markdown"))
            self.assertNotRegex(prose, r"(?<!\\)<img")

    def test_messages(self):
        code = "\x1b[2J"
        self.file(f"bad{code}", '{"traceEvents": [{"ph": "X", "ts": "\\u001b[2J"}]}')
        for args in (["top", f"gone{code}"], ["top", f"bad{code}"], ["top", f"--{code}"],
                     ["top", self.trace, "--metric", code], ["sql", code, self.trace]):
            message = self.proftree(*args, status=2).stderr
            self.assertIn(r"\x1b", message)
            self.assertNotRegex(message, self.RAW_CONTROL)
