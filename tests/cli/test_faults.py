"""Kills, full disks, other writers, damaged databases and closed pipes."""
import contextlib
import fcntl
import gzip
import itertools
import json
import os
import resource
import shutil
import signal
import sqlite3
import struct
import subprocess
import termios
import time
from pathlib import Path

from support import ENVIRONMENT, FIXTURES, PLAIN_PROGRAM, PROGRAM, Case

OLD, OLD_COSTS = "main;old 3\n", {"main": (0, 3, None), "old": (3, 3, None)}
NOBODY = 65534


def wide(count):
    """A profile whose total is `count`, in that many functions."""
    return "".join(f"main;f{n} 1\n" for n in range(count))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.005)


def has_open(process, path):
    with contextlib.suppress(OSError):
        return any(link.resolve() == path for link in Path(f"/proc/{process.pid}/fd").iterdir())


class WithDatabase(Case):
    def setUp(self):
        super().setUp()
        self.db = (self.scratch / "db").resolve()
        self.proftree("import", self.file("old", OLD), "--db", "db")
        self.before = self.db.read_bytes()

    def start(self, *args, program=PROGRAM, env=None, **how):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([program, *map(str, args)], cwd=self.scratch, text=True,
                                   env={**ENVIRONMENT, **(env or {})}, **{**pipes, **how})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, stdin=None, status=0):
        out, errors = process.communicate(stdin, timeout=120)
        self.assertEqual(process.returncode, status, errors)
        return out, errors

    def start_held_import(self, *args, **how):
        """Returns once the inputs in `args` are stored but not committed, and it reads a pipe."""
        process = self.start("import", *args, "-", **how)
        process.stdin.write("\n")
        process.stdin.flush()
        wait_until(lambda: fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4)) == bytes(4))
        return process

    def totals(self, database="db"):
        """{profile: its nodes' sum of self}, by the plain build, once SQLite finds no fault."""
        query = ("select profile, sum(self) as total from tree group by 1 union all "
                 "select *, 0 from pragma_integrity_check where integrity_check <> 'ok'")
        out, _ = self.finish(self.start("sql", query, database, "--json", program=PLAIN_PROGRAM))
        return {row["profile"]: row["total"] for row in json.loads(out)["rows"]}

    def alter(self, script):
        with contextlib.closing(sqlite3.connect(self.db)) as connection:
            connection.executescript(script)


