#!/usr/bin/env python3
"""Holds the rule of docs/architecture.md: a room includes only rooms of earlier rows of its table."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
headers = root / "include/tenon"
rows = {"version": 0, "adapters": 98, "tenon": 99}
for row, rooms in re.findall(r"^\| (\d) \| ([^|]+)\|", (root / "docs/architecture.md").read_text(), re.M):
    rows.update({room: int(row) for room in re.findall(r"`(\w+)`", rooms)})

faults = []
for header in headers.rglob("*.hpp"):
    room = header.relative_to(headers).parts[0].removesuffix(".hpp")
    for used in re.findall(r"#include <tenon/(\w+)", header.read_text()):
        if used != room and rows[used] >= rows[room]:
            faults.append(f"{header} includes {used}, which is not in an earlier row")

included = set(re.findall(r"#include <tenon/(\w+)", (headers / "tenon.hpp").read_text()))
faults += [f"tenon.hpp lacks {room}" for room, row in rows.items() if 0 < row < 98 and room not in included]
sys.exit("\n".join(faults) or 0)
