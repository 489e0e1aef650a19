"""Chrome traces. Times are typed in µs and come back in ns."""
import json
import random

from support import FIXTURES, Case

MIXED = FIXTURES / "chrome-trace/mixed.json"


def event(ph, ts, name=None, **more):
    return {"ph": ph, "pid": 1, "tid": 1, "ts": ts, **({"name": name} if name else {}), **more}


def whole(name, ts, dur, **more):
    return event("X", ts, name, dur=dur, **more)


def node(number, name, parent):
    return {"id": number, "parent": parent, "callFrame": {"functionName": name}}


def chunk(ts, samples, deltas, nodes=(), **more):
    data = {"cpuProfile": {"nodes": nodes, "samples": samples}, "timeDeltas": deltas}
    return event("P", ts, "ProfileChunk", **{"tid": 9, "id": 1, "args": {"data": data}, **more})


class ChromeTrace(Case):
    def trace(self, *events):
        return self.file("trace", json.dumps(events))

    def said(self, *args):
        return " ".join(self.text("info", *args).split())

    def test_any_order_of_events_gives_one_tree(self):
        events = []
        for i in range(0, 4000, 10):
            events += [event("B", i, "outer"), whole("inner", i, 3), event("E", i + 8)]
        random.Random(1).shuffle(events)
        self.assertEqual(self.outline(self.trace(*events)),
                         [(0, "outer", 3200000), (1, "inner", 1200000)])

    def test_sorted_keys(self):
        again = self.file("sorted", json.dumps(json.loads(MIXED.read_bytes()), sort_keys=True))
        for metric in ("time", "sampled-time"):
            self.assertEqual(self.costs(again, "--metric", metric),
                             self.costs(MIXED, "--metric", metric))

    def test_timestamps_keep_digits_that_a_double_loses(self):
        text = ('[{"ph":"X","pid":1,"name":"a","ts":1735632360000000.001,"dur":0.002},'
                '{"ph":"X","pid":1,"name":"b","ts":1735632360000000.003,"dur":1e-3}]')
        self.assertEqual(self.outline("-", stdin=text), [(0, "a", 2), (0, "b", 1)])

    def test_a_list_may_lack_its_bracket(self):
        for end in ("", ",\n"):
            path = self.file("open", "[" + json.dumps(whole("a", 0, 4)) + end)
            self.assertEqual(self.costs(path, "--strict"), {"a": (4000, 4000, 1)})
            self.assertIn("no closing bracket", self.said(path))

    def test_a_list_cut_inside_an_event_warns(self):
        text = "[" + json.dumps(whole("a", 0, 4)) + ',{"ph":'
        self.assertRegex(self.json("top", "-", stdin=text)["warnings"][0], "cut short")

    def test_slices_that_the_recording_holds_in_part(self):
        path = self.trace(event("E", 0), event("B", 1, "open"), whole("b", 2, 7),
                          event("X", 3, "cpu", tdur=2), event("X", 6, "none"), {})
        self.assertEqual(self.costs(path, "--strict"),
                         {"open": (1000, 8000, 1), "b": (5000, 7000, 1), "cpu": (2000, 2000, 1),
                          "none": (0, 0, 1)})
        self.assertRegex(self.said(path), r"no end \(3\).*no beginning \(1\)")

    def test_an_overlap_is_clipped(self):
        report = self.json("top", self.trace(whole("a", 0, 10), whole("b", 6, 10)))
        self.assertEqual(report["total"], 10000)
        self.assertRegex(report["warnings"][0], "outlast")

    def test_an_end_closes_the_innermost_slice_whatever_its_name(self):
        path = self.trace(event("B", 0, "a"), event("B", 1, "b"), event("E", 2, "a"),
                          event("E", 5, "b"))
        self.assertEqual(self.outline(path), [(0, "a", 5000), (1, "b", 1000)])
        self.assertRegex(self.json("top", path)["warnings"][0], r"named unlike .*\(2\)")

    def test_twins_nest_in_file_order(self):
        path = self.trace(whole("z", 0, 5), whole("a", 0, 5))
        self.assertEqual(self.outline(path), [(0, "z", 5000), (1, "a", 5000)])
        self.assertIn("same start and length", self.said(path))

    def test_only_clangs_totals_are_dropped(self):
        path = self.trace(whole("Total price", 0, 5),
                          whole("Total Frontend", 0, 9, tid=2, args={"count": 1, "avg ms": 0}))
        self.assertEqual(list(self.costs(path)), ["Total price"])

    def test_async_spans_are_left_out_and_said_to_be(self):
        path = self.trace(event("b", 0, "load", id=1), event("e", 9, "load", id=1))
        self.assertEqual(self.json("top", path)["total"], 0)
        self.assertIn("Async spans (1)", self.said(path))

    def test_args_may_hold_anything(self):
        data = {"startTime": "noon", "endTime": {}, "timeDeltas": 3, "cpuProfile": "none"}
        path = self.trace(whole("a", 0, 1, args={"name": [], "data": data}, id={"local": 1}),
                          whole("a", 1, 1, args="stripped"))
        self.assertEqual(self.costs(path, "--strict"), {"a": (2000, 2000, 2)})

    def test_faulty_events(self):
        self.refused("top", self.trace(whole("a", 0, -5)), saying='offset 1: .*negative "dur"')
        self.refused("top", self.trace(whole("a", -9e15, 1), whole("b", 9e15, 1)), saying=r"2\^63")
        report = self.json("top", self.trace(whole("a", 0, 1), whole("b", None, 1)))
        self.assertRegex(report["warnings"][0], 'no "ts"')

    def test_threads_and_processes_are_named(self):
        path = self.trace(whole("a", 0, 1), whole("b", 0, 2, tid=5), whole("c", 0, 4, pid="GPU"),
                          event("M", 0, "process_name", args={"name": "app"}),
                          {"ph": "M", "pid": 5, "name": "thread_name", "args": {"name": "pool"}})
        for pattern, total in (("^app$", 3000), ("^pool$", 2000), ("^GPU$", 4000)):
            self.assertEqual(self.json("top", path, "--thread", pattern)["total"], total)

    def test_the_window_clips_slices_and_samples(self):
        window = ("--from", "250us", "--until", "550us")
        self.assertEqual(self.costs(MIXED, *window),
                         {"request": (100000, 300000, 1), "query": (200000, 200000, 2),
                          "flush": (200000, 200000, 1)})
        self.assertEqual(self.costs(MIXED, *window, "--metric", "sampled-time"),
                         {"serve": (300000, 300000, None)})
        self.assertEqual(self.json("top", MIXED, *window, "--metric", "samples")["total"], 1)

    def test_chunks_are_joined_by_process_and_id_in_order_of_time(self):
        nodes = [node(1, "(root)", None), node(2, "a", 1), node(3, "b", 1)]
        path = self.trace(chunk(20, [3, 3], [7, 1]), chunk(10, [2], [1], nodes),
                          chunk(10, [1, 1], [0, 2], [node(1, "c", None)], pid=2),
                          event("P", 0, "Profile", id=1, args={"data": {"startTime": 0}}))
        self.assertEqual(self.outline(path, "--strict"),
                         [(0, "a", 7000), (0, "c", 2000), (0, "b", 1000)])

    def test_two_profilers_on_one_thread_are_noted(self):
        first = chunk(0, [1, 1], [0, 9], [node(1, "a", None)])
        self.assertIn("more than once", self.said(self.trace(first, {**first, "id": 2})))
        self.assertNotIn("more than once",
                         self.said(self.trace(first, {**first, "id": 2, "ts": 20})))

    def test_a_whole_profile_in_one_event(self):
        profile = {"nodes": [node(1, "a", None)], "startTime": 0, "endTime": 9, "samples": [1, 1],
                   "timeDeltas": [1, 2]}
        path = self.trace(event("I", 9, "CpuProfile", args={"data": {"cpuProfile": profile}}))
        self.assertEqual(self.outline(path), [(0, "a", 8000)])

    def test_weighted_samples_keep_both_figures(self):
        path = self.file("t", json.dumps({"stackFrames": {"x": {"name": "a"}}, "samples": [
            {"ts": 0, "tid": 1, "sf": "x", "weight": 5}, {"ts": 1, "tid": 1, "sf": "x"}]}))
        self.assertEqual([self.json("top", path, "--metric", name)["total"]
                          for name in ("samples", "weight")], [2, 6])

    def test_a_deep_stack(self):
        path = self.trace(*[whole("f", i, 2 * (100000 - i)) for i in reversed(range(100000))])
        self.assertEqual(self.costs(path), {"f": (200000000, 200000000, 100000)})

    def test_a_frame_may_be_referred_to_by_a_number_with_a_point(self):
        frames = {"1": {"name": "main"}, "2": {"name": "work", "parent": 1.0}}
        text = json.dumps({"samples": [{"ts": 1, "tid": 1, "sf": 2.0}], "stackFrames": frames})
        self.assertEqual(self.outline("-", "--metric", "samples", stdin=text),
                         [(0, "main", 1), (1, "work", 1)])

    def test_ids_that_are_text_stay_as_they_are(self):
        frames = {"1": {"name": "main"}, "1.0": {"name": "work", "parent": "1"}}
        text = json.dumps({"samples": [{"ts": 1, "tid": 1, "sf": "1.0"}], "stackFrames": frames})
        self.assertEqual(self.outline("-", "--metric", "samples", stdin=text),
                         [(0, "main", 1), (1, "work", 1)])
