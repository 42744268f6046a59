#!/usr/bin/env python3
"""Tries each limit past its default under a cap on memory and time, and each reader on a file over 4 GiB.

Usage: run.py EXAMPLES_FOLDER. It needs 10 GB of disk in the temporary folder, and 6 GB of memory.
"""

import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(sys.argv[1]).resolve()
BIG = 2**32 + 2**20
LAST = struct.pack("<f", 1.5)
failures = 0


def report(name, passed, output=""):
    global failures
    failures += not passed
    print("ok" if passed else "not ok", name, "" if passed else output[:500], flush=True)


def run(example, *arguments, capped=False):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))

    done = subprocess.run([EXAMPLES / example, *arguments], capture_output=True, preexec_fn=cap if capped else None)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def refused(name, content, words, example="inspect", *options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    status, output = run(example, name, *options, capped=True)
    report(f"{name} is refused", status == 1 and words in output, output)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def wrapped(number, content, more=0):
    """A field of the wire format, whose last `more` bytes are yet to come."""
    return varint(number << 3 | 2) + varint(len(content) + more) + content


def npy_header(shape):
    text = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode()


def constant(name, values, *shape):
    dims = " ".join(f"dim {{ size: {extent} }}" for extent in shape)
    tensor = f"dtype: {values} tensor_shape {{ {dims} }}"
    return f'node {{ name: "{name}" op: "Const" attr {{ key: "value" value {{ tensor {{ {tensor} }} }} }} }}'


def keras_model(name, layer, calls):
    """A model that applies `layer` to its input, `calls` times over."""
    first = 1 if layer["class_name"] == "Functional" else 0
    sources = [["x", 0, 0, {}]] + [[layer["name"], first + call, 0, {}] for call in range(calls)]
    layers = [
        {"class_name": "InputLayer", "name": "x", "config": {"name": "x"}, "inbound_nodes": []},
        {**layer, "inbound_nodes": [[source] for source in sources[:-1]]},
    ]
    config = {"name": name, "layers": layers, "input_layers": [["x", 0, 0]], "output_layers": [sources[-1][:3]]}
    return {"class_name": "Functional", "name": name, "config": config}


def past_each_limit():
    refused("deep.pbtxt", "a {" * 10**6, "limits.depth")
    refused("deep.json", "[" * 10**6, "limits.depth")
    nested = b""
    for _ in range(5000):
        nested = wrapped(2, nested)
    refused("deep.pb", wrapped(1, wrapped(7, nested)), "limits.depth")
    refused("keys.json", json.dumps({str(key): 0 for key in range(2 * 10**6 + 1)}), "limits.keys")
    refused("header.safetensors", struct.pack("<Q", 10**8 + 8) + b"{}".ljust(10**8 + 8), "limits.header_bytes")
    refused("rank.npy", npy_header((1,) * 17) + LAST, "16 axes")

    def not_run(name, content, words):
        refused(name, content, words, "run_model", "--out", "out")

    not_run("constant.pbtxt", constant("c", "DT_FLOAT float_val: 1", 10**12), "limits.constant_bytes")
    widths = constant("widths", f"DT_INT32 int_val: [0, {2**31 - 1}]", 1, 2)
    pad = 'node { name: "y" op: "Pad" input: ["x", "widths"] }'
    not_run("padding.pbtxt", constant("x", "DT_FLOAT float_val: 1", 1) + widths + pad, "2^31 - 1")

    def activation(name):
        return {"class_name": "Activation", "name": name, "config": {"name": name, "activation": "relu"}}

    not_run("name.json", json.dumps(keras_model("m", activation("n" * 2000), 1)), "1024")
    Path("shard.bin").write_bytes(LAST)
    manifest = [{"paths": ["shard.bin"], "weights": [{"name": "s/" * 10**6 + "a/w", "shape": [], "dtype": "float32"}]}]
    topology = keras_model("m", activation("a"), 1)
    not_run("levels.json", json.dumps({"modelTopology": topology, "weightsManifest": manifest}), "40 levels")
    model = activation("a")
    for level in range(15):
        model = keras_model(f"m{level}", model, 10)
    not_run("unrolled.json", json.dumps(model), "250000")


def padded(name, start, end):
    with open(name, "wb") as file:
        file.write(start)
        for _ in range(BIG >> 20):
            file.write(b" " * 2**20)
        file.write(end)


def has_nodes(name, count):
    status, output = run("inspect", name)
    report(f"{name} is read", status == 0 and f"nodes: {count}\n" in output, output)
    os.remove(name)


def large_graphs():
    padded("large.pbtxt", b"node {}", b"node {}")
    has_nodes("large.pbtxt", 2)
    padded("large.json", b'{"node": [{},', b"{}]}")
    has_nodes("large.json", 2)
    with open("large.pb", "wb") as file:
        size = BIG // 4
        for name in b"abcd":  # Four nodes, each with a long device name.
            file.write(wrapped(1, wrapped(1, bytes([name])) + wrapped(4, b"", size), size))
            file.truncate(file.seek(size, os.SEEK_CUR))
    has_nodes("large.pb", 4)


def large_parameters(elements, *names):
    """Converts a tensor of zeros and one last value through each format and back."""
    with open("first.npy", "wb") as file:
        file.write(npy_header((elements,)))
        file.seek(4 * (elements - 1), os.SEEK_CUR)
        file.write(LAST)
    chain = ["first.npy", *names, "last.npy"]
    for source, target in zip(chain, chain[1:]):
        status, output = run("convert", source, target)
        report(f"{source} converts to {target}", status == 0, output)
        os.remove(source)
    with open("last.npy", "rb") as file:
        file.seek(128 + 4 * (elements - 2))
        report("the last value is in its place", file.read() == bytes(4) + LAST)


for task in (
    past_each_limit,
    large_graphs,
    lambda: large_parameters(BIG // 4, "large.safetensors", "large.json"),
    lambda: large_parameters(BIG // 16, "large.dynet"),
):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        task()
sys.exit(failures != 0)
