"""Writes small JFR chunks, for what a JVM cannot be made to record on demand."""
import struct

SECOND = 10**9
# A field is "name:type", then * for a pool key, [] for an array, and @UNIT for a timespan.
COMMON = "startTime:long eventThread:java.lang.Thread* stackTrace:StackTrace*"
TIMED = COMMON + " duration:long@TICKS"
SAMPLE = "startTime:long sampledThread:java.lang.Thread* stackTrace:StackTrace* state:State*"
TYPES = {
    **dict.fromkeys("boolean int long float double java.lang.String jdk.jfr.Timespan".split(), ""),
    "Symbol": "string:java.lang.String",
    "State": "name:java.lang.String",
    "jdk.types.FrameType": "description:java.lang.String",
    "ClassLoader": "name:Symbol*",
    "java.lang.Class": "classLoader:ClassLoader* name:Symbol*",
    "Method": "type:java.lang.Class* name:Symbol* descriptor:Symbol*",
    "StackFrame": "method:Method* lineNumber:int type:jdk.types.FrameType*",
    "StackTrace": "truncated:boolean frames:StackFrame[]",
    "java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String "
                        "javaThreadId:long virtual:boolean",
    "jdk.ExecutionSample": SAMPLE,
    "jdk.NativeMethodSample": SAMPLE,
    "profiler.WallClockSample": SAMPLE + " samples:int timeSpan:long@TICKS",
    "jdk.CPUTimeSample": COMMON + " failed:boolean samplingPeriod:long@TICKS biased:boolean",
    "jdk.CPUTimeSamplesLost": "startTime:long lostSamples:int",
    "jdk.DataLoss": "startTime:long amount:long",
    "jdk.MethodTrace": TIMED + " method:Method*",
    "jdk.MethodTiming": "startTime:long method:Method* invocations:long minimum:long@TICKS "
                        "average:long@TICKS maximum:long@TICKS",
    "jdk.ObjectAllocationSample": COMMON + " weight:long objectClass:java.lang.Class*",
    "jdk.ObjectAllocationInNewTLAB": COMMON + " allocationSize:long tlabSize:long",
    "jdk.ObjectAllocationOutsideTLAB": COMMON + " allocationSize:long",
    "profiler.Malloc": COMMON + " size:long",
    "profiler.LiveObject": COMMON + " allocationSize:long allocationTime:long",
    **dict.fromkeys(["profiler.NativeLock", "jdk.SystemGC", "jdk.ZAllocationStall"], TIMED),
    "jdk.JavaExceptionThrow": COMMON + " thrownClass:java.lang.Class*",
    "jdk.ExceptionStatistics": "startTime:long throwables:long",
    "jdk.ThreadPark": TIMED + " parkedClass:java.lang.Class*",
    "jdk.JavaMonitorEnter": TIMED + " monitorClass:java.lang.Class* "
                                    "previousOwner:java.lang.Thread*",
    **{"jdk." + name: TIMED
       for name in "FileRead FileWrite FileForce SocketRead SocketWrite".split()},
    "jdk.GarbageCollection": "startTime:long duration:long@TICKS gcId:int "
                             "sumOfPauses:long@TICKS longestPause:long@TICKS",
    "jdk.GCPhasePause": "startTime:long duration:long@TICKS gcId:int",
    "jdk.InitialEnvironmentVariable": "key:java.lang.String value:java.lang.String",
    "jdk.InitialSystemProperty": "key:java.lang.String value:java.lang.String",
    "jdk.JVMInformation": "startTime:long jvmVersion:java.lang.String "
                          "jvmArguments:java.lang.String",
    "jdk.ActiveSetting": "startTime:long id:long name:java.lang.String value:java.lang.String",
}


def varint(value):
    value %= 2**64
    out = bytearray()
    while value >= 0x80 and len(out) < 8:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(out) + bytes([value])


def string(text):
    return b"\3" + varint(len(text.encode())) + text.encode()


def counted(parts):
    return varint(len(parts)) + b"".join(parts)


def record(type_id, body):
    """The size is padded to four bytes, as the JVM writes it."""
    body = varint(type_id) + body
    size = len(body) + 4
    return bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14 & 127 | 128,
                  size >> 21]) + body


def fields_of(declaration):
    """Yields (name, type, is a pool key, is an array, unit)."""
    for field in declaration.split():
        name, kind = field.split(":")
        kind, _, unit = kind.partition("@")
        yield name, kind.rstrip("*[]"), "*" in kind, "[" in kind, unit


