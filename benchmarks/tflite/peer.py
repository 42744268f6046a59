"""Usage: peer.py BIND_BENCH

Times tenon's binding of a model beside TensorFlow Lite's building of its interpreter, in processor time.
"""

import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import flatbuffers
import numpy
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as schema

CHANNELS = 4
BLOCK = ["CONV_2D", "DEPTHWISE_CONV_2D", "ADD", "LOGISTIC"]
ROUNDS = 9


class Writer:
    """Writes residual blocks, in which each convolution has a filter and a bias of its own."""

    def __init__(self) -> None:
        self.builder = flatbuffers.Builder()
        self.tensors: list[int] = []
        self.buffers = [self.table("Buffer")]

    def table(self, kind: str, **fields: int) -> int:
        getattr(schema, kind + "Start")(self.builder)
        for name, value in fields.items():
            getattr(schema, f"{kind}Add{name}")(self.builder, value)
        return self.builder.EndObject()

    def numbers(self, values: Sequence[int]) -> int:
        return self.builder.CreateNumpyVector(numpy.array(values, "int32"))

    def tables(self, offsets: list[int]) -> int:
        self.builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            self.builder.PrependUOffsetTRelative(offset)
        return self.builder.EndVector()

    def tensor(self, name: str, shape: Sequence[int] = (1, 4, 4, CHANNELS), constant: bool = False) -> int:
        if constant:
            data = self.builder.CreateByteVector(numpy.ones(shape, "float32").tobytes())
            self.buffers.append(self.table("Buffer", Data=data))
        buffer = len(self.buffers) - 1 if constant else 0
        text = self.builder.CreateString(name)
        self.tensors.append(self.table("Tensor", Shape=self.numbers(shape), Buffer=buffer, Name=text))
        return len(self.tensors) - 1

    def op(self, index: int, results: list[int]) -> int:
        kind = BLOCK[index % 4]
        name = f"model/block_{index // 4}/{kind.lower()}"
        inputs = [results[-1], results[-3]] if kind == "ADD" else [results[-1]]
        options = {}
        if "CONV" in kind:
            shape = (CHANNELS if kind == "CONV_2D" else 1, 3, 3, CHANNELS)
            inputs += [self.tensor(name + "/filter", shape, True), self.tensor(name + "/bias", [CHANNELS], True)]
            table = "Conv2DOptions" if kind == "CONV_2D" else "DepthwiseConv2DOptions"
            options = {
                "BuiltinOptionsType": getattr(schema.BuiltinOptions, table),
                "BuiltinOptions": self.table(table, StrideW=1, StrideH=1, FusedActivationFunction=3),
            }
        results.append(self.tensor(name))
        ends = {"Inputs": self.numbers(inputs), "Outputs": self.numbers(results[-1:])}
        return self.table("Operator", OpcodeIndex=index % 4, **ends, **options)

    def write(self, path: Path, count: int) -> Path:
        results = [self.tensor("x")]
        ops = self.tables([self.op(index, results) for index in range(count)])
        ends = {"Inputs": self.numbers(results[:1]), "Outputs": self.numbers(results[-1:])}
        graph = self.table("SubGraph", Tensors=self.tables(self.tensors), Operators=ops, **ends)
        codes = [self.table("OperatorCode", DeprecatedBuiltinCode=getattr(schema.BuiltinOperator, op)) for op in BLOCK]
        parts = {"OperatorCodes": codes, "Subgraphs": [graph], "Buffers": self.buffers}
        root = self.table("Model", Version=3, **{name: self.tables(part) for name, part in parts.items()})
        self.builder.Finish(root, b"TFL3")
        path.write_bytes(self.builder.Output())
        return path


def seconds_of(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def checksum_of(path: Path) -> int:
    """Of each op's name and those of its inputs, as the interpreter has them."""
    interpreter = tf.lite.Interpreter(str(path))
    names = {tensor["index"]: tensor["name"] for tensor in interpreter.get_tensor_details()}
    lines = (" ".join([op["op_name"], *map(names.__getitem__, op["inputs"])]) for op in interpreter._get_ops_details())
    return zlib.crc32("".join(line + "\n" for line in lines).encode())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (Writer().write(Path(folder) / f"{count}.tflite", count) for count in (10_000, 100_000))
        if zlib.crc32(subprocess.check_output([sys.argv[1], "--list", small])) != checksum_of(small):
            sys.exit("the program is not the interpreter's graph")
        rounds = []
        for _ in range(ROUNDS):
            peer = statistics.median(seconds_of(lambda: tf.lite.Interpreter(str(small))) for _ in range(5))
            rounds.append([peer, *map(float, subprocess.check_output([sys.argv[1], small, large]).split())])
    peer, own, own_large = map(statistics.median, zip(*rounds))
    print(f"10,000 ops: the interpreter {peer * 1e3:.1f} ms, tenon {own * 1e3:.2f} ms, {peer / own:.1f} times as fast (2)")
    print(f"100,000 ops: tenon {own_large * 1e3:.1f} ms, {own_large / own:.1f} times as long (12)")


main()
