"""Prints the totals of a Meson JUnit report, in which each doctest case is one entry.

Usage: count_results.py REPORT STATUS. A program that crashes leaves no entry, so the status counts too.
"""

import sys
from xml.etree import ElementTree

cases = list(ElementTree.parse(sys.argv[1]).iter("testcase"))
failed = sum(any(child.tag in ("failure", "error") for child in case) for case in cases)
skipped = sum(case.find("skipped") is not None for case in cases)
if skipped:
    print(f"{skipped} skipped")
print(f"{len(cases) - failed - skipped} passed, {max(failed, int(sys.argv[2] != '0'))} failed")
