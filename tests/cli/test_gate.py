"""Several runs a side: the verdict of diff, and the same statistics in check and history."""
import math
import random

from profiles import call_tree
from support import FIXTURES, Case

MIX = {"main;parse": 3000, "main;plan": 2500, "main;run;join": 2500, "main;run;emit": 2000}
SPEEDS = 1, 1.3, 0.8, 1.1
SAME = (1,) * 4


def folded(stacks, speed=1):
    return "".join(f"{stack} {round(cost * speed)}\n" for stack, cost in stacks.items() if cost)


def callgrind(**costs):
    return "events: Ir\nfl=app.c\n" + "".join(
        f"fn={name}\n" + "".join(f"{line} {cost}\n" for line, cost in lines.items())
        for name, lines in costs.items())


def timed(**functions):
    """A main over each function as (microseconds, calls)."""
    return call_tree((0, "a.A.main", sum(time for time, _ in functions.values()), 1),
                     *((1, f"a.A.{name}", *cost) for name, cost in functions.items()))


class Runs(Case):
    def sides(self, before, after):
        words = []
        for side, texts in ("before", before), ("after", after):
            words.append(f"--{side}")
            words += [self.file(f"{side}/{n}", text) for n, text in enumerate(texts)]
        return words

    def changed(self, changes, speeds=SPEEDS, base=MIX):
        """The mix, and the mix with changes, on a machine of those speeds."""
        return self.sides([folded(base, speed) for speed in speeds],
                          [folded({**base, **changes}, speed) for speed in speeds[::-1]])

    def judge(self, sides, verdict, *flags):
        report = self.json("diff", *sides, "--fail-over", 5, *flags,
                           status=int(verdict == "regressed"))
        self.assertEqual((report["verdict"], report["ok"]), (verdict, verdict != "regressed"))
        return report


