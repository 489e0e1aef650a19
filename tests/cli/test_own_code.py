"""Whose code a frame is, and the options that rest on that."""
from profiles import perf, trace
from support import Case

OWN = ["com.acme.Cart.add", "com/acme/Cart.add", "io.acme.Cart.add", "net/acme/Cart.add",
       "main.handle", "shop/cart.(*Cart).Add", "github.com/acme/shop.Add", "acme::Cart::add(int)",
       "std::vector<int> acme::sorted<int>(int)", "shop::cart::add::h4867309d69f27419", "parse_row",
       "select (app/db.py:7)", "render (views/cart.js:3)", "Shop!Shop.Cart.Add()", "Cart#add",
       "<shop::Cart as core::clone::Clone>::clone", "<u8 as shop::Price>::of", "__solver_MOD_row"]
OTHER = {
    "[runtime]": [
        "java.util.HashMap.get", "jdk/internal/misc/Unsafe.copy", "scala.Option.map",
        "runtime.mallocgc", "encoding/json.(*Decoder).Decode", "reflect.Value.grow", "io.Copy",
        "std::vector<int>::push_back(int)", "void std::sort<int*>(int*, int*)", "_ZNSt6vectorIiE",
        "<alloc::vec::Vec<T> as core::clone::Clone>::clone", "malloc", "__memcpy_avx2", "puts@plt",
        "deepcopy (copy.py:172)", "dumps (/usr/lib/python3.11/json/__init__.py:231)",
        "emit (node:events:5)", "System.Linq!System.Linq.Enumerable.Sum()", "Array#each",
        "<A as core::slice::cmp::SliceOrd>::compare", "<u64>::pow", "<&mut core::fmt::X>::pad",
        "__gthread_mutex_lock", "__introsort_loop<Row*, main()::<lambda()> >", "a.A$$Lambda.run"],
    "[library]": [
        "org.springframework.Bean.get", "com.fasterxml.jackson.Mapper.read", "boost::regex::match",
        "tokio::runtime::run", "golang.org/x/text.Map", "get (django/db/query.py:9)",
        "f (/srv/venv/lib/python3.11/site-packages/x/y.py:1)", "map (node_modules/lodash/map.js:1)",
        "Newtonsoft.Json.Reader.Read", "ActiveRecord::Base#save"],
    "[kernel]": ["vfs_read_[k]", "entry_SYSCALL_64;ksys_read;ext4_file_read_iter"],
}
WALL = ("java.lang.Thread.run;java.util.concurrent.ThreadPoolExecutor.getTask;"
        "jdk.internal.misc.Unsafe.park 70\n"
        "a.Job.run;java.lang.Thread.sleep 10\na.Job.run;a.Job.add;java.util.HashMap.put 20\n")


