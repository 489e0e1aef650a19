"""import, list, remove and sql, and the views of the schema."""
import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import unittest

from support import FIXTURES, Case

from cli.jfr_writer import Chunk

MONDAY, TUESDAY = "main;read 30\nmain;parse 12\n", "main;read 5\n"
S = 10**9


class StoreCase(Case):
    def setUp(self):
        super().setUp()
        self.db = self.scratch / "db"
        self.file("monday", MONDAY)
        self.file("tuesday", TUESDAY)

    def rows(self, query, *inputs):
        result = self.json("sql", query, *inputs)
        return [tuple(row[column] for column in result["columns"]) for row in result["rows"]]

    def listed(self, database="db"):
        return [(row["name"], row["total"]) for row in self.json("list", database)["profiles"]]

    def alter(self, script):
        with contextlib.closing(sqlite3.connect(self.db)) as connection:
            connection.executescript(script)

    def refused_and_unchanged(self, *args, **how):
        def files():
            return {path: path.read_bytes() for path in self.scratch.rglob("*") if path.is_file()}
        before = files()
        self.refused(*args, **how)
        self.assertTrue(files() == before, f"{args} changed a file")


class Catalog(StoreCase):
    def test_import_keeps_inputs_apart(self):
        stored = self.json("import", "monday", self.scratch / "tuesday", "-", "--db", "db",
                           stdin="a;b 1\n")
        expected = [("monday", 42), ("tuesday", 5), ("stdin", 1)]
        self.assertEqual([(row["name"], row["total"]) for row in stored["profiles"]], expected)
        self.assertEqual(self.listed(), expected)

    def test_a_database_is_its_newest_profile_unless_one_is_named(self):
        self.proftree("import", "tuesday", "monday", "--db", "db")
        self.assertEqual(self.outline("db"), [(0, "main", 42), (1, "read", 30), (1, "parse", 12)])
        self.assertEqual(self.outline("db:tuesday"), [(0, "main", 5), (1, "read", 5)])
        self.assertEqual(self.costs("db:monday", "db:tuesday", "tuesday")["read"], (40, 40, None))
        self.refused("top", "db:friday", saying="db: no profile is named 'friday'")

    def test_colons_and_other_odd_names(self):
        for database in "12:00.db", ":memory:", "file:x?mode=memory":
            self.proftree("import", "monday", "--db", database, "--name", "at 12:30/é")
            self.assertEqual(self.json("top", f"{database}:at 12:30/é")["total"], 42)
        self.file("12:00.db:at 12:30/é", TUESDAY)
        self.assertEqual(self.json("top", "12:00.db:at 12:30/é")["total"], 5)

    def test_tags(self):
        self.proftree("import", "monday", "--db", "db", "--tag", "commit=old", "--tag",
                      "flags=-O=2",
                      "--tag", "commit=4f2a")
        tags = {"commit": "4f2a", "flags": "-O=2"}
        self.assertEqual(self.json("list", "db")["profiles"][0]["tags"], tags)
        self.assertEqual(dict(self.rows("select key, value from tags", "db")), tags)
        self.refused_and_unchanged("import", "tuesday", "--db", "db", "--tag", "x",
                                   saying="KEY=VALUE")

    def test_copy_between_databases(self):
        self.proftree("import", "monday", "--db", "db", "--tag", "a=1")
        self.proftree("import", "db:monday", "--db", "other")
        self.proftree("import", "db:monday", "--db", "db", "--name", "again")
        self.assertEqual(self.rows("select * from tags", "other"), [("monday", "a", "1")])
        self.assertEqual(self.listed(), [("monday", 42), ("again", 42)])

    def test_warnings_are_kept(self):
        self.proftree("import", "-", "--db", "db", stdin=MONDAY.encode() + b"caf\xe9 1\n")
        self.assertRegex(self.proftree("top", "db").stderr, "warning: .*--encoding")
        self.refused("top", "db", "--strict", saying="stopped by --strict")

    def test_remove(self):
        self.proftree("import", "monday", "tuesday", "--db", "db")
        self.proftree("remove", "db:monday")
        self.assertEqual(self.listed(), [("tuesday", 5)])
        self.proftree("import", "monday", "--db", "db")
        self.assertEqual(self.outline("db:tuesday"), self.outline("tuesday"))
        self.assertEqual(self.outline("db"), self.outline("monday"))

    def test_remove_leaves_no_row(self):
        inputs = [FIXTURES / name for name in ("paje/bakery.trace", "jfr/jdk17-work.jfr.gz")]
        self.proftree("import", *inputs, "--db", "db")
        for path in inputs:
            self.proftree("remove", f"db:{path.name}")
        tables = self.rows("select name from sqlite_master where type = 'table'", "db")
        count = " + ".join(f"(select count(*) from {table})" for table, in tables)
        self.assertEqual(self.rows(f"select {count}", "db"), [(0,)])
        self.assertEqual(self.listed(), [])
        self.refused("top", "db", saying="db: the database holds no profiles")

    def test_an_empty_file_becomes_a_database(self):
        self.proftree("import", "monday", "--db", self.file("db", ""))
        self.assertEqual(self.listed(), [("monday", 42)])


