"""A database of each released version opens whole."""
import gzip
import sqlite3

from support import FIXTURES, Case, fixtures

STORED = ["jprofiler/shop.txt", "jprofiler/shop-pasted.txt", "jprofiler/mail-hot-spots.csv",
          "jfr/jdk17-work.jfr.gz", "paje/bakery.trace", "paje/ring.trace",
          "callgrind/sieve.callgrind", "chrome-trace/mixed.json"]


class Version1(Case):
    def setUp(self):
        super().setUp()
        self.file("old.db", gzip.decompress((FIXTURES / "store/version-1.db.gz").read_bytes()))

    def test_every_profile_has_its_expected_values(self):
        listed = self.json("list", "old.db")["profiles"]
        self.assertEqual([(row["name"], row["tags"]) for row in listed],
                         [(name, {"made": "1"}) for name in STORED])
        expected = {str(path.relative_to(FIXTURES)): expect for path, expect in fixtures()}
        for name in STORED:
            for metric, values in expected[name]["metrics"].items():
                # The second reads the tree, and the first only the figures by function.
                for flags in [], ["--collapse-recursion"]:
                    report = self.json("top", f"old.db:{name}", "--metric", metric, *flags, "-n", 0)
                    margin = values.get("tolerance", 0)
                    self.assertAlmostEqual(report["total"], values["total"], delta=margin)
                    for function, costs in values["functions"].items():
                        found = sum(row["self"] for row in report["functions"]
                                    if row["name"] == function)
                        self.assertAlmostEqual(found, costs.get("self", found), delta=margin)

    def test_its_details_are_those_of_the_files(self):
        for name, command, key in [("paje/ring.trace", ["info"], "messages"),
                                   ("paje/bakery.trace", ["info"], "variables"),
                                   ("paje/bakery.trace", ["info"], "events"),
                                   ("paje/ring.trace", ["top", "--thread", "1"], "functions"),
                                   ("jfr/jdk17-work.jfr.gz", ["top", "--frame-types"], "functions"),
                                   ("callgrind/sieve.callgrind", ["calls", "main"], "functions"),
                                   ("jprofiler/shop.txt", ["tree"], "nodes")]:
            stored = self.json(*command, f"old.db:{name}")[key]
            self.assertTrue(stored, (name, key))
            self.assertEqual(stored, self.json(*command, FIXTURES / name)[key], (name, key))

    def test_its_views_answer_and_it_takes_new_profiles(self):
        self.proftree("import", "-", "--db", "old.db", stdin="main;work 7\n")
        self.proftree("remove", f"old.db:{STORED[0]}")
        database = sqlite3.connect(self.scratch / "old.db")
        self.addCleanup(database.close)
        for view in ("profiles functions tree callers threads function_metrics metrics frame_types "
                     "messages variables events tags info").split():
            self.assertTrue(database.execute(f"select * from {view}").fetchall(), view)
        self.assertEqual(self.costs("old.db")["work"], (7, 7, None))
