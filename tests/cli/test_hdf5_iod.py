"""Debug logs of HDF5's IOD plugin."""
from support import Case

DATASET = 0x40000000000000AB
CLIENT = [
    ("Evict object a1 at tr 4 axe id 9", "Evict object", "a1"),
    ("Read Context Persist, version 5, axe id 9", "Read Context Persist", "version 5"),
    ("Transaction Abort, tr 4, axe id 9", "Transaction Abort", "tr 4"),
    ("Transaction Set Dependency, 4 on 3 axe id 9", "Transaction Set Dependency", "tr 4"),
    ("Transaction Skip, tr 4 count 2,, axe id 9", "Transaction Skip", "tr 4"),
    ("File Create my file.h5 IOD ROOT ID 0, axe id 9", "File Create", "my file.h5"),
    ("File Close Root ID 16 axe id 9", "File Close", "10"),
    ("Group Create g1, IOD ID 7, axe id 9", "Group Create", "g1"),
    ("Datatype Commit t1 IOD ID 7, axe id 9", "Datatype Commit", "t1"),
    ("Map Open m1 LOC ID 7, axe id 9", "Map Open", "m1"),
    (f"Attribute Write IOD ID {2**64 - 1}, axe id 9", "Attribute Write", "f" * 16),
    ("Anon Dataset Create IOD ID 26, axe id 9", "Anon Dataset Create", "1a"),
    ("View Create at IOD ID 27, axe id 9", "View Create", "1b"),
    ("Attribute Exists loc g1 name units, axe id 9", "Attribute Exists", "units"),
    ("Attribute Rename old to new LOC ID 7, axe id 9", "Attribute Rename", "old"),
    ("Object get_info axe 9: g1/d ID 7", "Object get_info", "g1/d"),
    (f"Named Datatype open by token 9: ID {DATASET}", "Named Datatype open by token",
     f"{DATASET:x}"),
    ("Dataset open by token 9: ID 4000000000000012", "Dataset open by token", "4000000000000012"),
    ("Dataset Set Extent (rank 1 size 8), axe id 9", "Dataset Set Extent", None),
    ("MAP Get count, axe id 9", "MAP Get count", None),
    ("MAP set, value size 4, axe id 9", "MAP set", None),
    ("Link Create Soft axe id 9", "Link Create Soft", None),
]
SERVER = [
    ("Snapshot nightly with Read Context 5", "Snapshot", "version 5"),
    ("Acquire LAST Read Context", "Acquire LAST Read Context", None),
    ("Transaction Set_Dependency 4 on 3", "Transaction Set_Dependency", "tr 4"),
    ("Transaction Skip 2 starting at 4", "Transaction Skip", "tr 4"),
    ("Evict Object (OID a1 OH 8) replica tag b2", "Evict Object", "a1"),
    ("Start Map Get Key -3 on OH 8 OID a1", "Start Map Get", "a1"),
    ("Start View create on OID a1", "Start View create", "a1"),
    ("Start Object Open by token = a1", "Start Object Open by token", "a1"),
    ("Start attribute create units at 8 with ID a1 b2", "Start attribute create", "units"),
    ("Start attribute open units at g1 (OH 8 ID a1)", "Start attribute open", "units"),
    ("Start Object Get Info on g1 (OH 8 ID a1)", "Start Object Get Info", "g1"),
    ("Start file create f.h5 with MDKV a1 with attrKV b2", "Start file create", "f.h5"),
    ("Start link Exists for g1 on CV 5", "Start link Exists", "g1"),
    ("Start link Remove g1 at (8, 9)", "Start link Remove", "g1"),
    ("Start attribute Remove units", "Start attribute Remove", "units"),
    ("Start attribute Rename old to new", "Start attribute Rename", "old"),
    ("Start attribute Exists g1/d/units on CV 5", "Start attribute Exists", "g1/d"),
    ("Link Get_val on link g1", "Link Get_val", "g1"),
    ("Start map get_count ", "Start map get_count", None),
    ("Start map Close 8 9", "Start map Close", None),
    ("Start dataset Set Extent on 8", "Start dataset Set Extent", None),
]
OPERATION = "Dataset Read, axe id 1\n"


class Hdf5Iod(Case):
    def test_every_shape_of_operation(self):
        shapes = CLIENT + [(line, name + " (server)", what) for line, name, what in SERVER]
        found = {}
        for depth, name, _ in self.outline("-", stdin="".join(row[0] + "\n" for row in shapes)):
            if depth == 0:
                operation = name
            found[operation] = name if depth else None
        self.assertEqual(found, {name: what for _, name, what in shapes})

    def test_other_lines_are_skipped_and_counted(self):
        others = ("Done with Evict\nTransaction 4 already discarded\nStart the engines\n"
                  "Operation 9 Dependencies: 7 8\n")
        info = self.json("info", "-", "--strict", stdin=OPERATION * 2 + others)
        self.assertEqual((info["total"], info["counts"]["skipped_lines"]), (2, 4))

    def test_a_client_line_of_no_known_shape_is_not_lost_silently(self):
        info = self.json("info", "-", stdin=OPERATION + "Dataset Juggle, axe id 2\n")
        self.assertRegex(info["warnings"][0], "no known operation")

    def test_no_break_spaces(self):
        text = OPERATION + OPERATION.replace(" ", "\u00a0")
        self.assertEqual(self.costs("-", stdin=text), {"Dataset Read": (2, 2, 2)})

    def test_a_run_of_failure_lines_is_one_fault_named_by_its_first_message(self):
        faults = {
            "can't finish transaction -1 (Not permitted).\ncan't finish transaction":
                "can't finish transaction",
            "can't acquire read context. -2 (No entry).\nFailed to Acquire Read context":
                "can't acquire read context",
            "-3 (No process).\nobject is not of a known type": "object is not of a known type",
            "H5VLiod_trans.c:40\t-4 (Interrupted). --- can't evict object": "can't evict object",
            "Retry failed.. -5 (I/O).": "Retry failed",
            "ret: -6 error: No device": "[no message]",
            "FAILED link get_info, no such link": "FAILED link get_info",
            "Errrr.. Network transfer Data corruption. expecting 1, got 2":
                "Errrr.. Network transfer Data corruption",
            "DSET open FAILED\nOperation Failed!": "DSET open FAILED",
        }
        text = "".join(OPERATION + lines + "\n" for lines in faults)
        self.assertEqual(self.costs("-", "--metric", "failures", stdin=text),
                         {name: (1, 1, 1) for name in faults.values()})
        self.assertIn("-4 (Interrupted)", self.text("info", "-", stdin=text))

    def test_another_log_is_refused(self):
        text = "Start file transfer now\nFailed to connect.\nStart file transfer again\n"
        self.refused("top", "-", stdin=text, saying="not a profile of a known format")
        self.refused("top", "-", "--format", "hdf5-iod", stdin="can't go on\n",
                     saying="found no operation")
