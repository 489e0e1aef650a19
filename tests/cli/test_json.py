"""The JSON reader that four formats share, seen through Chrome traces."""
import json

from support import Case

EVENT = '{"ph":"X","pid":1,"tid":1,"ts":0,"dur":5,"name":"a"}'
FORMATS = ("chrome-trace", "cpuprofile", "speedscope", "gecko")


def trace(events=EVENT, before=""):
    return '{' + before + '"traceEvents":[' + events + ']}'


class Reader(Case):
    def test_damage_is_an_error_at_its_offset(self):
        text = trace(EVENT + ",?")
        self.refused("top", "-", stdin=text, saying=f"at offset {text.index('?')}: not valid JSON")

    def test_damage_before_the_telling_key_is_named_too(self):
        self.refused("top", "-", stdin=trace(before='"loss":NaN,'),
                     saying="at offset 8: not valid JSON")

    def test_a_value_of_the_wrong_kind_is_named(self):
        self.refused("top", "-", stdin=trace(EVENT.replace("5", '"soon"')),
                     saying="at offset .*expected a number, found 'soon'")
        self.refused("top", "-", stdin=trace(EVENT.replace("5", "[5]")), saying="found an array")
        self.refused("top", "-", stdin=trace(EVENT.replace("5", "1e30")), saying=r"2\^63")

    def test_a_cut_file_keeps_its_whole_events(self):
        text = trace(EVENT + ',{"ph":"X","pid":1,"tid":1,"name":"b","ts":9,"dur":12')[:-2]
        report = self.json("top", "-", stdin=text)
        self.assertEqual(report["total"], 5000)
        self.assertRegex(report["warnings"][0], f"cut short: it ends at offset {len(text)}")

    def test_content_after_the_document_is_reported(self):
        for rest in (trace(), '"open', "12", "]"):
            report = self.json("top", "-", stdin=trace() + "\n" + rest)
            self.assertRegex(report["warnings"][0], f"more follows .* offset {len(trace()) + 1}")
        self.assertEqual(self.json("top", "-", stdin=trace() + " \r\n\n")["warnings"], [])

    def test_endless_nesting_is_refused(self):
        self.refused("top", "-", stdin='{"traceEvents":[{"args":' + "[" * 1100000,
                     saying="nested deeper than the limit of 1,000,000")

    def test_tokens_may_straddle_chunks(self):
        names = [f'é"{"x" * (i * 37 % 900)}\\{i}' for i in range(300)] + ["y" * 300000]
        events = [{"ph": "X", "pid": 1, "ts": i, "dur": 0.125, "name": name}
                  for i, name in enumerate(names)]
        self.assertEqual(self.costs("-", stdin=json.dumps(events)),
                         {name: (125, 125, 1) for name in names})

    def test_bytes_that_are_not_utf8_reach_the_builder(self):
        text = trace(EVENT.replace('"a"', '"café"')).encode("latin-1")
        self.assertRegex(self.json("top", "-", stdin=text)["warnings"][0], "--encoding")
        self.assertIn("café", self.costs("-", "--encoding", "latin1", stdin=text))

    def test_the_telling_key_may_come_late(self):
        text = trace(before=f'"sources":{{"a.py":"{"pass " * 30000}"}},')
        self.assertEqual(self.json("top", "-", stdin=text)["total"], 5000)

    def test_foreign_json_is_refused(self):
        for text in ('{"nodes":[{"id":1}],"samples":[1]}', '[{"ph":7.2,"site":"lake"}]', "[]",
                     '{"meta":{},"threads":[{"title":"hello"}]}', '{"a":{"traceEvents":[]}}'):
            self.refused("top", "-", stdin=text, saying="not a profile of a known format")

    def test_a_named_format_needs_its_content(self):
        for name in FORMATS:
            self.refused("top", "-", "--format", name, stdin='{"a":1}', saying="this JSON has no")
            self.refused("top", "-", "--format", name, stdin='{"a":', saying="short at offset 5")
            self.refused("top", "-", "--format", name, stdin="hello", saying="JSON")
