"""Usage: peer_check.py TOOLS. Holds what the tools in that folder say of random tensors equal to what NumPy says."""

import json
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import gguf
import numpy as np
import torch
from safetensors.numpy import save_file

RANDOM = np.random.default_rng(1)
ATOL, RTOL = 0.01, 0.02


def run(tool, *words):
    return subprocess.run([Path(sys.argv[1]) / tool, *words], capture_output=True, text=True, check=False).stdout


def widened(array):
    return array.astype(np.result_type(array, np.float64))


def require_close(name, found, expected):
    assert np.isclose(found, expected, rtol=1e-9, atol=1e-12), f"{name}: {found}, where NumPy has {expected}"


def check_figures(path, arrays):
    tensors = json.loads(run("inspect", "--check", "--json", path))["tensors"]
    assert {tensor["name"] for tensor in tensors} == set(arrays)
    for tensor in tensors:
        values = widened(arrays[tensor["name"]])
        values = np.abs(values) if np.iscomplexobj(values) else values
        for key, figure in {"min": np.min, "max": np.max, "mean": np.mean, "deviation": np.std}.items():
            require_close(f"{tensor['name']} {key}", tensor[key], figure(values))
        if np.ptp(values) > 0:
            counts = np.array(tensor["histogram"])
            expected = np.histogram(values, len(counts))[0]
            slack = 0 if counts.sum() == values.size else 0.03
            assert np.abs(counts / counts.sum() - expected / values.size).max() <= slack, tensor


def check_differences(path_a, path_b, arrays_a, arrays_b):
    tensors = json.loads(run("diff", "--json", f"--atol={ATOL}", f"--rtol={RTOL}", path_a, path_b))["tensors"]
    assert {tensor["name"] for tensor in tensors} == set(arrays_a)
    for tensor in tensors:
        name = tensor["name"]
        a, b = widened(arrays_a[name]), widened(arrays_b[name])
        errors = np.abs(a - b)
        shares = np.where(b == 0, 0, errors / np.where(b == 0, 1, np.abs(b)))
        for key, values in {"max_abs": errors, "max_rel": shares}.items():
            require_close(f"{name} {key}", tensor[key], values.max())
            require_close(f"{name} at {key}", values[tuple(tensor[f"{key}_at"])], values.max())
        require_close(f"{name} cosine", tensor["cosine"], np.vdot(a, b).real / np.linalg.norm(a) / np.linalg.norm(b))
        assert tensor["differing"] == np.count_nonzero(errors), name
        assert tensor["beyond_tolerance"] == np.count_nonzero(~np.isclose(a, b, RTOL, ATOL)), name


def check_plain(folder):
    cases = [
        ("float32", (1500, 1501), 0),
        ("float32", (70000,), 1000),
        ("float32", (), 0),
        ("float16", (3, 5, 7, 1111), 0),
        ("float64", (300, 301), 0),
        ("complex64", (40, 50), 0),
        ("int64", (1000,), 10**6),
        ("uint8", (77, 1000), 100),
    ]
    a, b = {}, {}
    for dtype, shape, mean in cases:
        values = RANDOM.normal(mean, 5, shape) + (1j * RANDOM.normal(0, 5, shape) if dtype == "complex64" else 0)
        a[f"{dtype}_{len(shape)}"] = np.array(values, dtype)
        b[f"{dtype}_{len(shape)}"] = np.array(values + RANDOM.normal(0, 0.1, shape), dtype)
    save_file(a, folder / "a.safetensors")
    np.savez(folder / "b.npz", **{name: np.array(array, order="F") for name, array in b.items()})
    check_figures(folder / "a.safetensors", a)
    check_figures(folder / "b.npz", b)
    check_differences(folder / "a.safetensors", folder / "b.npz", a, b)
    for name in ["int64_1", "uint8_2"]:
        assert run("inspect", "--print", name, folder / "b.npz") == f"{b[name]}\n", name


def check_blocks(folder):
    kinds = [gguf.GGMLQuantizationType[name] for name in ["Q8_0", "Q4_0", "Q5_1", "BF16"]]
    plain = {kind.name: RANDOM.normal(0, 1, (70, 2080)).astype("float32") for kind in kinds}
    decoded = {}
    writer = gguf.GGUFWriter(folder / "blocks.gguf", "test")
    for kind in kinds:
        blocks = gguf.quantize(plain[kind.name], kind)
        decoded[kind.name] = gguf.dequantize(blocks, kind)
        writer.add_tensor(kind.name, blocks, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    (folder / "model").mkdir()
    save_file(plain, folder / "model/model.safetensors")
    check_figures(folder / "blocks.gguf", decoded)
    check_differences(folder / "blocks.gguf", folder / "model", decoded, plain)


def check_strides(folder):
    plain = {str(axes): RANDOM.normal(0, 1, (3, 600, 700)).astype("float32") for axes in permutations(range(3))}
    strided = {}
    for axes in permutations(range(3)):
        stored = torch.from_numpy(np.ascontiguousarray(plain[str(axes)].astype("float16").transpose(axes)))
        strided[str(axes)] = stored.permute(*np.argsort(axes))
    save_file(plain, folder / "plain.safetensors")
    torch.save(strided, folder / "strided.pt")
    arrays = {name: tensor.numpy() for name, tensor in strided.items()}
    check_figures(folder / "strided.pt", arrays)
    check_differences(folder / "strided.pt", folder / "plain.safetensors", arrays, plain)


with tempfile.TemporaryDirectory() as scratch:
    check_plain(Path(scratch))
    check_blocks(Path(scratch))
    check_strides(Path(scratch))
print("ok: the figures are NumPy's")
