#!/usr/bin/env python3
"""Fails if a link of the manual names a file or a heading that does not exist."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page):
    for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if "://" not in link and (not target.exists() or (anchor and anchor not in anchors(target))):
            yield f"{page.relative_to(ROOT)}: {link} leads nowhere"


pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
sys.exit("\n".join(line for page in pages for line in dead_links(page)) or None)
