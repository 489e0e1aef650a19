"""V8 CPU profiles. Times are typed in µs and come back in ns."""
import json

from cli.bins_case import BinsCase
from support import Case


def node(number, name, children=(), line=0, **more):
    frame = {"functionName": name, "url": "app.js", "lineNumber": line, "columnNumber": 4}
    return {"id": number, "callFrame": frame, "children": children, **more}


NODES = [node(7, "(root)", [3]), node(3, "a", [5], hitCount=6), node(5, "b", hitCount=2)]


def profile(**changes):
    whole = {"nodes": NODES, "startTime": 100, "endTime": 200, "samples": [3, 5, 3],
             "timeDeltas": [40, 10, 20], **changes}
    return json.dumps({key: value for key, value in whole.items() if value is not None})


class CpuProfile(Case):
    def test_a_sample_lasts_until_the_next(self):
        for text in (profile(), json.dumps(json.loads(profile()), sort_keys=True, indent=1)):
            self.assertEqual(self.outline("-", stdin=text), [(0, "a", 60000), (1, "b", 20000)])

    def test_a_negative_delta_reorders_samples(self):
        self.assertEqual(self.outline("-", "--strict", stdin=profile(timeDeltas=[40, 30, -5])),
                         [(0, "a", 60000), (1, "b", 30000)])

    def test_an_early_end_gives_the_last_sample_no_time(self):
        self.assertEqual(self.json("top", "-", stdin=profile(endTime=120))["total"], 30000)

    def test_the_window_counts_from_the_start_time(self):
        window = ("--from", "45us", "--until", "60us")
        self.assertEqual(self.outline("-", *window, stdin=profile()),
                         [(0, "a", 15000), (1, "b", 10000)])
        self.assertEqual(self.outline("-", *window, "--metric", "samples", stdin=profile()),
                         [(0, "a", 1), (1, "b", 1)])

    def test_hit_counts_stand_in_for_missing_samples(self):
        text = profile(samples=None, timeDeltas=None)
        self.assertEqual(self.outline("-", stdin=text), [(0, "a", 8), (1, "b", 2)])
        self.refused("top", "-", "--from", "1ms", stdin=text, saying="need timestamps")

    def test_the_place_tells_apart_what_the_name_does_not(self):
        names = ["", "", "get", "get", "once"]
        nodes = [node(i, name, line=i) for i, name in enumerate(names)]
        text = profile(nodes=nodes, samples=[0, 1, 2, 3, 4], timeDeltas=[1] * 5)
        rows = self.json("top", "-", stdin=text)["functions"]
        self.assertEqual(sorted((row["name"], row["file"]) for row in rows),
                         [("(anonymous)", "app.js:1:5"), ("(anonymous)", "app.js:2:5"),
                          ("get", "app.js:3:5"), ("get", "app.js:4:5"), ("once", "app.js")])

    def test_faults_that_leave_the_rest_readable(self):
        report = self.json("top", "-", stdin=profile(samples=[3, 99, 3]))
        self.assertEqual(report["total"], 60000)
        self.assertRegex(report["warnings"][0], "not listed")
        report = self.json("top", "-", stdin=profile(timeDeltas=[40, 10]))
        self.assertEqual(report["total"], 10000)
        self.assertRegex(report["warnings"][0], "3 samples and 2 times")

    def test_nodes_must_form_a_tree(self):
        for nodes, saying in (([node(3, "a", [5]), node(5, "b", [3])], "no root"),
                              (NODES + [node(5, "c")], "two nodes .* id 5"),
                              (NODES + [node(8, "c", [5])], "child of two")):
            self.refused("top", "-", stdin=profile(nodes=nodes), saying=saying)

    def test_a_file_cut_before_the_times_gives_samples(self):
        report = self.json("top", "-", stdin=profile().split('"timeDeltas')[0])
        self.assertEqual((report["metric"], report["total"]), ("samples", 3))
        self.assertRegex(report["warnings"][0], "cut short")

    def test_a_heap_profile_is_named(self):
        text = json.dumps({"head": node(1, "(root)", selfSize=0), "samples": []})
        self.refused("top", "-", "--format", "cpuprofile", stdin=text, saying="heap profile")

    def test_the_old_form_100000_frames_deep(self):
        depth = 100000
        head = ('{"functionName":"f","children":[' * depth
                + "".join(f'],"id":{depth - i}}}' for i in range(depth)))
        text = (f'{{"head":{head},"startTime":2,"endTime":2.5,"samples":[{depth}],'
                '"timestamps":[2100000]}')
        self.assertEqual(self.costs("-", stdin=text), {"f": (400000000, 400000000, None)})

    def test_the_old_form_counts_lines_from_1_unless_it_has_a_minus_1(self):
        for unknown, place in ((0, "a.js:7:3"), (-1, "a.js:8:4")):
            child = {"functionName": "", "url": "a.js", "lineNumber": 7, "columnNumber": 3, "id": 2}
            head = {"functionName": "(root)", "id": 1, "children": [child], "lineNumber": unknown}
            report = self.json("top", "-", stdin=json.dumps({"head": head, "samples": [2]}))
            self.assertEqual(report["functions"][0]["file"], place)


