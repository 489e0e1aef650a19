"""Pajé traces. Times are whole seconds unless a test says otherwise."""
from cli.bins_case import BinsCase
from support import FIXTURES, Case

S = 10**9
BAKERY = FIXTURES / "paje/bakery.trace"


def block(kind, number, fields):
    return (f"%EventDef Paje{kind} {number}\n"
            + "".join(f"% {field} string\n" for field in fields.split()) + "%EndEventDef\n")


HEADER = "".join(block(*row) for row in [
    ("DefineContainerType", "ctype", "Alias Type Name"),
    ("DefineStateType", "stype", "Alias Type Name"),
    ("DefineEntityValue", "value", "Alias Type Name"),
    ("CreateContainer", "new", "Time Alias Type Container Name"),
    ("DestroyContainer", "end", "Time Type Name"),
    ("SetState", "set", "Time Type Container Value"),
    ("PushState", "push", "Time Type Container Value Size"),
    ("PopState", "pop", "Time Type Container"),
    ("ResetState", "reset", "Time Type Container"),
    ("NewEvent", "event", "Time Type Container Value"),
    ("SetVariable", "=", "Time Type Container Value"),
    ("AddVariable", "+", "Time Type Container Value"),
    ("SubVariable", "-", "Time Type Container Value"),
    ("StartLink", "send", "Time Type Container Value StartContainer Key Size"),
    ("EndLink", "recv", "Time Type Container Value EndContainer Key"),
])
START = HEADER + "ctype P 0 Process\nstype S P Work\nnew 0 a P 0 alpha\nnew 0 b P 0 beta\n"
FIRST_LINE = START.count("\n") + 1


def trace(*lines):
    return START + "".join(line + "\n" for line in lines)


class PajeCase(Case):
    def seconds(self, text, *args):
        return {name: (own / S, total / S, calls)
                for name, (own, total, calls) in self.costs("-", *args, stdin=text).items()}

    def info(self, text, *args):
        return self.json("info", "-", *args, stdin=text)

    def warned(self, text, pattern, *args):
        warnings = self.info(text, *args)["warnings"]
        self.assertEqual(len(warnings), 1, warnings)
        self.assertRegex(warnings[0], pattern)

    def table(self, text, key, columns, *args):
        return sorted(tuple(row[column] for column in columns.split())
                      for row in self.info(text, *args)[key])