class Verdict(Runs):
    def test_a_function_that_grows_against_the_rest_has_regressed(self):
        sides = self.changed({"main;run;join": 4000})
        report = self.judge(sides, "regressed")
        [finding] = report["findings"]
        self.assertEqual([report[key] for key in ("function", "runs_before", "before", "noise")],
                         ["join", 4, 10500, True])
        self.assertEqual((finding["before"], finding["after"]), (2625, 4200))
        self.assertAlmostEqual(finding["percent"], 15, delta=0.05)
        self.assertTrue(5 < finding["low"] < 15 < finding["high"] < 25)
        self.assertEqual({row["name"] for row in report["functions"] if row["cause"] == "cost"},
                         {"join"})
        for style in [], ["--markdown"]:  # with no --fail-over it only says so
            self.assertRegex(self.text("diff", *sides, *style),
                             r"Verdict: regressed.* in join\.\s+- join, self cost: \\?\+15\.0%")

    def test_the_interval_is_students(self):
        # Logs of 1 and 1.21 lie ln 1.1 from their mean. 2.896 is t for 1% and 8 degrees of freedom.
        speeds = 1, 1.21, 1, 1.21
        report = self.judge(self.sides([folded(MIX, speed) for speed in speeds],
                                       [folded(MIX, speed * 1.7) for speed in speeds]), "regressed")
        error = math.sqrt((8 * math.log(1.1) ** 2 + 2 * 0.15 ** 2) / 8 / 2)
        for key, errors in ("low", -2.896), ("percent", 0), ("high", 2.896):
            self.assertAlmostEqual(report["total_change"][key],
                                   170 * math.exp(errors * error) - 100, delta=0.1)
        self.assertAlmostEqual(report["detectable_total"],
                               100 * math.exp((2.896 + 0.889) * error) - 100, delta=0.1)
        self.assertEqual(report["findings"], [])

    def test_a_slow_machine_is_no_slow_function(self):
        sides = self.sides([folded(MIX, speed) for speed in SPEEDS],
                           [folded(MIX, speed * 1.25) for speed in SPEEDS])
        report = self.judge(sides, "inconclusive")
        self.assertEqual({row["cause"] for row in report["functions"]}, {"same", "noise"})
        self.assertEqual(report["paths"], [])
        self.judge(sides, "unchanged", "--normalize")

    def test_a_faster_function_does_not_make_the_others_regress(self):
        for base in MIX, {"main;parse": 3000, "main;plan": 7000}:
            report = self.judge(self.changed({"main;parse": 1000}, base=base), "improved")
            self.assertEqual([finding["name"] for finding in report["findings"]], ["parse"])

    def test_a_regression_shows_beside_a_larger_improvement(self):
        report = self.judge(self.changed({"main;parse": 500, "main;run;emit": 3200}), "regressed")
        self.assertEqual([(finding["name"], round(finding["percent"]))
                          for finding in report["findings"]], [("emit", 12), ("parse", -25)])

    def test_what_stood_still_beside_an_improvement_has_not_regressed(self):
        changes = {"main;parse": 500, "main;run;join": 1500, "main;run;emit": 1200}
        report = self.judge(self.changed(changes), "improved")
        self.assertNotIn("plan", [finding["name"] for finding in report["findings"]])

    def test_growth_spread_over_callees_is_their_callers(self):
        base = {f"main;step{n % 5};leaf{n}": 200 for n in range(50)}
        more = {stack: 360 for stack in base if "step3" in stack}
        [finding] = self.judge(self.changed(more, base=base), "regressed")["findings"]
        self.assertEqual((finding["name"], finding["cost"], round(finding["percent"])),
                         ("step3", "total", 16))

    def test_a_library_is_charged_to_the_users_function(self):
        stack = "main;app.Form.check;java.util.regex.Pattern.compile"
        base = {**MIX, stack: 500, "main;app.Form.check": 5000}
        report = self.judge(self.changed({stack: 2500}, base=base), "regressed")
        self.assertEqual(report["function"], "app.Form.check")

    def test_cost_that_only_moved_is_not_counted(self):
        for what, changes in {
            "renamed": {"main;parse": 0, "main;read": 3000},
            "wrapped": {"main;parse": 0, "main;retry;parse": 3000},
            "inlined": {"main;run;emit": 0, "main;run": 2000},
        }.items():
            with self.subTest(what):
                report = self.json("diff", *self.changed(changes), "--fail-over", 5)
                self.assertEqual(report["findings"], [])
        self.judge(self.changed({"main;retry;parse": 3000}), "regressed")
        shared = {f"{stack};copy": cost for stack, cost in MIX.items()}
        sides = self.changed({"main;parse;copy": 0, "main;retry;parse;copy": 3000}, base=shared)
        self.assertEqual(self.json("diff", *sides)["findings"], [])

    def test_an_interruption_counts_for_what_it_broke_into(self):
        for frames in "runtime.asyncPreempt", "asm_sysvec_apic_timer_interrupt;irq_exit_rcu":
            changes = {**{stack: 0.7 * cost for stack, cost in MIX.items()},
                       **{f"{stack};{frames}": 0.3 * cost for stack, cost in MIX.items()}}
            self.assertEqual(self.json("diff", *self.changed(changes))["findings"], [])

    def test_inconclusive_says_how_many_runs_would_settle_it(self):
        small = {stack: cost / 10 for stack, cost in MIX.items()}
        report = self.judge(self.changed({}, SAME, small), "inconclusive")
        self.assertGreater(report["detectable"], 5)
        runs = report["runs_needed"]
        self.judge(self.changed({}, (1,) * (runs - 1), small), "inconclusive")
        self.assertLessEqual(
            self.judge(self.changed({}, (1,) * runs, small), "unchanged")["detectable"], 5)

    def test_many_functions_with_few_samples_raise_no_alarm(self):
        dice = random.Random(1)

        def run():
            weights = [dice.lognormvariate(0, 0.1) / (n + 1) for n in range(200)]
            return "".join(f"main;step{n % 9};leaf{n} 1\n" for n in
                           dice.choices(range(200), weights, k=dice.randrange(150, 300)))
        for _ in range(5):
            self.judge(self.sides([run() for _ in range(4)], [run() for _ in range(4)]),
                       "inconclusive")

    def test_a_sampling_period_in_folded_weights_is_not_taken_for_samples(self):
        few = {f"main;f{n}": 1001001 * (3 + n % 2) for n in range(10)}
        self.judge(self.changed({"main;f0": 1001001 * 8}, (1, 1), few), "inconclusive")

    def test_real_recordings(self):
        runs = FIXTURES / "runs"
        report = self.judge(["--before", runs / "first.txt.gz", runs / "second.txt.gz",
                             "--after", runs / "doubled.txt.gz"], "regressed")
        self.assertEqual(report["function"], "grind")


class Exact(Runs):
    def test_counts_compare_exactly_and_name_the_line(self):
        before = callgrind(f={3: 400, 4: 100}, g={9: 500})
        self.judge(self.sides([before], [callgrind(f={3: 400, 4: 150}, g={9: 500})]), "unchanged")
        for runs in 1, 3:
            report = self.judge(self.sides(
                [before] * runs, [callgrind(f={3: 400, 4: 151}, g={9: 500})] * runs), "regressed")
            self.assertEqual([report[key] for key in ("function", "file", "line", "detectable")],
                             ["f", "app.c", 4, 0])
            self.assertEqual(report["total_change"], {"percent": 5.1, "low": 5.1, "high": 5.1})

    def test_counts_that_differ_between_runs_are_held_to_their_spread(self):
        def runs(*costs):
            return [callgrind(f={1: cost}) for cost in costs]
        self.judge(self.sides(runs(100, 101, 99), runs(110, 111, 109)), "regressed")
        self.judge(self.sides(runs(100, 120, 80), runs(110, 130, 90)), "inconclusive")

    def test_times_are_exact_unless_they_show_a_clocks_noise(self):
        def run(*times):
            return timed(**{f"f{n}": (time, 1) for n, time in enumerate(times)})
        before = run(100, 100, 100, 100, 100)
        self.judge(self.sides([before], [run(126, 100, 100, 100, 100)]), "regressed")
        self.judge(self.sides([before], [run(126, 118, 121, 125, 119)]), "inconclusive")