class Refusals(StoreCase):
    def check_every_command(self, saying):
        for args in (["import", "tuesday", "--db", "db"], ["list", "db"], ["remove", "db:monday"],
                     ["top", "db"], ["sql", "select 1", "db"], ["history", ".", "db"]):
            with self.subTest(args):
                self.refused_and_unchanged(*args, saying=saying)

    def test_name_already_taken(self):
        self.proftree("import", "monday", "--db", "db")
        for args in ["monday"], ["tuesday", "--name", "monday"], ["tuesday", "monday"]:
            self.refused_and_unchanged("import", *args, "--db", "db",
                                       saying="db: a profile is already named 'monday'.*--name")

    def test_a_failed_import_makes_no_database(self):
        for args, saying in ((["gone"], "gone"), (["monday", "gone"], "gone"),
                             (["monday", "monday"], "already named"),
                             (["monday", "tuesday", "--name", "x"], "only one input")):
            self.refused_and_unchanged("import", *args, "--db", "db", saying=saying)
        self.refused("import", "monday", saying="needs --db")
        self.refused("import", "monday", "--db", "no/folder", saying="no/folder: .*No such file")

    def test_missing_database(self):
        self.refused_and_unchanged("list", "db", saying="db: .*No such file")
        self.refused_and_unchanged("remove", "db:monday",
                                   saying="db:monday: not a proftree database")

    def test_remove_needs_a_name_that_is_there(self):
        self.proftree("import", "monday", "--db", "db")
        self.refused_and_unchanged("remove", "db", saying="DATABASE:NAME")
        for name in "", "%", "Monday":
            self.refused_and_unchanged("remove", f"db:{name}", saying="no profile is named")

    def test_foreign_file(self):
        os.mkfifo(self.scratch / "pipe")
        for path in "monday", self.file("byte", "\n"), self.file("long", MONDAY * 100), "pipe", ".":
            self.refused_and_unchanged("import", "tuesday", "--db", path,
                                       saying="not a proftree database")
            self.refused_and_unchanged("list", path, saying="not a proftree database")

    def test_foreign_database(self):
        self.alter("create table profile (id, name); insert into profile values (1, 'monday')")
        self.check_every_command("db: not a proftree database")

    def test_newer_schema(self):
        self.proftree("import", "monday", "--db", "db")
        self.alter("pragma user_version = 99")
        self.check_every_command("db: written by a newer proftree .schema version 99")

    def test_reading_options_act_at_import(self):
        self.proftree("import", FIXTURES / "paje/bakery.trace", "--until", "1s", "--db", "db")
        self.assertEqual(self.json("top", "db")["total"], 3 * S // 2)
        self.assertEqual(self.json("info", "db")["meta"]["--until"], "1 s")
        for option in (["--format", "paje"], ["--encoding", "latin1"], ["--rules", "monday"],
                       ["--time-unit", "ms"], ["--state-type", "Job"]):
            for command in ["top"], ["sql", "select 1"]:
                self.refused_and_unchanged(*command, "db", *option,
                                           saying=f"{option[0]} acts when a file is read")
        self.refused_and_unchanged("sql", "select 1", "db", "--from", "1s", saying="--from acts")


class Sql(StoreCase):
    def test_several_inputs(self):
        self.proftree("import", "monday", "tuesday", "--db", "db")
        query = "select profile, self from functions where name = 'read' order by 1"
        self.assertEqual(self.rows(query, "db"), [("monday", 30), ("tuesday", 5)])
        self.assertEqual(self.rows(query, "db:tuesday"), [("tuesday", 5)])
        self.file("old/monday", "main;read 7\n")
        self.assertEqual(self.rows(query, "db", "old/monday"),
                         [("monday", 30), ("old/monday", 7), ("tuesday", 5)])
        self.assertEqual(len(self.rows("select name from profiles", *["monday"] * 3)), 3)

    def test_regexp(self):
        self.assertEqual(self.rows(r"select name from functions where name regexp '(?i)^\w(?=EA)'",
                                   "monday"), [("read",)])
        self.assertEqual(self.rows("select null regexp 'a', 12 regexp '^1'", "monday"), [(None, 1)])
        self.refused("sql", "select 'a' regexp '('", "monday", saying="missing closing parenthesis")

    def test_types_of_value(self):
        query = "select -9223372036854775807, 0.25, 'é', null, x'00ff', 1 as a, 2 as a"
        self.assertEqual(self.rows(query, "monday"), [(1 - 2**63, 0.25, "é", None, "00ff", 1, 2)])
        self.assertEqual(self.text("sql", "select name from functions where 0", "monday", "--csv"),
                         "name\n")

    def test_only_reads(self):
        self.proftree("import", "monday", "--db", "db")
        for query in ("delete from node", "insert into frame (kind, name) values (0, 'x')",
                      "update profile set name = 'x' returning name", "drop view tree",
                      "with x as (select 1) delete from node", "delete from functions",
                      "create temp table t (x)", "alter table node add x", "vacuum",
                      "vacuum into 'copy'", "attach 'other' as other", "analyze", "reindex",
                      "commit",
                      "pragma user_version = 7", "pragma query_only = 0",
                      "pragma journal_mode = wal",
                      "pragma writable_schema = 1", "update sqlite_master set sql = ''"):
            for source in "db", "monday":
                with self.subTest(query=query, source=source):
                    self.refused_and_unchanged("sql", query, source, saying="read-only")
        self.refused("sql", "select load_extension('x')", "db", saying="not authorized")

    def test_one_statement(self):
        self.assertEqual(self.rows("select ';'; -- done", "monday"), [(";",)])
        for query, saying in (("select 1; select 2", "one statement"), (" ", "the query is empty"),
                              ("select 1; delete from node", "one statement"),
                              ("select nme from functions", "bad query: no such column: nme")):
            self.refused("sql", query, "monday", saying=saying)


def span(name, thread, start, length):
    """In nanoseconds."""
    return {"ph": "X", "name": name, "pid": 1, "tid": thread, "ts": start / 1000,
            "dur": length / 1000}


# Thread a: main 100 > walk 60 > walk 20. Thread b: main 50 > walk 10.
WALK = json.dumps({"traceEvents": [
    span("main", 1, 0, 100), span("walk", 1, 10, 60), span("walk", 1, 20, 20),
    span("main", 2, 0, 50), span("walk", 2, 5, 10),
    *({"ph": "M", "name": "thread_name", "pid": 1, "tid": n, "args": {"name": name}}
      for n, name in enumerate("ab", 1))]})
COSTS = "events: Ir Dr\nfn=main\n1 10 3\n"
VIEWS = {
    "name, source, format, fidelity, metric, unit, total from profiles where name = 'walk'":
        [("walk", "walk", "chrome-trace", "exact", "time", "ns", 150)],
    "metric, total, is_primary from metrics where profile = 'costs'": [("Ir", 10, 1), ("Dr", 3, 0)],
    "metric, name, self from function_metrics where profile = 'costs'":
        [("Ir", "main", 10), ("Dr", "main", 3)],
    "name, self from functions where profile = 'costs'": [("main", 10)],
    "name, self, total, calls, per_call, self_per_call, unit, min, max, slowest_thread "
    "from functions where profile = 'walk'":
        [("main", 80, 150, 2, 75, 40, "ns", 50, 100, "a"),
         ("walk", 70, 70, 3, 23, 23, "ns", 10, 60, "a")],
    "name, self, total, calls, per_call from functions where profile = 'monday'":
        [("main", 0, 42, None, None), ("read", 30, 30, None, None), ("parse", 12, 12, None, None)],
    "thread, depth, name, self, total, calls, last_id - id, id - parent_id, outermost "
    "from tree where profile = 'walk'":
        [("a", 0, "main", 40, 100, 1, 2, None, 1), ("a", 1, "walk", 40, 60, 1, 1, 1, 1),
         ("a", 2, "walk", 20, 20, 1, 0, 1, 0), ("b", 0, "main", 40, 50, 1, 1, None, 1),
         ("b", 1, "walk", 10, 10, 1, 0, 1, 1)],
    "caller, callee, total, calls, per_call from callers where profile = 'walk'":
        [("main", "walk", 70, 2, 35), ("walk", "walk", 20, 1, 20)],
    "name, total from threads where profile = 'walk'": [("a", 100), ("b", 50)],
    "profile, key, value from tags where profile = 'walk'": [("walk", "day", "1")],
    "value from info where profile = 'bakery.trace' and key = 'links'": [(1,)],
    "name, interpreted, compiled, inlined, native from frame_types": [("A.f", 1, 2, 0, 0)],
    "type, count, bytes, total_latency, mean_latency, max_latency from messages":
        [("Delivery", 1, 600, S // 2, S // 2, S // 2)],
    # 4 loaves for 4 s, then 10 for 1 s.
    "name, container, updates, min, max, last, mean, integral from variables":
        [("Loaves in stock", "North shop", 2, 4, 10, 10, 5.2, 26)],
    "metric, name, line, self, total from lines where profile = 'costs'":
        [("Ir", "main", 1, 10, None), ("Dr", "main", 1, 3, None)],
    "key, value, total from labels where profile = 'walk'": [("process", "1", 150)],
    "sum(total), min(start), max(start + step) from timeline where profile = 'walk'":
        [(150, 0, 100)],
    "thread, start, duration from slow_calls where profile = 'walk' and name = 'walk'":
        [("a", 10, 60), ("a", 20, 20), ("b", 5, 10)],
    "type, value, container, count, first, last from events":
        [("Door bell", "ring", "North shop", 2, 5 * S // 2, 9 * S // 2)],
}


class Views(StoreCase):
    def setUp(self):
        super().setUp()
        chunk = Chunk()
        for kind in "Interpreted", "JIT compiled", "JIT compiled":
            chunk.sample(("f", kind))
        self.proftree("import", "monday", self.file("walk", WALK), self.file("costs", COSTS),
                      self.file("java", chunk.bytes()), FIXTURES / "paje/bakery.trace", "--db",
                      "db",
                      "--tag", "day=1")

    def test_every_view(self):
        for query, expected in VIEWS.items():
            with self.subTest(query):
                self.assertCountEqual(self.rows(f"select {query}", "db"), expected)
        views = self.rows("select name from sqlite_master where type = 'view'", "db")
        self.assertEqual({query.split(" from ")[1].split()[0] for query in VIEWS},
                         {name for name, in views})

    @unittest.skipUnless(shutil.which("sqlite3"), "needs the sqlite3 shell")
    def test_every_view_in_the_stock_shell(self):
        for query, expected in VIEWS.items():
            with self.subTest(query):
                out = subprocess.check_output(["sqlite3", "-init", os.devnull, "-readonly", "-json",
                                               self.db, f"select {query}"])
                self.assertCountEqual([tuple(row.values()) for row in json.loads(out)], expected)

    def test_what_a_user_adds_is_left_alone(self):
        self.alter("create table notes as select 'slow' as text;"
                   "create index by_name on frame (name);"
                   "create view mine as select name from functions where self = 30")
        self.proftree("import", "tuesday", "--db", "db")
        self.assertEqual(self.rows("select * from notes, mine", "db"), [("slow", "read")])
