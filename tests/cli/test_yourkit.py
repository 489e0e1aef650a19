"""YourKit's call trees and method lists."""
from support import Case

MS = 10**6
TREE = '''"Call Tree","Time (ms)","Level"
"<All threads>","1500","1"
"pool Group: 'main' Native ID: 7","1500","2"
"a.App.main(String[], int)","1400","3"
"App.java:9 [Wall Time] a.Net.read()","1200","4"
"Net.java (native) a.Net.link()","200","5"
"Net.java:40","200","6"
'''
COSTS = {"a.App.main": (200 * MS, 1400 * MS, None), "a.Net.read": (1000 * MS, 1200 * MS, None),
         "a.Net.link": (200 * MS, 200 * MS, None), "[no stack]": (100 * MS, 100 * MS, None)}


class YourKit(Case):
    def test_threads_and_call_sites_are_no_functions(self):
        self.assertEqual(self.costs("-", "--strict", stdin=TREE), COSTS)
        self.assertEqual(self.json("top", "-", "--thread", "^pool", stdin=TREE)["total"], 1500 * MS)

    def test_through_a_spreadsheet(self):
        text = "Monday;;\n\n" + TREE.replace('","', ";").replace('"', "").replace(";1500", ";1.500")
        self.assertEqual(self.costs("-", "--strict", stdin=text), COSTS)

    def test_a_part_of_a_list_keeps_its_percents(self):
        drawn = ("| Method | Time (ms) | Own Time (ms) |\n| a.App.main() | 800  80% | 100 |\n"
                 "| a.Net.read() | 300  30% | 300 |\n")
        bare = '"Method","Time (ms)","Own Time (ms)"\n"a.App.main()","800","100"\n'
        for text, rest in (drawn, 600), (bare, 700):
            costs = self.costs("-", stdin=text)
            self.assertEqual((costs["[not in the text]"][0], costs["a.App.main"][1]),
                             (rest * MS, 800 * MS))

    def test_no_break_spaces(self):
        self.assertEqual(self.costs("-", "--strict", stdin=TREE.replace(" ", "\xa0")), COSTS)

    def test_drawn_tree(self):
        text = """Call tree (all threads together)
+-------------------------+---------------+
|          Name           |   Time (ms)   |
+-------------------------+---------------+
|  +---<All threads>      |  1,000 100 %  |
|    |                    |               |
|    +---a.App.main()     |    900  90 %  |
|    | |                  |               |
|    | +---a.Net.read()   |    400  40 %  |
|    +---a.Gc.run()       |    100  10 %  |
+-------------------------+---------------+
"""
        self.assertEqual(self.outline("-", "--strict", stdin=text), [
            (0, "a.App.main", 900 * MS), (1, "a.Net.read", 400 * MS), (0, "a.Gc.run", 100 * MS)])

    def test_overloads_in_a_list_are_not_counted_twice(self):
        text = ("Method,Time (ms),Own Time (ms)\n"
                "a.B.f(),10,< 0.1\na.B.f(int) B.java,10,4\na.B.g(),6,6\n")
        self.assertEqual(self.costs("-", stdin=text)["a.B.f"], (4 * MS, 10 * MS, None))

    def test_a_list_with_the_columns_of_a_tree(self):
        text = "Name,Time (ms),Own Time (ms),Level\na.B.f(),10,1,1\n"
        rest = "a.B.g(),9,3,{}\na.B.h(),6,6,{}\n"
        for more, fidelity in (("", "rounded"), (rest.format(1, 1), "flat"),
                               (rest.format(2, 3), "rounded")):
            top = self.json("top", "-", "--strict", stdin=text + more)
            self.assertEqual((top["total"], top["fidelity"]), (10 * MS, fidelity))
        self.assertEqual(self.outline("-", stdin=text + rest.format(2, 3)),
                         [(0, "a.B.f", 10 * MS), (1, "a.B.g", 9 * MS), (2, "a.B.h", 6 * MS)])

    def test_an_xml_list_with_no_description(self):
        text = ('<view><node name="a.B.f()" time_ms="10" own_time_ms="1"/>'
                '<node name="a.B.g()" time_ms="9" own_time_ms="9"/></view>')
        self.assertEqual(self.json("top", "-", stdin=text)["total"], 10 * MS)

    def test_a_list_needs_own_times(self):
        self.refused("top", "-", "--format", "yourkit", stdin="Method,Time (ms)\na.B.f(),10\n",
                     saying="no own times")

    def test_other_tables_are_refused(self):
        self.refused("top", "-", stdin="Name,Time (ms)\nlogin,10\n", saying="known format")
        self.refused("top", "-", "--format", "yourkit", stdin="a,b\n", saying="no header row")
