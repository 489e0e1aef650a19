"""The JSON reader that four formats share, seen through Chrome traces."""
import json
import os
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

from support import ENVIRONMENT, ROOT, Case

EVENT = '{"ph":"X","pid":1,"tid":1,"ts":0,"dur":5,"name":"a"}'
FORMATS = ("chrome-trace", "cpuprofile", "speedscope", "gecko")
TOKENS = Path(os.environ.get("PROFTREE_BUILD", ROOT / "build/sanitized"), "tests/fuzz/json_tokens")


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


class Tolerance(Case):
    def check(self, text, names, warning):
        """Once only, although each JSON format's sniffer has read the text too."""
        report = self.json("top", "-", stdin=text)
        self.assertEqual({row["name"]: row["self"] for row in report["functions"]},
                         dict.fromkeys(names, 5000))
        self.assertEqual(len(report["warnings"]), 1, report["warnings"])
        self.assertRegex(report["warnings"][0], warning)

    def test_a_comma_before_a_bracket(self):
        text = trace(EVENT + ",\n")
        self.check(text, ["a"], rf"commas before .* \(1, at offset {text.index(']')}\)")
        text = trace(EVENT.replace("}", ",}") + ",")
        self.check(text, ["a"], rf"commas before .* \(2, the first at offset {text.index('}')}\)")

    def test_a_comma_still_needs_a_value_before_it(self):
        for events in (",", EVENT + ",,", "{,}", '{"ph":,}', '{"ph",}'):
            self.refused("top", "-", stdin=trace(events), saying="not valid JSON")

    def test_a_control_byte_in_a_name(self):
        for name in ("\x02go", "a\tb\nc"):
            text = trace(EVENT.replace('"a"', f'"{name}"'))
            at = re.search("[\0-\37]", text).start()
            self.check(text, [name], rf"control byte \(1, at offset {at}\)")

    def test_a_windows_path_stays_as_it_is_written(self):
        for name, bare in ((r"C:\users\me", r"\u"), (r"C:\new\torch\x", r"\x"),
                           (r"\\host\share", r"\s"), (r"lib\u123", r"\u")):
            text = trace(EVENT.replace('"a"', f'"{name}"'))
            self.check(text, [name], rf"bare backslash .* \(1, at offset {text.index(bare)}\)")

    def test_a_path_that_is_valid_json_is_decoded(self):
        text = trace(EVENT.replace('"a"', r'"C:\new\torch"'))
        self.assertEqual(list(self.costs("-", stdin=text)), ["C:\new\torch"])

    def test_a_path_that_hides_its_closing_quote_is_an_error(self):
        self.refused("top", "-", stdin=trace(EVENT.replace('"X"', r'"X","cat":"C:\work\"')),
                     saying="not valid JSON")


class Writer(Case):
    def test_escapes(self):
        name = 'a"\\/\b\f\n\r\t\x1b\x7f\x85\u202e</<!<é😀'
        text = self.text("top", "-", "--json", stdin=trace(EVENT.replace('"a"', json.dumps(name))))
        self.assertIn(r'"a\"\\/\b\f\n\r\t\u001B\u007f\u0085\u202e\u003c/\u003c!<é😀"', text)


SPACES = ("", "", "", "", " ", "\n", "\t\r ")
SCALARS = "0 -0 7 -12 0.5 10.250 1e5 -1.5E-07 2e+3 12345678901234567890 true false null".split()
LETTERS = (*"a !#[]{},:/\x7fé€😀", "plain text", *r"""\" \\ \/ \b \f \n \r \t \u0000 \u00e9 \u20AC
           \ud83d\ude00 \uDBFF\uDFFF \ud800 \udc00""".split())
NOISE = (*'{}[],,,:""\\\\-+.e0159tux/ \0\1\37\n', "", "", "", "\\u12", "NaN")
STRING = re.compile(r'"((?:[^"\\]|\\.)*)"', re.S)


def generate(rng, depth=0):
    def string():
        return '"' + "".join(rng.choices(LETTERS, k=rng.randrange(5))) + '"'

    def spaced(text):
        return rng.choice(SPACES) + text + rng.choice(SPACES)

    if depth and rng.randrange(4) < depth + 1:
        return rng.choice((string(), rng.choice(SCALARS)))
    items = [spaced(generate(rng, depth + 1)) for _ in range(rng.randrange(4))]
    if rng.randrange(2):
        return "[" + ",".join(items) + "]"
    return "{" + ",".join(spaced(string()) + ":" + item for item in items) + "}"


