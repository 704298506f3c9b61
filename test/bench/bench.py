#!/usr/bin/env python3
"""Measures profilt beside its peers, and exits with 1 if a target is missed. See docs/performance.md."""

import argparse
import gzip
import json
import math
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterable
from pathlib import Path

import inlined_calls
import inputs

ROOT = Path(__file__).resolve().parents[2]
REWRITE = "-q big.json.gz -o out/a.json.gz"
TOP = "top big.json.gz 2>&1"


def quote(path: Path) -> str:
    return shlex.quote(str(path))


def installed(program: str) -> bool:
    return shutil.which(program) is not None


def shell(command: str) -> None:
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)


def seconds(command: str, set_up: str = "") -> float:
    """Runs `command`, which writes only below out/. That is emptied first and `set_up` is run, off the clock."""
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    if set_up:
        shell(set_up)
    start = time.perf_counter()
    shell(command)
    return time.perf_counter() - start


def peak_mb(command: str) -> float:
    seconds(f"/usr/bin/time -f %M -o peak {command}")
    return int(Path("peak").read_text()) * 1024 / 1e6


def write_gzipped(name: str, pieces: Iterable[bytes]) -> float:
    """Returns the megabytes before compression."""
    with subprocess.Popen(f"igzip -1 > {name}", shell=True, stdin=subprocess.PIPE) as compressor:
        assert compressor.stdin is not None
        return sum(map(compressor.stdin.write, pieces)) / 1e6