class Interrupted(WithDatabase):
    def setUp(self):
        super().setUp()
        self.file("new", wide(1000))

    def fail_each_write(self, *args, env, before):
        """Yields one finished run for each write of the command, until it gets past them all."""
        library = self.scratch / "write_fault.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                        Path(__file__).with_name("write_fault.c")], check=True)
        for at in itertools.count(1):
            (self.scratch / "db-journal").unlink(missing_ok=True)
            self.db.unlink(missing_ok=True)
            if before:
                self.db.write_bytes(before)
            process = self.start(*args, program=PLAIN_PROGRAM,
                                 env={"LD_PRELOAD": str(library), "FAULT_AT": str(at), **env})
            _, errors = process.communicate(timeout=120)
            if not process.returncode:
                self.assertGreater(at, 10)
                return
            yield process.returncode, errors

    def test_import_killed_at_each_write(self):
        for status, _ in self.fail_each_write("import", "new", "--db", "db",
                                              env={"FAULT_KILLS": "1"}, before=self.before):
            self.assertEqual((status, self.totals()), (-signal.SIGKILL, {"old": 3}))
        self.assertEqual(self.totals(), {"old": 3, "new": 1000})

    def test_migration_fails_at_each_write(self):
        before = gzip.decompress((FIXTURES / "store/version-1.db.gz").read_bytes())
        for env in {"FAULT_KILLS": "1"}, {}:
            for _ in self.fail_each_write("import", "old", "--db", "db", env=env, before=before):
                self.finish(self.start("list", "db", program=PLAIN_PROGRAM))
                self.assertEqual(self.db.read_bytes(), before)
            self.assertEqual(self.totals()["old"], 3)

    def test_first_import_killed_at_each_write(self):
        for _ in self.fail_each_write("import", "old", "--db", "db", env={"FAULT_KILLS": "1"},
                                      before=None):
            self.assertEqual(self.finish(self.start("list", "db", "--json",
                                                    program=PLAIN_PROGRAM))[0], '{"profiles":[]}\n')
            self.finish(self.start("import", "old", "--db", "db", program=PLAIN_PROGRAM))
        self.assertEqual(self.totals(), {"old": 3})

    def test_a_first_import_that_is_interrupted_leaves_no_file(self):
        self.file("large", wide(300000))
        for number in signal.SIGTERM, signal.SIGHUP:
            process = self.start_held_import("large", "--db", "fresh", program=PLAIN_PROGRAM)
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            self.assertEqual(list(self.scratch.glob("fresh*")), [])

    def test_a_large_first_import_that_is_killed_leaves_an_empty_database(self):
        process = self.start_held_import(self.file("large", wide(300000)), "--db", "fresh",
                                         program=PLAIN_PROGRAM)
        process.kill()
        process.wait()
        self.refused("top", "fresh", saying="holds no profiles")

    def test_an_import_whose_report_is_lost_says_that_it_was_stored(self):
        with open("/dev/full", "w", encoding="utf-8") as full:
            _, errors = self.finish(self.start("import", "new", "--db", "db", stdout=full))
        self.assertRegex(errors, "is stored, but its report cannot be written")
        self.assertEqual(self.totals(), {"old": 3, "new": 1000})

    def test_disk_full_at_each_write(self):
        for status, errors in self.fail_each_write("import", "new", "--db", "db", env={},
                                                   before=self.before):
            self.assertEqual((status, self.totals()), (2, {"old": 3}))
            self.assertRegex(errors, "^proftree: db: .*(disk is full|No space left)")

    def test_killed_when_the_file_already_holds_part_of_it(self):
        self.file("large", wide(300000))
        process = self.start_held_import("large", "--db", "db", program=PLAIN_PROGRAM)
        self.assertGreater(self.db.stat().st_size, len(self.before))
        process.kill()
        process.wait()
        self.assertEqual(self.costs("db"), OLD_COSTS)
        self.assertEqual(self.db.read_bytes(), self.before)

    def test_limit_on_file_size(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(self.before),) * 2)
        self.file("new", wide(5000))
        for database in "db", "fresh":
            out, errors = self.finish(self.start("import", "new", "--db", database,
                                                 preexec_fn=limit),
                                      status=2)
            self.assertEqual(out, "")
            self.assertRegex(errors, f"^proftree: {database}: .*(full|too large)")
        self.assertEqual(self.db.read_bytes(), self.before)
        self.assertEqual(sorted(os.listdir(self.scratch)), ["db", "new", "old"])


