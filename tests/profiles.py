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