def output_mb() -> float:
    return os.path.getsize("out/a.json.gz") / 1e6


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.profilt = quote(options.profilt)
        self.corpus: Path | None = options.corpus
        self.toolchain: Path | None = options.toolchain
        self.runs: int = options.runs
        self.missed = 0
        if self.corpus:
            shutil.copy(self.corpus / "bench/lean-bitvec.json.gz", "big.json.gz")
            shell("igzip -dc big.json.gz > big.json")
        else:
            Path("big.json").write_bytes(inputs.synthetic_profile(4, 1_100_000, 7_500))
            shell("gzip -2 < big.json > big.json.gz")
        os.sync()

    def race(self, ours: str, peer: str, slow_peer: bool = False) -> tuple[float, float]:
        """The median times of two commands that take turns. A slow peer runs once."""
        mine: list[float] = []
        theirs: list[float] = []
        for _ in range(self.runs):
            mine.append(seconds(f"{self.profilt} {ours}"))
            if not (slow_peer and theirs):
                theirs.append(seconds(peer))
        return statistics.median(mine), statistics.median(theirs)

    def row(self, measure: str, figure: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"| {measure} | {figure} | {target}{'' if met else ' (MISSED)'} |", flush=True)

    def share(self, measure: str, times: tuple[float, float], limit: float) -> None:
        ratio = times[0] / times[1]
        self.row(measure, f"{ratio:.2f} ({times[0]:.3f} s, {times[1]:.3f} s)", f"at most {limit}", ratio <= limit)

    def speedup(self, measure: str, times: tuple[float, float], least: int) -> None:
        ratio = times[1] / times[0]
        self.row(measure, f"{ratio:.1f} times ({times[0]:.3f} s, {times[1]:.1f} s)", f"at least {least}", ratio >= least)

    def memory(self, measure: str, arguments: str, limit: int) -> None:
        peak = peak_mb(f"{self.profilt} {arguments}")
        self.row(f"{measure}, peak memory", f"{peak:.0f} MB", f"at most {limit}", peak <= limit)

    def against(self, measure: str, arguments: str, peer: str, times: float, megabytes: int | None = None) -> None:
        """Races another run of profilt."""
        self.share(measure, self.race(arguments, f"{self.profilt} {peer}"), times)
        if megabytes:
            self.memory(measure.split(", against")[0], arguments, megabytes)

    @staticmethod
    def skip(measure: str, needs: str) -> None:
        print(f"| {measure} | skipped: needs {needs} | |", flush=True)

    def viewer(self) -> str | None:
        if self.corpus and installed("profiler-cli"):
            return f"bash {quote(self.corpus / 'tools/viewer-top.sh')}"
        return None

    def rewrite(self) -> None:
        zipped = REWRITE
        pipe = "igzip -dc big.json.gz | igzip -1 > out/a.json.gz"
        self.share("gzip to gzip, against `igzip -dc \\| igzip -1`", self.race(zipped, pipe), 0.6)
        self.memory("gzip to gzip", zipped, 32)
        growth = os.path.getsize("out/a.json.gz") / os.path.getsize("big.json.gz")
        self.row("gzip to gzip, size against the input", f"{growth:.2f}", "at most 1.1", growth <= 1.1)
        in_place = "-q out/a.json.gz --in-place --level 1"
        copy = "cp big.json.gz out/a.json.gz"
        times = [statistics.median(seconds(f"{self.profilt} {each}", copy) for _ in range(self.runs)) for each in (in_place, zipped)]
        self.share("in place, against a rewrite", (times[0], times[1]), 2)
        plain = self.race("-q big.json -o out/a.json", "cat big.json > out/a.json")
        self.share("plain to plain, against `cat`", plain, 2)
        small = f"{self.profilt} -q {quote(ROOT / 'testdata/demo-viewer-v75.json')} -o out/a.json.gz"
        ms = 1000 * statistics.median(seconds(small) for _ in range(self.runs))
        self.row("a 16 kB profile, from start to exit", f"{ms:.1f} ms", "at most 20", ms <= 20)

    def tenfold(self) -> None:
        write_gzipped("tenfold.json.gz", inputs.with_threads_repeated(Path("big.json"), 10))
        for name, arguments, megabytes in [
            ("rewrite", REWRITE, 32),
            ("`top`", TOP, 100),
            ("`--minify`", f"{REWRITE} --minify", 200),
        ]:
            self.against(f"tenfold input, {name}, against the input", arguments.replace("big", "tenfold"), arguments, 12, megabytes)
        for name, arguments in [
            ("`--upgrade`", f"{REWRITE} --upgrade"),
            ("`merge`", f"merge {REWRITE}"),
            ("`--max-size 2M`", f"{REWRITE} --max-size 2M"),
        ]:
            self.against(f"tenfold input, {name}, against the input", arguments.replace("big", "tenfold"), arguments, 11, 250)

    def slabs(self) -> None:
        for name in ["up.json", "up.jslb"]:
            shell(f"{self.profilt} -q big.json.gz --upgrade --lang d -o {name}")
        for name, arguments in [("`top`", "top up.{0} 2>&1"), ("`--minify`", "-q up.{0} --minify -o out/a.{0}")]:
            self.against(f"{name} on JsonSlabs, against plain JSON", arguments.format("jslb"), arguments.format("json"), 0.7)

    def edits(self) -> None:
        for options, times, megabytes in [
            ("--minify", 2.8, 100),
            ("--no-markers", 4, 100),
            ("--range 5s..20s", 2.8, 100),
            ("--scrub", 2.8, 100),
            ("--hide-runtime --merge-threads", 6, 200),
            ("--upgrade", 3.5, 120),
        ]:
            self.against(f"`{options}`, against a rewrite", f"{REWRITE} {options}", REWRITE, times, megabytes)
        self.against("`--scrub`, against `--minify`", f"{REWRITE} --scrub", f"{REWRITE} --minify", 1.2)
        seconds(f"{self.profilt} {REWRITE} --upgrade --level 6")
        self.row("`--upgrade --level 6`, size", f"{output_mb():.2f} MB", "at most 5.2", output_mb() <= 5.2)
        self.against("`--max-size 2M`, against a rewrite", f"{REWRITE} --max-size 2M", REWRITE, 10)
        seconds(f"{self.profilt} {REWRITE} --max-size 2M")
        self.row("`--max-size 2M`, size", f"{output_mb():.2f} MB", "1.4 to 2", 1.4 <= output_mb() <= 2)

    def markers(self) -> None:
        profile = json.loads(inputs.synthetic_profile(1, 1_100_000, 7_500))
        size = write_gzipped("huge.json.gz", inputs.with_markers(profile, 10, 2_000))
        write_gzipped("tenth.json.gz", inputs.with_markers(profile, 1, 2_000))
        arguments = "-q {}.json.gz -o out/a.json.gz --min-marker 1ms"
        measure = f"{size / 1000:.1f} GB, 90% markers, `--min-marker 1ms`"
        times = self.race(arguments.format("tenth"), f"{self.profilt} {arguments.format('huge')}", slow_peer=True)
        self.share(f"{measure}, against a tenth of it", (times[1], times[0]), 12)
        self.memory(measure, arguments.format("huge"), 150)

    def merge(self) -> None:
        small = [quote(ROOT / "testdata/lean.json.gz")]
        hundred, ten = (f"merge -q -o out/a.json.gz {' '.join(small * count)}" for count in (100, 10))
        self.against("merging 100 small profiles, against 10", hundred, ten, 12)

    def scripts(self) -> None:
        if not self.corpus:
            return self.skip("against the Python scripts", "--corpus")
        python = f"{quote(Path(sys.executable))} -B {quote(self.corpus / 'lean/scripts')}"
        arguments = "big.json.gz -o out/a.json.gz"
        times = self.race(f"-q {arguments}", f"{python}/lean_demangle_profile.py {arguments} 2>&1", slow_peer=True)
        self.speedup("gzip to gzip, against `lean_demangle_profile.py`", times, 100)
        with gzip.open(self.corpus / "lean/corpus.tsv.gz", "rt") as rows:
            Path("symbols").write_text("".join(row.split("\t")[0] + "\n" for row in rows))
        times = self.race("names < symbols > out/names", f"{python}/lean_demangle.py < symbols > out/names", slow_peer=True)
        self.speedup("`names`, against `lean_demangle.py`", times, 50)

    def batch(self) -> None:
        os.mkdir("archive")
        for number in range(1000):
            shutil.copy(ROOT / "testdata/lean.json.gz", f"archive/{number}.json.gz")
        ours = "-q archive --out-dir out -j 2"
        peer = "ls archive | xargs -P2 -I{} sh -c 'igzip -dc archive/{} | igzip -1 > out/{}'"
        self.share("1,000 small profiles, against `xargs -P2` and igzip", self.race(ours, peer), 1.25)
        self.memory("1,000 small profiles", ours, 64)

    def raw_recording(self) -> bytes:
        assert self.corpus and self.toolchain
        recorded = gzip.decompress((self.corpus / "bench/lean-option.raw.json.gz").read_bytes())
        return recorded.replace(b"/home/user/.elan/toolchains/lean-4.33.0", bytes(self.toolchain))

    def symbolicate(self) -> None:
        if not (self.corpus and self.toolchain):
            return self.skip("symbolication", "--corpus and --toolchain")
        ours = f"-q raw.json.gz -o out/a.json.gz --no-sources --symbol-dir {quote(self.toolchain / 'lib/lean')}"
        peer = f"{ours} --no-symbolicate"
        profile = json.loads(self.raw_recording())
        for lib in profile["libs"]:
            if "lean" not in lib["name"]:  # The others have debug information.
                lib.update(path="/missing", debugPath="/missing", codeId=None)
        Path("raw.json").write_bytes(inputs.compact(profile))
        shell("gzip -2 < raw.json > raw.json.gz")
        self.against("symbolication from symbol tables, against `--no-symbolicate`", ours, peer, 4, 64)
        write_gzipped("raw.json.gz", inputs.with_threads_repeated(Path("raw.json"), 10))
        self.memory("the same with ten times the threads", ours, 100)
        Path("raw.json.gz").write_bytes(gzip.compress(self.raw_recording(), 2))
        self.against("symbolication with libc's inlined calls, against `--no-symbolicate`", ours, peer, 7, 90)

        viewer = self.viewer()
        if not (viewer and installed("samply")):
            return self.skip("the same, against the viewer through samply", "profiler-cli and samply")
        with subprocess.Popen(
            ["samply", "load", "--no-open", "raw.json.gz"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as samply:
            try:
                assert samply.stdout is not None
                url = urllib.parse.unquote(re.findall(r"symbolServer=(\S+)", samply.stdout.readline())[0])
                times = self.race(ours, f"{viewer} raw.json.gz 1 {url}")
            finally:
                samply.terminate()
        self.speedup("the same, against the viewer through samply", times, 5)

    def sources(self) -> None:
        measure = "`top`, what placing Lean's functions adds"
        if not (self.corpus and self.toolchain):
            return self.skip(measure, "--corpus and --toolchain")
        option = f"--source-dir {quote(self.toolchain)}"
        other = f"top {quote(ROOT / 'testdata/demo-viewer-v75.json')}"
        for name, arguments, limit, megabytes in [(measure, TOP, 0.3, 40), ("the same without Lean", other, 0.005, 1)]:
            mine, theirs = self.race(f"{arguments} {option}", f"{self.profilt} {arguments} --no-sources")
            more = peak_mb(f"{self.profilt} {arguments} {option}") - peak_mb(f"{self.profilt} {arguments} --no-sources")
            met = mine - theirs <= limit and more <= megabytes
            self.row(name, f"{mine - theirs:.3f} s, {round(more)} MB", f"at most {limit} s, {megabytes} MB", met)

    def inlined(self) -> None:
        measure = "10,000 addresses in one function with many inlined calls, against `llvm-symbolizer`"
        if not all(map(installed, inlined_calls.NEEDS)):
            return self.skip(measure, ", ".join(inlined_calls.NEEDS))
        inlined_calls.prepare()
        seconds(f"{self.profilt} {inlined_calls.OURS}")
        inlined_calls.check_output()
        self.share(measure, self.race(inlined_calls.OURS, inlined_calls.PEER), 3)
        size = write_gzipped("marked.json.gz", inputs.with_markers(json.loads(Path("inlined.json").read_bytes()), 1, 1_100))
        self.memory(f"the same with {size:.0f} MB of markers that have stacks", "-q marked.json.gz -o out/a.json.gz", 100)

    def top(self) -> None:
        if viewer := self.viewer():
            times = self.race(TOP, f"{viewer} big.json.gz")
            self.speedup("`top`, against the viewer", times, 10)
        else:
            self.skip("`top`, against the viewer", "--corpus and profiler-cli")
        self.against("`top`, against a rewrite", TOP, REWRITE, 1.6, 64)
        self.against("`info`, against `top`", "info big.json.gz 2>&1", TOP, 1, math.ceil(peak_mb(f"{self.profilt} {TOP}")))

    def views(self) -> None:
        for options in ["--by line", "--by declaration", "--by thread", "--peek .", "--tree", "--weight cpu"]:
            if self.corpus or options != "--weight cpu":
                self.against(f"`top {options}`, against a rewrite", f"{TOP} {options}", REWRITE, 3, 100)
        both = f"{REWRITE} && {self.profilt} {REWRITE}"
        self.against("`top --base --fail-over`, against rewriting both", f"{TOP} --base big.json.gz --fail-over 5", both, 3, 100)
        for form in ["callgrind", "pprof"]:
            self.against(f"`export` to {form}, against a rewrite", f"export big.json.gz --format {form} -o out/a 2>&1", REWRITE, 8)
        measure = "`top`, against `pprof -top` on that export"
        if not installed("go"):
            return self.skip(measure, "go")
        shell(f"{self.profilt} export big.json.gz --format pprof -o big.pb.gz 2>&1")
        self.speedup(measure, self.race(TOP, "go tool pprof -top big.pb.gz"), 10)

    def imports(self) -> None:
        for name, make in inputs.OTHER_FORMATS.items():
            size = Path("small").write_bytes(make(20_000)) / 1e6
            Path("large").write_bytes(make(200_000))
            self.against(f"`top` on ten times {size:.0f} MB of {name}, against that", "top large 2>&1", "top small 2>&1", 12)
        for name, samples in [("small", 20_000), ("large", 200_000)]:
            Path("stacks").write_bytes(inputs.folded(samples))
            shell(f"{self.profilt} export stacks --format pprof -o {name} 2>&1")
        self.against("`top` on ten times the samples in pprof, against those", "top large 2>&1", "top small 2>&1", 12)
        measure = "`top` on the input's pprof export, against `pprof -top`"
        if not installed("go"):
            return self.skip(measure, "go")
        shell(f"{self.profilt} export big.json.gz --format pprof -o big.pb.gz 2>&1")
        self.speedup(measure, self.race("top big.pb.gz 2>&1", "go tool pprof -top big.pb.gz", slow_peer=True), 5)

    def theorems(self) -> None:
        recording, trace = inputs.with_lean_trace(json.loads(Path("big.json").read_bytes()))
        write_gzipped("run.json.gz", [recording])
        Path("trace.json").write_bytes(trace)
        pairs = [("a generated trace that doubles the stacks", "run.json.gz", "trace.json")]
        if self.corpus:
            real = self.corpus / "lean/theorems"
            pairs.append(("a real run's trace", quote(real / "recording.json.gz"), quote(real / "trace.json")))
        for what, run, its_trace in pairs:
            rewriting = f"-q {run} -o out/a.json.gz"
            rewrite = statistics.median(seconds(f"{self.profilt} {rewriting}") for _ in range(self.runs))
            for name, arguments in [("`top`", f"top {run} 2>&1"), ("`--minify`", f"{rewriting} --minify")]:
                joined, alone = self.race(f"{arguments} --lean-trace {its_trace}", f"{self.profilt} {arguments}")
                self.share(f"what {what} adds to {name}, against a rewrite", (joined - alone, rewrite), 1)

    def report(self) -> None:
        arguments = "report big.json.gz -o out --no-sources 2>&1"
        self.against("`report`, against a rewrite", arguments, REWRITE, 6)
        seconds(f"{self.profilt} {arguments}")
        size = sum(file.stat().st_size for file in Path("out").iterdir()) / 1e6
        self.row("`report`, size", f"{size:.1f} MB", "at most 5", size <= 5)
        if not (installed("chromium") and installed("node") and os.environ.get("NODE_PATH")):
            return self.skip("`report`, in a browser", "chromium, node, and puppeteer-core on NODE_PATH")
        command = ["node", str(ROOT / "test/bench/report_page.cjs"), "out/index.html"]
        pages = [json.loads(subprocess.check_output(command)) for _ in range(self.runs)]
        for measure, key, limit in [("drawn", "drawn_ms", 1000), ("slowest answer to a key or click", "slowest_ms", 100)]:
            ms = statistics.median(page[key] for page in pages)
            self.row(f"`report` in Chromium, {measure}", f"{ms:.0f} ms", f"at most {limit}", ms <= limit)


GROUPS: dict[str, Callable[[Benchmark], None]] = {
    "rewrite": Benchmark.rewrite,
    "tenfold": Benchmark.tenfold,
    "slabs": Benchmark.slabs,
    "edits": Benchmark.edits,
    "markers": Benchmark.markers,
    "merge": Benchmark.merge,
    "scripts": Benchmark.scripts,
    "batch": Benchmark.batch,
    "symbolicate": Benchmark.symbolicate,
    "sources": Benchmark.sources,
    "inlined": Benchmark.inlined,
    "top": Benchmark.top,
    "views": Benchmark.views,
    "imports": Benchmark.imports,
    "theorems": Benchmark.theorems,
    "report": Benchmark.report,
}


def main() -> int:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS, help="run this group; may be repeated")
    parser.add_argument("--profilt", type=absolute, default=ROOT / "build/profilt")
    parser.add_argument(
        "--corpus",
        type=absolute,
        default=os.environ.get("PROFILT_CORPUS") or None,
        help="real recordings and peers (default: $PROFILT_CORPUS); without it, a profile is generated",
    )
    parser.add_argument("--toolchain", type=absolute, help="the root of Lean 4.33, whose library was recorded")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    if not (installed("igzip") and installed("/usr/bin/time")):
        parser.error("needs igzip and GNU time; run 'scripts/setup bench'")

    with tempfile.TemporaryDirectory(prefix="profilt-bench-") as scratch:
        os.chdir(scratch)
        benchmark = Benchmark(options)
        print("| Measure | Result | Target |\n|---|---|---|")
        for name in options.only or GROUPS:
            GROUPS[name](benchmark)
    return 1 if benchmark.missed else 0


if __name__ == "__main__":
    sys.exit(main())