def alter(rng, text):
    at = rng.choice((rng.randrange(1, len(text)), len(text) - 1))
    return text[:at] + rng.choice(NOISE) + text[at + rng.randrange(2):]


def mend(text):
    """Valid JSON in place of what docs/formats/json.md tolerates, and a word of each warning."""
    warnings = set()

    def mend_token(match):
        if match[0] == ",":
            warnings.add("commas")
            return ""
        if match[1] is None:
            return match[0]
        if re.search("[\0-\37]", match[1]):
            warnings.add("control")
        try:
            return json.dumps(json.loads(match[0], strict=False))
        except ValueError:
            warnings.add("backslash")
            return json.dumps(match[1])

    pattern = STRING.pattern + r"|[\[{,:][ \t\r\n]*,|,(?=[ \t\r\n]*[\]}])"
    return re.sub(pattern, mend_token, text, flags=re.S), warnings


def flatten(value):
    """A tuple is a token already, or an object."""
    if isinstance(value, str):
        return [("string", re.sub("[\ud800-\udbff]", "?", value).encode(errors="surrogatepass"))]
    if value is None or isinstance(value, bool):
        return [("null", b"") if value is None else ("boolean", json.dumps(value).encode())]
    kind, content = ("array", value) if isinstance(value, list) else value
    if kind == "number":
        return [(kind, content.encode())]
    return [(kind, b""), *(token for item in content for token in flatten(item)), ("close", b"")]


def python_reads(text):
    """The tokens of the first document, and what follows it. Raises ValueError."""
    def number(digits):
        return "number", digits

    value, end = json.JSONDecoder(
        parse_int=number, parse_float=number, parse_constant=int,
        object_pairs_hook=lambda pairs: ("object", sum(pairs, ()))).raw_decode(text)
    return flatten(value), text[end:].strip(" \t\r\n")


class AgainstPython(Case):
    """json_tokens also reads each text in pieces of every size, and fails if that matters."""

    def read(self, texts):
        """Yields (tokens, warnings and errors) for each text."""
        files = [self.file(str(number), text).name for number, text in enumerate(texts)]
        done = subprocess.run([TOKENS, *files], cwd=self.scratch, env=ENVIRONMENT,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        descriptions = done.stdout.split("\n\n")[:-1]
        self.assertEqual(len(descriptions), len(texts))
        for text in descriptions:
            yield ([(kind, bytes.fromhex(digits))
                    for kind, digits in re.findall(r"^token (\w+) \d+ (\w*)$", text, re.M)],
                   "\n".join(re.findall("^(?:warning|error) .*", text, re.M)))

    def test_valid_documents(self):
        rng = random.Random(1)
        texts = [generate(rng) for _ in range(300)] + [json.dumps([[i] for i in range(200)])]
        for text, found in zip(texts, self.read(texts)):
            self.assertEqual(found, (python_reads(text)[0], ""), text)

    def test_a_cut_anywhere_keeps_only_whole_tokens(self):
        rng = random.Random(2)
        cuts = [(text, text.encode()[:end]) for text in (generate(rng) for _ in range(20))
                for end in range(1, len(text.encode()))]
        for (text, cut), (tokens, said) in zip(cuts, self.read([cut for _, cut in cuts])):
            whole = python_reads(text)[0]
            self.assertEqual(tokens, whole[:len(tokens)], cut)
            self.assertRegex(said, f"^warning .*cut short: it ends at offset {len(cut)},.*$")
            if len(cut) == len(text.encode()) - 1:
                self.assertIn(whole[len(tokens)][0], ("close", "number"))
                self.assertGreaterEqual(len(tokens), len(whole) - 2)

    def test_altered_documents(self):
        rng, seen = random.Random(3), Counter()
        texts = [alter(rng, generate(rng)) for _ in range(1000)]
        for text, (tokens, said) in zip(texts, self.read(texts)):
            mended, warnings = mend(text)
            try:
                expected, rest = python_reads(mended)
            except ValueError:
                self.assertRegex(said, "error .*not valid JSON|cut short", text)
                seen["refused"] += 1
                continue
            self.assertEqual(tokens, expected, text)
            if rest:
                self.assertIn("more follows", said, text)
            else:
                self.assertEqual(set(re.findall("commas|control|backslash|error|cut|more", said)),
                                 warnings, text)
                seen.update(warnings or ["valid"])
        self.assertEqual(set(seen), {"refused", "valid", "commas", "control", "backslash"})