class Inputs(Runs):
    def test_folders_files_and_tags_give_one_result(self):
        sides = self.changed({"main;plan": 4000})
        expected = self.judge(sides, "regressed")
        self.assertEqual(self.judge(["--after", "after", "--before=before"], "regressed"), expected)
        for side in "after", "before":
            for n in range(4):
                self.proftree("import", f"{side}/{n}", "--db", "db", "--name", f"{side}{n}",
                              "--tag", f"side={side}", "--tag", "os=linux")
        stored = self.judge(["--before", "db:os=linux", "--after", "db:os=linux,side=after",
                             "--last", 4], "regressed")
        self.assertEqual(stored["findings"], expected["findings"])
        self.refused("diff", "--before", "db:side=none", "--after", "db",
                     saying="no profile has the tags 'side=none'")

    def test_transforms_apply_to_every_run(self):
        report = self.judge(self.changed({"main;run;join": 4000}), "regressed", "--hide", "join")
        self.assertEqual(report["function"], "run")

    def test_mistakes_are_named(self):
        self.changed({})
        for words, message in [
            (["--before", "before"], "usage: proftree diff --before"),
            (["before", "--before", "before", "--after", "after"], "no other input"),
            (["--before", "--after", "after"], "--before needs an input"),
            (["--before", "before", "--after", "after", "lost"], "lost"),
            (["--before", "before", "--after", "before/1", "--strict"], "given twice"),
            (["--before", "before", "--after", "after", self.file("ns", timed(f=(1, 1)))],
             "no metric|units differ"),
            (["before/0", "after/0", "--sort", "calls"], "self or total"),
        ]:
            with self.subTest(message):
                self.refused("diff", *words, saying=message)

    def test_two_plain_inputs_keep_their_gate_and_point_to_this_one(self):
        sides = self.file("old", folded(MIX)), self.file("new", folded(MIX, 1.2))
        self.assertRegex(self.text("diff", *sides, "--fail-over", 5, status=1),
                         r"(?s)--fail-over 5 fails.*--before")
        self.assertIsNone(self.json("diff", *sides)["verdict"])

    def test_sort_by_total(self):
        sides = (self.file("old", folded(MIX)),
                 self.file("new", folded({**MIX, "main;run;join": 2800, "main;run;emit": 2200,
                                          "main;plan": 2100})))
        rows = self.json("diff", *sides, "--sort", "total")["functions"]
        self.assertEqual([row["name"] for row in rows],
                         ["run", "plan", "join", "emit", "main", "parse"])
        self.assertRegex(self.text("diff", *sides, "--sort", "total"), r"4,500 +5,000 +\+500 .*run")


class Elsewhere(Runs):
    def rules(self, budget, *words, status):
        report = self.json("check", "--budget", self.file("budget", budget), *words, status=status)
        return [(rule["name"], rule["ok"], rule["noise"]) for rule in report["rules"]]

    def test_a_budget_over_several_runs_allows_for_their_noise(self):
        sides = self.sides([folded(MIX, speed) for speed in SPEEDS],
                           [folded({**MIX, "main;plan": 4000}, speed * 1.2) for speed in SPEEDS])
        budget = "^p self <= +5%\nemit self <= +5%\nemit self <= 2520\n"
        expected = [("plan", False, False), ("emit", True, True), ("emit", True, False)]
        self.assertEqual(self.rules(budget, *sides, status=1), expected)
        self.assertEqual(self.rules(budget, "after", "--baseline", "before", status=1), expected)
        self.assertEqual(self.rules("emit self <= +5%", "after/0", "--baseline", "before/0",
                                    status=1), [("emit", False, False)])

    def test_calls_and_cost_per_call_in_a_budget(self):
        def runs(f, g):
            return [timed(f=(round(f[0] * speed), f[1]), g=(round(g[0] * speed), g[1]),
                          h=(round(9000 * speed), 1)) for speed in SPEEDS]
        sides = self.sides(runs((1000, 10), (1000, 10)), runs((2000, 20), (2000, 10)))
        self.assertEqual(self.rules("[fg]$ per-call <= +9%\n[fg]$ calls <= +9%", *sides, status=1),
                         [("a.A.g", False, False), ("a.A.f", False, False)])

    def test_history_finds_the_step_that_lasts_and_not_the_largest(self):
        for n, speed in enumerate([1, 2, 1, 1.1, 1, 1.2, 0.9, 1]):
            self.proftree("import", "-", "--db", "db", "--name", f"n{n}",
                          stdin=folded({**MIX, "main;plan": 2500 if n < 4 else 4000}, speed))
        [series] = self.json("history", "plan", "db")["functions"]
        self.assertEqual((series["shift"]["profile"], series["profiles"][1]["largest_step"]),
                         ("n4", True))
        self.assertAlmostEqual(series["shift"]["change"], 1500 * 5.1 / 4, delta=10)
        self.assertIn("No step stands out", self.text("history", "main", "db"))
