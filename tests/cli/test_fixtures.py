"""Every fixture against its expected values: by file, by standard input and through a database."""
import gzip
import re

from support import Case, fixtures


class Fixtures(Case):
    def check_metric(self, report, name, expected):
        tolerance = expected.get("tolerance", 0)
        self.assertEqual((report["metric"], report["unit"], report["fidelity"]),
                         (name, expected["unit"], expected["fidelity"]))
        self.assertAlmostEqual(report["total"], expected["total"], delta=tolerance)
        for function, values in expected["functions"].items():
            rows = [row for row in report["functions"] if row["name"] == function]
            self.assertTrue(rows, f"{name}: no {function}")
            for key, value in values.items():
                found = [row[key] for row in rows]
                if value is None:
                    self.assertEqual(set(found), {None}, f"{name}: {key} of {function}")
                else:
                    self.assertAlmostEqual(sum(found), value, msg=f"{name}: {key} of {function}",
                                           delta=0 if key == "calls" else tolerance)

    def test_expected_values(self):
        for path, expect in fixtures():
            with self.subTest(path.name):
                info = self.json("info", path, *expect["args"])
                self.assertEqual((info["format"], info["metric"]),
                                 (expect["format"], next(iter(expect["metrics"]))))
                self.assertLessEqual(expect.get("counts", {}).items(), info["counts"].items())
                self.assertEqual(len(info["warnings"]), len(expect.get("warnings", [])))
                for pattern in expect.get("warnings", []):
                    self.assertTrue(any(re.search(pattern, text) for text in info["warnings"]))
                for name, metric in expect["metrics"].items():
                    report = self.json("top", path, *expect["args"], "--metric", name, "-n", 0)
                    self.check_metric(report, name, metric)

    def test_standard_input_reads_as_the_file_does(self):
        for path, expect in fixtures():
            with self.subTest(path.name):
                tree = self.json("tree", path, *expect["args"])
                for content in path.read_bytes(), gzip.compress(path.read_bytes()):
                    self.assertEqual(self.json("tree", "-", *expect["args"], stdin=content), tree)

    def test_a_database_gives_the_reports_of_the_file(self):
        for number, (path, expect) in enumerate(fixtures()):
            with self.subTest(path.name):
                self.proftree("import", path, *expect["args"], "--db", "all.db", "--name", number)
                last_metric = list(expect["metrics"])[-1]
                for command in (["summary"], ["info", "--json"],
                                ["tree", "--json", "--by-thread", "--metric", last_metric],
                                ["top", "--json", "-n", 0, "--frame-types"]):
                    self.assertEqual(self.text(*command, f"all.db:{number}"),
                                     self.text(*command, path, *expect["args"]), command)

    def test_every_format_has_a_fixture(self):
        self.assertEqual({row["name"] for row in self.json("formats")["formats"]},
                         {expect["format"] for _, expect in fixtures()})
