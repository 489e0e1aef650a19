"""One small case for each kind of fault that the fuzz target has found."""
import contextlib
import sqlite3

from support import FIXTURES, Case


class AlteredDatabases(Case):
    def altered(self, fixture, script):
        database = self.scratch / "altered.db"
        self.proftree("import", FIXTURES / fixture, "--db", database)
        with contextlib.closing(sqlite3.connect(database)) as connection:
            connection.executescript(script)
        return database

    def test_a_total_that_no_function_shares_has_no_hot_path(self):
        database = self.altered("dottrace/mail.txt",
                                "UPDATE node SET self = 0, total = NULL, calls = NULL WHERE id > 1")
        summary = self.text("summary", database)
        self.assertIn("time 3 s", summary)
        self.assertNotIn("Hot path", summary)
