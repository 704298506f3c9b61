"""Makes the benchmark's inputs: a stand-in for a long Lean recording, and scaled copies of a real one."""

import itertools
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

WORDS = ["Lean", "Meta", "Elab", "Term", "whnf", "inferType", "Array", "foldlM", "loop", "instantiate", "Expr"]
SUFFIXES = ["", "___boxed", "___redArg", "___lam__0", "___at___00Lean_Meta_simp_spec__3___redArg"]


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def lean_symbols(count: int) -> list[str]:
    rng = random.Random(count)
    return [f"l_{'_'.join(rng.choices(WORDS, k=5))}{n}{rng.choice(SUFFIXES)}" for n in range(count)]


def synthetic_thread(number: int, stacks: int, functions: int) -> dict[str, Any]:
    """Deep stacks that repeat a few call sequences, as an elaborator's do."""
    rng = random.Random(number)
    sequences = [[rng.randrange(functions) for _ in range(rng.randrange(5, 80))] for _ in range(300)]
    prefix: list[int | None] = []
    frame: list[int] = []
    leaves: list[int] = []
    while len(frame) < stacks:
        parent = rng.randrange(len(frame)) if frame else None
        for index in rng.choice(sequences):
            prefix.append(parent)
            parent = len(frame)
            frame.append(index)
        leaves.append(len(frame) - 1)
    rows = list(range(functions))
    zeros = [0] * functions
    nulls = [None] * functions
    return {
        "name": f"thread {number}",
        "tid": str(number),
        "pid": "1",
        "frameTable": {"length": functions, "func": rows, "category": zeros, "line": nulls},
        "funcTable": {"length": functions, "name": rows, "resource": [-1] * functions, "fileName": nulls},
        "samples": {"length": len(leaves), "stack": leaves, "time": [n * 1.001 for n in range(len(leaves))]},
        "stackTable": {
            "length": len(frame),
            "prefix": prefix,
            "frame": frame,
            "category": [2] * len(frame),
            "subcategory": [0] * len(frame),
        },
        "stringArray": lean_symbols(functions),
    }


def synthetic_profile(threads: int, stacks: int, functions: int) -> bytes:
    meta = {"preprocessedProfileVersion": 49, "version": 24, "interval": 1, "symbolicated": True}
    return compact({"meta": meta, "libs": [], "threads": [synthetic_thread(n, stacks, functions) for n in range(threads)]})


def with_threads_repeated(profile: Path, times: int) -> Iterator[bytes]:
    """The JSON of `profile`, in pieces, with `times` copies of every thread."""
    rest = json.loads(profile.read_bytes())
    threads = compact(rest.pop("threads"))[1:-1]
    yield compact(rest)[:-1] + b',"threads":['
    for copy in range(times):
        yield b"," + threads if copy else threads
    yield b"]}"


def with_markers(profile: dict[str, Any], copies: int, count: int) -> Iterator[bytes]:
    """The JSON of `profile`, in pieces, with `copies` of every thread that has samples.

    Each gets `count` thousand markers with stacks, of about 110 bytes. One in ten lasts over a millisecond.
    """
    threads = [thread for thread in profile["threads"] if thread["samples"]["length"]]
    yield compact({key: value for key, value in profile.items() if key != "threads"})[:-1] + b',"threads":['
    for number, thread in enumerate(threads * copies):
        rng = random.Random(number)
        stacks = thread["samples"]["stack"]
        payloads = [{"type": "Event", "target": f"element {n}", "cause": {"stack": rng.choice(stacks)}} for n in range(1000)]
        starts = [round(rng.uniform(0, 10_000), 6) for _ in payloads]
        ends = [round(start + rng.uniform(0, 1.11), 6) for start in starts]
        columns = {"name": [0] * 1000, "category": [0] * 1000, "phase": [1] * 1000, "startTime": starts, "endTime": ends, "data": payloads}
        rest = compact({key: value for key, value in thread.items() if key != "markers"})
        yield b"," * (number > 0) + rest[:-1] + b',"markers":{"length":%d' % (1000 * count)
        for key, values in columns.items():
            cells = compact(values)[1:-1]
            yield b',"%s":[%s' % (key.encode(), cells)
            yield from itertools.repeat(b"," + cells, count - 1)
            yield b"]"
        yield b"}}"
    yield b"]}"


