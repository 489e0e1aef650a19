"""Firefox Profiler and samply files."""
import json

from cli.bins_case import BinsCase
from support import FIXTURES, Case

RAW = FIXTURES / "gecko/raw.json"
PROCESSED = FIXTURES / "gecko/processed.json"


def processed(**tables):
    """The fixture, with some columns of its thread's tables replaced."""
    content = json.loads(PROCESSED.read_bytes())
    for name, columns in tables.items():
        content["threads"][0][name].update(columns)
    return content


def unsymbolicated():
    content = processed()
    content["meta"]["symbolicated"] = False
    content["libs"][1].update(debugName="libc.so.6", breakpadId="AB" * 16 + "0")
    content["threads"][0]["stringArray"][:3] = ["0x10", "0x2f", "0x2f"]
    return content


class Gecko(Case):
    def save(self, content, name="profile.json", **how):
        return self.file(name, json.dumps(content, **how))

    def identities(self, path):
        return sorted((row["name"], row["module"] or "", row["file"] or "")
                      for row in self.json("top", path)["functions"])

    def test_sorted_keys(self):
        for path in (RAW, PROCESSED):
            again = self.save(json.loads(path.read_bytes()), sort_keys=True)
            self.assertEqual(self.outline(again), self.outline(path))

    def test_the_newest_layout(self):
        path = self.save({
            "meta": {"preprocessedProfileVersion": 70}, "libs": [{"name": "libm"}],
            "threads": [{"name": name, "samples": {"stack": [1, 2], "timeDeltas": [50, 2]}}
                        for name in ("one", "two")],
            "shared": {"stackTable": {"frame": [0, 1, 1], "prefixOffset": [0, 1, 0]},
                       "frameTable": {"func": [0, 1], "lib": [-1, 0]},
                       "funcTable": {"name": [0, 1], "source": [0, None]},
                       "sources": {"filename": [2]}, "stringArray": ["draw", "sin", "a.js"]}})
        self.assertEqual(self.identities(path), [("draw", "", "a.js"), ("sin", "libm", "")])
        self.assertEqual(self.costs(path, "--thread", "two"),
                         {"draw": (0, 1, None), "sin": (2, 2, None)})
        self.assertEqual(self.outline(path, "--from", "2ms"), [(0, "sin", 2)])

    def test_raw_locations(self):
        content = json.loads(RAW.read_bytes())
        del content["processes"]
        for location, identity in (
                ("f(int) (in libxul.so) + 12", ("f(int)", "libxul.so", "")),
                ("f (http://h:80/a (1).js:3:4)[2]", ("f", "", "http://h:80/a (1).js")),
                ("f (a.js:3)", ("f", "", "a.js")),
                ("http://h/a.js:3:4", ("http://h/a.js:3:4", "", "http://h/a.js")),
                ("http://h/a.html[8]", ("http://h/a.html", "", "http://h/a.html")),
                ("Reflow (interruptible)", ("Reflow (interruptible)", "", ""))):
            content["threads"][0]["stringTable"][1] = location
            self.assertIn(identity, self.identities(self.save(content)))

    def test_old_wrappings(self):
        content = json.loads(RAW.read_bytes())
        self.assertEqual(self.outline(self.save({"profile": content})), self.outline(RAW))
        content["threads"].append(json.dumps(content.pop("processes")[0]))
        self.assertEqual(self.outline(self.save(content)), self.outline(RAW))

    def test_the_window_puts_child_processes_on_one_clock(self):
        self.assertEqual(self.outline(RAW, "--from", "2ms", "--until", "97ms"),
                         [(0, "XRE_main", 1), (1, "Paint", 1), (0, "onClick", 1)])
        self.refused("top", self.save(processed(samples={"time": None})), "--from", "1ms",
                     saying="need timestamps")

    def test_weights_of_time_and_bytes_are_metrics_beside_the_count(self):
        for kind, metric, total in (("tracing-ms", "time", 23000000), ("bytes", "bytes", 23)):
            path = self.save(processed(samples={"weightType": kind}))
            report = self.json("top", path)
            self.assertEqual((report["metric"], report["total"]), (metric, total))
            self.assertEqual(self.json("top", path, "--metric", "samples")["total"], 4)

    def test_cpu_use_follows_its_unit(self):
        content = processed()
        for unit, metric in (("ns", "cpu"), ("variable CPU cycles", "cpu-cycles")):
            content["meta"]["sampleUnits"]["threadCPUDelta"] = unit
            report = self.json("top", self.save(content), "--metric", metric)
            self.assertEqual(report["total"], 1050)

    def test_the_first_cpu_delta_is_no_cost(self):
        for deltas, total in (([70000, 1, 2, 0], 3000), ([70000, 0, 0, 0], 0)):
            path = self.save(processed(samples={"threadCPUDelta": deltas}))
            for window in ((), ("--until", "1000s")):
                self.assertEqual(self.json("top", path, "--metric", "cpu", *window)["total"], total)
            self.assertIn("before its first sample", " ".join(self.json("info", path)["notes"]))

    def test_addresses_warn_and_stay_apart_by_library(self):
        path = self.save(unsymbolicated())
        self.assertRegex(self.json("top", path)["warnings"][0], r"not symbolicated.*\(3\)")
        self.assertEqual([row[:2] for row in self.identities(path)],
                         [("0x10", "resize"), ("0x2f", "libc.so.6"), ("0x2f", "resize")])

    def test_names_come_from_samplys_side_file(self):
        path = self.save(unsymbolicated())
        self.save({"string_table": ["x", "read"], "data": [{
            "debug_name": "libc.so.6", "debug_id": "abababab-abab-abab-abab-abababababab",
            "symbol_table": [{"rva": 32, "size": 64, "symbol": 1}],
            "known_addresses": [[0x2f, 0]]}]}, "profile.syms.json")
        self.assertEqual(self.costs(path)["read"], (20, 20, None))
        self.file("profile.syms.json", "{")
        self.assertRegex(self.json("top", path)["warnings"][0], "are not used.*cut short")

    def test_errors(self):
        for tables, saying in (({"samples": {"stack": [9] * 4}}, "stack 9"),
                               ({"samples": {"weight": [1, -1, 1, 1]}}, "negative"),
                               ({"samples": {"weight": [1, 1]}}, "4 stacks and 2 weights"),
                               ({"samples": {"stack": ["x"] * 4}}, "no number"),
                               ({"samples": {"weightType": "joules"}}, "found 'joules'"),
                               ({"stackTable": {"prefix": [1, 0, 0]}}, "no root"),
                               ({"stackTable": {"prefix": [None, 7, 0]}}, "parent of stack 1"),
                               ({"funcTable": {"name": [0, 1, 50]}}, "stack 2 has no name")):
            self.refused("top", self.save(processed(**tables)), saying=saying)

    def test_a_cut_file_keeps_its_samples(self):
        text = RAW.read_text().split('"onClick')[0]
        self.assertEqual(self.costs("-", stdin=text)["[cut off]"], (3, 3, None))
        self.assertRegex(self.json("top", "-", stdin=text)["warnings"][0], "cut short")

    def test_a_deep_stack(self):
        depth = 100000
        content = processed(stackTable={"prefix": [None, *range(depth - 1)], "frame": [0] * depth},
                            samples={"stack": [depth - 1] * 4})
        self.assertEqual(self.costs(self.save(content)), {"main": (23, 23, None)})


