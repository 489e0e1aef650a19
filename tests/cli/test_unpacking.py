"""Compressed and archived input, the choice of a format, files that are only known, --demangle."""
import bz2
import gzip
import io
import lzma
import random
import re
import shutil
import struct
import subprocess
import tarfile
import unittest
import zipfile

from support import FIXTURES, ROOT, Case

from cli.jfr_writer import varint

FIRST, SECOND = b"main;read 30\nmain;parse 12\n", b"main;parse 8\n"
COSTS = {"main": (0, 42, None), "read": (30, 30, None), "parse": (12, 12, None)}
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d" + bytes(20)
APPLE_DOUBLE = b"\0\5\x16\7\0\2\0\0Mac OS X        " + bytes(20)


def zstd(content):
    return subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout


COMPRESSORS = {"gzip": gzip.compress, "xz": lambda content: lzma.compress(content, preset=0),
               "bzip2": lambda content: bz2.compress(content, 1),
               **({"zstd": zstd} if shutil.which("zstd") else {})}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def long_profile(lines=20000):
    """Many blocks in any compressed form. Each line weighs 1."""
    names = random.Random(1)
    return "".join(f"main;f{names.getrandbits(96):x} 1\n" for _ in range(lines)).encode()


def flipped(content, at):
    altered = bytearray(content)
    altered[at] ^= 0x10
    return bytes(altered)


class Unpacking(Case):
    def check_costs(self, content, expected, *args):
        """By file, under a name that misleads, and by pipe; with no warning."""
        self.file("input.txt", content)
        self.assertEqual(self.costs("input.txt", "--strict", *args), expected)
        self.assertEqual(self.costs("-", "--strict", *args, stdin=content), expected)


