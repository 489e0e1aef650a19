"""export: each format read back, hostile names, large trees, and where the output goes."""
import collections
import gzip
import json
import os
import pty
import re
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from support import ENVIRONMENT, PROGRAM, Case, fixtures

DATA_FORMATS = ["folded", "pprof", "speedscope", "callgrind"]
FORMATS = DATA_FORMATS + ["svg", "html"]
STACKS = "main;parse;read 40\nmain;parse;scan 20\nmain;draw;read 30\nmain 10\n"
SELFS = {"read": 70, "scan": 20, "main": 10}
SVG = "{http://www.w3.org/2000/svg}"
TWO_EVENTS = """events: Ir Time_(10ns)
fl=app.c
fn=main
1 10 1
cfn=work
calls=5 1
1 90 7
fn=work
1 90 7
"""


def trace(*spans):
    """A Chrome trace of (name, start, length, thread), in microseconds."""
    return json.dumps([{"ph": "X", "name": name, "ts": start, "dur": length, "pid": 1, "tid": tid}
                       for name, start, length, tid in spans])


def named(*names):
    return trace(*((name, 10 * i, i + 1, 1) for i, name in enumerate(names)))


class ExportCase(Case):
    def export(self, to, content, *args):
        return self.proftree("export", "-", "--to", to, *args, stdin=content, binary=True)

    def selfs(self, *args, **how):
        """Self cost by name, with namesakes summed."""
        sums = collections.Counter()
        for row in self.json("top", *args, "--limit", 0, **how)["functions"]:
            sums[row["name"]] += row["self"] or 0
        return dict(+sums)

    def read_back(self, to, content, *args):
        return self.selfs("-", "--strict", stdin=self.export(to, content, *args).stdout)


class RoundTrips(ExportCase):
    def test_callees_that_a_tree_leaves_out_keep_their_cost(self):
        text = ("Level,Function Name,Inclusive Samples,Exclusive Samples\n"
                "1,main,100,10\n2,parse,60,5\n")
        self.assertEqual(self.export("folded", text).stdout.decode().splitlines(), [
            "main 10", "main;[not in the text] 30", "main;parse 5",
            "main;parse;[not in the text] 55"])
        self.assertIn("add up to 135.0% of the total",
                      self.export("folded", text.replace("100,10", "100,75")).stderr)

    def trips(self, fixture):
        path, expect = fixture
        return self.selfs(path, *expect["args"]), {
            to: self.selfs("-", "--strict", stdin=self.proftree(
                "export", path, *expect["args"], "--to", to, binary=True).stdout)
            for to in DATA_FORMATS}

    def test_every_fixture_keeps_its_self_costs(self):
        every = list(fixtures())
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            trips = [pool.submit(self.trips, fixture) for fixture in every]
        for (path, _), trip in zip(every, trips):
            with self.subTest(fixture=path.name):
                selfs, copies = trip.result()
                folded = collections.Counter()
                for name, value in selfs.items():
                    folded[name.replace(";", ":")] += value
                self.assertEqual(copies, {**dict.fromkeys(DATA_FORMATS, selfs), "folded": folded})