def ticked(ticks, hits, count, line=9):
    """The function f starts at line 10, and has `count` samples of 1 µs."""
    ticks = [{"line": line, "ticks": ticks} for line, ticks in ticks.items()]
    nodes = [node(1, "main", [2]), node(2, "f", line=line, hitCount=hits, positionTicks=ticks)]
    return profile(nodes=nodes, samples=[2] * count, timeDeltas=[1] * count, startTime=0,
                   endTime=count + 1)


class V8Lines(BinsCase):
    def samples(self, text, *args):
        return {line: own for (name, line), (own, _) in
                self.lines("-", "--metric", "samples", *args, stdin=text).items() if name == "f"}

    def test_samples_are_dealt_out_as_the_hits_are(self):
        text = ticked({12: 1, 11: 6}, 10, 20)
        self.assertEqual(self.samples(text), {11: 12, 12: 2, None: 6})
        self.assertEqual(self.lines("-", stdin=text)["f", 11], (12000, 12000))
        self.assertEqual(self.samples(ticked({11: 30, 12: 10}, 5, 4)), {11: 3, 12: 1})

    def test_hits_stand_in_for_missing_samples(self):
        self.assertEqual(self.samples(ticked({12: 1, 11: 6}, 10**12, 0)),
                         {11: 6, 12: 1, None: 10**12 - 7})

    def test_a_window_keeps_the_proportion(self):
        text = ticked({11: 3, 12: 1}, 4, 1000)
        window = ("--from", "100us", "--until", "300us")
        self.assertAlmostEqual(self.samples(text, *window)[12], 50, delta=3)
        path = self.file("profile", text)
        self.assertEqual(self.lines(self.stored(path), *window), self.lines(path, *window))
        self.check_bins(path, metrics=("time", "samples"))

    def test_lines_of_other_functions_are_no_lines(self):
        self.assertEqual(self.samples(ticked({3: 1, 10: 2, "?": 1}, 4, 4)), {10: 2, None: 2})
        self.refused("lines", "f", "-", stdin=ticked({3: 1}, 1, 1, line=-1),
                     saying="no source lines")

    def test_only_reports_of_lines_have_the_note(self):
        path = self.file("profile", ticked({11: 1}, 1, 1))
        for given in (path, self.stored(path)):
            self.assertIn("by line is an estimate", self.text("lines", "f", given))
            self.assertIn("by line is an estimate", self.json("lines", "f", given)["notes"][0])
            self.assertEqual(self.json("top", given)["notes"], [])
            self.assertNotIn("by line is", self.text("info", given))
