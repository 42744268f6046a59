#!/usr/bin/env python3
"""Writes small checkpoints with awkward names into a folder. Only the standard library is needed."""

import json
import math
import struct
import sys
from pathlib import Path

BITS = {"F32": 32, "F64": 64, "BF16": 16, "I64": 64, "BOOL": 8, "F8_E4M3": 8, "F4": 4, "C64": 64}


def safetensors(name, tensors):
    """`tensors` has names, or tuples of a name, a shape and a dtype. A float32 tensor holds its place in the list."""
    index, data = {}, b""
    for place, tensor in enumerate(tensors):
        key, shape, dtype = (tensor, [2], "F32") if isinstance(tensor, str) else tensor
        count = math.prod(shape)
        elements = struct.pack("<f", place) * count if dtype == "F32" else bytes(count * BITS[dtype] // 8)
        index[key] = {"dtype": dtype, "shape": shape, "data_offsets": [len(data), len(data) + len(elements)]}
        data += elements
    header = json.dumps(index).encode()
    Path(sys.argv[1], name + ".safetensors").write_bytes(struct.pack("<Q", len(header)) + header + data)


def gguf(name, tensors):
    """`tensors` has pairs of a name, in any bytes, and a ggml type: 0 is float32, 8 is Q8_0, 999 is none."""
    out = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), 0)
    offset = 0
    for key, kind in tensors:
        out += struct.pack("<Q", len(key)) + key + struct.pack("<IQIQ", 1, 32, kind, offset)
        offset += {0: 128, 8: 64, 999: 0}[kind]
    Path(sys.argv[1], name + ".gguf").write_bytes(out + bytes(-len(out) % 32 + offset))


def matrix(name, *shape):
    return (name, list(shape), "F32")


safetensors(
    "transformer",
    [matrix("model.embed_tokens.weight", 16, 4)]
    + [
        tensor
        for i in range(3)
        for tensor in [
            matrix(f"model.layers.{i}.mlp.up.weight", 8, 4),
            matrix(f"model.layers.{i}.mlp.up.bias", 8),
            matrix(f"model.layers.{i}.mlp.down.weight", 4, 8),
            matrix(f"model.layers.{i}.mlp.down.bias", 4),
        ]
    ]
    + [matrix("model.layers.1.gate", 4)],
)
safetensors(
    "numbers",
    ["gaps.0.w", "gaps.2.w", "gaps.4.w", "stray.0.w", "stray.9999.w", "padded.0", "padded.01", "huge.99999999999999999999"]
    + ["unlike.0.w", "unlike.1.mean", "unlike.1.std", "clash.0.a", "clash.1.a.b", "grid.0.0", "grid.0.1", "grid.1.0"]
    + ["both.0.w", "both.0.w.scale", "both.0.w.scale.zero", "both.1.w", "both.2.w"]
    + ["named.0.w", "named.last.w", "minus.-1"],
)
safetensors("sequential", [matrix("0.weight", 2, 3), "0.bias", matrix("2.weight", 1, 2)])
safetensors(
    "types",
    [(dtype.lower(), [2], dtype) for dtype in BITS]
    + [("step", [], "I64"), matrix("none", 0, 3), ("widens.0", [2], "BF16"), "widens.1", ("mixed.0", [2], "I64"), "mixed.1"],
)
safetensors(
    "hostile",
    "class and co_await errno linux unix NULL EOF stdin assert major generated __FILE__ _Bool a__b a_b a-b _ 9lives".split()
    + "std.std tenon.tenon load.load checkpoint.checkpoint tensor field_path path.result int.int".split()
    + ['quote"', "slash\\", "*/", "/*", "new\nline", "??/", "nul\0", "nul\0..", "\u202eright", "caf\u00e9", "#include <x>"]
    + ["", ".", "..", "x..y", "x.y", "x/y", "x.y.", "/x.y:0", "x:y", "long" * 100],
)
safetensors("deep", [".".join(["a", "0"] * 100), ".".join(["a", "0"] * 100) + ".b"])
safetensors(
    "wide",
    [f"flat.t{i}" for i in range(150)]
    + [f"alike.n{i}.w" for i in range(150)]
    + [f"ragged.n{i}" + ".w" * (i % 2) for i in range(150)],
)
safetensors("empty", [])
gguf("bytes", [(b"\xff\xfe", 0), (b"\xc3", 8), (b"open_file", 0)])
gguf("unknown", [(b"w", 999)])
gguf("blocks", [(b"0", 8), (b"1", 0)])


def layer(name, *shape, bias=None):
    return [matrix(name + ".weight", *shape)] + ([matrix(name + ".bias", bias)] if bias else [])


