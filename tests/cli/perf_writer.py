"""Writes perf.data, as perf_event_open(2) lays out the records."""
import struct
from typing import NamedTuple

IP, TID, TIME, ADDRESS, READ, CHAIN, ID, CPU, PERIOD = (1 << bit for bit in range(9))
RAW, BRANCHES, REGISTERS, STACK = (1 << bit for bit in range(10, 14))
IDENTIFIER = 1 << 16
USUAL = IDENTIFIER | IP | TID | TIME | CHAIN | CPU | PERIOD
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512
ROUND = struct.pack("<IHH", 68, 0, 8)


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def sized(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


class Event(NamedTuple):
    """Its id is its place in the recording's list, counted from 1."""
    name: str = "cpu-clock"
    fields: int = USUAL
    kind: int = 1
    period: int = 1
    read_format: int = 0

    def attr(self):
        sample_id_all, no_user_chain = 1 << 18, (1 << 22 if self.fields & STACK else 0)
        return struct.pack("<II5Q32xQ40x", self.kind, 128, 0, self.period, self.fields,
                           self.read_format, sample_id_all | no_user_chain, 0xff0fff)


class Recording:
    """Each record is a microsecond after the one before, unless it is given a time."""

    def __init__(self, *events, arch="x86_64"):
        self.events, self.arch = events or (Event(),), arch
        self.records, self.build_ids, self.now = [], [], 10**9

    def tick(self, time):
        self.now = time or self.now + 1000
        return self.now

    def add(self, kind, body, misc=0, time=None):
        values = {TID: 0, TIME: self.tick(time), ID: 1, CPU: 0, IDENTIFIER: 1}
        end = words(*(value for bit, value in values.items() if self.events[0].fields & bit))
        self.records.append(record(kind, body + end, misc))
        return self

    def comm(self, name, pid=7, tid=None):
        return self.add(3, struct.pack("<ii", pid, tid or pid) + padded(name))

    def fork(self, pid, parent, tid=None):
        return self.add(7, struct.pack("<iiiiQ", pid, parent, tid or pid, parent, 0))

    def mmap(self, path, start, size, offset=0, pid=7, mode=USER, inode=0, time=None):
        body = struct.pack("<ii3Q8xQ8xII", pid, pid, start, size, offset, inode, 5, 2)
        return self.add(10, body + padded(str(path)), mode, time)

    def build_id(self, path, digits, mode=USER):
        body = struct.pack("<i20sB3x", -1, bytes.fromhex(digits), len(digits) // 2)
        self.build_ids.append(record(67, body + padded(str(path)), mode | 1 << 15))
        return self

    def sample(self, *chain, period=1, pid=7, tid=None, cpu=0, event=1, time=None, counts=b"",
               more=b""):
        """The chain is leaf first, and the user's unless it starts with a context."""
        chain = chain if not chain or chain[0] == IN_KERNEL else (IN_USER, *chain)
        parts = {IDENTIFIER: words(event), IP: words(chain[1] if chain else 0),
                 TID: struct.pack("<ii", pid, tid or pid), TIME: words(self.tick(time)),
                 ADDRESS: words(0), ID: words(event), CPU: words(cpu), PERIOD: words(period),
                 READ: counts, CHAIN: words(len(chain), *chain)}
        fields = self.events[min(event, len(self.events)) - 1].fields
        body = b"".join(part for bit, part in parts.items() if fields & bit)
        self.records.append(record(9, body + more, KERNEL if IN_KERNEL in chain else USER))
        return self

    def round(self):
        self.records.append(ROUND)
        return self

    def features(self):
        names = b"".join(event.attr() + struct.pack("<I", 1) + sized(event.name) + words(number)
                         for number, event in enumerate(self.events, 1))
        return {6: sized(self.arch), 12: struct.pack("<II", len(self.events), 128) + names}

    def pipe(self):
        events = [record(64, event.attr() + words(number))
                  for number, event in enumerate(self.events, 1)]
        features = [record(80, words(bit) + body) for bit, body in self.features().items()]
        return b"".join([b"PERFILE2", words(16), *events, *features, *self.build_ids,
                         *self.records, ROUND])

    def file(self):
        count, data = len(self.events), b"".join(self.records)
        table = b"".join(event.attr() + words(104 + 8 * index, 8)
                         for index, event in enumerate(self.events))
        start = 104 + 8 * count + len(table)
        features = {2: b"".join(self.build_ids), **self.features()}
        place, index = start + len(data) + 16 * len(features), b""
        for body in features.values():
            index += words(place, len(body))
            place += len(body)
        header = words(104, 144, 104 + 8 * count, len(table), start, len(data), 0, 0,
                       sum(1 << bit for bit in features), 0, 0, 0)
        return b"".join([b"PERFILE2", header, words(*range(1, count + 1)), table, data, index,
                         *features.values()])
