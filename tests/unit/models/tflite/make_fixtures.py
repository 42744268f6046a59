"""Writes the .tflite files that lie directly in fixtures/, the case fixtures/kernels, and the guide's two models.

Needs TensorFlow 2.19. Its schema classes write the files, and its interpreter gives the answers.
"""

import inspect
import json
import pathlib
import re
import struct

import flatbuffers
import numpy
import tensorflow as tf
from flatbuffers import flexbuffers
from tensorflow.lite.python import schema_py_generated as schema

folder = pathlib.Path(__file__).parent / "fixtures"
guides = pathlib.Path(__file__).parents[3] / "system/docs/fixtures"
random = numpy.random.default_rng(1)
CODES = {name: code for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}


def filled(kind, **fields):
    made = getattr(schema, kind + "T")()
    for name, value in fields.items():
        assert hasattr(made, name), name
        setattr(made, name, value)
    return made


class Model:
    def __init__(self):
        self.root = filled("Model", version=3, operatorCodes=[], subgraphs=[], buffers=[schema.BufferT()])
        self.subgraph()

    def subgraph(self):
        self.graph = filled("SubGraph", tensors=[], inputs=[], outputs=[], operators=[])
        self.root.subgraphs.append(self.graph)

    def tensor(self, name, shape=(2,), kind="FLOAT32", data=None, **fields):
        if data is not None:
            self.root.buffers.append(filled("Buffer", data=list(bytes(data))))
            fields["buffer"] = len(self.root.buffers) - 1
        kind = getattr(schema.TensorType, kind)
        self.graph.tensors.append(filled("Tensor", name=name, shape=list(shape), type=kind, **fields))
        return len(self.graph.tensors) - 1

    def constant(self, name, values, kind="FLOAT32", **fields):
        values = numpy.asarray(values, kind.lower())
        return self.tensor(name, values.shape, kind, values.tobytes(), **fields)

    def input(self, name, *rest, **fields):
        self.graph.inputs.append(self.tensor(name, *rest, **fields))
        return self.graph.inputs[-1]

    def op(self, name, inputs, outputs, options=None, custom=None):
        code = CODES.get(name, 32) if isinstance(name, str) else name
        known = [(each.builtinCode, each.customCode) for each in self.root.operatorCodes]
        key = (code, name.removeprefix("custom ") if code == 32 else None)
        if key not in known:
            known.append(key)
            self.root.operatorCodes.append(
                filled("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127), customCode=key[1])
            )
        outputs = [self.tensor(each) if isinstance(each, str) else each for each in outputs]
        op = filled("Operator", opcodeIndex=known.index(key), inputs=inputs, outputs=outputs)
        op.customOptions = custom and list(custom)
        table = type(options).__name__[:-1]
        if hasattr(schema.BuiltinOptions, table):
            op.builtinOptionsType, op.builtinOptions = getattr(schema.BuiltinOptions, table), options
        elif options:
            op.builtinOptions2Type, op.builtinOptions2 = getattr(schema.BuiltinOptions2, table), options
        self.graph.operators.append(op)
        return outputs[0] if outputs else None

    def result(self, *rest, **fields):
        self.graph.outputs.append(self.op(*rest, **fields))
        return self.graph.outputs[-1]

    def save(self, name, place=folder):
        builder = flatbuffers.Builder()
        builder.Finish(self.root.Pack(builder), b"TFL3")
        (place / f"{name}.tflite").write_bytes(builder.Output())


def scaled(scale, zero=None, **fields):
    return filled("QuantizationParameters", scale=scale, zeroPoint=zero, **fields)


# The ops whose table of options is not named after them.
SHARED_TABLES = {
    "Pool2D": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
    "L2Norm": "L2_NORMALIZATION",
    "SequenceRNN": "UNIDIRECTIONAL_SEQUENCE_RNN",
    "Reducer": "MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL",
    "Conv3D": "CONV_3D_TRANSPOSE",
    "Random": "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM MULTINOMIAL",
}


def other_value(table, field, default, number):
    """A value of the field's type that is not its default. Only the generated code shows the type."""
    accessor = field[0].upper() + field[1:]
    code = inspect.getsource(getattr(getattr(schema, table), accessor))
    if "String(" in code:
        return f"text{number}"
    if "Vector(" in code:
        return [0.5, 1.5] if "Float" in code else [1, 0] if "Bool" in code else [65, 66] if "Uint8" in code else [1, 2]
    if "Bool" in code:
        return not default
    return number + 0.5 if "Float" in code else 1 if "nt8" in code else number


def shown(field, value):
    if field in ("customAttributes", "compositeAttributes"):
        return bytes(value or b"").decode()
    if isinstance(value, list):
        return ",".join(shown(field, item) for item in value)
    return "" if value is None else value if isinstance(value, str) else f"{value:g}"


def every_op():
    """Each builtin op twice: without options, and with each of them changed. The .tsv lists what the nodes have."""
    tables = {name.lower()[:-7]: name for name in [*vars(schema.BuiltinOptions), *vars(schema.BuiltinOptions2)]}
    tables |= {op.replace("_", "").lower(): f"{table}Options" for table, ops in SHARED_TABLES.items() for op in ops.split()}
    model, lines = Model(), []
    for _ in range(10):  # For the ops to call.
        model.subgraph()
    model.root.signatureDefs = [filled("SignatureDef", subgraphIndex=10)]
    for name in (name for name in CODES if name != "CUSTOM"):
        table = tables.get(name.replace("_", "").lower())
        options = filled(table) if table else None
        fields = dict(vars(options)) if table else {}
        changed = {field: other_value(table, field, fields[field], i + 2) for i, field in enumerate(fields)}
        for values in (fields, changed) if fields else (fields,):
            model.op(name, [], [], filled(table, **values) if values is changed else None)
            pairs = [re.sub("([A-Z])", r"_\1", field).lower() + "=" + shown(field, values[field]) for field in values]
            lines.append("\t".join([name, *pairs]) + "\n")
    model.save("every_op")
    (folder / "every_op.tsv").write_text("".join(lines))


def constants():
    model = Model()
    model.tensor("words", [2], "STRING", struct.pack("<4I", 2, 16, 19, 19) + b"cat")
    model.tensor("nibbles", [3], "INT4", b"\xf1\x08", quantization=scaled([0.5]))
    scales = model.constant("block_scales", [[1, 2], [4, 8]], "FLOAT16")
    blocks = filled("BlockwiseQuantization", scales=scales, zeroPoints=-1, blockSize=2)
    details = filled("QuantizationParameters", details=blocks, detailsType=schema.QuantizationDetails.BlockwiseQuantization)
    model.constant("blocks", [[1, 2, 3, 4], [5, 6, 7, 8]], "INT8", quantization=details)
    model.constant("one_zero_point", [[3], [3]], "INT8", quantization=scaled([1, 2], [1]))
    model.constant("scaled_floats", [1.5], quantization=scaled([2], [1]))
    for name in ["a", "a#2", "a"]:
        model.constant(name, [len(model.graph.tensors)], "INT32")
    sparse = model.tensor("sparse", [4, 4], data=bytes(8), sparsity=filled("SparsityParameters"))
    model.constant("few_scales", [1, 2, 3], "INT8", quantization=scaled([1, 2]))
    model.tensor("short", [4], data=bytes(15))
    model.tensor("bad_words", [1], "STRING", struct.pack("<3I", 1, 12, 99))
    model.tensor("handle", [], "RESOURCE")
    model.result("DENSIFY", [sparse], ["dense"])
    model.save("constants")


def options():
    """Each node is the only one that its output needs."""
    model = Model()
    x = model.input("x")
    weights = model.constant("weights", [[2, 4], [6, 8]], "INT8", quantization=scaled([0.5, 0.25], [0, 4]))
    conv = {"strideW": 1, "strideH": 1}
    model.op("CONV_2D", [x, weights, -1], ["plain"], filled("Conv2DOptions", **conv))
    model.op("CONV_2D", [x, weights], ["strided"], filled("Conv2DOptions", strideW=2, strideH=3, padding=1))
    model.op("CONV_2D", [x, weights], ["fused"], filled("Conv2DOptions", **conv, fusedActivationFunction=3))
    model.op("CONV_2D", [x, weights], ["dilated"], filled("Conv2DOptions", **conv, dilationHFactor=2))
    model.op("CONV_2D", [x, weights], ["unknown_enum"], filled("Conv2DOptions", **conv, fusedActivationFunction=77))
    model.op("SOFTMAX", [x], ["beta_1"], filled("SoftmaxOptions", beta=1))
    model.op("SOFTMAX", [x], ["beta_0"], filled("SoftmaxOptions"))
    model.op("ADD", [x, x], ["other_table"], filled("MulOptions", fusedActivationFunction=1))
    model.op("CAST", [x], [model.tensor("cast", kind="INT32")])
    model.op("SPLIT", [model.constant("axis", 0, "INT32"), x], ["first", "second"], filled("SplitOptions", numSplits=2))
    model.op(1000, [x], ["newer_op"])
    model.op("custom ADD", [x, x], ["namesake"])
    settings = {"count": -300, "score": 0.25, "fast": True, "mode": "max", "sizes": [1, 70000], "none": None}
    model.op("Detect", [x], ["map"], custom=flexbuffers.Dumps(settings))
    typed = flexbuffers.Builder()
    with typed.Map():
        typed.TypedVectorFromElements("sizes", [-1, 2, 300])
        typed.IndirectFloat("score", 0.1)
        typed.IndirectInt("count", 7)
    model.op("Detect", [x], ["typed_map"], custom=typed.Finish())
    model.op("Nested", [x], ["nested_map"], custom=flexbuffers.Dumps({"inner": {"a": 1}}))
    model.op("Raw", [x, model.tensor("scratch")], ["raw"], custom=struct.pack("<3i", 1, 2, 2))
    integers = model.op("QUANTIZE", [x], [model.tensor("integers", kind="INT8", quantization=scaled([0.5], [-3]))])
    model.op("DEQUANTIZE", [integers], ["floats"])
    model.op("DEQUANTIZE", [weights], ["decoded"])
    model.op("RNN", [x, model.tensor("state", isVariable=True)], ["recurrent"])
    model.graph.operators[-1].intermediates = [integers]
    model.graph.outputs = [x]
    model.save("options")

    # The table has the type of a MUL's options, which have only one field.
    model = Model()
    model.result("MUL", [model.input("x")] * 2, ["y"], filled("ConcatenationOptions", fusedActivationFunction=1))
    model.graph.operators[0].builtinOptionsType = schema.BuiltinOptions.MulOptions
    model.save("newer_options")


def structures():
    def with_tensors(name, *ops):
        model = Model()
        model.input("x")
        model.graph.outputs = [model.tensor("a"), model.tensor("b")]
        for op in ops:
            model.op(*op)
        model.save(name)

    with_tensors("unsorted", ("TANH", [1], [2]), ("TANH", [0], [1]), ("ASSIGN_VARIABLE", [0, 0], []))
    with_tensors("cycle", ("TANH", [1], [2]), ("TANH", [2], [1]))
    with_tensors("two_writers", ("TANH", [0], [1]), ("TANH", [0], [1]))
    with_tensors("written_input", ("TANH", [1], [0]))
    with_tensors("no_writer", ("TANH", [2], [1]))
    with_tensors("bad_index", ("TANH", [3], [1]))
    with_tensors("recursive", ("IF", [0], [1, 2], filled("IfOptions")))
    with_tensors("no_subgraph", ("IF", [0], [1, 2], filled("IfOptions", thenSubgraphIndex=1)))

    model = Model()
    model.tensor("first", [1024], data=bytes(4096))
    for i in range(50):
        model.tensor(str(i), [1024], buffer=1)
    model.save("shared_buffer")


def kernels():
    """What the converter's models leave untried in run_model."""
    model = Model()
    x = model.input("x", [2, 5, 4, 4])
    size = model.constant("size", [8, 3], "INT32")

    def result(op, inputs, name, table, **fields):
        model.result(op, inputs, [model.tensor(name, [])], filled(table + "Options", **fields))

    for op, table in [("RESIZE_BILINEAR", "ResizeBilinear"), ("RESIZE_NEAREST_NEIGHBOR", "ResizeNearestNeighbor")]:
        for flag in [None, "alignCorners", "halfPixelCenters"]:
            result(op, [x, size], f"{table}_{flag}", table, **({flag: True} if flag else {}))
    filters = [model.constant("filter", random.normal(size=[6, 2, 3, 2])), model.constant("bias", random.normal(size=6))]
    result("CONV_2D", [x, *filters], "groups", "Conv2D", strideW=1, strideH=2, dilationWFactor=2, fusedActivationFunction=2)
    result("AVERAGE_POOL_2D", [x], "average", "Pool2D", strideW=3, strideH=2, filterWidth=3, filterHeight=2)
    result("SOFTMAX", [x], "softmax", "Softmax", beta=0.3)
    result("MEAN", [x, model.constant("axes", [-1, 1, 1], "INT32")], "mean", "Reducer")
    result("MIRROR_PAD", [x, model.constant("pads", [[0, 1], [2, 0], [1, 3], [0, 0]], "INT32")], "mirror", "MirrorPad", mode=1)
    rows = model.constant("rows", random.normal(size=[3, 16]))
    result("FULLY_CONNECTED", [x, rows, -1], "flattened", "FullyConnected")
    (folder / "kernels").mkdir(exist_ok=True)
    model.save("kernels/model")

    interpreter = tf.lite.Interpreter(
        str(folder / "kernels/model.tflite"),
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    interpreter.allocate_tensors()
    image = random.normal(size=[2, 5, 4, 4]).astype("float32")
    interpreter.set_tensor(x, image)
    interpreter.invoke()
    numpy.save(folder / "kernels/x.npy", image)
    case = {"inputs": [{"name": "x", "file": "x.npy"}], "outputs": []}
    for output in interpreter.get_output_details():
        case["outputs"].append({"name": output["name"], "file": output["name"] + ".npy"})
        numpy.save(folder / "kernels" / case["outputs"][-1]["file"], interpreter.get_tensor(output["index"]))
    (folder / "kernels/case.json").write_text(json.dumps(case) + "\n")


def guide():
    """Prints the numbers that the guide must show."""
    first, bias, second = (random.normal(size=shape) / 3 for shape in [(8, 4), 8, (3, 8)])
    for name, activations in [("model", {}), ("int8", {"kind": "INT8", "quantization": scaled([0.05], [0])})]:
        model = Model()
        x = model.input("serving_default_features:0", [1, 4], **activations)
        inputs = [x, model.constant("hidden/weights", first), model.constant("hidden/bias", bias)]
        relu = filled("FullyConnectedOptions", fusedActivationFunction=1)
        hidden = model.op("FULLY_CONNECTED", inputs, [model.tensor("hidden", [1, 8], **activations)], relu)
        inputs = [hidden, model.constant("logits/weights", second), -1]
        logits = model.op("FULLY_CONNECTED", inputs, [model.tensor("logits", [1, 3])], filled("FullyConnectedOptions"))
        y = model.result("SOFTMAX", [logits], [model.tensor("Identity", [1, 3])], filled("SoftmaxOptions", beta=1))
        ends = {"inputs": [filled("TensorMap", name="features", tensorIndex=x)]}
        ends["outputs"] = [filled("TensorMap", name="scores", tensorIndex=y)]
        model.root.signatureDefs = [filled("SignatureDef", signatureKey="serving_default", **ends)]
        model.save(name, guides)
    run = tf.lite.Interpreter(str(guides / "model.tflite")).get_signature_runner()
    print(run(features=numpy.array([[1, 2, 3, 4]], "float32")))


for write in [every_op, constants, options, structures, kernels, guide]:
    write()