def llama(hidden, queries, ffn, layers, experts=0):
    tensors = layer("model.embed_tokens", 11, hidden) + layer("model.norm", hidden) + layer("lm_head", 11, hidden)
    for at in (f"model.layers.{i}." for i in range(layers)):
        tensors += layer(at + "input_layernorm", hidden) + layer(at + "self_attn.q_proj", queries, hidden)
        tensors += layer(at + "self_attn.k_proj", 4, hidden) + layer(at + "self_attn.o_proj", hidden, queries)
        if layers == 2:
            tensors.append(at + "self_attn.rotary_emb.inv_freq")
        for mlp in [f"{at}mlp.experts.{e}." for e in range(experts)] or [at + "mlp."]:
            tensors += layer(mlp + "up_proj", ffn, hidden) + layer(mlp + "down_proj", hidden, ffn)
        if experts:
            tensors += layer(at + "mlp.gate", experts, hidden)
    return tensors


def gpt2(hidden, positions):
    tensors = layer("wte", 11, hidden) + layer("wpe", positions, hidden)
    for at in ("h.0.", "h.1."):
        tensors += layer(at + "ln_1", hidden, bias=hidden) + [matrix(at + "attn.bias", 1, 1, positions, positions)]
        for name, inputs, outputs in [("attn.c_attn", 1, 3), ("attn.c_proj", 1, 1), ("mlp.c_fc", 1, 4), ("mlp.c_proj", 4, 1)]:
            tensors += layer(at + name, inputs * hidden, outputs * hidden, bias=outputs * hidden)
    return tensors


def bert(hidden, ffn, labels):
    tensors = layer("embeddings.word_embeddings", 11, hidden) + layer("embeddings.token_type_embeddings", 2, hidden)
    for at in ("encoder.layer.0.", "encoder.layer.1."):
        tensors += layer(at + "intermediate.dense", ffn, hidden, bias=ffn)
        for name, inputs in [("attention.output", hidden), ("output", ffn)]:
            tensors += layer(at + name + ".dense", hidden, inputs, bias=hidden)
            tensors += [matrix(f"{at}{name}.LayerNorm.{part}", hidden) for part in ("gamma", "beta")]
    return tensors + layer("classifier", labels, hidden, bias=labels)


def resnet(width, depth):
    def pair(convolution, norm, inputs, outputs, window):
        parts = [matrix(f"{norm}.{part}", outputs) for part in ("weight", "bias", "running_mean", "running_var")]
        return layer(convolution, outputs, inputs, window, window) + parts + [(norm + ".num_batches_tracked", [], "I64")]

    tensors, inputs = pair("conv1", "bn1", 3, width, 7), width
    for stage in (1, 2, 3):
        for at in (f"layer{stage}.{i}." for i in range(depth)):
            tensors += pair(at + "conv1", at + "bn1", inputs, stage * width, 3)
            tensors += pair(at + "conv2", at + "bn2", stage * width, stage * width, 3)
            if inputs != stage * width:
                tensors += pair(at + "downsample.0", at + "downsample.1", inputs, stage * width, 1)
            inputs = stage * width
    return tensors + layer("fc", 10, inputs, bias=10)


def family(name, tensors, larger, wrong):
    """The larger model is in bfloat16, and none of the sizes that are equal by chance in the first are equal in it."""
    safetensors(name, tensors)
    safetensors(name + "_larger", [(key, shape, dtype.replace("F32", "BF16")) for key, shape, dtype in larger])
    if isinstance(wrong, str):
        safetensors(name + "_wrong", [tensor for tensor in tensors if not tensor[0].startswith(wrong)])
    else:
        safetensors(name + "_wrong", [wrong if tensor[0] == wrong[0] else tensor for tensor in tensors])


family("llama", llama(8, 8, 8, 2), llama(12, 16, 20, 3), matrix("lm_head.weight", 5, 8))
family("experts", llama(8, 8, 6, 2, experts=4), llama(12, 16, 20, 3, experts=5), "model.layers.1.mlp.experts.3.")
family("gpt2", gpt2(8, 8), gpt2(12, 5), matrix("h.1.mlp.c_proj.weight", 16, 8))
family("bert", bert(8, 16, 2), bert(12, 20, 5), matrix("encoder.layer.1.output.dense.weight", 8, 8))
family("resnet", resnet(4, 2), resnet(6, 3), matrix("layer2.1.conv2.weight", 8, 4, 3, 3))

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "hidden_size": 64,
    "rope_theta": 10000,
    "pad_token_id": None,
    "rope_scaling": None,
    "seed": 2**63,
    "id2label": {"0": "no", "1": "yes"},
    "label2id": {"no": 0, "yes": 1},
    "text_config": {"class_name": "x", "default": True, "time_step_limit": [0.0, {"__float__": "Infinity"}]},
    "vocab": [["<pad>", 0.0], ["a", -1.5]],
    "merges": ["a b", ["a", "c"]],
    "layers": [{"type": "dense", "weights": [[[1.5], [2.0]], [0.5]]}, {"type": "tanh", "weights": [], "axis": -1}],
    'quote"*/': {"": 1, "??/": [{}, []]},
}
Path(sys.argv[1], "config.json").write_text(json.dumps(CONFIG))
