#!/usr/bin/env python3
"""Usage: make_bundle.py FOLDER

Writes an archive of tenon and the headers of other libraries that it uses into FOLDER, and prints its path.
The libraries are those that the compiler finds; set CXX to choose it.
"""

import io
import os
import re
import shlex
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each library's folder, and a pattern for the name of the package that has its licence.
LIBRARIES = {"boost": "*boost*", "nlohmann": "*nlohmann?json*", "fast_float": "*fast?float*"}
# Boost also names headers in macros, so any directive counts, and not only #include.
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
HEADER = re.compile(r'[<"]([\w./-]+\.(?:[hi]pp|h))[>"]')

README = """# tenon {version}, with its dependencies

This folder has all that a program needs to use tenon, but for a C++20 compiler:

    c++ -std=c++20 -isystem include main.cpp

`include/boost` has only the headers that tenon uses. A program that has a Boost of its own should delete it.
The licences are in `licenses`.
"""


def headers_compiled() -> list[Path]:
    """What this compiler reads for all of tenon. It also finds the headers whose names a macro puts together."""
    program = "#include <tenon/tenon.hpp>\n#include <fast_float/fast_float.h>\n"
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++20", f"-I{ROOT}/include", "-M", "-xc++", "-"]
    listing = subprocess.run(command, input=program, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [Path(word) for word in shlex.split(listing.replace("\\\n", " "))[1:]]


def headers_named(start: Iterable[Path], folder: Path) -> set[Path]:
    """Follows every branch of an #if, so that another compiler or system finds its headers too."""
    found: set[Path] = set()
    waiting = list(start)
    while waiting:
        header = Path(os.path.normpath(waiting.pop()))
        if header in found or not header.is_file():
            continue
        found.add(header)
        for name in HEADER.findall("\n".join(DIRECTIVE.findall(header.read_text("latin-1")))):
            beside = [header.parent / name] if header.is_relative_to(folder) else []
            waiting += [folder.parent / name] if name.startswith(folder.name + "/") else beside
    return {header for header in found if header.is_relative_to(folder)}


def licence_of(folder: Path) -> Path:
    """Where Debian, Fedora, Arch and Homebrew put it."""
    prefix, package = folder.resolve().parents[1], LIBRARIES[folder.name]
    for pattern in [f"share/doc/{package}-dev/copyright", f"share/licenses/{package}/LICENSE*", "LICENSE*"]:
        if found := sorted(prefix.glob(pattern)):
            return found[-1]
    sys.exit(f"cannot find the licence of {folder} under {prefix}")


def contents(version: str) -> dict[str, bytes]:
    own = [path for path in (ROOT / "include/tenon").rglob("*.?pp") if not path.is_relative_to(ROOT / "include/tenon/cli")]
    files = {path.relative_to(ROOT).as_posix(): path for path in own}
    files["licenses/tenon.txt"] = ROOT / "LICENSE"
    compiled = headers_compiled()
    for name in LIBRARIES:
        folder = next(path.parent for path in compiled if path.parent.name == name)
        used = [path for path in compiled if path.is_relative_to(folder)]
        files |= {f"include/{path.relative_to(folder.parent).as_posix()}": path for path in headers_named(own + used, folder)}
        files[f"licenses/{name}.txt"] = licence_of(folder)
    return {"README.md": README.format(version=version).encode()} | {name: files[name].read_bytes() for name in sorted(files)}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    version = re.findall(r"^  version: '(.*)',", (ROOT / "meson.build").read_text("utf-8"), re.MULTILINE)[0]
    files = contents(version)
    path = Path(sys.argv[1]) / f"tenon-{version}-bundle.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"tenon-{version}/{name}")
            member.size = len(data)
            member.mtime = int((ROOT / "meson.build").stat().st_mtime)
            archive.addfile(member, io.BytesIO(data))
    print(path)


main()
