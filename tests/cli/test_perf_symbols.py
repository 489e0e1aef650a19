"""perf.data over programs that are compiled here. binutils and backtrace(3) give the answers."""
import os
import platform
import re
import shutil
import subprocess
import unittest

from cli.perf_writer import REGISTERS, STACK, USUAL, Event, Recording, words
from support import PLAIN_PROGRAM, Case

BASE = 0x550000000000
SHOP = """\
#include <stdio.h>
volatile int sum;
static inline __attribute__((always_inline)) void add(int price)
{
    sum += price;
}
static inline __attribute__((always_inline)) void weigh(int price)
{
    add(price * sum);
    puts("weighed");
}
void pay(int) __asm__("_ZN4shop4Till3payEi");
void pack(int) __asm__("_ZN4shop4pack17h0123456789abcdefE");
void ship(int) __asm__("_RNvCs1234_4shop4ship");
__attribute__((noinline)) void pay(int price) { weigh(price); sum++; }
__attribute__((noinline)) void pack(int price) { sum -= price; }
__attribute__((noinline)) void ship(int price) { sum ^= price; }
int main(int count, char **words)
{
    pay(count);
    weigh(**words);
    return sum;
}
"""
# A signal's handler, below libc's qsort, prints what the kernel would put in a sample.
SNAPSHOT = """\
#define _GNU_SOURCE
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
extern char *__libc_stack_end;
static void handle(int signal)
{
    static ucontext_t state;
    static char stack[60000];
    void *frames[99];
    int size = 0, depth = backtrace(frames, 99);
    getcontext(&state);
    greg_t *r = state.uc_mcontext.gregs;
    for (volatile char *at = (char *)r[REG_RSP]; at < __libc_stack_end; at++)
        stack[size++] = *at;
    printf("%lld %lld %lld %lld\\n", r[REG_RBX], r[REG_RBP], r[REG_RSP], r[REG_RIP]);
    printf("%lld", r[REG_RIP]);
    for (int i = 1; i < depth; i++)
        printf(" %ld", (long)frames[i]);
    for (int i = 0; i < size; i++)
        printf("%s%02x", i ? "" : "\\n", stack[i] & 255);
    putchar('\\n');
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(maps)) != EOF;)
        putchar(c);
    exit(0);
}
static int compare(const void *a, const void *b) { return raise(SIGUSR1) + 1; }
int main(int count, char **words)
{
    int items[count + 1];
    signal(SIGUSR1, handle);
    qsort(items, 2, sizeof *items, compare);
    return items[0];
}
"""


