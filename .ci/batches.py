#!/usr/bin/env python3
"""Prints, for each C++ source given, the number of a batch whose files can be compiled as one.

Files stay apart if one declares a private name that the other might mean. Declarations are found by starting in
the first column, as clang-format leaves them.
"""

import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 20

PROSE = re.compile(r'''R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.[^']*|[^'\\])'|//[^\n]*''', re.S)
KEYWORD = re.compile(r"(?:struct|class|enum class|enum|concept|namespace|#define|using)\s+(?:\w+::)*(\w+)")
DECLARATOR = re.compile(r"(\w+)(?:[(\[{;]| =)")
# Types, constants and calls, but for those of members.
MENTION = re.compile(r"(?<![\w.])(?<!->)(?<!::)(k?[A-Z]\w*|\w+(?=[(<]|::)|json)\b")


@cache
def code_of(path: Path) -> str:
    text = path.read_text().replace("\n}  // namespace\n", "\n@end\n")
    return PROSE.sub("", text)


@cache
def headers_of(path: Path) -> frozenset[Path]:
    names = re.findall(r'^#include "(.*)"', path.read_text(), re.M)
    direct = [ROOT / top / name for name in names for top in ("src", "include", "test") if (ROOT / top / name).exists()]
    return frozenset(direct).union(*map(headers_of, direct))


@cache
def mentions_of(path: Path) -> frozenset[str]:
    return frozenset(MENTION.findall(code_of(path)))


@cache
def private_names_of(path: Path) -> dict[str, str]:
    """Each with what it stands for: an alias may be repeated in its scope, and anything else is the file's own."""
    names = {}
    hidden = False
    for line in code_of(path).splitlines():
        hidden = line == "namespace {" or hidden and line != "@end"
        is_alias = re.match(r"using |namespace \w+ =", line)
        if not (is_alias or line.startswith(("#define", "static ")) or hidden and re.match(r"[\w\[]", line)):
            continue
        found = KEYWORD.match(line) or DECLARATOR.search(re.sub(r"<[^=]*?>(?=[ &*])", "", line))
        if found and found[1] != "TEST_CASE":
            names[found[1]] = f"{hidden} {line}" if is_alias else str(path)
    return names


@cache
def opened_by(path: Path) -> frozenset[str]:
    """The enumerations and namespaces whose members the whole file may name."""
    return frozenset(re.findall(r"^using (?:enum|namespace) (.*);", code_of(path), re.M))


def disturbs(one: Path, other: Path) -> bool:
    theirs = private_names_of(other)
    seen = mentions_of(other).union(theirs, *map(mentions_of, headers_of(other) - headers_of(one)))
    ours = private_names_of(one).items()
    return opened_by(one) != opened_by(other) or any(name in seen and theirs.get(name) != it for name, it in ours)


def main() -> None:
    batches: list[list[Path]] = []
    for path in map(Path, sys.argv[1:]):
        fitting = (
            number
            for number, batch in enumerate(batches)
            if len(batch) < BATCH_SIZE and not any(disturbs(path, each) or disturbs(each, path) for each in batch)
        )
        number = next(fitting, len(batches))
        if number == len(batches):
            batches.append([])
        batches[number].append(path)
        print(number + 1)


if __name__ == "__main__":
    main()
