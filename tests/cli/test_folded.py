"""Folded stacks: weights in every spelling, and what must not be taken for the format."""
from support import Case


class Folded(Case):
    def selfs(self, text, *args):
        return {name: row["self"] for name, row in self.functions("-", *args, stdin=text).items()}

    def test_py_spy_gives_lines_and_native_frames(self):
        text = "0x7f (libc.so.6);pay (shop.py:10);loads (json/decoder.py:3);0x7f (_json.so) 90.5\n"
        found = self.json("summary", "-", stdin=text * 2)["findings"]
        self.assertEqual([(row["file"], row["line"]) for row in found], [("shop.py", 10)])

    def test_a_name_that_extends_the_one_before_is_another_function(self):
        self.assertEqual(self.outline("-", stdin="a;bc 8\na;b 4\na;bc;d 2\na;b;d 1\na;bc 16\n"),
                         [(0, "a", 31), (1, "bc", 26), (2, "d", 2), (1, "b", 5), (2, "d", 1)])

    def test_names_keep_blanks_and_numbers(self):
        self.assertEqual(self.selfs("main;worker 2 50\nmain;f(int, char) \t 7"),
                         {"main": 0, "worker 2": 50, "f(int, char)": 7})

    def test_a_semicolon_in_an_array_type_is_part_of_the_name(self):
        for name in ("f<[u8; 16]>", "f<[[T; N]; 4], [u8;2]>::g", "<[T; _] as X>::y"):
            self.assertEqual(self.outline("-", stdin=f"m;{name};z 2\nm;{name} 1\n"),
                             [(0, "m", 3), (1, name, 3), (2, "z", 2)])

    def test_other_semicolons_after_a_bracket_split(self):
        self.assertEqual(list(self.selfs("m;f([I;g[k] 4\nm;[a];1] 2\nm;[b; c;d] 1\n"))[:3],
                         ["g[k]", "1]", "d]"])

    def test_an_array_type_is_not_split_like_the_line_before(self):
        self.assertEqual(self.selfs("m;f[u8; 1 2\nm;f[u8; 16] 1\nm;g 4\n"),
                         {"m": 0, "f[u8": 0, " 1": 2, "f[u8; 16]": 1, "g": 4})

    def test_empty_stacks_and_frames(self):
        self.assertEqual(self.selfs("a;b; 3\n 4\na;;b 1\n"), {"a": 0, "b": 4, "[no stack]": 4})

    def test_two_weights_are_before_and_after(self):
        text = "main;old 30 0\nmain;new 0 12\nmain;same 5 5\n"
        self.assertEqual(self.selfs(text), {"main": 0, "new": 12, "same": 5})
        self.assertEqual(self.selfs(text, "--metric", "before"), {"main": 0, "old": 30, "same": 5})

    def test_a_cut_differential_file_stays_differential(self):
        report = self.json("top", "-", stdin="m;a 1 2\nm;b 3 4\nm;c 5")
        self.assertEqual(report["total"], 6)
        self.assertRegex(report["warnings"][0], "one weight instead of two.*line 3")

    def test_small_fractions_add_up(self):
        text = "".join(f"main;f{n};a 0.5\nmain;f{n};b 0.25\n" for n in range(100))
        report = self.json("top", "-", stdin=text)
        self.assertEqual((report["total"], report["fidelity"]), (75, "rounded"))
        self.assertEqual([self.selfs(text)[name] for name in "ab"], [50, 25])
        self.assertIn("rounded", self.text("summary", "-", stdin=text))

    def test_whole_numbers_with_a_point_stay_exact(self):
        self.assertEqual(self.json("top", "-", stdin="a;b 19.0\n")["fidelity"], "exact")

    def test_spellings_of_a_weight(self):
        for first, second, total in [
                ("1,234", "1,000,000", 1001234), ("1.234", "2.000.000", 2001234),
                ("1,250", "0,75", 2), ("1.250", "0.75", 2), ("1.5e+06", "1e3", 1501000),
                ("1\u00a0234", "1'000", 2234), ("+7", ".99", 8)]:
            with self.subTest(first):
                text = f"a;b {first}\na;c {second}\n"
                self.assertEqual(self.json("top", "-", stdin=text)["total"], total)

    def test_digits_grouped_with_spaces_are_named(self):
        warnings = self.json("top", "-", stdin="a;b 40\na;c 12 345\n")["warnings"]
        self.assertRegex(warnings[0], "line 2 ends in two numbers")
        self.assertEqual(self.json("top", "-", stdin="a;b 4000\na;c 12 345\n")["warnings"], [])

    def test_weights_that_are_refused(self):
        for weight, message in [("-5", ":2: .*negative"), ("-0.5", ":2: .*negative"),
                                ("9223372036854775808", r":2: .*2\^63"), ("1e30", r":2: .*2\^63"),
                                ("9223372036854775807", r":2: .*2\^63"),
                                ("1,234", ":2: the comma .* thousands")]:
            with self.subTest(weight):
                self.refused("top", "-", stdin=f"a;b 1\na;c {weight}\n", saying=message)
        self.refused("top", "-", stdin="a;b 1.5\na;c 2,5\n", saying=":2: .*points and commas")

    def test_a_title_is_skipped_with_a_warning(self):
        report = self.json("top", "-", stdin="Profile of the nightly run\na;b 3\na;c 4\n")
        self.assertEqual(report["total"], 7)
        self.assertRegex(report["warnings"][0], "no weight.*line 1")

    def test_stacks_of_one_frame(self):
        self.assertEqual(self.selfs("main 5\nvoid ns::f(int, char) 2\n"),
                         {"main": 5, "void ns::f(int, char)": 2})

    def test_other_text_that_ends_in_numbers_is_refused(self):
        for text in ["We met in room 12\nand left; it was 1999\n",
                     "2031-04-02 10:00:01 GET /a;sid=x 200\n2031-04-02 10:00:02 GET /b 404\n",
                     "INFO request served in 12\nWARN retry number 3\n",
                     "name;city;street\nAda;Leeds;Mill Lane 4\nBo;York;High Street 19\n",
                     "apples, red, 12\npears, green, 7\n", "1 2\n3 4\n", "x; 1; 2\ny; 3; 4\n"]:
            with self.subTest(text):
                self.refused("top", "-", stdin=text, saying="not a profile")

    def test_py_spy_with_first_lines_only(self):
        for line in 1, 40:
            text = f"<module> (a.py:{line});main (a.py:9) 5\n<module> (b.py:1) 2\n"
            self.assertEqual("--function" in self.text("lines", "main", "-", stdin=text), line == 1)

    def test_forcing_the_format_on_prose(self):
        self.refused("top", "-", "--format", "folded", stdin="hello there\n", saying="no line is")

    def test_a_first_line_longer_than_detection_sees(self):
        text = ";".join(["f" * 90] * 100_000) + ";leaf 3\n"
        self.assertEqual(self.selfs(text), {"f" * 90: 0, "leaf": 3})
