"""Messages and models that are past a limit."""

import json
import zipfile
from pathlib import Path

from harness import LAST, not_run, peak_bytes, refused, report, varint, wrapped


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


def messages():
    refused("deep.pbtxt", "a {" * 10**6, "limits.depth")
    refused("deep.json", "[" * 10**6, "limits.depth")
    nested = b""
    for _ in range(5000):
        nested = wrapped(2, nested)
    name = wrapped(1, b"x")  # Without one, the file is not taken for a graph.
    refused("deep.pb", wrapped(1, name + wrapped(7, nested)), "limits.depth")
    refused("keys.json", json.dumps({str(key): 0 for key in range(2 * 10**6 + 1)}), "limits.keys")


def tensorflow_graphs():
    not_run("constant.pbtxt", constant("c", "DT_FLOAT float_val: 1", 10**12), "limits.constant_bytes")
    widths = constant("widths", f"DT_INT32 int_val: [0, {2**31 - 1}]", 1, 2)
    pad = 'node { name: "y" op: "Pad" input: ["x", "widths"] }'
    not_run("padding.pbtxt", constant("x", "DT_FLOAT float_val: 1", 1) + widths + pad, "2^31 - 1")


def keras_models():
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
    with zipfile.ZipFile("config.keras", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("metadata.json", '{"keras_version": "3.0.0"}')
        archive.writestr("config.json", "{}".ljust(10**8 + 1))
        archive.writestr("model.weights.h5", "")
    not_run("config.keras", None, "limits.header_bytes")


def integer(number, value):
    return varint(number << 3) + varint(value)


OPSETS = (integer(2, 18), wrapped(1, b"local") + integer(2, 1))


def onnx_model(graph, functions=()):
    opsets = b"".join(wrapped(8, opset) for opset in OPSETS)
    return integer(1, 9) + wrapped(7, graph) + opsets + b"".join(wrapped(25, function) for function in functions)


def onnx_calls(levels, calls):
    """A model whose every function calls the one before it, `calls` times in a row."""

    def node(level, source, target):
        op = wrapped(4, b"Relu") if level < 0 else wrapped(4, b"f%d" % level) + wrapped(7, b"local")
        return wrapped(1, source) + wrapped(2, target) + op

    def function(level):
        nodes = b"".join(wrapped(7, node(level - 1, b"v%d" % call, b"v%d" % (call + 1))) for call in range(calls))
        opsets = b"".join(wrapped(9, opset) for opset in OPSETS)
        ends = wrapped(4, b"v0") + wrapped(5, b"v%d" % calls)
        return wrapped(1, b"f%d" % level) + ends + nodes + opsets + wrapped(10, b"local")

    x = integer(2, 1) + wrapped(8, b"x") + wrapped(9, LAST)
    graph = wrapped(1, node(levels - 1, b"x", b"y")) + wrapped(5, x) + wrapped(12, wrapped(1, b"y"))
    return onnx_model(graph, map(function, range(levels)))


def onnx_models():
    not_run("calls.onnx", onnx_calls(200, 1), "limits.depth")
    not_run("inlined.onnx", onnx_calls(40, 2), "limits.header_bytes")
    graph = b""
    for _ in range(2000):
        branch = wrapped(1, b"then_branch") + wrapped(6, graph) + integer(20, 5)
        graph = wrapped(1, wrapped(4, b"If") + wrapped(5, branch))
    not_run("subgraphs.onnx", onnx_model(graph), "limits.depth")

    def not_converted(name, graph, words):
        refused(name, onnx_model(graph), words, "convert", "out.safetensors")

    values = integer(1, 1) + integer(2, 1) + wrapped(8, b"s") + wrapped(9, LAST)
    indices = integer(1, 1) + integer(2, 7) + wrapped(9, bytes(8))
    sparse = wrapped(1, values) + wrapped(2, indices) + integer(3, 2**29 + 1)
    not_converted("sparse.onnx", wrapped(15, sparse), "limits.constant_bytes")
    empty = (wrapped(5, integer(1, 0) + integer(2, 1) + wrapped(8, b"%x" % n)) for n in range(10**6 + 1))
    not_converted("initializers.onnx", b"".join(empty), "limits.header_bytes")


def onnx_memory() -> None:
    size = 200 << 20
    for count in (1, 100):
        data = integer(1, size // count // 4) + integer(2, 1) + wrapped(9, bytes(size // count))
        graph = b"".join(wrapped(5, data + wrapped(8, b"w%d" % number)) for number in range(count))
        Path("large.onnx").write_bytes(onnx_model(graph))
        for share, tool, *arguments in (
            (0.5, "inspect", "large.onnx"),
            (0.5, "inspect", "--dot", "large.onnx"),
            (1.2, "convert", "large.onnx", "copy.onnx"),
            (1.2, "convert", "large.onnx", "copy.safetensors"),
        ):
            peak = peak_bytes(tool, *arguments)
            name = f"with {count} tensors, {tool} {' '.join(arguments)} takes less than {share} of their size"
            report(name, peak is not None and peak < share * size, f"peak: {peak}")


CHECKS = (messages, tensorflow_graphs, keras_models, onnx_models, onnx_memory)