def random_stacks(samples: int) -> list[list[int]]:
    """Root first. The call tree and the number of functions grow with `samples`."""
    rng = random.Random(samples)
    stacks = [[0]]
    while len(stacks) < samples:
        stacks.append(rng.choice(stacks)[: rng.randrange(1, 40)] + [rng.randrange(samples // 20) for _ in range(3)])
    return stacks


def folded(samples: int) -> bytes:
    return "".join(";".join(f"f{n}" for n in stack) + " 1\n" for stack in random_stacks(samples)).encode()


def perf_script(samples: int) -> bytes:
    return "".join(
        f"app {100 + row % 4:5} {row / 1000:12.6f}:    1000000 cpu-clock: \n"
        + "".join(f"\t{16 * n:16x} f{n}+0x4 (/usr/bin/app)\n" for n in reversed(stack))
        + "\n"
        for row, stack in enumerate(random_stacks(samples))
    ).encode()


def speedscope(samples: int) -> bytes:
    profile = {"type": "sampled", "unit": "none", "samples": random_stacks(samples), "weights": [1] * samples}
    return compact({"shared": {"frames": [{"name": f"f{n}"} for n in range(samples // 20)]}, "profiles": [profile]})


def v8_profile(samples: int) -> dict[str, Any]:
    ids: dict[tuple[int, int], int] = {}
    leaves = []
    for stack in random_stacks(samples):
        node = 1
        for function in stack:
            node = ids.setdefault((node, function), len(ids) + 2)
        leaves.append(node)
    nodes: list[dict[str, Any]] = [{"id": 1, "callFrame": {"functionName": "(root)"}}]
    for (parent, function), node in ids.items():
        nodes.append({"id": node, "parent": parent, "callFrame": {"functionName": f"f{function}", "url": "a.js"}})
    return {"nodes": nodes, "startTime": 0, "samples": leaves, "timeDeltas": [1000] * samples}


def chrome_trace(samples: int) -> bytes:
    profile = v8_profile(samples)
    common = {"ph": "P", "pid": 1, "tid": 1, "id": "0x1"}
    events = [{**common, "name": "Profile", "ts": 0}]
    known = 0
    for start in range(0, samples, 100):
        leaves = profile["samples"][start : start + 100]
        nodes = profile["nodes"][known : max(leaves)]
        known += len(nodes)
        data = {"cpuProfile": {"nodes": nodes, "samples": leaves}, "timeDeltas": [1000] * len(leaves)}
        events.append({**common, "name": "ProfileChunk", "ts": 1000 * start, "args": {"data": data}})
    return compact(events)


OTHER_FORMATS: dict[str, Callable[[int], bytes]] = {
    "folded stacks": folded,
    "`perf script`": perf_script,
    "speedscope": speedscope,
    "`.cpuprofile`": lambda samples: compact(v8_profile(samples)),
    "Chrome's trace": chrome_trace,
}


def with_lean_trace(profile: dict[str, Any]) -> tuple[bytes, bytes]:
    """The profile on Lean's clock, and a trace in which each thread proves a theorem every 100 ms."""
    zero = 1e6
    profile["meta"]["startTimeAsClockMonotonicNanosecondsSinceBoot"] = zero * 1e6

    def traced(name: str, spans: list[tuple[float, float, list[str]]]) -> dict[str, Any]:
        texts = [text for _, _, stack in spans for text in stack]
        rows = list(range(len(texts)))
        depth = len(spans[0][2])
        return {
            "name": name,
            "isMainThread": depth == 1,
            "stringArray": texts,
            "funcTable": {"length": len(rows), "name": rows},
            "frameTable": {"length": len(rows), "func": rows},
            "stackTable": {"length": len(rows), "frame": rows, "prefix": [n - 1 if n % depth else None for n in rows]},
            "samples": {
                "length": 2 * len(spans),
                "weightType": "tracing-ms",
                "stack": [row for row in rows[depth - 1 :: depth] for _ in range(2)],
                "time": [zero + time for start, end, _ in spans for time in (start, end)],
                "weight": [weight for start, end, _ in spans for weight in (0, end - start)],
            },
        }

    threads = [traced("Module", [(0, 1e6, ["runFrontend: "])])]
    for thread in profile["threads"]:
        times = thread["samples"]["time"]
        spans = [
            (float(start), start + 99.0, [f"Elab.async: elaborating proof of t{thread['tid']}_{start}", "Elab.step: simp: simp"])
            for start in (range(int(times[0]) + 1, int(times[-1]) - 100, 100) if times else [])
        ]
        if spans and "." not in thread["tid"]:
            threads.append(traced(thread["tid"], spans))
    meta = {"preprocessedProfileVersion": 48, "product": "lean", "interval": 0, "startTime": zero}
    return compact(profile), compact({"meta": meta, "threads": threads})
