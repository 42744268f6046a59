"""Usage: save_tensors.py FILE TENSORS [METADATA [SPACES]]. SPACES lengthen the header, which misaligns the data."""

import ast
import json
import math
import struct
import sys
from pathlib import Path

CODES = {"F64": "d", "F32": "f", "F16": "e", "I64": "q", "U64": "Q", "U8": "B", "BOOL": "?", "C64": "f"}


def main(file, tensors, metadata="{}", spaces="0"):
    header = {"__metadata__": ast.literal_eval(metadata)}
    data = b""
    for name, (dtype, shape, values) in eval(tensors, {"nan": math.nan, "inf": math.inf}).items():
        packed = struct.pack(f"<{len(values)}{CODES[dtype]}", *values)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [len(data), len(data) + len(packed)]}
        data += packed
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8 + int(spaces))
    Path(file).write_bytes(struct.pack("<Q", len(text)) + text + data)


main(*sys.argv[1:])
