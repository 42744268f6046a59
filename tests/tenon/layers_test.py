#!/usr/bin/env python3
"""Holds the layering: a header includes only its own folder and those of earlier rows."""

import re
import sys
from pathlib import Path

ROWS = (
    ("base",),
    ("io", "tensor"),
    ("reflect", "pad"),
    ("codecs",),
    ("params", "graph"),
    ("models",),
    ("adapters", "src"),
)

# These may include any public header. No private one may include them.
COLLECTIONS = ("tenon.hpp", "src.hpp")
SYSTEM_HEADER = re.compile(r"#include <(sys/\w+|unistd|fcntl|windows)\.h>")

headers = Path(sys.argv[1]) / "include/tenon"
row_of = {folder: row for row, folders in enumerate(ROWS) for folder in folders}


def included(name):
    return re.findall(r"#include <tenon/([\w/.]+)>", (headers / name).read_text())


def folders_behind(name):
    """A public header stands for the folders that it includes."""
    if "/" in name:
        return {name.split("/")[0]}
    return set().union(*map(folders_behind, included(name)))


def family(name):
    """The format or framework that a header belongs to, if any."""
    parts = name.split("/")
    return parts[1] if parts[0] == "models" else None


faults = []
for path in sorted(headers.rglob("*.?pp")):
    name = path.relative_to(headers).as_posix()
    if SYSTEM_HEADER.search(path.read_text()) and not name.startswith("io/platform/"):
        faults.append(f"{name} includes a system header, which only io/platform/ may")
    for used in included(name):
        if used in COLLECTIONS or (used.startswith("adapters/") and not name.startswith("adapters/")):
            faults.append(f"{name} includes {used}")
        if "/" not in name:
            continue
        own = name.split("/")[0]
        if any(folder != own and row_of[folder] >= row_of[own] for folder in folders_behind(used)):
            faults.append(f"{name} includes {used}, which is not of an earlier row")
        if family(name) and family(used) not in (None, family(name)):
            faults.append(f"{name} includes {used}, of another framework")
sys.exit("\n".join(faults) or None)
