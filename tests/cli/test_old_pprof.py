"""The formats that came before pprof's protobuf are named, with the way to convert them."""
import struct

from support import Case

HOW = "go tool pprof -proto -output=out.pb.gz PROGRAM FILE"
STACK = "@ 0x4a1b2c 0x43f1a1\n#\t0x4a1b2b\tmain.grind+0x2b\t/mill/main.go:12\n\n"


class OldPprof(Case):
    def test_gperftools_cpu_profile(self):
        words = (0, 3, 0, 10000, 0, 5, 2, 0x401000, 0x402000, 0, 1, 0)
        for layout in ("<12Q", ">12Q", "<12I", ">12I"):
            content = struct.pack(layout, *words) + b"00400000-00403000 r-xp 0 00:00 7 /mill\n"
            with self.subTest(layout):
                self.refused("top", "-", stdin=content, saying=f"gperftools; .*{HOW}")

    def test_text_profiles(self):
        for text in ("heap profile: 1: 64 [2: 128] @ heap/1048576\n1: 64 [2: 128] ",
                     "heap profile:      1:   64 [     2:  128] @ heapprofile\n1: 64 [2: 128] ",
                     "--- heapz 1 ---\nformat = java\nresolution = bytes\n64 1 ",
                     "--- contention:\ncycles/second=1000000000\n2000 1 ",
                     "--- contentionz 1 ---\ncycles/second = 1000000000\n2000 1 ",
                     "--- mutex:\ncycles/second=1000000000\nsampling period=1\n2000 1 ",
                     "--- threadz 1 ---\n\n--- Thread 7f (name: mill/12) stack: ---\n",
                     "threadcreate profile: total 3\n3 "):
            with self.subTest(text):
                self.refused("top", "-", stdin=text + STACK, saying=f"old text format; .*{HOW}")

    def test_stacks_that_start_alike_are_read(self):
        self.assertEqual(self.costs("-", stdin="heap profile;f 3\n")["f"], (3, 3, None))
