"""speedscope's JSON."""
import json

from cli.bins_case import BinsCase
from support import FIXTURES, Case


def sampled(samples, weights, unit="nanoseconds"):
    return {"type": "sampled", "unit": unit, "samples": samples, "weights": weights}


def evented(script, unit="nanoseconds", **more):
    """In the script, O1@5 opens frame 1 at time 5, and C1@7 closes it."""
    events = [{"type": word[0], "frame": int(word[1]), "at": float(word[3:])}
              for word in script.split()]
    return {"type": "evented", "unit": unit, "events": events, **more}


def document(*profiles, names="abc", **more):
    return json.dumps({"profiles": profiles, **more,
                       "shared": {"frames": [{"name": name} for name in names]}})


class Speedscope(Case):
    def totals(self, text):
        names = [metric["name"] for metric in self.json("info", "-", stdin=text)["metrics"]]
        return {name: self.json("top", "-", "--metric", name, stdin=text)["total"]
                for name in names}

    def test_keys_in_any_order(self):
        for path in (FIXTURES / "speedscope").glob("*.speedscope.json"):
            for reverse in (False, True):
                content = json.loads(path.read_bytes(), object_pairs_hook=lambda pairs: dict(
                    sorted(pairs, reverse=reverse)))
                self.assertEqual(self.costs("-", stdin=json.dumps(content)), self.costs(path))

    def test_units_of_different_kinds_are_never_added(self):
        text = document(sampled([[0]], [7], "none"), sampled([[0], [1]], [8, 8], "bytes"),
                        sampled([[0]], [2], "microseconds"))
        self.assertEqual(self.totals(text), {"time": 2000, "time-samples": 1, "bytes": 16,
                                             "bytes-samples": 2, "samples": 7})
        self.assertEqual(self.json("top", "-", stdin=text)["metric"], "time")

    def test_the_stacks_of_an_export_are_not_samples(self):
        self.assertEqual(self.totals(document(sampled([[0]], [9]), exporter="proftree 0.1.0")),
                         {"time": 9})

    def test_fractions_are_summed_before_rounding(self):
        text = document(sampled([[0], [1], [2]] * 2, [0.2] * 6, "none"))
        report = self.json("top", "-", stdin=text)
        self.assertEqual((report["total"], report["fidelity"]), (1, "rounded"))

    def test_an_empty_stack_is_not_counted(self):
        self.assertEqual(self.totals(document(sampled([[], [0]], [5, 2]))),
                         {"time": 2, "samples": 1})

    def test_anonymous_functions_keep_their_place(self):
        frames = [{"name": "(anonymous)", "file": "a.js", "line": line} for line in (3, 8)]
        text = json.dumps({"shared": {"frames": frames}, "profiles": [sampled([[0], [1]], [2, 1])]})
        self.assertEqual([row["file"] for row in self.json("top", "-", stdin=text)["functions"]],
                         ["a.js:3", "a.js:8"])

    def test_a_close_out_of_order_removes_its_own_frame(self):
        text = document(evented("O0@0 O1@1 O2@2 C1@4 C2@7 C1@8 C0@9"))
        self.assertEqual(self.costs("-", stdin=text),
                         {"a": (3, 9, 1), "b": (1, 3, 1), "c": (5, 5, 1)})
        self.assertRegex(" ".join(self.json("top", "-", stdin=text)["warnings"]),
                         "not the innermost.*not open")

    def test_open_frames_last_until_the_end_value(self):
        report = self.json("top", "-", stdin=document(evented("O0@2", endValue="12")))
        self.assertEqual(report["total"], 10)
        self.assertRegex(report["warnings"][0], "still open")

    def test_dotnet_has_no_calls_and_no_thread_frames(self):
        text = document(evented("O0@0 O1@1 O2@1 C2@5 C1@5 C0@5"),
                        names=["Thread (7)", "Main", "CPU_TIME"])
        self.assertEqual(self.costs("-", stdin=text), {
            "Main": (0, 4, None), "CPU_TIME": (4, 4, None), "[no stack]": (1, 1, None)})

    def test_the_window_counts_from_the_earliest_profile(self):
        text = document(evented("O0@20 C0@40", "milliseconds", startValue=20),
                        evented("O1@0.012 C1@0.022", "seconds", startValue=0.01))
        self.assertEqual(self.outline("-", "--from", "5ms", "--until", "14ms", stdin=text),
                         [(0, "b", 7000000), (0, "a", 4000000)])
        for profile in (sampled([[0]], [1]), evented("O0@0 C0@1", "none")):
            self.refused("top", "-", "--from", "1s", stdin=document(profile), saying="timestamps")

    def test_errors(self):
        for profile, saying in ((sampled([[0]], [-1]), "negative"),
                                (sampled([[0]], [1, 2]), "1 samples and 2 weights"),
                                (sampled([[5]], [1]), "frame 5.*lists 3"),
                                (sampled([[0]], [1], "furlongs"), "found 'furlongs'"),
                                (sampled([[0]], [1], None), 'no "unit"'),
                                (sampled([[0], [1]], [9e18, 9e18]), r"2\^63"),
                                (sampled([[0]], [1e10], "seconds"), r"2\^63"),
                                (evented("X0@1"), "O or C")):
            self.refused("top", "-", stdin=document(profile), saying=saying)

    def test_a_file_cut_before_its_frames_numbers_them(self):
        text = document(sampled([[0, 2]], [3])).split('"shared')[0]
        self.assertEqual(self.outline("-", stdin=text), [(0, "[frame 0]", 3), (1, "[frame 2]", 3)])

    def test_a_deep_stack(self):
        self.assertEqual(self.costs("-", stdin=document(sampled([[0] * 100000], [3]))),
                         {"a": (3, 3, None)})

    def test_a_frame_with_no_close_ends_with_its_caller(self):
        text = document(evented("O0@0 O1@1 O2@2 C1@4 O1@5 O2@6 C2@7 C1@8 C0@20", endValue=30))
        self.assertEqual(self.outline("-", stdin=text), [(0, "a", 20), (1, "b", 6), (2, "c", 3)])
        self.assertRegex(self.json("top", "-", stdin=text)["warnings"][0], r"no close.*\(1")

    def test_an_open_may_precede_a_close_of_the_same_instant(self):
        text = document(evented("O0@0 O1@3 C0@3 C1@8"))
        self.assertEqual(self.outline("-", "--strict", stdin=text), [(0, "b", 5), (0, "a", 3)])

    def test_pyinstruments_self_is_its_parents_cost(self):
        for profile in (evented("O0@0 O1@0 C1@3 O2@3 C2@5 C0@5"),
                        sampled([[0, 1], [0, 2]], [3, 2])):
            text = document(profile, names=["a", "[self]", "b"], exporter="pyinstrument")
            self.assertEqual(self.costs("-", stdin=text), {"a": (3, 5, None), "b": (2, 2, None)})

    def test_py_spy_has_no_calls_and_tells_lambdas_apart(self):
        frames = [{"name": name, "file": "a.py", "line": line}
                  for name in ("<lambda>", "f") for line in (3, 8)]
        text = json.dumps({"shared": {"frames": frames}, "exporter": "py-spy@0.4.0", "profiles": [
            evented("O0@0 C0@1 O1@1 C1@3 O2@3 C2@5 O3@5 C3@8")]})
        self.assertEqual([(row["file"], row["self"], row["calls"])
                          for row in self.json("top", "-", stdin=text)["functions"]],
                         [("a.py", 5, None), ("a.py:8", 2, None), ("a.py:3", 1, None)])


