"""Small profiles written inline, for tests of what follows the parsers."""
import json


def call_tree(*rows):
    """A JProfiler XML export from (depth, name, microseconds in total, calls)."""
    text, open_depth = '<tree type="Call Tree">', 0
    for depth, name, total, calls in rows:
        owner, _, method = name.rpartition(".")
        text += "</node>" * (open_depth - depth)
        text += f'<node class="{owner}" methodName="{method}" time="{total}" count="{calls}">'
        open_depth = depth + 1
    return text + "</node>" * open_depth + "</tree>"


def trace(*spans):
    """A Chrome trace from (thread's name, function, start, duration), in microseconds."""
    threads = list(dict.fromkeys(span[0] for span in spans))
    events = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": tid, "args": {"name": name}}
              for tid, name in enumerate(threads)]
    events += [{"ph": "X", "name": name, "pid": 1, "tid": threads.index(thread), "ts": start,
                "dur": duration} for thread, name, start, duration in spans]
    return json.dumps({"traceEvents": events})


def in_a_row(thread, name, durations, start=0):
    """Spans of one function, each starting where the one before ended."""
    for duration in durations:
        yield thread, name, start, duration
        start += duration


def perf(*samples):
    """`perf script -F +srcline` from (seconds, process, "main:3;work:7"), each of 1 ms.

    A function with a line is in the file NAME.c, unless it is written "work@path/file.c:7".
    """
    text = ""
    for seconds, process, stack in samples:
        text += f"{process} {sum(process.encode())} {100 + seconds:.6f}: 1000000 cpu-clock:\n"
        for frame in reversed(stack.split(";")):
            place, _, line = frame.partition(":")
            name, _, file = place.partition("@")
            text += f"\t{sum(frame.encode()):16x} {name}+0x1 (/opt/app)\n"
            text += f"  {file or name + '.c'}:{line}\n" if line else "  ??:0\n"
        text += "\n"
    return text
