"""What the tests of lines, times and labels in the parsers share."""
from support import Case


class BinsCase(Case):
    def lines(self, *args, **how):
        """`lines` as {(name, line): (self, total)}."""
        return {(row["name"], row["line"]): (row["self"], row["total"])
                for row in self.json("lines", ".", *args, "--limit", 0, **how)["lines"]}

    def labels(self, *args):
        return {(row["key"], row["value"]): row["total"]
                for row in self.json("labels", *args, "--limit", 0)["labels"]}

    def slowest(self, *args):
        return [(row["name"], row["start"], row["duration"])
                for row in self.json("slowest", ".", *args)["calls"]]

    def stored(self, *given):
        database = self.scratch / "stored.db"
        database.unlink(missing_ok=True)
        self.proftree("import", *given, "--db", database)
        return database

    def check_bins(self, *given, metrics=("time",)):
        """Whole bins of the database have the costs and calls of that window of the file."""
        database = self.stored(*given)
        for metric in metrics:
            timeline = self.json("timeline", database, "--metric", metric, "--bins", 5)
            self.assertGreater(len(timeline["bins"]), 1)
            for each in timeline["bins"]:
                window = ("--metric", metric, "--from", f"{each['start']}ns",
                          "--until", f"{each['start'] + timeline['step']}ns")
                costs = self.costs(*given, *window)
                self.assertEqual(self.costs(database, *window), costs)
                self.assertEqual(sum(row[0] for row in costs.values()), each["total"])