class Formats(ExportCase):
    def test_folded_is_sorted_and_quiet(self):
        done = self.export("folded", STACKS)
        self.assertEqual(done.stdout, b"main 10\nmain;draw;read 30\nmain;parse;read 40\n"
                                      b"main;parse;scan 20\n")
        self.assertEqual(done.stderr, "")

    def test_no_cost_is_said(self):
        for kind in "folded", "callgrind", "speedscope", "svg":
            self.assertIn("no cost to write",
                          self.proftree("export", "-", "--to", kind, stdin="a;b 0\n").stderr)

    def test_transforms_apply(self):
        for to in DATA_FORMATS:
            self.assertEqual(self.read_back(to, STACKS, "--focus", "parse", "--hide", "scan"),
                             {"read": 40, "parse": 20}, to)

    def test_units_survive(self):
        for to in "pprof", "speedscope", "callgrind":
            copy = self.export(to, TWO_EVENTS, "--metric", "Time_(10ns)").stdout
            top = self.json("top", "-", stdin=copy)
            self.assertEqual((top["unit"], top["total"]), ("ns", 80), to)

    def test_pprof_has_every_metric_under_the_selection(self):
        copy = self.export("pprof", TWO_EVENTS, "--metric", "ir", "--hide", "work").stdout
        self.assertIn(b"--hide work", gzip.decompress(copy))
        self.assertEqual(self.selfs("-", stdin=copy), {"main": 100})
        self.assertEqual(self.selfs("-", "--metric", "Time_(10ns)", stdin=copy), {"main": 80})

    def test_threads_stay_apart_on_request(self):
        spans = trace(("work", 0, 3, 1), ("work", 0, 5, 2))
        for to in "folded", "pprof", "speedscope":
            copy = self.export(to, spans, "--by-thread").stdout
            rows = self.outline("-", "--by-thread", stdin=copy)
            self.assertEqual([total for _, name, total in rows if name == "work"], [5000, 3000], to)
        self.refused("export", "-", "--to", "callgrind", "--by-thread", stdin=spans,
                     saying="cannot keep threads apart")

    def test_callgrind_keeps_calls_or_says_that_it_invents_them(self):
        done = self.export("callgrind", TWO_EVENTS)
        self.assertEqual(self.costs("-", stdin=done.stdout)["work"], (90, 90, 5))
        self.assertEqual(done.stderr, "")
        done = self.export("callgrind", STACKS)
        self.assertIn("call counts are invented", done.stderr)
        self.assertIn(b"desc: Note: call counts are invented", done.stdout)
        self.assertEqual({row[2] for row in self.costs("-", stdin=done.stdout).values()}, {None})

    def test_estimated_paths_are_said_to_be_so(self):
        for to in "folded", "pprof", "speedscope":
            self.assertIn("paths are estimated", self.export(to, TWO_EVENTS).stderr)

    def annotate(self, content, *args):
        path = self.file("out.callgrind", self.export("callgrind", content).stdout)
        done = subprocess.run(["callgrind_annotate", "--threshold=100", *args, path], check=True,
                              capture_output=True, text=True, env=ENVIRONMENT)
        self.assertEqual(done.stderr, "")
        rows = re.findall(r"^ *([\d,]+) \(.*?\) +\?\?\?:(.*) \[\?\?\?\]$", done.stdout, re.M)
        return {name: int(cost.replace(",", "")) for cost, name in rows}

    def test_callgrind_annotate_agrees(self):
        self.assertEqual(self.annotate(STACKS), SELFS)
        self.assertEqual(self.annotate(STACKS, "--inclusive=yes"),
                         {"main": 100, "read": 70, "parse": 60, "draw": 30, "scan": 20})
        self.assertEqual(self.annotate(named("(1) one", "#two")), {"(1) one": 1000, "#two": 2000})

    def titles(self, *args):
        image = ElementTree.fromstring(self.export("svg", *args).stdout)
        return [title.text for title in image.iter(SVG + "title")]

    def test_svg_widths_follow_costs(self):
        image = ElementTree.fromstring(self.export("svg", STACKS).stdout)
        widths = {box.find(SVG + "title").text: float(box.find(SVG + "rect").get("width"))
                  for box in image.iter(SVG + "g")}
        self.assertAlmostEqual(widths["parse\ntotal 60 (60.0%)\nself 0 (0.0%)"] /
                               widths["all\ntotal 100 (100.0%)"], 0.6, places=2)

    def test_svg_shows_both_sides(self):
        before = self.file("before.folded", "main;read 20\nmain;gone 30\n")
        titles = self.titles("main;read 100\n", "--baseline", before)
        self.assertIn("read\ntotal 20 → 100 (+80)\nself 20 → 100 (+80)", titles)
        self.assertIn("gone\ntotal 30 → 0 (-30)\nself 30 → 0 (-30)", titles)
        titles = self.titles("main;read 100\n", "--baseline", before, "--normalize")
        self.assertIn("read\ntotal 40 → 100 (+60)\nself 40 → 100 (+60)", titles)

    def test_pictures_carry_fidelity_and_selection(self):
        for to in "svg", "html":
            text = self.export(to, TWO_EVENTS, "--focus", "work").stdout.decode()
            self.assertIn("--focus work", text)
            self.assertIn("The file is a call graph", text)