class Lines(PajeCase):
    def test_quotes_comments_and_blanks(self):
        text = trace('"push"\t"0"  S "a" "x # y"  # a comment', "", "  push 1 S a job#2 \t",
                     "push 2 S a 'two words'", "push 3 S a 'tis", 'push 4 S a ""', "reset 5 S a")
        self.assertEqual(self.outline("-", stdin=text), [
            (0, "x # y", 5 * S), (1, "job#2", 4 * S), (2, "two words", 3 * S), (3, "'tis", 2 * S),
            (4, "[unnamed]", S)])

    def test_a_quote_inside_a_token_does_not_cut_the_last_line(self):
        for last, name in (('set 2 S a 5"disk', '5"disk'), ('set 2 S a b # 5"', "b"),
                           ("set 2 S a '5\" disk'", '5" disk')):
            text = trace("set 0 S b x", "pop 5 S b", last).rstrip("\n")
            self.assertEqual(self.costs("-", stdin=text)[name], (3 * S, 3 * S, 1))

    def test_a_line_is_split_alike_at_any_length(self):
        lines = [line for n in range(1, 70) for line in
                 (f"push\t{2 * n} S a  {'v' * n}", f"pop {2 * n + 1}{' ' * n}S\ta")]
        self.assertEqual(self.seconds(trace(*lines)), {"v" * n: (1, 1, 1) for n in range(1, 70)})

    def test_a_value_may_be_defined_again_after_it_was_used(self):
        for alias in "7", "v":
            text = trace(f"value {alias} S early", f"set 0 S a {alias}", f"value {alias} S late",
                         f"set 1 S a {alias}", "reset 3 S a")
            self.assertEqual(self.seconds(text), {"early": (1, 1, 1), "late": (2, 2, 1)})

    def test_a_kind_may_be_defined_again_with_other_fields(self):
        text = (trace("push 0 S a x") + block("PopState", 9, "Container Extra EntityType Time")
                + "9 a - S 2\n")
        self.assertEqual(self.seconds(text), {"x": (2, 2, 1)})

    def test_spellings_of_time(self):
        text = trace("set .5 S a x", "set 1.5e+00 S a y", "reset 3,25 S a")
        self.assertEqual(self.seconds(text), {"x": (1, 1, 1), "y": (1.75, 1.75, 1)})

    def test_values_belong_to_their_type_and_aliases_come_before_names(self):
        text = trace("stype T P Other", "value v S one", "value v T two", "value w S v",
                     "set 0 Work alpha v", "set 0 T b v", "set 1 S a w", "end 3 P 0")
        self.assertEqual(self.seconds(text), {"one": (1, 1, 1), "v": (2, 2, 1), "two": (3, 3, 1)})

    def test_a_last_line_needs_no_line_end(self):
        self.assertEqual(self.seconds(trace("set 0 S a x") + "pop 2 S a", "--strict"),
                         {"x": (2, 2, 1)})

    def test_a_cut_line_is_left_out(self):
        for cut in ("pop 9 S", 'push 9 S a "half a na', "pu"):
            text = trace("set 0 S a x", "set 2 S a y") + cut
            self.assertEqual(self.seconds(text), {"x": (2, 2, 1), "y": (0, 0, 1)})
            self.warned(text, f"cut short in line {FIRST_LINE + 2}")

    def test_a_cut_within_the_last_field(self):
        self.warned(trace("set 0 S a x") + "set 2 S a ha", f"cut short in line {FIRST_LINE + 1}")

    def test_numbers_as_aliases_are_text(self):
        aliases = ["7", "07", "99999", "100000", "7a", "0", ":"]
        text = trace("stype T P Other", *(f"value {alias} S s{alias}" for alias in aliases),
                     "value 7 T t7", "set 0 T b 7",
                     *(f"set {i} S a {alias}" for i, alias in enumerate(aliases)))
        self.assertEqual(set(self.seconds(text)), {"t7", *("s" + alias for alias in aliases)})

    def test_faults_that_are_survived(self):
        for lines, warning in [
                (["<<<<<<< HEAD"], "no number from an %EventDef"),
                (["pop 1 S a"], "pops of an empty stack"),
                (["set 1 S nobody x"], "never created"),
                (["set 1 S a two words"], "needs quotes"),
                (["set 2 S a x", "pop 1 S a"], "steps back"),
                (["end 1 P a", "set 2 S a x"], "destroyed containers"),
                (["new 1 a P 0 again"], "still exists"),
                (["= 1 V a nan"], "no finite number"),
                ([block("TraceFile", 9, "Container Type Filename") + "9 a P more"], "not read"),
                ([block("Dance", 9, "Time") + "9 1"], "kind that Pajé does not have")]:
            with self.subTest(lines):
                self.warned(trace(*lines), warning)

    def test_damage_is_an_error_with_its_line(self):
        for line, message in [("set 1 S", "has 2 fields"), ("set soon S a x", "found 'soon'"),
                              ("set 1e30 S a x", "2\\^63"), ("%EventDef PajeSetState", "number")]:
            self.refused("top", "-", stdin=trace(line, "pop 9 S a"),
                         saying=f":{FIRST_LINE}: .*{message}")
        self.refused("top", "-", stdin=trace(block("PopState", 9, "Time Type") + "9 1 S"),
                     saying="PajePopState has no field Container")

    def test_what_is_no_trace_is_refused(self):
        self.refused("top", "-", "--format", "paje", stdin="some prose\n", saying="no %EventDef")
        self.refused("top", "-", stdin=HEADER, saying="a header and nothing more")