@unittest.skipUnless(platform.machine() == "x86_64", "the programs are read as x86-64")
class PerfSymbols(Case):
    def tool(self, command):
        return subprocess.run(command, shell=True, cwd=self.scratch, check=True, text=True,
                              capture_output=True).stdout

    def build(self, flags="-g", source=SHOP):
        self.file("shop.c", source)
        self.tool(f"gcc -O1 -fPIE -pie -Wl,--build-id {flags} shop.c -o shop")
        self.program = self.scratch / "shop"
        self.id = "".join(re.findall(r"Build ID: (\w+)", self.tool("readelf -n shop")))
        self.symbols = {name: int(address, 16) for address, name in
                        re.findall(r"^(\w+) <(.*)>:$", self.tool("objdump -d shop"), re.M)}

    def recording(self, path=None, with_id=True):
        """Maps the code as the loader does. Addresses are BASE and those of objdump."""
        offset, start, size = (int(number, 16) for number in re.search(
            r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", self.tool("readelf -lW shop")).groups())
        recording = Recording().mmap(path or self.program, BASE + start, size, offset,
                                     inode=self.program.stat().st_ino)
        return recording.build_id(path or self.program, self.id) if with_id else recording

    def in_main(self, *args, **how):
        content = self.recording(*args, **how).sample(BASE + self.symbols["main"]).file()
        return self.file("in.data", content)

    def test_inlined_frames_and_lines_are_those_of_addr2line(self):
        for flags in "-g", "-gdwarf-4 -no-pie", "-g -gz", "-g -gsplit-dwarf":
            self.build(flags.replace("-gsplit-dwarf", ""))
            code = self.tool("objdump -d --disassemble=main shop")
            addresses = re.findall(r"^ +(\w+):\t.*\t", code, re.M)
            answers = self.tool("addr2line -aifse shop " + " ".join(addresses))
            self.build(flags)
            recording, expected = self.recording(), {}
            for number, answer in enumerate(answers.split("0x")[1:]):
                recording.sample(BASE + int(addresses[number], 16), period=1 << number)
                for depth, (name, line) in enumerate(re.findall(r"(\w+)\nshop.c:(\d+)", answer)):
                    own, total = expected.get((name, int(line)), (0, 0))
                    expected[name, int(line)] = own + ((not depth) << number), total + (1 << number)
            rows = self.json("lines", ".", "-", "-n", 0, stdin=recording.file())["lines"]
            self.assertIn(("add", 5), expected)
            self.assertEqual({(row["name"], row["line"]): (row["self"], row["total"])
                              for row in rows}, expected, flags)
            self.assertEqual({row["file"] for row in rows}, {str(self.scratch / "shop.c")})

    @unittest.skipUnless(shutil.which("g++"), "needs g++")
    def test_what_has_no_linkage_name_is_named_by_its_scopes(self):
        self.build("-g -x c++", "volatile int sum;\n"
                   "namespace lib { template <class F> inline void run(F f) { f(); } }\n"
                   "int main() { lib::run([] { sum = 1; }); }\n")
        names = set(self.costs(self.in_main()))
        self.assertEqual({name.split("<")[0] for name in names},
                         {"main", "lib::run", "main::{lambda}::operator()"})

    def test_names_are_demangled_and_stubs_are_named(self):
        for flags in "", "-fcf-protection -Wl,-z,ibtplt":
            self.build(flags)
            recording = self.recording()
            for name, address in self.symbols.items():
                if name.startswith(("_Z", "_R")) or name == "puts@plt":
                    recording.sample(BASE + address)
            self.assertEqual(set(self.functions("-", stdin=recording.file())),
                             {"shop::Till::pay", "shop::pack", "shop::ship", "puts@plt"})

    def lines(self, *args, **how):
        rows = self.json("lines", ".", *args, **how)["lines"]
        return [(row["name"], row["line"]) for row in rows]

    def test_debug_files(self):
        for flags, place in (("-g", "root/usr/lib/debug/.build-id/{:.2}/{}.debug"),
                             ("-g -Wl,--build-id=none", "root/opt/.debug/shop.debug")):
            self.build(flags)
            data = self.in_main("/opt/shop", with_id=False)
            place = place.format(self.id, self.id[2:])
            self.tool("objcopy --only-keep-debug shop shop.debug; mkdir -p root/opt; "
                      "objcopy --strip-all --add-gnu-debuglink=shop.debug shop root/opt/shop")
            self.file(place, b"\x7fELF and no more")
            self.assertRegex(self.json("info", data, "--symfs", "root")["notes"][-1],
                             r"100.0% .* without symbols \(/opt/shop\)")
            self.file(place, (self.scratch / "shop.debug").read_bytes())
            self.assertEqual(self.lines(data, "--symfs", "root"), [("main", 19)])
        self.tool("echo changed >>root/opt/.debug/shop.debug")
        self.assertEqual(list(self.functions(data, "--symfs", "root")), ["[shop]"])

    def test_another_build_is_not_used_but_the_cached_one_is(self):
        self.build()
        data = self.in_main()
        cached = f"home/.debug/.build-id/{self.id[:2]}/{self.id[2:]}/elf"
        self.file(cached, self.program.read_bytes())
        self.build(source="\n" + SHOP.replace("weighed", "another"))
        self.assertEqual(list(self.functions(data)), ["[shop]"])
        self.assertRegex(self.json("info", data)["warnings"][0], "100.0% .*build id differs.*shop")
        self.assertEqual(self.lines(data, "--strict", env={"HOME": "home"}), [("main", 19)])

    def test_without_a_build_id_a_newer_file_is_doubted(self):
        self.build()
        data = self.in_main(with_id=False)
        info = self.json("info", data)
        self.assertEqual(info["warnings"] + info["notes"], [])
        self.assertRegex(self.json("info", "-", stdin=data.read_bytes())["notes"][0], "be checked")
        os.utime(data, (1, 1))
        self.assertRegex(self.json("info", data)["warnings"][0], "changed after the recording")

    def test_a_named_pipe_is_no_binary(self):
        self.build()
        os.mkfifo(self.scratch / "pipe")
        self.assertEqual(list(self.functions(self.in_main(self.scratch / "pipe"))), ["[pipe]"])

    def test_nothing_is_linked_that_asks_a_debuginfod_server(self):
        """In elfutils, only libdwfl does."""
        imported = self.tool(f"nm -Du '{PLAIN_PROGRAM}'")
        self.assertIn("dwarf_begin_elf", imported)
        self.assertNotRegex(imported, r"\b(dwfl_|debuginfod_)")

    def test_unwinding_finds_the_stack_of_backtrace(self):
        self.build("-g -O2 -fomit-frame-pointer", SNAPSHOT)
        registers, frames, stack, maps = self.tool("./shop").split("\n", 3)
        bx, bp, sp, ip = (int(number) % 2**64 for number in registers.split())
        stack = bytes.fromhex(stack)

        def recorded(event, *chain, **how):
            recording = Recording(event)
            for *numbers, path in re.findall(r"^(\w+)-(\w+) r-xp (\w+) .* (/.*)", maps, re.M):
                start, end, offset = (int(number, 16) for number in numbers)
                recording.mmap(path, start, end - start, offset)
            return recording.sample(*chain, **how).file()

        def copied(size):
            state = words(2, 0, bx, 0, 0, 0, 0, bp, sp, ip, *[0] * 11)
            return recorded(Event(fields=USUAL + REGISTERS + STACK),
                            more=state + words(size) + stack[:size] + words(size))

        def names(content):
            return [name for _, name, _ in self.outline("-", stdin=content)]

        expected = names(recorded(Event(), *map(int, frames.split())))
        self.assertEqual([name for name in expected if name in self.symbols],
                         ["_start", "main", "compare", "handle"])
        whole, short = copied(len(stack) // 8 * 8), copied(len(stack) // 8 * 8 - 160)
        self.assertEqual(names(whole), expected)
        self.assertNotRegex(self.text("info", "-", stdin=whole), "(truncated|broken) stacks")
        part = names(short)
        self.assertEqual((part, "_start" in part), (expected[-len(part):], False))
        self.assertEqual(self.json("info", "-", stdin=short)["counts"]["truncated stacks"], 1)