class Together(WithDatabase):
    def test_many_imports_at_once(self):
        for database, earlier in ("db", {"old": 3}), ("fresh", {}):
            processes = [self.start("import", "-", "--name", n, "--db", database)
                         for n in range(1, 5)]
            for n, process in enumerate(processes, 1):
                process.stdin.write(wide(100 * n))
            for process in processes:
                process.stdin.close()
            self.assertEqual([(process.stderr.read(), process.wait()) for process in processes],
                             [("", 0)] * 4)
            self.assertEqual(self.totals(database),
                             {**earlier, "1": 100, "2": 200, "3": 300, "4": 400})

    def test_a_failing_import_never_takes_a_good_one_along(self):
        self.file("bad", "no profile")
        for database in map("new{}".format, range(40)):
            processes = [self.start("import", *words, "--db", database, program=PLAIN_PROGRAM)
                         for words in [("old", "bad"), ("old", "--name", "a"),
                                       ("old", "--name", "b")]]
            for process, status in zip(processes, (2, 0, 0)):
                self.finish(process, status=status)
            self.assertEqual(self.totals(database), {"a": 3, "b": 3})

    def test_a_writer_waits_and_a_reader_sees_only_what_is_committed(self):
        first = self.start_held_import(self.file("a", wide(10)), "--db", "db")
        second = self.start("import", self.file("b", wide(20)), "--db", "db")
        self.assertEqual(self.totals(), {"old": 3})
        self.finish(first, wide(5))
        self.finish(second)
        self.assertEqual(self.totals(), {"old": 3, "a": 10, "stdin": 5, "b": 20})

    def test_a_reader_waits_while_the_file_is_half_written(self):
        self.file("large", wide(300000))
        writer = self.start_held_import("large", "--db", "db", program=PLAIN_PROGRAM)
        reader = self.start("list", "db", "--json")
        wait_until(lambda: has_open(reader, self.db))
        self.finish(writer, wide(5))
        self.assertEqual([row["total"] for row in json.loads(self.finish(reader)[0])["profiles"]],
                         [3, 300000, 5])

    def test_the_import_that_made_the_file_fails_while_another_waits(self):
        first = self.start_held_import("old", "--db", "fresh")
        second = self.start("import", self.file("b", wide(20)), "--db", "fresh")
        wait_until(lambda: has_open(second, self.db.with_name("fresh")))
        self.finish(first, "no profile", status=2)
        self.finish(second)
        self.assertEqual(self.totals("fresh"), {"b": 20})


