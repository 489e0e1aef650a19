"""A database of each released version opens whole."""
import contextlib
import gzip
import sqlite3

from support import FIXTURES, Case, fixtures

STORED = ["jprofiler/shop.txt", "jprofiler/shop-pasted.txt", "jprofiler/mail-hot-spots.csv",
          "jfr/jdk17-work.jfr.gz", "paje/bakery.trace", "paje/ring.trace",
          "callgrind/sieve.callgrind", "chrome-trace/mixed.json"]
NEWER_VIEWS = "lines", "labels", "timeline", "slow_calls"


def released(version):
    return gzip.decompress((FIXTURES / f"store/version-{version}.db.gz").read_bytes())


class AnyVersion:
    def setUp(self):
        super().setUp()
        self.path = self.file("old.db", released(self.version))

    def query(self, sql, name="old.db"):
        with contextlib.closing(sqlite3.connect(self.scratch / name)) as database, database:
            return database.execute(sql).fetchall()

    def test_every_profile_has_its_expected_values(self):
        listed = self.json("list", "old.db")["profiles"]
        self.assertEqual([(row["name"], row["tags"]) for row in listed],
                         [(name, {"made": str(self.version)}) for name in STORED])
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


class Version1(AnyVersion, Case):
    version = 1

    def test_reading_leaves_its_bytes_alone(self):
        for view in NEWER_VIEWS:
            self.assertEqual(self.json("sql", f"select metric from {view}", "old.db")["rows"], [])
        for command in (["lines", "."], ["timeline"], ["labels"], ["slowest", "."],
                        ["top", "--from", "1ms"], ["top", "--where", "a=b"]):
            self.refused(*command, "old.db", saying="Import the file again")
        self.proftree("summary", "old.db")
        self.assertEqual(self.path.read_bytes(), released(1))

    def test_removing_does_not_migrate(self):
        self.proftree("remove", f"old.db:{STORED[0]}")
        self.assertEqual(self.query("pragma user_version"), [(1,)])

    def test_migrating_keeps_every_row_and_gives_the_schema_of_a_new_one(self):
        views = [name for name, in self.query("select name from sqlite_master where type = 'view'")]
        before = {view: self.query(f"select * from {view}") for view in views}
        for name in "old.db", "new.db":
            self.proftree("import", FIXTURES / "paje/ring.trace", "--db", name)
        self.assertEqual(self.json("timeline", "old.db"), self.json("timeline", "new.db"))
        self.refused("timeline", "old.db:paje/ring.trace", saying="Import the file again")
        self.proftree("remove", "old.db:ring.trace")
        self.assertEqual({view: self.query(f"select * from {view}") for view in views}, before)
        schema = "select type, name, sql from sqlite_master order by 2"
        self.assertEqual(self.query(schema), self.query(schema, "new.db"))
        self.assertEqual(self.query("pragma user_version"), [(2,)])

    def test_a_name_that_the_user_has_taken_stays_theirs(self):
        self.query("create table Labels as select 7 as mine")
        before = self.path.read_bytes()
        self.assertEqual(self.json("sql", "select * from labels", "old.db")["rows"], [{"mine": 7}])
        self.refused("import", "-", "--db", "old.db", stdin="a;b 1\n",
                     saying="name 'labels'; rename")
        self.assertEqual(self.path.read_bytes(), before)


class Version2(AnyVersion, Case):
    version = 2

    def test_its_lines_times_and_labels_are_those_of_the_files(self):
        for name, command, key in [("jfr/jdk17-work.jfr.gz", ["lines", "."], "lines"),
                                   ("callgrind/sieve.callgrind", ["lines", "."], "lines"),
                                   ("paje/ring.trace", ["timeline"], "bins"),
                                   ("paje/ring.trace", ["slowest", "."], "calls"),
                                   ("chrome-trace/mixed.json", ["labels"], "labels")]:
            stored = self.json(*command, f"old.db:{name}")[key]
            self.assertTrue(stored, (name, key))
            self.assertEqual(stored, self.json(*command, FIXTURES / name)[key], (name, key))

    def test_removing_every_profile_leaves_no_row(self):
        for view in NEWER_VIEWS:
            self.assertTrue(self.query(f"select * from {view}"), view)
        for name in STORED:
            self.proftree("remove", f"old.db:{name}")
        for table, in self.query("select name from sqlite_master where type = 'table'"):
            self.assertEqual(self.query(f"select * from {table}"), [], table)