class States(PajeCase):
    def test_set_closes_every_level_and_pop_closes_a_set(self):
        text = trace("push 0 S a x", "push 1 S a y", "push 2 S a x", "set 4 S a z", "pop 5 S a",
                     "set 7 S a z", "set 7 S a z", "reset 8 S a")
        self.assertEqual(self.seconds(text), {"x": (3, 4, 2), "y": (1, 3, 1), "z": (2, 2, 3)})

    def test_open_states_end_at_the_largest_time_not_the_last(self):
        text = trace("set 1 S a x", "event 9 E b late", "event 2 E b early")
        self.assertEqual(self.seconds(text), {"x": (8, 8, 1)})

    def test_destroying_a_container_ends_those_inside_it(self):
        text = trace("new 0 c P a child", "new 0 d P c grandchild", "set 0 S d x", "set 0 S b y",
                     "end 2 P a", "end 5 P b")
        self.assertEqual(self.seconds(text, "--strict"), {"x": (2, 2, 1), "y": (5, 5, 1)})

    def test_containers_of_one_name_stay_apart(self):
        text = trace("new 0 c P 0 twin", "new 0 d P 0 twin", "set 0 S c x", "set 0 S d x",
                     "end 1 P c", "end 2 P d", "new 2 c P 0 twin", "set 2 S c x", "end 5 P c")
        nodes = self.outline("-", "--by-thread", stdin=text)
        self.assertEqual([total for depth, _, total in nodes if depth == 0], [3 * S, 2 * S, S])

    def test_a_container_with_the_alias_0_is_not_the_parent_0(self):
        text = trace("new 0 0 P 0 zero", "new 0 c P 0 other", "set 0 S c x", "end 1 P 0",
                     "end 4 P c")
        self.assertEqual(self.seconds(text, "--strict"), {"x": (4, 4, 1)})

    def test_deep_stacks_and_deep_containers(self):
        depth = 100_000
        text = trace("new 0 c0 P 0 c", *(f"new 0 c{i + 1} P c{i} c" for i in range(depth)),
                     *[f"push 0 S c{depth} x"] * depth, "end 1 P c0")
        self.assertEqual(self.seconds(text), {"x": (1, 1, depth)})

    def test_the_window_clips_and_counts_from_the_first_timestamp(self):
        text = trace("set 100 S a x", "push 101 S a y", "pop 103 S a", "set 104 S a z",
                     "end 106 P a").replace("new 0 ", "new 100 ")
        self.assertEqual(self.seconds(text, "--from", "2s", "--until", "4s"),
                         {"x": (1, 2, 1), "y": (1, 1, 1)})


class StateTypes(PajeCase):
    TWO = trace("stype T P Phase", "new 0 c P a child", "set 0 S a x", "set 1 T c y", "end 3 P a")

    def test_types_that_cover_the_same_time_are_named(self):
        self.warned(self.TWO, "'Work', 'Phase' cover the same time.*--state-type")
        self.warned(self.TWO.replace("T c", "T a"), "cover the same time")

    def test_no_warning_for_other_times_or_containers_side_by_side(self):
        for text, args in [(self.TWO.replace("T c", "T b"), []), (self.TWO, ["--until", "1s"]),
                           (self.TWO.replace("set 1", "pop 1 S a\nset 1"), [])]:
            self.assertEqual(self.info(text, *args)["warnings"], [])

    def test_choosing_a_type(self):
        self.assertEqual(self.seconds(self.TWO, "--state-type", "^Ph", "--strict"),
                         {"y": (2, 2, 1)})
        self.refused("top", "-", "--state-type", "Idle", stdin=self.TWO,
                     saying="'Idle' matches nothing.*'Work', 'Phase'")


class TimeUnit(PajeCase):
    def test_the_writer_decides_and_the_option_overrides(self):
        for types, unit, said in [
                ("", S, "seconds; if"),
                ("#This file was generated using SimGrid-3.32.0\n", S, "seconds, as SimGrid"),
                ("ctype Mn 0 Node\nctype Mm Mn Manager\n", 10**6, "milliseconds, as StarPU"),
                ("ctype CT_Program 0 A\nctype CT_Thread 0 B\nstype ST_Thread CT_Thread C\n", 10**6,
                 "milliseconds, as EZTrace"),
                ('ctype a1 0 "Task Manager"\n', 10**6, "milliseconds, as Netgen")]:
            text = trace("set 0 S a x", "pop 2 S a").replace("ctype P", types + "ctype P")
            info = self.info(text)
            self.assertEqual(info["total"], 2 * unit)
            self.assertIn(f"taken as {said}", info["notes"][0])
        info = self.info(text, "--time-unit", "us")
        self.assertEqual((info["total"], info["notes"]), (2000, []))


