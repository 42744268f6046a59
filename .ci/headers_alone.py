#!/usr/bin/env python3
"""Usage: .ci/headers_alone.py tenon/NAME.hpp...

Compiles each header alone on GCC, and all of them together on the oldest Clang that tenon supports, with warnings as errors.

A header that comes after one that it includes anyway is still alone: it sees nothing more than it asks for. So one
compile checks a whole chain of headers, each of which includes the one before. A chain may start with a precompiled one.
"""

import functools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include"
CUDA = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda")) / "include"
LIBRARIES = [
    f"-isystem{folder}" for folder in ("/usr/include/eigen3", "/usr/include/opencv4", "build/deps/mdspan/include", CUDA)
]
FLAGS = ["-std=c++20", "-Iinclude", *LIBRARIES, "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
# A header shows what it lacks most surely without the engines, whose own includes would hide it.
SEPARATE = "-DTENON_SEPARATE_COMPILATION"
GCC = ["g++", "--param=ggc-min-heapsize=1048576"]  # It is faster when it collects no garbage.
# Most headers include one of these, which GCC precompiles. They are listed largest first.
COMMON = [
    INCLUDE / f"tenon/{name}.hpp"
    for name in ("codecs/config/from_config", "params/index/stored_file", "reflect/schema_of", "tensor", "base/error")
]

Command = list[str]


@functools.cache
def read_by(header: Path) -> frozenset[Path]:
    """The header and those that it is sure to include. An #include under an #if does not count."""
    found, depth = {header}, 0
    for line in header.read_text().splitlines():
        depth += line.startswith("#if") - line.startswith("#endif")
        name = re.match(r'#include (?:<(tenon/.+)>|"(.+)")', line)
        if name and depth == 0:
            found |= read_by(INCLUDE / name[1] if name[1] else (header.parent / name[2]).resolve())
    return frozenset(found)


def chains_of(headers: list[Path]) -> list[list[Path]]:
    """As few chains as hold all the headers. Each header claims one that it includes, as in a bipartite matching."""
    headers = sorted(headers, key=lambda header: -len(read_by(header)))
    repeatable = {header for header in headers if "#pragma once" not in header.read_text()}
    follower: dict[Path, Path] = {}

    def claim(header: Path, tried: set[Path]) -> bool:
        for before in headers:
            if before != header and before in read_by(header) and before not in tried:
                tried.add(before)
                if before not in follower or claim(follower[before], tried):
                    follower[before] = header
                    return True
        return False

    for header in headers:
        claim(header, set(repeatable))
    chains = [[header] for header in headers if header not in follower.values()]
    for chain in chains:
        while chain[-1] in follower:
            chain.append(follower[chain[-1]])
    return chains


def check(compiler: Command, chain: list[Path]) -> Command:
    includes = [f"-include{header}" for header in chain]
    return [*compiler, *FLAGS, *includes, "-fsyntax-only", "-xc++", os.devnull]


def run_all(commands: list[Command]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        if any(list(pool.map(functools.partial(subprocess.call, cwd=ROOT), commands))):
            sys.exit(1)


def with_gcc(headers: list[Path], work: Path) -> None:
    groups: dict[Path | None, list[Path]] = {}
    for header in headers:
        groups.setdefault(next((base for base in COMMON if base in read_by(header)), None), []).append(header)
    precompiles, checks = [], []
    for base, group in groups.items():
        compiler = [*GCC, SEPARATE]
        if base:
            (work / base.name).write_text(f'#include "{base}"\n')
            precompiles.append([*compiler, *FLAGS, "-xc++-header", str(work / base.name)])
            compiler += ["-Winvalid-pch", f"-include{work / base.name}"]
        checks += [check(compiler, chain) for chain in chains_of(group)]
    public = [header for header in headers if header.parent.name == "tenon" and header.name != "src.hpp"]
    run_all(precompiles)
    run_all([check(GCC, chain) for chain in chains_of(public)] + checks)


def with_clang(headers: list[Path]) -> None:
    """GCC has found what any header lacks, so Clang may take them all in one compile."""
    once = [header for header in headers if "#pragma once" in header.read_text()]
    tools = [header for header in once if "cli" in header.parts]
    library = [header for header in once if header not in tools]
    whole = [header for header in once if header.name == "tenon.hpp"]
    checks = [check(["clang++-14", SEPARATE], group) for group in (library, tools) if group]
    run_all(checks + [check(["clang++-14"], [header]) for header in whole])


def main() -> None:
    headers = [INCLUDE / name for name in sys.argv[1:] if CUDA.exists() or not name.endswith("/cuda.hpp")]
    with tempfile.TemporaryDirectory() as work:
        with_gcc(headers, Path(work))
    with_clang(headers)


if __name__ == "__main__":
    main()