class OwnCode(Case):
    def selfs(self, text, *flags):
        return {name: cost[0] for name, cost in self.costs("-", *flags, stdin=text).items()
                if cost[0]}

    def test_the_guess_knows_each_language(self):
        for name in OWN:
            self.assertEqual(self.selfs(f"{name} 3\n", "--mine"), {name: 3})
        for bucket, names in OTHER.items():
            text = "".join(f"{name} 1\na.Own.f;{name} 2\n" for name in names)
            self.assertEqual(self.selfs(text, "--mine"),
                             {bucket: len(names), "a.Own.f": 2 * len(names)})

    def test_a_callback_stays_under_its_own_caller(self):
        text = "a.A.main;java.util.List.sort;a.A.compare;java.lang.String.length 5\n"
        self.assertEqual(self.outline("-", "--mine", stdin=text),
                         [(0, "a.A.main", 5), (1, "a.A.compare", 5)])

    def test_modules_and_their_paths_tell(self):
        text = "".join(f"app 1 1.{n}: 1 cycles:\n\t1a {name} ({module})\n\t1b main (/opt/app)\n\n"
                       for n, (name, module) in enumerate([
                           ("inflate", "/usr/lib/libodd.so.1"), ("mix", "/opt/libmine.so"),
                           ("fault", "[kernel.kallsyms]"), ("atoi", "/opt/libc.so.6")]))
        self.assertEqual(self.selfs(text, "--mine"), {"main": 3, "mix": 1})
        self.assertEqual(self.selfs(text, "--hide-module", "^/usr/|kernel"),
                         {"main": 2, "mix": 1, "atoi": 1})
        self.assertEqual(self.selfs(text, "--mine", "--app", "libodd"),
                         {"inflate": 1, "[library]": 3})
        self.assertIn("taken to be app and libmine.so; --app", self.text("top", "-", "--mine",
                                                                         stdin=text))

    def test_c_beside_a_script_and_headers_without_folders_are_not_the_users(self):
        for own, other in ("shop.jl", "src/gc-stock.c"), ("shop.cpp", "new_allocator.h"):
            text = (f"events: Ir\nfl={own}\nfn=grow\n1 2\ncfl={other}\ncfn=f\ncalls=1 1\n1 5\n"
                    f"fl={other}\nfn=f\n1 5\n")
            self.assertEqual(self.selfs(text, "--mine"), {"grow": 7})

    def test_built_in_functions_of_a_python_trace_are_not_the_users(self):
        text = trace(("t", "find (app.py:4)", 0, 10), ("t", "sqlite3.Cursor.fetchone", 1, 8))
        self.assertEqual(self.selfs(text, "--mine"), {"find (app.py:4)": 10000})

    def test_a_python_pool_is_idle_unless_it_runs_a_task(self):
        worker = "_worker (concurrent/futures/thread.py:81)"
        text = f"{worker} 7\n{worker};dumps (json/__init__.py:2) 3\n"
        self.assertEqual(self.selfs(text, "--mine"), {"[idle]": 7, "[runtime]": 3})

    def test_hide_file(self):
        text = "fl=a.c\nfn=main\n1 2\ncfl=b.c\ncfn=f\ncalls=1 1\n1 5\nfl=b.c\nfn=f\n1 5\n"
        self.assertEqual(self.selfs("events: Ir\n" + text, "--hide-file", r"^b\.c$"), {"main": 7})

    def test_what_matches_nothing_is_an_error(self):
        for flag in "--app", "--hide-file", "--hide-module":
            self.refused("top", "-", flag, "zzz", stdin="a;b 1\n", saying=f"{flag} 'zzz' matches")

    def test_idle_stacks(self):
        self.assertEqual(self.selfs(WALL, "--mine"),
                         {"[idle]": 70, "a.Job.run": 10, "a.Job.add": 20})
        self.assertEqual(self.selfs(WALL, "--busy"),
                         {"java.lang.Thread.sleep": 10, "java.util.HashMap.put": 20})
        text = self.text("summary", "-", stdin=WALL)
        self.assertIn("Idle threads, 70.0% of the total, are set aside", text)
        self.assertNotIn("getTask", text)
        report = self.json("summary", "-", stdin=WALL)
        self.assertEqual((report["total"], report["idle"], report["functions"][0]["self"]),
                         (100, 70, 70))

    def test_on_a_processor_a_wait_is_work(self):
        text = perf((0, "app", "main;epoll_wait"), (1, "app", "main;work"))
        self.assertEqual(self.json("top", "-", "--busy", stdin=text)["total"], 2_000_000)

    def test_every_large_branch_is_opened_to_what_the_own_code_calls(self):
        chain = ";".join(f"java.a.B.f{n}" for n in range(9))
        text = (f"t.T.run;t.A.serve;java.a.Map.get;java.a.Map.hash 55\n"
                f"t.T.run;{chain};t.B.export;java.a.Regex.match;{chain} 30\n"
                + "".join(f"t.T.run;t.A.serve;t.A.leaf{n} 3\n" for n in range(5)))
        tree = self.text("summary", "-", stdin=text).split("Hot path")[1].split("Functions by")[0]
        self.assertRegex(tree, r"(?s)serve.*Map.get.*\.\.\. \d frames\n.*B.export\n.*Regex.match")
        self.assertNotIn("Map.hash", tree)


class ShownNames(Case):
    def test_a_name_as_it_is_shown_is_a_pattern(self):
        names = ["a.Pattern$Slice.match", "main.(*T).run", "ns::Map<int, int>::find(int)",
                 "<ops::Range<T> as iter::Step>::next"]
        text = "".join(f"{name} 1\n" for name in names)
        for name, shown in [*zip(names, names), (names[2], "Map<…>::find(…)"),
                            (names[0], "…$Slice.match"), (names[3], "<…Range<T> as …>::next")]:
            self.assertEqual(list(self.functions("-", "--focus", shown, stdin=text)), [name])

    def test_a_pattern_that_matches_is_never_taken_literally(self):
        self.assertEqual(list(self.functions("-", "--focus", "a+b", stdin="aab 1\nxa+b 1\n")),
                         ["aab"])
        self.refused("top", "-", "--focus", "(x", stdin="a;b 1\n", saying="bad pattern")

    def test_so_is_a_thread(self):
        text = trace(("pool[1]", "f", 0, 1), ("other", "f", 0, 2))
        self.assertEqual(self.json("top", "-", "--thread", "pool[1]", stdin=text)["total"], 1000)

    def test_namesakes_keep_the_folders_that_tell_them_apart(self):
        text = "events: Ir\n" + "".join(f"fl=/srv/{app}/models.py\nfn=save\n1 {cost}\n"
                                        for app, cost in [("cart", 2), ("user", 1)])
        self.assertRegex(self.text("top", "-", stdin=text),
                         r"save \(cart/models.py\)\n.*save \(user/models.py\)")
        self.assertEqual(self.json("top", "-", "--focus", "save (user/models.py)",
                                   stdin=text)["total"], 1)
