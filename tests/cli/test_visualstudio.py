"""Visual Studio's CallTreeSummary.csv."""
from support import Case

MS = 10**6
RELATIVE = ("Level;Function Name;Number of Calls;Elapsed Inclusive Time %;Elapsed Exclusive Time %;"
            "Avg Elapsed Inclusive Time;Avg Elapsed Exclusive Time\n"
            "0;App.exe;0;100,00;0,00;0,00;0,00\n"
            "1;App.Main(string[]);2;100,00;75,00;5.000,00;3.749,90\n"
            "2;App.Get();1.000.000;25,00;25,00;0,00;0,00\n"
            "2;App.Exit();1;0,00;0,00;0,20;0,20\n")


class VisualStudio(Case):
    def test_each_time_comes_from_the_finer_of_percent_and_average(self):
        self.assertEqual(self.costs("-", "--strict", stdin=RELATIVE), {
            "App.Main": (7499800000, 10000 * MS, 2), "App.Get": (2500 * MS, 2500 * MS, 10**6),
            "App.Exit": (200000, 200000, 1)})

    def test_columns_of_times_are_preferred(self):
        text = ("Function Name,Level,Elapsed Inclusive Time,Elapsed Exclusive Time,Module Name\n"
                'a.exe,0,"1,500.25",0.00,\nns::f(int),1,"1,500.25","1,500.25",a.exe\n')
        row = self.functions("-", stdin=text)["ns::f(int)"]
        self.assertEqual((row["self"], row["module"]), (1500250000, "a.exe"))

    def test_no_costs(self):
        self.refused("top", "-", stdin="Level,Function Name,Elapsed Inclusive Time %\n1,f,100\n",
                     saying="no column to take costs from")
        self.refused("top", "-", stdin=RELATIVE.replace("5.000,00", "0,00"), saying="are all 0")

    def test_a_part_keeps_its_percents(self):
        sampled = ("Level,Function Name,Inclusive Samples,Exclusive Samples,Inclusive Samples %\n"
                   "2,parse,500,100,25.00\n3,decode,400,400,20.00\n")
        timed = sampled.replace("Inclusive Samples", "Elapsed Inclusive Time").replace(
            "Exclusive Samples", "Elapsed Exclusive Time")
        relative = RELATIVE[:RELATIVE.index("1;")] + "1;App.Main();2;40,00;40,00;500,00;500,00\n"
        for text, whole, rest in ((sampled, 2000, 1500), (timed, 2000 * MS, 1500 * MS),
                                  (relative, 2500 * MS, 1500 * MS)):
            report = self.json("top", "-", stdin=text)
            first = report["functions"][0]
            self.assertEqual((report["total"], first["name"], first["self"]),
                             (whole, "[not in the text]", rest))
