"""Chrome traces. Times are typed in µs and come back in ns."""
import json
import random

from cli.bins_case import BinsCase
from support import FIXTURES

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


def script(text, **more):
    """In the text, +a@5 begins the slice a at time 5, -a@7 ends it, and -@7 has no name."""
    return [event("B" if word[0] == "+" else "E", int(word.split("@")[1]),
                  word[1:].split("@")[0], **more) for word in text.split()]


class TraceCase(BinsCase):
    def trace(self, *events):
        return self.file("trace", json.dumps(events))

    def said(self, *args):
        return " ".join(self.text("info", *args).split())

    def warnings(self, path):
        return " ".join(self.json("top", path)["warnings"])


class ChromeTrace(TraceCase):
    def test_any_order_of_events_gives_one_tree(self):
        events = []
        for i in range(0, 4000, 10):
            events += [event("B", i, "outer"), whole("inner", i, 3), event("E", i + 8)]
        random.Random(1).shuffle(events)
        self.assertEqual(self.outline(self.trace(*events)),
                         [(0, "outer", 3200000), (1, "inner", 1200000)])

    def test_pytorch(self):
        method = "<built-in method sum of Tensor object%s>"
        report = self.json("top", self.trace(whole(method % " at 0x7f10", 0, 2),
                                             whole(method % " at 0x7f60", 3, 5),
                                             whole("PyTorch Profiler (0)", 0, 9, pid="Spans")))
        self.assertEqual([(row["name"], row["self"], row["calls"]) for row in report["functions"]],
                         [("PyTorch Profiler (0)", 9000, 1), (method % "", 7000, 2)])
        self.assertIn("covers the whole recording", report["notes"][0])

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

    def test_twins_nest_in_file_order(self):
        path = self.trace(whole("z", 0, 5), whole("a", 0, 5))
        self.assertEqual(self.outline(path), [(0, "z", 5000), (1, "a", 5000)])
        self.assertIn("same start and length", self.said(path))

    def test_only_clangs_totals_are_dropped(self):
        path = self.trace(whole("Total price", 0, 5),
                          whole("Total Frontend", 0, 9, tid=2, args={"count": 1, "avg ms": 0}))
        self.assertEqual(list(self.costs(path)), ["Total price"])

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

    def test_a_profile_starts_at_its_event_whatever_its_own_clock(self):
        part = chunk(5030, [1, 1], [2, 10], [node(1, "a", None)])
        part["args"]["data"]["endTime"] = 120
        path = self.trace(whole("task", 5000, 40), part,
                          event("P", 5000, "Profile", id=1, args={"data": {"startTime": 100}}))
        self.assertEqual(self.outline(path, "--metric", "sampled-time"), [(0, "a", 18000)])
        self.assertEqual(self.outline(path, "--until", "7us"), [(0, "task", 7000)])
        self.assertEqual(self.outline(path, "--until", "7us", "--metric", "samples"), [(0, "a", 1)])

    def test_py_spy_has_no_calls_and_tells_lambdas_apart(self):
        events = script("+main@0 +<lambda>@1 -<lambda>@4 +<lambda>@4 -<lambda>@6 -main@7",
                        cat="py-spy")
        for each, line in zip(events, (20, 3, 3, 9, 9, 20)):
            each["args"] = {"filename": "a.py", "line": line}
        rows = self.json("top", self.trace(*events), "--strict")["functions"]
        self.assertEqual([(row["name"], row["file"] or "", row["self"], row["calls"])
                          for row in rows],
                         [("<lambda>", "a.py:3", 3000, None), ("main", "a.py", 2000, None),
                          ("<lambda>", "a.py:9", 2000, None)])