class SpeedscopeLinesAndTimes(BinsCase):
    def placed(self, places, profile, exporter="py-spy@0.4.0"):
        frames = [{"name": name, "file": "a.py", "line": line} for name, line in places]
        return self.file("placed", json.dumps(
            {"shared": {"frames": frames}, "profiles": [profile], "exporter": exporter}))

    def test_only_py_spy_gives_the_running_line(self):
        given = [("main", 4), ("main", 5), ("f", 9)], sampled([[0, 2], [1], [0]], [5, 2, 1])
        path = self.placed(*given)
        self.assertEqual(self.lines(path),
                         {("main", 4): (1, 6), ("main", 5): (2, 2), ("f", 9): (5, 5)})
        self.assertNotIn("--function", self.text("lines", ".", path))
        self.refused("lines", ".", self.placed(*given, "pyinstrument"), saying="no source lines")

    def test_one_line_to_each_function_is_suspect(self):
        path = self.placed([("main", 4), ("f", 9)], sampled([[0, 1]], [5]))
        self.assertIn("--function", self.text("lines", ".", path))

    def test_a_close_may_name_another_line(self):
        path = self.placed([("f", 4), ("f", 5)], evented("O0@0 C1@3 O1@3 C1@4"))
        self.assertEqual(self.lines(path, "--strict"), {("f", 4): (3, 3), ("f", 5): (1, 1)})

    def test_comprehensions_are_anonymous_unless_their_line_is_the_running_one(self):
        for name in ("<genexpr>", "<listcomp>", "<dictcomp>", "<setcomp>"):
            for exporter, files in (("pyinstrument", ["a.py:3", "a.py:4"]), ("py-spy", ["a.py"])):
                path = self.placed([(name, 3), (name, 4)], sampled([[0], [1]], [2, 1]), exporter)
                self.assertEqual([row["file"] for row in self.json("top", path)["functions"]],
                                 files)

    def test_only_events_in_time_have_a_timeline(self):
        script = "O0@10 O1@20 C1@45 O1@50 C1@60 C0@100"
        path = self.file("timed", document(evented(script)))
        self.check_bins(path)
        self.assertEqual(self.slowest(path), [("a", 0, 90), ("b", 10, 25), ("b", 40, 10)])
        for profiles in ([evented(script, "bytes")], [evented(script, "none")],
                         [sampled([[0]], [5])], [evented(script), sampled([[0]], [5])]):
            self.refused("timeline", "-", stdin=document(*profiles), saying="no timestamps")

    def test_bytes_do_not_stretch_the_time_axis(self):
        timed = evented("O0@0 C0@100")
        alone, mixed = (self.json("timeline", "-", stdin=document(timed, *more))["bins"]
                        for more in ([], [evented("O0@0 C0@1000000", "bytes")]))
        self.assertEqual(mixed, alone)

    def test_a_close_that_steps_back_past_a_callee(self):
        path = self.file("back", document(evented("O0@0 O1@5 O2@7 C2@9 C0@3 C1@12")))
        self.assertEqual(self.json("timeline", path)["total"], 12)