class HostileNames(ExportCase):
    NAMES = ["a;b", "two\nlines", "#hash", "(1) one", "\x1b[31mred\x9b", "</script><!--", "]]>&",
             "fib'2", "naïve 7", "\uffff"]
    IN_LINES = {"two\nlines": r"two\x0alines", "\x1b[31mred\x9b": r"\x1b[31mred\xc2\x9b"}

    def test_they_survive_or_the_change_is_said(self):
        changes = {"pprof": {}, "speedscope": {},
                   "folded": {**self.IN_LINES, "a;b": "a:b", "#hash": r"\x23hash"},
                   "callgrind": {**self.IN_LINES, "fib'2": r"fib\x272"}}
        for to, changed in changes.items():
            done = self.export(to, named(*self.NAMES))
            self.assertEqual(self.selfs("-", stdin=done.stdout),
                             {changed.get(name, name): 1000 * (i + 1)
                              for i, name in enumerate(self.NAMES)}, to)
            self.assertEqual(re.findall(r"changed names.*?\((\d+)", done.stderr),
                             [str(len(changed))] if changed else [])

    def test_no_text_format_holds_a_control_character(self):
        for to in set(FORMATS) - {"pprof"}:
            text = self.export(to, named(*self.NAMES)).stdout.decode()
            self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f]", to)

    def test_markup_stays_text(self):
        image = ElementTree.fromstring(self.export("svg", named(*self.NAMES)).stdout)
        names = {title.text.split("\n")[0] for title in image.iter(SVG + "title")}
        self.assertLessEqual({"</script><!--", "]]>&", r"two\x0alines"}, names)
        page = self.export("html", named(*self.NAMES)).stdout.decode()
        data = json.loads(re.search('id="data".*?>(.*?)</script', page, re.S)[1])
        self.assertEqual({"".join(frame[:3]) for frame in data["frames"]},
                         {"all", "thread 1", *self.NAMES})


class LargeTrees(ExportCase):
    DEEP = ";".join(f"f{i % 1000}" for i in range(99999)) + ";leaf 7\n"

    def test_a_stack_of_100000_frames(self):
        for to in DATA_FORMATS:
            self.assertEqual(self.read_back(to, self.DEEP), {"leaf": 7}, to)
        image = self.export("svg", self.DEEP).stdout.decode()
        self.assertIn("99,998 frames", image)
        self.assertIn("<title>leaf\n", image)
        self.assertLess(len(self.export("html", self.DEEP).stdout), 5_000_000)

    def test_cost_at_every_level_of_a_deep_stack(self):
        spans = trace(*(("walk", i, 2 * (50000 - i), 1) for i in range(50000)))
        self.assertEqual(self.read_back("speedscope", spans), {"walk": 100_000_000})
        for to in "folded", "pprof":
            self.refused("export", "-", "--to", to, "-o", "out", stdin=spans,
                         saying="1,250,025,000 frames.*--collapse-recursion")
        self.assertEqual(os.listdir(self.scratch), [])


