"""Finding the source that a profile names, and printing it."""
import json
import os

from profiles import perf
from support import Case

CODE = "int work(void)\r\n{\r\n\treturn slow();\r\n}\r\n"


class Source(Case):
    def found(self, path, *flags, name="work"):
        text = perf((0, "p", f"{name}@{path}:3"))
        return self.json("lines", ".", "-", *flags, stdin=text)["lines"][0]["text"]

    def test_the_listing_has_the_lines_around(self):
        self.file("work.c", CODE)
        out = self.text("lines", "work", "-", stdin=perf((0, "p", "work:3;slow"), (1, "p", "work")))
        self.assertRegex(out, r" 1  int work\(void\)\n +2  \{\n.* 50.0% +1 ms +3      return slow")
        self.assertRegex(out, r"50.0% +1 ms +50.0% +1 ms +\(no line\)")

    def test_a_hottest_line_that_is_cut_is_repeated_whole(self):
        call = f"slow({'x' * 70});"
        self.file("work.c", CODE.replace("slow();", call))
        out = self.text("lines", "work", "-", stdin=perf((0, "p", "work:3")))
        self.assertIn(f"\nLine 3: return {call}\n", out)

    def test_lines_of_a_missing_header_keep_to_the_limit(self):
        self.file("work.c", CODE)
        text = "fl=work.c\nfn=work\n3 50\n4 1\nfi=map.h\n70 9\n80 2\n"
        out = self.text("lines", "work", "-", "-n", "2", stdin="events: Ir\n" + text)
        self.assertRegex(out, r"1.6%.* 4  }\n.*map.h.*\n.* 70\nThe 2 heaviest")

    def test_a_line_of_no_file(self):
        nodes = [{"id": 1, "callFrame": {"functionName": "f", "lineNumber": 2}, "hitCount": 1,
                  "positionTicks": [{"line": 6, "ticks": 1}]}]
        text = json.dumps({"nodes": nodes, "startTime": 0, "endTime": 1})
        self.assertIn(" line 6  f", self.text("lines", "f", "-", stdin=text))

    def test_the_longest_tail_wins(self):
        self.file("tree/net/io.c", "work\n\nnet\n")
        self.file("tree/disk/io.c", "work\n\ndisk\n")
        self.assertEqual(self.found("/build/7/disk/io.c", "--source", "tree"), "disk")
        self.assertEqual(self.found("/build/7/net/io.c"), "net")
        self.assertIsNone(self.found("/build/7/io.c"))

    def test_a_file_that_only_shares_its_name_must_hold_the_function(self):
        self.file("decode.c", CODE)
        self.assertEqual(self.found("/build/decode.c"), "\treturn slow();")
        self.assertIsNone(self.found("/usr/src/json/decode.c", name="unmarshal"))

    def test_nothing_is_read_outside_the_folders(self):
        secret = self.file("secret/work.c", CODE)
        self.file("src/.hidden/work.c", CODE)
        (self.scratch / "src/link.c").symlink_to(secret)
        (self.scratch / "src/folder").symlink_to(secret.parent)
        os.mkfifo(self.scratch / "src/pipe.c")
        for path in (secret, "../secret/work.c", "link.c", "folder/work.c", ".hidden/work.c",
                     "pipe.c"):
            self.assertIsNone(self.found(path, "--source", "src"), path)
        self.assertIsNotNone(self.found(secret, "--source", "src", "--source", "secret"))

    def test_it_is_never_stored(self):
        self.file("work.c", CODE)
        self.proftree("import", "-", "--db", "db", stdin=perf((0, "p", "work:3")))
        self.assertNotIn(b"slow()", (self.scratch / "db").read_bytes())

    def test_java_is_found_by_its_package(self):
        self.file("main/java/com/acme/Shop.java", "package com.acme;\nclass Pricing {\nright\n")
        self.file("main/java/org/other/Pricing.java", "package org.other;\nclass Pricing {\nno\n")
        self.assertEqual(self.found("com/acme/Pricing.java"), "right")
        self.assertIsNone(self.found("java/util/Pricing.java"))

    def test_other_source_is_owned_up_to(self):
        self.file("work.c", "work\n")
        self.assertIn("past the end of the file",
                      self.text("lines", ".", "-", stdin=perf((0, "p", "work:3"))))

    def test_source_stays_text(self):
        self.file("work.c", b"work\n\n\x1b[2J `x` | \xff\n")
        for style in [], ["--markdown"], ["--csv"], ["--json"]:
            self.assertNotIn("\033", self.text("lines", ".", "-", *style,
                                               stdin=perf((0, "p", "work:3"))))

    def test_a_profile_without_lines_says_how_to_record_them(self):
        self.refused("lines", ".", "-", stdin=perf((0, "p", "f")), saying=r"-F \+srcline")
        self.refused("lines", ".", "-", "--source", "nowhere", saying="--source nowhere: No such")

    def test_members_of_a_group_that_share_a_line_have_one_row(self):
        text = perf((0, "p", "f@x.h:5"), (0, "p", "g@x.h:5"))
        rows = self.json("lines", ".", "-", "--group-by", "module", stdin=text)["lines"]
        self.assertEqual([(row["line"], row["self"]) for row in rows], [(5, 2_000_000)])