class Compressed(Unpacking):
    def test_each_kind(self):
        for name, compress in COMPRESSORS.items():
            with self.subTest(name):
                self.check_costs(compress(FIRST), COSTS)

    def test_joined_files_are_one(self):
        for name, compress in COMPRESSORS.items():
            with self.subTest(name):
                content = compress(FIRST) + compress(SECOND)
                self.assertEqual(self.json("top", "-", stdin=content)["total"], 50)

    def test_one_inside_another(self):
        self.check_costs(lzma.compress(gzip.compress(FIRST)), COSTS)

    @unittest.skipUnless("zstd" in COMPRESSORS, "needs zstd")
    def test_zstd_that_starts_with_a_frame_to_skip(self):
        self.check_costs(struct.pack("<3I", 0x184D2A50, 4, len(zstd(FIRST))) + zstd(FIRST), COSTS)

    def test_zeros_around_gzip_members(self):
        content = gzip.compress(FIRST) + bytes(500) + gzip.compress(SECOND) + bytes(500)
        self.assertEqual(self.json("top", "-", "--strict", stdin=content)["total"], 50)

    def test_other_bytes_after_gzip(self):
        result = self.json("top", "-", stdin=gzip.compress(FIRST) + SECOND)
        self.assertEqual((result["total"], result["warnings"]),
                         (42, ["ignored bytes that follow the end of the gzip data"]))

    def test_cut_gives_what_came_before(self):
        packers = {**COMPRESSORS, "zip": lambda content: zipped({"p": content}),
                   "tar.gz": lambda content: gzip.compress(tarred({"p": content}))}
        profile = long_profile()
        for name, pack in packers.items():
            with self.subTest(name):
                packed = pack(profile)
                cut = packed[:len(packed) * 3 // 4]
                result = self.json("top", "-", stdin=cut)
                self.assertTrue(5000 < result["total"] < 16000, result["total"])
                self.assertIn(f"the compressed data is cut short, at byte {len(cut)} of the file",
                              result["warnings"])

    def test_cut_before_any_content(self):
        for name, compress in COMPRESSORS.items():
            with self.subTest(name):
                self.file("cut", compress(FIRST)[:16 if name == "bzip2" else 11])
                self.refused("top", "cut", saying="cut: .*cut short")

    def test_bad_checksum(self):
        for name, at in ("gzip", -6), ("xz", -28), ("bzip2", 11), ("zstd", -2):
            if name in COMPRESSORS:
                with self.subTest(name):
                    self.file("bad", flipped(COMPRESSORS[name](FIRST), at))
                    self.refused("top", "bad", saying="bad: (damaged gzip data|cannot unpack it)")


class Archives(Unpacking):
    def test_each_kind(self):
        members = {"README": b"What we measured on Friday.\n", "empty": b"", "runs/é.folded": FIRST}
        for content in (zipped(members), zipped(members, zipfile.ZIP_STORED), tarred(members),
                        gzip.compress(tarred(members)), zipped({"p.gz": gzip.compress(FIRST)})):
            self.check_costs(content, COSTS)

    def test_jprofiler_export_packed_on_a_mac(self):
        page = FIXTURES / "jprofiler/mail-tree.html"
        content = zipped({"export/": b"", "__MACOSX/export/._tree.html": APPLE_DOUBLE,
                          "export/jprofiler_images/a.png": PNG,
                          "export/jprofiler_images/b.gif": b"GIF89a\1\0\1\0\x81",
                          "export/tree.html": page.read_bytes(),
                          "export/jprofiler_images/c.png": PNG})
        expected = self.costs(page)
        for args in [], ["--format", "jprofiler"], ["--encoding", "utf-8"]:
            self.check_costs(content, expected, *args)
        self.assertEqual(self.json("info", "input.txt")["meta"]["archive member"],
                         "export/tree.html")

    def test_several_profiles(self):
        content = zipped({"a": FIRST, "notes": b"Two runs.\n", "b": SECOND})
        result = self.json("top", "-", stdin=content)
        self.assertEqual((result["total"], result["warnings"]),
                         (42, ["only the first profile in the archive is read, not 'b'"]))

    def test_no_profile(self):
        self.file("pictures.zip", zipped({"a.png": PNG, "notes": b"Nothing here.\n"}))
        self.refused("top", "pictures.zip",
                     saying="pictures.zip: the archive holds no file of a known")

    def test_an_error_names_the_member(self):
        self.file("runs.zip", zipped({"monday": FIRST + b"main;x -1\n"}))
        self.refused("top", "runs.zip", saying=r"runs.zip\(monday\):3: ")

    def test_bad_zip_checksum(self):
        content = zipped({"p": FIRST}, zipfile.ZIP_STORED).replace(b"read 30", b"read 90")
        self.refused("top", "-", stdin=content, saying="cannot unpack it: .*CRC")

    def test_bad_checksum_behind_the_end_of_a_tar(self):
        content = flipped(gzip.compress(tarred({"p": FIRST}) + bytes(1 << 20)), -6)
        self.refused("top", "-", stdin=content, saying="damaged gzip data")

    def test_damaged_tar_header(self):
        content = flipped(tarred({"a": FIRST, "b": SECOND}), 1024)
        self.refused("top", "-", stdin=content, saying="cannot unpack it")


class Choice(Case):
    TIE = '{"traceEvents": [{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 2}], ' \
          '"shared": {"frames": [{"name": "b"}]}, "profiles": []}'

    def test_format_is_told_from_the_content(self):
        self.assertEqual(self.json("top", self.file("a.jfr", FIRST))["format"], "folded")

    def test_named_format(self):
        self.assertEqual(self.costs("-", "--format", "Folded", stdin=gzip.compress(FIRST)), COSTS)
        self.refused("top", "-", "--format", "jfr", stdin=FIRST, saying="standard input: .*JFR")
        self.refused("top", "-", "--format", "fold", stdin=FIRST,
                     saying="there is no format 'fold'. The formats are: .*folded")

    def test_tie(self):
        self.refused("top", "-", stdin=self.TIE,
                     saying="it could be .* or .*; choose with --format")
        self.assertEqual(self.costs("-", "--format", "chrome-trace", stdin=self.TIE),
                         {"a": (2000, 2000, 1)})

    def test_tie_later_in_an_archive_is_only_a_warning(self):
        result = self.json("top", "-", stdin=zipped({"a": FIRST, "b": self.TIE}))
        self.assertEqual((result["total"], len(result["warnings"])), (42, 1))


def field(number, content):
    """A protobuf field that holds bytes."""
    return varint(number << 3 | 2) + varint(len(content)) + content


def perfetto_packet(name):
    """A timestamp (8), a sequence (10), and an event (11) that begins (9) a named (23) slice."""
    return field(1, b"\x40\xe8\x07\x50\x01" + field(11, b"\x48\x01" + field(23, name)))


class KnownButNotRead(Case):
    def test_advice(self):
        for content, advice in (
                (b"2ELIFREP" + struct.pack(">Q", 104) + bytes(96), "perf script -i FILE"),
                (b"gmon\1\0\0\0" + bytes(40), "gprof PROGRAM FILE"),
                (b"nBpRoFiLeR\1\2\0\0\0\1", r"\.nps.*Export"),
                (b"Nettrace\x14\0\0\0!FastSerialization.1", "dotnet-trace convert"),
                (b"JAVA PROFILE 1.0.2\0\0\0\0\x08", "heap dump"),
                (b"\x04\x22\x4d\x18\x64\x40\xa7", "lz4 -dc"),
                (b"7z\xbc\xaf\x27\x1c\0\4", "7z x"),
                (b"\x7fELF\2\1\1" + bytes(57), "a program, not a profile"),
                (self.text("export", "-", "--to", "html", stdin="a;b 1\n"), "page that proftree"),
                (perfetto_packet(b"draw") * 3, "traceconv json")):
            with self.subTest(advice):
                self.refused("top", self.file("known", content),
                             saying=f"known: this is .*{advice}")

    def test_advice_reaches_into_packed_files(self):
        content = b"2ELIFREP" + bytes(96)
        self.refused("top", "-", stdin=gzip.compress(content), saying="this is perf.data")
        self.refused("top", "-", stdin=gzip.compress(tarred({"perf.data": content, "z": b"?"})),
                     saying="'perf.data' in the archive: this is perf.data")

    def test_jprofiler_snapshot_is_known_by_name(self):
        self.refused("top", self.file("run.jps", b"\0\1\2\3"), saying="jpexport FILE CallTree")
        self.assertEqual(self.costs(self.file("run.jps", FIRST)), COSTS)

    def test_database_in_a_pipe(self):
        self.proftree("import", "-", "--db", "db", stdin=FIRST)
        self.refused("top", "-", stdin=(self.scratch / "db").read_bytes(), saying="give the path")

    def test_perfetto_is_not_pprof_or_text(self):
        for content in (perfetto_packet(b"main;draw 12\n") * 5000,
                        perfetto_packet(b"x" * 100000) + perfetto_packet(b"y"),
                        field(1, b"\x40\x01\x50\x01") * 20):
            self.refused("top", "-", stdin=content, saying="Perfetto")

    def test_text_and_pprof_are_not_taken_for_them(self):
        self.assertEqual(self.costs("-", stdin=b"\n" * 40 + FIRST), COSTS)
        self.assertEqual(self.costs("-", stdin="gmon_start 4\n"), {"gmon_start": (4, 4, None)})
        profile = gzip.decompress((FIXTURES / "pprof/mill.pb.gz").read_bytes())
        self.assertEqual(self.json("top", "-", stdin=profile)["format"], "pprof")

    def test_the_documented_rules_for_gprof(self):
        rules = (FIXTURES / "rules/gprof.rules").read_text()
        self.assertIn(re.sub("(?m)^(?=.)", "    ", rules), (ROOT / "docs/rules.md").read_text())


class Demangle(Case):
    SYMBOLS = ["_Z5grindi", "_ZN4mill5Wheel4turnEd", "_ZNK4mill5WheelclEv", "_ZN4millL4siftEPKc",
               "_ZNSt6vectorIiSaIiEE9push_backERKi", "_ZZ4mainENKUlvE_clEv", "_Z5grindi.cold",
               "_Z4sortIdEvPT_m.constprop.0", "_Z5grindi@plt", "_ZThn8_N4mill5Wheel4stopEv",
               "_Znwm", "_Zebra", "i", "plain_c"]

    @unittest.skipUnless(shutil.which("c++filt"), "needs c++filt")
    def test_names_are_those_of_cxxfilt(self):
        names = subprocess.run(["c++filt"], input="\n".join(self.SYMBOLS), capture_output=True,
                               text=True, check=True).stdout.splitlines()
        profile = "".join(f"main;{symbol} {n}\n" for n, symbol in enumerate(self.SYMBOLS, 1))
        selfs = {name: row["self"] for name,
                 row in self.functions("-", "--demangle", stdin=profile).items()}
        self.assertEqual(selfs, {"main": 0, **{name: n for n, name in enumerate(names, 1)}})

    def test_symbols_of_one_function_are_merged(self):
        """Two constructors of one class, and the spelling of macOS."""
        self.file("p", "main;_ZN4MillC1Ev;_ZN4MillC2Ev 3\nmain;__ZN4MillC2Ev 4\n")
        self.proftree("import", "p", "--db", "db")
        for source in "p", "db":
            self.assertEqual(self.costs(source, "--demangle"),
                             {"main": (0, 7, None), "Mill::Mill()": (7, 7, None)})
        self.assertIn("_ZN4MillC1Ev", self.costs("p"))

    def test_a_symbol_nested_without_end_stays_as_it_is(self):
        symbol = "_Z1f" + "P" * 200000 + "i"
        self.assertTrue(symbol in self.costs("-", "--demangle", stdin=f"main;{symbol} 1\n"))