class Ends(TraceCase):
    def check(self, text, outline, warning="^$"):
        path = self.trace(*script(text))
        self.assertEqual([(depth, name, total // 1000)
                          for depth, name, total in self.outline(path)], outline)
        self.assertRegex(self.warnings(path), warning)

    def test_the_next_slice_begins_before_the_last_has_ended(self):
        self.check("+m@0 +a@1 +b@3 -a@3 -b@8 -m@9", [(0, "m", 9), (1, "b", 5), (1, "a", 2)])

    def test_a_caller_is_written_after_its_callee(self):
        self.check("+b@0 -b@2 +a@0 -a@7", [(0, "a", 7), (1, "b", 2)])

    def test_a_caller_ends_before_its_callee_at_one_instant(self):
        self.check("+a@0 +b@1 -a@5 -b@5", [(0, "a", 5), (1, "b", 4)])

    def test_a_slice_with_no_end_ends_with_its_caller(self):
        self.check("+m@0 +a@1 +b@2 -a@4 +a@5 +b@6 -b@7 -a@9 -@20",
                   [(0, "m", 20), (1, "a", 7), (2, "b", 3)], r"end with their caller \(1\)")

    def test_a_slice_with_no_end_does_not_take_that_of_an_outer_namesake(self):
        self.check("+f@0 +g@1 +f@2 -g@4 -f@9 +h@9 -h@12",
                   [(0, "f", 9), (1, "g", 3), (2, "f", 2), (0, "h", 3)], r"caller \(1\)")

    def test_a_slice_with_no_end_stays_inside_a_complete_one(self):
        path = self.trace(whole("a", 0, 4), event("B", 3, "b"), whole("c", 10, 20))
        self.assertEqual(self.outline(path, "--strict"),
                         [(0, "c", 20000), (0, "a", 4000), (1, "b", 1000)])

    def test_a_stray_end_ends_nothing(self):
        for text in ("+a@0 +b@1 -x@2 -b@5 -a@9", "+a@0 +b@1 -x@2 -@5 -@9",
                     "+a@0 +b@1 -b@5 -b@6 -a@9", "+a@0 +b@1 -x@2 -b@5 +b@8 -b@8 -x@8 -a@9"):
            self.check(text, [(0, "a", 9), (1, "b", 4)])

    def test_ends_with_names_of_their_own_pair_by_position(self):
        for text in ("+a@0 +b@1 -y@5 -x@9", "+a@0 +b@1 -y@5 -a@9"):
            self.check(text, [(0, "a", 9), (1, "b", 4)], "named like no slice")

    def test_many_ends_out_of_order(self):
        count = 50000
        path = self.trace(*[event("B", 0, f"f{i}") for i in range(count)],
                          *[event("E", i + 1, f"f{i}") for i in range(count)])
        self.assertEqual(self.costs(path)["f7"], (1000, 8000, 1))


class Overlaps(TraceCase):
    def test_a_slice_that_lies_mostly_outside_keeps_its_length(self):
        path = self.trace(whole("m", 0, 40), whole("a", 0, 10), whole("x", 5, 4), whole("b", 6, 12))
        self.assertEqual(self.outline(path),
                         [(0, "m", 40000), (1, "b", 12000), (1, "a", 10000), (2, "x", 4000)])
        self.assertRegex(self.warnings(path), r"\(1\).* 4(\.0+)? .s counts twice")
        self.assertEqual(self.costs(path, "--until", "8us")["b"], (2000, 2000, 1))

    def test_a_slice_that_lies_mostly_inside_is_cut(self):
        path = self.trace(whole("a", 0, 10), whole("b", 3, 10))
        self.assertEqual(self.outline(path), [(0, "a", 10000), (1, "b", 7000)])
        self.assertRegex(self.warnings(path), r"\(1\).*cut there by 3(\.0+)? .s")

    def test_a_caller_grows_to_hold_its_callees(self):
        path = self.trace(whole("r", 0, 30), whole("m", 0, 20), whole("a", 0, 10),
                          whole("b", 8, 12))
        self.assertEqual(self.costs(path), {"r": (8000, 30000, 1), "m": (0, 22000, 1),
                                            "a": (10000, 10000, 1), "b": (12000, 12000, 1)})


class Async(TraceCase):
    SPANS = [event("b", 100, "get", id=1), event("b", 101, "get", id=2),
             event("b", 102, "dns", id=1), event("e", 104, "dns", id=1, tid=2),
             event("e", 106, "get", id=1), event("e", 120, id=2)]

    def test_they_nest_within_their_id(self):
        path = self.trace(*self.SPANS)
        self.assertEqual(self.costs(path, "--strict"),
                         {"get": (23000, 25000, 2), "dns": (2000, 2000, 1)})
        self.assertEqual(self.costs(path, "--until", "1500ns"), {"get": (2000, 2000, 2)})
        self.assertIn("only async spans", self.said(path))

    def test_what_tells_ids_apart(self):
        for one, other in (({"id": 1, "cat": "x"}, {"id": 1, "cat": "y"}),
                           ({"id": 1}, {"id": 1, "pid": 2}), ({"id": 1}, {"id": 1, "scope": "s"}),
                           ({"id2": {"local": "0x1"}}, {"id2": {"local": "0x2"}})):
            path = self.trace(event("b", 0, "a", **one), event("b", 1, "b", **other),
                              event("e", 3, "b", **other), event("e", 9, "a", **one))
            self.assertEqual(self.outline(path), [(0, "a", 9000), (0, "b", 2000)])

    def test_the_older_phases_and_global_ids(self):
        shared = {"id2": {"global": 7}}
        path = self.trace(event("S", 0, "a", id=1), event("F", 9, "a", id=1),
                          event("b", 1, "b", **shared), event("e", 3, "b", pid=2, **shared))
        self.assertEqual(self.outline(path), [(0, "a", 9000), (0, "b", 2000)])

    def test_beside_slices_they_are_left_out_and_said_to_be(self):
        path = self.trace(*self.SPANS, whole("a", 110, 1))
        self.assertEqual(self.outline(path, "--until", "2us"), [(0, "a", 1000)])
        self.assertIn("Async spans (3)", self.said(path))


class LabelsLinesAndTimes(TraceCase):
    def test_category_and_process(self):
        path = self.trace(whole("a", 0, 10, cat="gpu"), whole("b", 2, 3), event("E", 27),
                          event("B", 20, "c", cat="net,io"), whole("a", 0, 4, cat="gpu", pid=2),
                          event("M", 0, "process_name", args={"name": "Browser"}))
        self.assertEqual(self.labels(path),
                         {("category", "gpu"): 11000, ("category", "net,io"): 7000,
                          ("category", None): 3000,
                          ("process", "Browser"): 17000, ("process", "2"): 4000})

    def test_a_slice_has_the_detail_of_the_innermost_around_it_that_has_one(self):
        path = self.trace(whole("fold", 3, 1), whole("check", 2, 3),
                          whole("class", 6, 2, args={"detail": "pair"}), whole("check", 8, 1),
                          whole("class", 1, 9, args={"detail": "map"}), whole("emit", 10, 5),
                          whole("all", 0, 20), whole("other", 2, 2, tid=2))
        self.assertEqual(self.labels(path), {("detail", "map"): 7000, ("detail", "pair"): 2000,
                                             ("detail", None): 13000, ("process", "1"): 22000})
        self.assertEqual(self.costs(path, "--where", "detail=map")["check"], (3000, 4000, 2))

    def test_async_spans_have_labels(self):
        path = self.trace(event("b", 0, "a", id=1, cat="x"), event("b", 1, "a", id=1, cat="y"),
                          event("e", 3, "a", id=1, cat="y"), event("e", 5, "a", id=1, cat="x"))
        self.assertEqual(self.labels(path), {("category", "x"): 5000, ("category", "y"): 2000,
                                             ("process", "1"): 7000})

    def test_samples_have_their_process_and_no_label_of_a_slice(self):
        path = self.trace(whole("a", 0, 9, cat="gpu"), event("P", 0, "Profile", id=1, pid=2),
                          chunk(9, [1, 1], [1, 1], [node(1, "f", None)], pid=2))
        self.assertEqual(self.labels(path, "--metric", "samples"), {("process", "2"): 2})

    def test_chunks_give_each_sample_its_line(self):
        nodes = [node(1, "f", None)]
        nodes[0]["callFrame"].update(url="a.js", lineNumber=2)
        chunks = [chunk(1, [1], [1], nodes), chunk(2, [1, 1, 1], [10, -4, 6]),
                  chunk(3, [1, 1], [7, 1]), chunk(4, [1, 1], [1, 30])]
        for each, lines in zip(chunks[1:], ([5, 6, 0], [9], [7, 7])):
            each["args"]["data"]["lines"] = lines
        self.assertEqual(self.lines(self.trace(event("P", 0, "Profile", id=1), *chunks)),
                         {("f", 5): (2000, 2000), ("f", 6): (4000, 4000), ("f", 7): (30000, 30000),
                          ("f", None): (15000, 15000)})

    def test_py_spy_gives_lines_and_they_do_not_split_a_comprehension(self):
        events = script("+main@0 +<genexpr>@1 -<genexpr>@4 +<genexpr>@4 -<genexpr>@6 -main@7",
                        cat="py-spy")
        for each, line in zip(events, (20, 3, 3, 4, 4, 21)):
            each["args"] = {"filename": "a.py", "line": line}
        path = self.trace(*events)
        self.assertEqual(self.outline(path), [(0, "main", 7000), (1, "<genexpr>", 5000)])
        self.assertEqual(self.lines(path, "--strict"),
                         {("main", 20): (2000, 7000), ("<genexpr>", 3): (3000, 3000),
                          ("<genexpr>", 4): (2000, 2000)})
        self.assertEqual({row["file"] for row in self.json("lines", ".", path)["lines"]}, {"a.py"})

    def test_slices_and_weights_have_times(self):
        path = self.file("trace", json.dumps({
            "traceEvents": [whole("a", 0, 50), whole("b", 5, 20), whole("b", 42, 1)],
            "stackFrames": {"1": {"name": "f"}},
            "samples": [{"ts": ts, "pid": 1, "sf": 1, "weight": ts} for ts in (3, 18, 44)]}))
        self.check_bins(path, metrics=("time", "samples", "sampled-time", "weight"))