class GeckoLinesAndTimes(BinsCase):
    def save(self, content):
        return self.file("profile.json", json.dumps(content))

    def test_the_line_of_a_frame_is_the_running_one(self):
        path = self.save(processed(frameTable={"line": [7, 31, "?"]},
                                   funcTable={"lineNumber": [1, 30, None]}))
        self.assertEqual(self.lines(path), {("main", 7): (1, 23), ("scale", 31): (2, 2),
                                            ("read", None): (20, 20)})

    def test_lines_in_the_raw_layout(self):
        content = json.loads(RAW.read_bytes())
        content["processes"][0]["threads"][0]["frameTable"] = {
            "schema": {"location": 0, "line": 1}, "data": [[0, 1], [1, 8], [2]]}
        rows = self.json("lines", "onClick", self.save(content))["lines"]
        self.assertEqual([(row["file"], row["line"], row["self"], row["total"]) for row in rows],
                         [("https://example.org/a.js", 8, 1, 3)])

    def test_samples_keep_their_times(self):
        timeline = self.json("timeline", PROCESSED, "--bins", 23)
        self.assertEqual({each["start"] // 10**6: each["total"]
                          for each in timeline["bins"] if each["total"]},
                         {0: 1, 1: 20, 21: 1, 22: 1})
        self.check_bins(PROCESSED, metrics=("samples", "cpu"))
        self.check_bins(RAW, metrics=("samples",))

    def test_a_bad_time_costs_only_the_timeline(self):
        for times in ([10, None, 31, 32], [10, 11], [-9e12, 0, 1, 9e12]):
            path = self.save(processed(samples={"time": times}))
            self.assertEqual(self.costs(self.stored(path)), self.costs(PROCESSED))
            self.refused("timeline", path, saying="no timestamps")
