"""One function with thousands of inlined calls, and a raw profile of it. Writes to the current directory."""

import json
import re
import subprocess
import uuid
from pathlib import Path

CALLS = 8_500
ADDRESSES = 10_000
BUILD_ID = "0123456789abcdef" * 2

NEEDS = ["cc", "nm", "llvm-symbolizer"]
OURS = "-q inlined.json -o out/a.json"
PEER = "llvm-symbolizer --obj=inlined < inlined.addresses > out/a.txt"


def compile_program() -> list[int]:
    """Returns addresses from all over the function."""
    step = "volatile int sink;\nstatic inline __attribute__((always_inline)) void step(void) { sink = 1; }\n"
    Path("inlined.c").write_text(step + "int main(void) {\n" + "  step();\n" * CALLS + "}\n")
    subprocess.run(["cc", "-g", "-fPIE", "-pie", f"-Wl,--build-id=0x{BUILD_ID}", "inlined.c", "-o", "inlined"], check=True)
    symbols = subprocess.run(["nm", "-S", "inlined"], check=True, capture_output=True, text=True).stdout
    start, size = (int(number, 16) for number in re.findall(r"(\w+) (\w+) T main\n", symbols)[0])
    return [start + size * n // ADDRESSES for n in range(ADDRESSES)]


def raw_profile(addresses: list[int]) -> dict[str, object]:
    """A sample for each address."""
    rows = list(range(len(addresses)))
    zeros = [0] * len(rows)
    nulls = [None] * len(rows)

    def table(**columns: object) -> dict[str, object]:
        return {"length": len(rows), **columns}

    thread = {
        "name": "inlined",
        "frameTable": table(address=addresses, func=rows, inlineDepth=zeros, line=nulls, nativeSymbol=nulls),
        "funcTable": table(name=rows, resource=zeros, fileName=nulls),
        "nativeSymbols": {"length": 0, "address": [], "functionSize": [], "libIndex": [], "name": []},
        "resourceTable": {"length": 1, "lib": [0], "name": [len(rows)], "type": [1]},
        "samples": table(stack=rows, time=rows),
        "stackTable": table(frame=rows, prefix=nulls),
        "stringArray": [*map(hex, addresses), "inlined"],
    }
    library = {
        **dict.fromkeys(["name", "debugName"], "inlined"),
        **dict.fromkeys(["path", "debugPath"], str(Path("inlined").resolve())),
        "breakpadId": uuid.UUID(bytes_le=bytes.fromhex(BUILD_ID)).hex.upper() + "0",
        "codeId": BUILD_ID,
    }
    return {"meta": {"preprocessedProfileVersion": 49, "symbolicated": False}, "libs": [library], "threads": [thread]}


def prepare() -> None:
    """Makes the files that OURS and PEER read."""
    addresses = compile_program()
    Path("inlined.addresses").write_text("".join(f"{address:#x}\n" for address in addresses))
    Path("inlined.json").write_text(json.dumps(raw_profile(addresses)))


def check_output() -> None:
    """After OURS: a run that resolved nothing would be fast too."""
    if b'"step"' not in Path("out/a.json").read_bytes():
        raise RuntimeError("profilt found no inlined call; it needs to be built with elfutils")