class Output(ExportCase):
    def setUp(self):
        super().setUp()
        self.input = self.file("app.folded", STACKS)

    def start(self, *args, **how):
        return subprocess.run([PROGRAM, "export", *args], cwd=self.scratch, env=ENVIRONMENT,
                              stderr=subprocess.PIPE, text=True, **how)

    def test_the_name_can_tell_the_format(self):
        for name, to in ("a.pb.gz", "pprof"), ("a.speedscope.json", "speedscope"), ("A.SVG", "svg"):
            self.proftree("export", self.input, "-o", name)
            self.assertEqual((self.scratch / name).read_bytes(),
                             self.proftree("export", self.input, "--to", to, binary=True).stdout)

    def test_wrong_usage(self):
        self.refused("export", self.input, "-o", "a.txt", saying="--to and one of: folded, pprof")
        self.refused("export", self.input, "--to", "png", saying="png")
        self.refused("export", self.input, "--to", "pprof", "--baseline", self.input,
                     saying="--baseline needs --to svg")
        self.refused("export", self.input, "--to", "svg", "--normalize", saying="needs --baseline")
        self.refused("export", self.input, "--to", "svg", "--source", ".", saying="needs --to html")
        self.refused("export", self.input, "--to", "html", "--source", ".", "--baseline",
                     self.input, saying="a comparison has no lines")
        self.refused("export", self.input, "-o", "no/such.svg", saying="cannot write no/such.svg")

    def test_an_input_is_never_overwritten(self):
        other = self.file("other.folded", STACKS)
        (self.scratch / "soft").symlink_to("app.folded")
        os.link(self.input, self.scratch / "hard")
        self.proftree("import", self.input, "--db", "runs.db", "--name", "first")
        for *args, output in ([self.input, "./app.folded"], [other, self.input, "soft"],
                              [self.input, "hard"], ["runs.db:first", "runs.db"],
                              [other, "--baseline", self.input, "app.folded"],
                              [other, "--rules", self.input, "app.folded"]):
            self.refused("export", *args, "--to", "svg", "-o", output, saying="is an input")
        with self.input.open() as redirected:
            done = self.start("-", "-o", "app.folded", stdin=redirected)
        self.assertIn("is an input", done.stderr)
        self.assertEqual(self.input.read_text(), STACKS)

    def test_links_and_permissions_are_kept(self):
        old = self.file("old.svg", "old")
        old.chmod(0o640)
        (self.scratch / "link.svg").symlink_to("old.svg")
        self.proftree("export", self.input, "-o", "link.svg")
        self.assertEqual((old.read_text()[:5], old.stat().st_mode & 0o777), ("<?xml", 0o640))
        self.start(self.input, "-o", "new.svg", umask=0o022)
        self.assertEqual((self.scratch / "new.svg").stat().st_mode & 0o777, 0o644)

    def test_what_is_no_regular_file_is_written_directly(self):
        expected = self.text("export", self.input, "--to", "folded")
        for name in "/dev/stdout", "-":
            self.assertEqual(self.text("export", self.input, "--to", "folded", "-o", name),
                             expected)
        os.mkfifo(self.scratch / "pipe.folded")
        with open(os.open(self.scratch / "pipe.folded", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            self.proftree("export", self.input, "-o", "pipe.folded")
            self.assertEqual(pipe.read(), expected)

    def test_a_failed_write_leaves_the_old_file(self):
        old = self.file("old", "old")
        for to in FORMATS:
            done = self.start(self.input, "--to", to, "-o", old, preexec_fn=lambda:
                              resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
            self.assertEqual((done.returncode, old.read_text()), (2, "old"), to)
            self.assertIn("File too large", done.stderr)
            with open("/dev/full", "w") as full:
                done = self.start(self.input, "--to", to, stdout=full)
            self.assertEqual(done.returncode, 2, to)
            self.assertIn("No space left", done.stderr)
        self.assertEqual(sorted(os.listdir(self.scratch)), ["app.folded", "old"])

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for to in FORMATS:
            for signal_ends_it in True, False:
                done = self.start(self.input, "--to", to, stdout=writer,
                                  restore_signals=signal_ends_it)
                self.assertEqual(done.stderr, "", to)

    def test_binary_does_not_go_to_a_terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        done = self.start(self.input, "--to", "pprof", stdout=ends[1])
        self.assertEqual(done.returncode, 2)
        self.assertIn("give -o FILE", done.stderr)
