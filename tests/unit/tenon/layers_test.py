#!/usr/bin/env python3
"""Holds the layering: a header includes only its own folder and those of earlier rows."""

import re
import sys
from pathlib import Path

ROWS = (
    ("base",),
    ("io", "tensor"),
    ("table of formats", "reflect", "pad"),
    ("codecs",),
    ("params", "graph"),
    ("formats",),
    ("models",),
    ("adapters", "src", "cli"),
)

# These may include any public header. No private one may include them.
COLLECTIONS = ("tenon.hpp", "src.hpp")
# Every reader names the files of other formats, so these headers of formats/ have an earlier row.
TABLE_OF_FORMATS = re.compile(r"formats/(table|wrong_format|\w+/signature)\.[hi]pp")
SYSTEM_HEADER = re.compile(r"#include <(sys/\w+|unistd|fcntl)\.h>")
GUARDS = ["base/hide_macros.hpp", "base/restore_macros.hpp"]
ANSI_PATH = re.compile(r"(path_?|folder_?|filename\(\)|stem\(\)|extension\(\)|path\(\))(\.|->)string\(\)")

headers = Path(sys.argv[1]) / "include/tenon"
row_of = {folder: row for row, folders in enumerate(ROWS) for folder in folders}


def included(name):
    return re.findall(r"#include <tenon/([\w/.]+)>", (headers / name).read_text())


def folder_of(name):
    if name == "src/engines.hpp":
        return "formats"  # It only lists that folder's headers.
    return "table of formats" if TABLE_OF_FORMATS.fullmatch(name) else name.split("/")[0]


def folders_behind(name):
    """A public header stands for the folders that it includes."""
    if "/" in name:
        return {folder_of(name)}
    return set().union(*map(folders_behind, included(name)))


def family(name):
    """The format or framework that a header belongs to, if any."""
    parts = name.split("/")
    return parts[1] if parts[0] == "models" else None


faults = []
for path in sorted(headers.rglob("*.?pp")):
    name = path.relative_to(headers).as_posix()
    if name.startswith("cli/"):
        continue  # The tools are programs, so they may include any header.
    if SYSTEM_HEADER.search(path.read_text()) and not name.startswith(("io/platform/", "base/memory.")):
        faults.append(f"{name} includes a system header, which only io/platform/ and base/memory.ipp may")
    if "#include <windows.h>" in path.read_text():
        faults.append(f"{name} includes <windows.h>; declare what it needs in io/platform/win32_api.ipp")
    if ANSI_PATH.search(path.read_text()):
        faults.append(f"{name} calls string() on a path, which is no UTF-8 on Windows; call path_text")
    is_public = "/" not in name or name.startswith("adapters/")
    if is_public and any("/" in used for used in included(name)):
        if [included(name)[0], included(name)[-1]] != GUARDS:
            faults.append(f"{name} must include {GUARDS[0]} first and {GUARDS[1]} last")
    for used in included(name):
        if used in COLLECTIONS or used.startswith("cli/") or (used.startswith("adapters/") and not name.startswith("adapters/")):
            faults.append(f"{name} includes {used}")
        if "/" not in name:
            continue
        own = folder_of(name)
        if any(folder != own and row_of[folder] >= row_of[own] for folder in folders_behind(used)):
            faults.append(f"{name} includes {used}, which is not of an earlier row")
        if family(name) and family(used) not in (None, family(name)):
            faults.append(f"{name} includes {used}, of another framework")
for path in sorted(headers.glob("formats/*/engine.hpp")):
    if (name := path.relative_to(headers).as_posix()) not in included("src/engines.hpp"):
        faults.append(f"src/engines.hpp must include {name}")
sys.exit("\n".join(faults) or None)
