"""A folder as an input."""
import gzip
import os

from cli.jfr_writer import SECOND, Chunk
from support import FIXTURES, Case


class Folder(Case):
    def setUp(self):
        super().setUp()
        self.file("ranks/rank-2", "main;solve 5\nmain;wait 1\n")
        self.file("ranks/rank-10.gz", gzip.compress(b"main;solve 7\n"))

    def test_diff_says_that_it_adds_a_folder_up(self):
        for name in "old/1", "old/2", "new/1":
            self.file(name, "a;b 5\n")
        self.assertIn("are added up", self.proftree("diff", "old", "new").stderr)

    def test_it_stands_for_its_profiles(self):
        self.assertEqual(self.costs("ranks", "--strict"),
                         {"main": (0, 13, None), "solve": (12, 12, None), "wait": (1, 1, None)})
        self.file("more", "main;solve 100\n")
        labels = self.json("labels", "ranks/", "more")["labels"]
        self.assertEqual({row["value"]: row["total"] for row in labels},
                         {"rank-2": 6, "rank-10.gz": 7, "more": 100})

    def test_what_is_skipped_is_named(self):
        self.file("ranks/README", "These were recorded on Monday.\n")
        self.file("ranks/rank-3", "")
        self.file("ranks/.rank-2.swp", "main;solve 5\n")
        self.file("ranks/old/rank-2", "main;solve 5\n")
        os.mkfifo(self.scratch / "ranks/pipe")
        os.symlink("nowhere", self.scratch / "ranks/link")
        self.proftree("import", "ranks/rank-2", "--db", "ranks/runs.db")
        done = self.proftree("top", "ranks")
        report = self.json("top", "ranks")
        self.assertEqual(report["total"], 13)
        for name in "README", "rank-3", ".rank-2.swp", "old", "pipe", "link", "runs.db":
            self.assertIn(name, done.stderr)
            self.assertIn(name, " ".join(report["warnings"]))
        self.refused("top", "ranks", "--strict", saying="--strict: skipped .*README")

    def test_it_is_one_profile_in_a_database_and_one_side_of_a_diff(self):
        self.proftree("import", "ranks/", "--db", "runs.db")
        self.assertEqual(self.costs("runs.db:ranks"), self.costs("ranks"))
        self.assertIn("solve", self.text("diff", "ranks/rank-2", "ranks"))

    def test_the_chunks_of_one_recording_share_a_clock(self):
        for folder, step in ("repository", SECOND), ("runs", 5 * SECOND):
            for number, name in enumerate(("grind", "sift")):
                chunk = Chunk()
                chunk.sample(name, times=number + 2)
                self.file(f"{folder}/{number}.jfr", chunk.bytes(start=number * step))
        self.assertEqual(list(self.functions("repository", "--from", "1s")), ["A.sift"])
        self.assertEqual(self.json("top", "repository")["total"], 5)
        self.assertEqual(self.json("top", "runs", "--until", "0.5s")["total"], 5)

    def test_a_pasted_profile_in_it_is_cleaned(self):
        self.file("ranks/mail.txt", "Rank 3 has:\n```\n> main;solve 2\n> main;wait 1\n```\nBye\n")
        self.assertEqual(self.json("top", "ranks", "--strict")["total"], 16)

    def test_a_lone_folder_inside_is_entered(self):
        self.file("repository/2026_01_05/chunk", "main;solve 5\n")
        self.assertEqual(self.json("top", "repository", "--strict")["total"], 5)

    def test_format_picks_among_several(self):
        self.file("ranks/tree", (FIXTURES / "async-tree/mail.txt").read_bytes())
        self.assertRegex(self.proftree("top", "ranks").stderr, "counts twice")
        self.assertEqual(self.json("top", "ranks", "--format", "folded")["total"], 13)

    def test_a_damaged_profile_is_skipped_unless_all_are(self):
        self.file("ranks/rank-3", "main;solve 5\nmain;wait 1\nmain;x -4\n")
        report = self.json("top", "ranks")
        self.assertEqual(report["total"], 13)
        self.assertRegex(report["warnings"][0], "skipped ranks/rank-3:3: .*negative")
        self.refused("top", "ranks", "--strict", saying="ranks/rank-3:3: .*negative")
        self.refused("top", "ranks", "--from", "1s", saying="(?s)need timestamps.*none of its")

    def test_no_profile(self):
        self.file("notes/README", "These were recorded on Monday.\n")
        self.refused("top", "notes", saying="notes: the folder holds no profile.*README")

    def test_an_export_does_not_overwrite_a_member(self):
        self.refused("export", "ranks", "--to", "folded", "-o", "ranks/rank-2", saying="input")