class ReadOnly(WithDatabase):
    """Root may write anything, so it runs a copy of the program as nobody."""

    def unprivileged(self, *args, status=0):
        program = self.scratch / "proftree"
        if not program.exists():
            shutil.copy(PLAIN_PROGRAM, program)
            for path in [*self.scratch.iterdir(), self.scratch]:
                path.chmod(0o555)
            self.addCleanup(self.scratch.chmod, 0o700)
        user = {} if os.geteuid() else {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        return self.finish(self.start(*args, program="./proftree", **user), status=status)

    def test_it_can_be_read(self):
        for args in ["summary", "db"], ["list", "db"], ["sql", "select * from functions", "db"]:
            self.assertIn("old", self.unprivileged(*args)[0])

    def test_it_cannot_be_changed(self):
        for args in ["import", "old", "--name", "new", "--db", "db"], ["remove", "db:old"]:
            self.assertRegex(self.unprivileged(*args, status=2)[1], "db: .*readonly")
        self.assertEqual(self.db.read_bytes(), self.before)

    def test_a_killed_import_cannot_be_undone(self):
        with contextlib.closing(sqlite3.connect(self.db)) as connection:
            connection.executescript("pragma cache_size = 1; begin; create table big as "
                                     "select zeroblob(1000000)")
            for suffix in "", "-journal":
                shutil.copy(f"{self.db}{suffix}", self.scratch / f"half{suffix}")
        self.assertIn("needs write access", self.unprivileged("top", "half", status=2)[1])


class Damaged(WithDatabase):
    COMMANDS = [["summary", "db"], ["top", "db"], ["list", "db"], ["history", ".", "db"],
                ["sql", "select * from functions", "db"], ["remove", "db:old"],
                ["import", "old", "--name", "new", "--db", "db"]]
    # If it ever runs, it fails with "integer overflow".
    TRAP = "abs(-9223372036854775807 - 1)"

    def check_refused_by_all(self, saying):
        content = self.db.read_bytes()
        for command in self.COMMANDS:
            with self.subTest(command):
                self.refused(*command, saying=f"^proftree: db: {saying}")
        self.assertEqual(self.db.read_bytes(), content)

    def test_cut(self):
        self.db.write_bytes(self.before[:len(self.before) // 2])
        self.check_refused_by_all("the database is damaged")

    def test_pages_overwritten(self):
        page = struct.unpack(">H", self.before[16:18])[0]
        self.db.write_bytes(self.before[:page] + b"\xa5" * (len(self.before) - page))
        self.check_refused_by_all("the database is damaged")

    def test_view_in_place_of_a_table(self):
        self.alter(f"drop table profile; create view profile as select {self.TRAP} as id")
        self.check_refused_by_all("the database is damaged: TABLE profile is missing or altered")

    def test_altered_view(self):
        self.alter(f"drop view functions; create view functions as select {self.TRAP}")
        self.check_refused_by_all("the database is damaged: VIEW functions is missing or altered")

    def test_triggers_never_run(self):
        self.alter(f"create trigger a before insert on node begin select {self.TRAP}; end;"
                   f"create trigger b before delete on profile begin select {self.TRAP}; end")
        self.proftree("import", "old", "--name", "new", "--db", "db")
        self.proftree("remove", "db:old")
        self.assertEqual(self.totals(), {"new": 3})

    def test_an_index_that_computes_is_refused(self):
        for index in "(total + 1)", "(total) where self > 1":
            self.alter(f"drop index if exists [it's]; create index [it's] on node {index}")
            self.refused("remove", "db:old", saying="db: the index it's computes")
            self.assertEqual(self.costs("db"), OLD_COSTS)

    def test_rows_that_do_not_fit_together(self):
        for change in ("update node set self = self + 1", "update node set total = -3",
                       "update node set last_id = 1", "update node set frame_id = 99",
                       "delete from node where id = 2", "delete from frame where name = 'old'",
                       "delete from metric", "update metric set unit = 'furlong'",
                       "update profile set last_node = 90000000"):
            with self.subTest(change):
                self.db.write_bytes(self.before)
                self.alter(change)
                self.refused("tree", "db", saying="^proftree: db: .*is damaged")

    def test_a_total_that_no_function_shares_has_no_hot_path(self):
        self.db.unlink()
        self.proftree("import", FIXTURES / "dottrace/mail.txt", "--db", "db")
        self.alter("UPDATE node SET self = 0, total = NULL, calls = NULL WHERE id > 1")
        summary = self.text("summary", "db")
        self.assertIn("time 3 s", summary)
        self.assertNotIn("Hot path", summary)


class Output(WithDatabase):
    def commands(self):
        self.file("wide", wide(2000))
        return [["tree", "wide", "--json"], ["top", "wide", "--csv", "--limit", 0],
                ["summary", "db"],
                ["export", "wide", "--to", "folded"], ["export", "wide", "--to", "pprof"],
                ["sql", "select * from tree", "wide"], ["list", "db"], ["--help"]]

    def test_closed_pipe_is_quiet(self):
        """Python, like some service managers, may pass on that SIGPIPE is ignored."""
        read, write = os.pipe()
        os.close(read)
        self.addCleanup(os.close, write)
        for command in self.commands():
            for restore, status in (True, -signal.SIGPIPE), (False, 0):
                with self.subTest(command=command, restore=restore):
                    process = self.start(*command, stdout=write, restore_signals=restore)
                    self.assertEqual(self.finish(process, status=status)[1], "")

    def test_failed_write(self):
        with open("/dev/full", "w") as full:
            for command in self.commands():
                with self.subTest(command):
                    self.assertRegex(self.finish(self.start(*command, stdout=full), status=2)[1],
                                     "cannot write.*No space left on device")

    def test_failed_export_leaves_the_older_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        self.file("wide", wide(2000))
        out = self.file("out", "earlier")
        process = self.start("export", "wide", "--to", "folded", "-o", "out", preexec_fn=limit)
        self.assertRegex(self.finish(process, status=2)[1], "out.*File too large")
        self.assertEqual(out.read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.scratch)), ["db", "old", "out", "wide"])
