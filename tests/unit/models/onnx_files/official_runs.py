"""official_runs.py RUN_MODEL: ONNX's own test models that use only run_model's ops give their outputs, or are refused."""
import collections
import pathlib
import subprocess
import sys
import tempfile

import numpy
import onnx

OPS = """Add BatchNormalization Cast Clip Concat Constant ConstantOfShape Conv Div Erf Flatten Gather Gemm GlobalAveragePool
Identity If LayerNormalization LeakyRelu Less Loop MatMul MaxPool Mul Pad Pow ReduceMean Relu Reshape Shape Sigmoid Slice
Softmax Split Sqrt Sub Tanh Transpose Unsqueeze Where""".split()
LEAST_RIGHT = 423  # The others need narrow casts, sequences, training or the indices of MaxPool.


def uses_only_ops(graph):
    return all(
        node.op_type in OPS and not node.domain and all(uses_only_ops(a.g) for a in node.attribute) for node in graph.node
    )


def floats_in(path):
    """run_model holds every number as a float32."""
    with numpy.errstate(over="ignore"):
        return onnx.numpy_helper.to_array(onnx.load_tensor(path)).astype(numpy.float32)


def verdict(path, graph, folder):
    data = path.parent / "test_data_set_0"
    initializers = {tensor.name for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in initializers]
    if not all(value.type.HasField("tensor_type") for value in inputs):
        return "not run: an input is no tensor"
    for i in range(len(inputs)):
        numpy.save(folder / f"{i}.npy", floats_in(data / f"input_{i}.pb"))
    arguments = [f"{value.name}={folder / f'{i}.npy'}" for i, value in enumerate(inputs)]
    done = subprocess.run([sys.argv[1], path, "--out", folder / "out", *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        return "refused: " + done.stderr.strip().split(": ")[-1] if done.returncode == 1 else "wrong: a crash"
    for i, value in enumerate(graph.output):
        got = numpy.load(folder / "out" / f"{value.name.replace('/', '_')}.npy")
        expected = floats_in(data / f"output_{i}.pb")
        if got.shape != expected.shape or not numpy.allclose(got, expected, rtol=1e-4, atol=1e-4, equal_nan=True):
            return f"wrong: {path.parent.name}"
    return "right"


verdicts = collections.Counter()
for path in sorted(pathlib.Path(onnx.__file__).parent.glob("backend/test/data/**/*.onnx")):
    graph = onnx.load(path).graph
    if uses_only_ops(graph):
        with tempfile.TemporaryDirectory() as folder:
            verdicts[verdict(path, graph, pathlib.Path(folder))] += 1
for text, count in verdicts.most_common():
    print(f"{count:4} {text}")
print(f"{verdicts.total():4} in all")
sys.exit(verdicts["right"] < LEAST_RIGHT or any(text.startswith("wrong") for text in verdicts))
