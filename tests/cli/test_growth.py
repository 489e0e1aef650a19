"""What once grew with the square of a profile. None of it is timed."""
import contextlib
import sqlite3

from profiles import in_a_row, trace
from support import Case


class Growth(Case):
    def test_a_subtree_is_searched_by_its_own_ids(self):
        steps = []
        for count in 100, 1000:
            self.proftree("import", "-", "--db", f"{count}.db",
                          stdin="".join(f"f{n};g 1\n" for n in range(count)))
            with contextlib.closing(sqlite3.connect(self.scratch / f"{count}.db")) as database:
                ticks = []
                database.set_progress_handler(lambda: ticks.append(1), 100)
                found = database.execute("select count(*) from tree a join tree b "
                                         "on b.id between a.id and a.last_id").fetchone()
            self.assertEqual(found, (3 * count,))
            steps.append(len(ticks))
        self.assertLess(steps[1], 12 * steps[0])

    def test_each_function_of_a_chain_has_its_own_neighbours(self):
        chain = ";".join(f"f{n}" for n in range(1200)) + " 1\n"
        for row in self.json("calls", ".", "-", stdin=chain)["functions"]:
            n = int(row["name"][1:])
            self.assertEqual([[link["name"] for link in row[side]]
                              for side in ("callers", "callees")],
                             [[f"f{n - 1}"] * (n > 0), [f"f{n + 1}"] * (n < 1199)])

    def test_many_functions_are_in_the_order_asked_for(self):
        calls = {f"f{n}": [n % 11 + 1, 2, 3][:n % 3 + 1] for n in range(1500)}
        file = self.file("t.json", trace(*(span for n, name in enumerate(calls)
                                           for span in in_a_row("t", name, calls[name], n * 20))))
        for order, figure in [("self", sum), ("calls", len), ("max", max),
                              ("per-call", lambda each: sum(each) / len(each))]:
            self.assertEqual(list(self.functions(file, "--sort", order)),
                             sorted(calls, key=lambda name: (-figure(calls[name]),
                                                             -sum(calls[name]), name)), order)
        self.assertEqual(list(self.functions(file, "--sort", "name")), sorted(calls))