def method(name, descriptor="()V"):
    """From "class:method", or a bare method of the class A."""
    owner, _, name = name.rpartition(":") if ":" in name else ("A", "", name)
    return {"type": {"name": {"string": owner}}, "name": {"string": name},
            "descriptor": {"string": descriptor}}


def stack(*frames, truncated=False):
    """Root first. A frame is a method's name, or that, a frame type and maybe a line."""
    frames = [(frame, "Interpreted") if isinstance(frame, str) else frame for frame in frames]
    return {"truncated": truncated,
            "frames": [{"method": method(name), "type": {"description": kind},
                        "lineNumber": line[0] if line else 0}
                       for name, kind, *line in reversed(frames)]}


def thread(name, number=1):
    return {"javaName": name, "osThreadId": 100 + number, "javaThreadId": number}


class Chunk:
    """A value is a number, text, a dict of fields or a list. Bytes are written as they are."""

    def __init__(self, types=None, first_id=2, async_profiler=False):
        self.types = {**TYPES, **(types or {})}
        self.ids = {name: number for number, name in enumerate(self.types, first_id)}
        self.pools = {}
        self.events = b""
        if async_profiler:
            self.key("jdk.types.FrameType", {"description": "Kernel"})

    def key(self, kind, value):
        encoded = self.encode(kind, value)
        pool = self.pools.setdefault(kind, {})
        return varint(pool.setdefault(encoded, len(pool) + 1))

    def one(self, kind, pooled, value):
        if pooled and not isinstance(value, bytes):
            return b"\0" if value is None else self.key(kind, value)
        return self.encode(kind, value)

    def encode(self, kind, value):
        if isinstance(value, bytes):
            return value
        if kind == "java.lang.String":
            return b"\0" if value is None else string(value)
        if kind in ("boolean", "int", "long"):
            return varint(value or 0)
        return b"".join(
            counted([self.one(inner, pooled, item) for item in value.get(name, [])]) if array
            else self.one(inner, pooled, value.get(name))
            for name, inner, pooled, array, _ in fields_of(self.types[kind]))

    def add(self, kind, trace=None, on=thread("main"), at=0, times=1, **fields):
        body = self.encode(kind, {"startTime": at, "stackTrace": trace, "eventThread": on,
                                  "sampledThread": on, **fields})
        self.events += record(self.ids[kind], body) * times
        return self

    def sample(self, *frames, **how):
        return self.add("jdk.ExecutionSample", stack(*frames), **how)

    def settings(self, kind, **values):
        for name, value in values.items():
            self.add("jdk.ActiveSetting", id=self.ids[kind], name=name, value=value)
        return self

    def metadata(self):
        strings = {}

        def index(text):
            return varint(strings.setdefault(str(text), len(strings)))

        def element(tag, attributes, children=()):
            return (index(tag) + counted([index(key) + index(value)
                                          for key, value in attributes.items() if value])
                    + counted(children))

        def field(name, kind, pooled, array, unit):
            timespan = {"class": self.ids["jdk.jfr.Timespan"], "value": unit}
            return element("field", {"name": name, "class": self.ids.get(kind, 9999),
                                     "constantPool": pooled and "true", "dimension": int(array)},
                           [element("annotation", timespan)] if unit else [])

        classes = [element("class", {"name": name, "id": self.ids[name]},
                           [field(*parts) for parts in fields_of(declaration)])
                   for name, declaration in self.types.items()]
        root = element("root", {}, [element("metadata", {}, classes)])
        return record(0, b"\0\0\1" + counted([string(text) for text in strings]) + root)

    def checkpoint(self, pools, delta=0):
        """`pools` is {type: {encoded value: key}}."""
        return record(1, b"\0\0" + varint(delta) + b"\0" + counted(
            [varint(self.ids[kind]) + counted([varint(key) + value for value, key in pool.items()])
             for kind, pool in pools.items()]))

    def bytes(self, start=0, ticks=0, rate=SECOND, version=(2, 1), state=0, flags=1, later=None):
        """A chunk of one second. `later` gives the pools of a second checkpoint."""
        metadata, last = self.metadata(), self.checkpoint(self.pools)
        body = self.events + metadata
        if later is not None:
            body, last = body + last, self.checkpoint(later, -len(last))
        return struct.pack(">4sHHqqqqqqqBxxB", b"FLR", *version, 68 + len(body + last),
                           68 + len(body), 68 + len(self.events), 1_700_000_000 * SECOND + start,
                           SECOND, ticks, rate, state, flags) + body + last
