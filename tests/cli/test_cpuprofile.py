"""V8 CPU profiles. Times are typed in µs and come back in ns."""
import json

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
        self.refused("top", "-", stdin=text, saying="heap profile")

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
