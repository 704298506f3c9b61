"""Makes the benchmark's inputs: a stand-in for a long Lean recording, and scaled copies of a real one."""

import itertools
import json
import random
from collections.abc import Iterator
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
