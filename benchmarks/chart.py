#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the first table of docs/performance.md."""

import math
import re
from html import escape
from pathlib import Path

docs = Path(__file__).resolve().parent.parent / "docs"
first_section = (docs / "performance.md").read_text().split("\n## ")[0]
rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \| ([\d.]+)× \|", first_section, re.M)

LEFT, LONGEST_BAR, STEP = 340, 370, 30
DECADE = LONGEST_BAR / math.log10(max(100, *(float(ratio) for _, _, ratio in rows)))
height = STEP * len(rows) + 54
parts = [f'<rect width="760" height="{height}" fill="white"/>']
for tick in (1, 10, 100):
    x = LEFT + DECADE * math.log10(tick)
    parts.append(f'<path d="M{x:.0f} 8V{height - 42}" stroke="#ccc"/>')
    parts.append(f'<text x="{x:.0f}" y="{height - 28}" text-anchor="middle" fill="#555">{tick}×</text>')
parts.append(f'<text x="{LEFT}" y="{height - 9}" fill="#555">Speed against the peer, on a logarithmic scale</text>')
for index, (task, peer, ratio) in enumerate(rows):
    y, width = 12 + STEP * index, DECADE * math.log10(float(ratio))
    label = f'{escape(task)} <tspan fill="#666">/ {escape(peer)}</tspan>'
    parts.append(f'<text x="{LEFT - 10}" y="{y + 14}" text-anchor="end">{label}</text>')
    parts.append(f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="19" fill="#2b6cb0"/>')
    parts.append(f'<text x="{LEFT + width + 6:.0f}" y="{y + 14}">{ratio}×</text>')

opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" font-family="sans-serif" font-size="13">'
(docs / "images/speed.svg").write_text("\n".join([opening, *parts, "</svg>\n"]))
