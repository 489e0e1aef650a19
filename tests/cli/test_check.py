"""check and history."""
from profiles import call_tree
from support import FIXTURES, Case


def run_of(load=700_000, calls=1000, extra=()):
    return call_tree((0, "a.Main.main", 1_000_000, 1), (1, "a.Io.load", load, 10),
                     (2, "a.Io.read", 200_000, calls), *extra)


class Check(Case):
    def check(self, rules, *flags, status, profile=run_of()):
        return self.json("check", self.file("new", profile), "--budget", self.file("rules", rules),
                         *flags, status=status)["rules"]

    def test_matches_that_lack_the_figure_are_named(self):
        profile = ("100.0% - 9 ms - 1 inv. a.Main.main\n  55.6% - 5 ms - 7 inv. a.Io.read\n"
                   "  33.3% - 3 ms a.Io.write\n")
        rule, = self.check("Io calls <= 7", status=0, profile=profile)
        self.assertEqual((rule["matches"], rule["skipped"], rule["skipped_names"]),
                         (1, 1, "a.Io.write"))
        self.assertIn("line 1 skips matches that lack its figure: a.Io.write.",
                      self.text("check", "new", "--budget", "rules"))

    def test_each_form_at_its_limit_and_past_it(self):
        for kept, broken in [("load total <= 700ms", "load total <= 699.9 ms"),
                             ("load self <= 0.5s", "load self <= 499999us"),
                             ("read self <= 20%", "read self <= 19.9 %"),
                             ("read calls <= 1,000", "read calls <= 999"),
                             ("read per-call <= 200µs", "read Per-Call<=199us")]:
            with self.subTest(kept):
                self.assertTrue(self.check(kept, status=0)[0]["ok"])
                self.assertFalse(self.check(broken, status=1)[0]["ok"])

    def test_a_failure_that_rounds_to_its_limit_says_by_how_much(self):
        self.check("load total <= 700ms", status=1, profile=run_of(load=700_020))
        self.assertRegex(self.text("check", "new", "--budget", "rules", status=1),
                         r"700 ms +700 ms +a.Io.load \(20 µs over\)")

    def test_sizes(self):
        profile = "100.0% - 2,000,000 bytes - 5 alloc. a.A.f\n"
        self.check("f total <= 2MB", status=0, profile=profile)
        self.check("f total <= 1.9MiB", status=1, profile=profile)

    def test_over_a_baseline(self):
        baseline = "--baseline", self.file("old", run_of())
        self.check("load total <= +5%", *baseline, status=0, profile=run_of(load=735_000))
        [row] = self.check("load total <= +5%", *baseline, status=1, profile=run_of(load=735_001))
        self.assertEqual((row["measured"], row["limit"]), (735_001_000, 735_000_000))
        self.check("read calls <= +10", *baseline, status=0, profile=run_of(calls=1010))
        self.check("read calls <= +10", *baseline, status=1, profile=run_of(calls=1011))

    def test_a_new_function_is_over_any_percentage_and_a_gone_one_is_not(self):
        with_log = run_of(extra=[(1, "a.Log.write", 5, 1)])
        self.check("Log self <= +50%", "--baseline", self.file("old", run_of()), status=1,
                   profile=with_log)
        self.check("Log self <= +50%", "--baseline", self.file("old", with_log), status=0)

    def test_every_match_must_keep_the_limit(self):
        rules = "\ufeff# limits\r\n\r\na\\. self <= 250ms  # each\r\nIo calls <= 5000\r\n"
        rows = self.check(rules, status=1)
        self.assertEqual([(row["line"], row["name"], row["ok"]) for row in rows],
                         [(3, "a.Io.load", False), (3, "a.Main.main", False),
                          (4, "a.Io.read", True)])
        text = self.text("check", "new", "--budget", "rules", "--markdown", status=1)
        self.assertRegex(text, r"\| FAIL \|.*\| 500 ms \| 250 ms \| `a.Io.load` \|")
        self.assertIn("1 of 2 rules broken", text)

    def test_a_pattern_may_hold_spaces_and_hashes(self):
        [row] = self.check("HTTP: /a#b total <= 3", status=1, profile="m;HTTP: /a#b 4\nm;x 9\n")
        self.assertEqual(row["measured"], 4)

    def test_rules_that_cannot_be_checked_are_errors(self):
        for rules, message in [("load self <= 1s\nzebra self <= 1s", "rules:2: .*matches no"),
                               ("load self < 1s", "rules:1: expected 'REGEX"),
                               ("load self <= soon", "expected a limit"),
                               ("load self <= 1,5s", "expected a limit"),
                               ("load self <= 2MB", "must be a time"),
                               ("load self <= 700", "must be a time"),
                               ("load calls <= 5%", "no share"),
                               ("load self <= +5%", "needs --baseline"),
                               ("lo(ad self <= 1s", "rules:1: bad pattern"),
                               ("# nothing", "no rules")]:
            with self.subTest(rules):
                self.refused("check", self.file("new", run_of()), "--budget",
                             self.file("rules", rules), saying=message)
        self.refused("check", FIXTURES / "folded/recursive.folded", "--budget",
                     self.file("rules", "walk calls <= 5"), saying="no call counts")


class History(Case):
    def setUp(self):
        super().setUp()
        for number, load in enumerate([300_000, 310_000, 800_000, 790_000]):
            self.proftree("import", "-", "--db", "h.db", "--name", f"n{number}",
                          "--tag", f"commit=c{number}", stdin=run_of(load))

    def test_in_order_with_tags_and_the_largest_step(self):
        [series] = self.json("history", "load", "h.db")["functions"]
        self.assertEqual([(row["profile"], row["total"] // 10**6, row["tags"]["commit"],
                           row["largest_step"]) for row in series["profiles"]],
                         [("n0", 300, "c0", False), ("n1", 310, "c1", False),
                          ("n2", 800, "c2", True), ("n3", 790, "c3", False)])
        text = self.text("history", "load", "h.db")
        self.assertIn("a.Io.load  ▄▄██", text)
        self.assertRegex(text, r"n2 .*\+490 ms +← largest step +commit=c2")

    def test_a_steady_function_has_no_largest_step(self):
        self.assertNotIn("largest step", self.text("history", "read", "h.db"))

    def test_transforms_apply(self):
        [series] = self.json("history", "load", "h.db", "--drop", "read")["functions"]
        self.assertEqual(series["profiles"][0]["total"], 10**8)

    def test_a_profile_without_the_metric_is_unknown_and_not_zero(self):
        self.proftree("import", "-", "--db", "h.db", stdin="m;a.Io.load 5\n")
        [series] = self.json("history", "load", "h.db", "--metric", "time")["functions"]
        self.assertEqual([row["total"] for row in series["profiles"]][-2:], [79 * 10**7, None])

    def test_no_match(self):
        self.refused("history", "zebra", "h.db", saying="matches no function")