class Links(PajeCase):
    COLUMNS = "sender receiver count bytes total_latency max_latency"

    def test_ends_pair_in_either_order_and_a_reused_key_in_turn(self):
        text = trace("recv 3 L 0 v b k", "send 1 L 0 v a k 10", "send 4 L 0 v a k 20.000000",
                     "send 5 L 0 v b k NA", "recv 5 L 0 v b k", "recv 9 L 0 v a k",
                     "send 9 L 0 v a lost")
        self.assertEqual(self.table(text, "messages", self.COLUMNS),
                         [("alpha", "beta", 2, 30, 3 * S, 2 * S),
                          ("beta", "alpha", 1, None, 4 * S, 4 * S)])
        counts = self.info(text)["counts"]
        self.assertEqual((counts["links"], counts["unmatched_link_ends"]), (3, 1))
        self.assertEqual(self.table(text, "messages", "count bytes", "--from", "2s", "--until",
                                    "5s"), [(1, 20)])

    def test_where_sizes_are_found(self):
        starpu = START.replace("ctype P", "ctype Mn 0 N\nctype Mm Mn M\nctype P")
        for start, value, size in [(START, '"src=0, len=80, tag=1"', 80), (START, "64", None),
                                   (START, "strlen=3", None), (starpu, "64", 64)]:
            text = f"{start}send 0 L 0 {value} a k\nrecv 1 L 0 {value} b k\n"
            self.assertEqual(self.table(text, "messages", "bytes"), [(size,)])

    def test_topology_is_not_a_message(self):
        info = self.info(trace("send 0 L 0 topology a 0", "recv 0 L 0 topology b 0"))
        self.assertEqual((info["messages"], info["counts"]["topology_links"]), ([], 1))

    def test_a_link_that_ends_before_it_starts(self):
        text = trace("send 2 L 0 v a k", "recv 1 L 0 v b k")
        self.warned(text, "end before they start")
        self.assertEqual(self.table(text, "messages", "total_latency"), [(0,)])

    def test_a_slow_link_outlives_many_quick_ones(self):
        quick = (f"send 1 L 0 v b {i}\nrecv 1 L 0 v a {i}" for i in range(10_000))
        text = trace("send 0 L 0 v a slow", *quick, "recv 7 L 0 v b slow")
        self.assertEqual(self.table(text, "messages", "count max_latency"),
                         [(1, 7 * S), (10_000, 0)])

    def test_namesakes_are_told_apart(self):
        self.assertEqual(self.table(BAKERY.read_text(), "messages", "type " + self.COLUMNS),
                         [("Delivery", "baker (n1)", "baker (s1)", 1, 600, S // 2, S // 2)])

    def test_a_recorded_trace_has_the_messages_that_its_program_sent(self):
        text = (FIXTURES / "paje/ring.trace").read_text()
        self.assertEqual(self.table(text, "messages", "sender receiver count bytes"),
                         [(f"rank-{rank}", f"rank-{(rank + 1) % 3}", 3, (1 + 2 + 3) * 4096)
                          for rank in range(3)])


class VariablesAndEvents(PajeCase):
    COLUMNS = "updates min max last mean integral"

    def test_a_step_function_until_the_container_ends(self):
        text = trace("= 0 V a 2", "+ 1 V a 100", "- 1 V a 96", "= 3 V a 1", "end 5 P a",
                     "end 9 P b")
        self.assertEqual(self.table(text, "variables", self.COLUMNS), [(4, 1, 6, 1, 3.2, 16)])
        self.assertEqual(self.table(text, "variables", self.COLUMNS, "--from", "2s", "--until",
                                    "4s"), [(1, 1, 6, 1, 3.5, 7)])
        self.assertEqual(self.table(text, "variables", self.COLUMNS, "--from", "6s"), [])

    def test_updates_are_put_in_order(self):
        text = trace("= 3 V a 1", "= 0 V a 2", "= 1 V a 6", "end 5 P a")
        self.assertEqual(self.table(text, "variables", self.COLUMNS), [(3, 1, 6, 1, 3.2, 16)])
        self.warned(trace(*(f"= {i} V a 1" for i in range(1, 999)), "= 0 V a 5"), "out of order")

    def test_what_is_added_and_taken_away_leaves_zero(self):
        text = trace("+ 0 V a 0.1", "+ 0 V a 0.2", "- 1 V a 0.1", "- 1 V a 0.2")
        self.assertEqual(self.table(text, "variables", "last"), [(0,)])

    def test_events(self):
        text = trace("value v E tick", "event 4 E a v", "event 1 E a v", "event 2 E b other")
        columns = "value container count first last"
        self.assertEqual(self.table(text, "events", columns),
                         [("other", "beta", 1, 2 * S, 2 * S), ("tick", "alpha", 2, S, 4 * S)])
        self.assertEqual(self.table(text, "events", "value count", "--from", "3s"), [("tick", 1)])

    def test_free_text_is_folded(self):
        text = trace("value v E tick", "event 0 E a v", *(f"event 1 E a id{i}" for i in range(500)))
        self.assertEqual(self.table(text, "events", "value count"),
                         [("[various]", 500), ("tick", 1)])
        self.assertIn("[various]", self.info(text)["notes"][-1])


class PajeTimes(BinsCase):
    def test_states_have_a_timeline_and_single_calls(self):
        path = self.file("trace", trace("push 1 S a run", "push 2 S a send", "pop 3 S a",
                                        "set 4 S b wait", "pop 8 S a", "reset 9 S b"))
        self.check_bins(path)
        self.assertEqual(self.slowest(path),
                         [("run", S, 7 * S), ("wait", 4 * S, 5 * S), ("send", 2 * S, S)])
