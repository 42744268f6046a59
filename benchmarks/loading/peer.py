"""The Python side of this folder. It carries out each line `COMMAND FOLDER`, and answers with a count of tensors."""

import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

import h5py
import safetensors.torch
import torch

torch.set_num_threads(1)
held: list[torch.Tensor] = []


def load(folder: Path, device: str) -> None:
    for shard in sorted(folder.glob("*.safetensors")):
        tensors = safetensors.torch.load_file(shard, device=device).values()
        # On the host, load_file only maps the file.
        held.extend(tensor.clone() if device == "cpu" else tensor for tensor in tensors)
    if device != "cpu":
        torch.cuda.synchronize()


def free(_: Path) -> None:
    held.clear()
    if torch.cuda.is_available():
        torch.cuda.empty_cache()


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def write_onnx_and_keras(folder: Path) -> None:
    """tenon writes neither from a list of tensors. They hold those of model.safetensors, which are float16."""
    arrays = {name: tensor.numpy() for name, tensor in safetensors.torch.load_file(folder / "model.safetensors").items()}
    graph = b"".join(
        field(5, b"".join(field(1, n) for n in a.shape) + field(2, 10) + field(8, name.encode()) + field(9, a.tobytes()))
        for name, a in arrays.items()
    )
    (folder / "model.onnx").write_bytes(field(1, 10) + field(7, graph) + field(8, field(2, 21)))
    with h5py.File(folder / "model.weights.h5", "w") as weights:
        weights.update(arrays)
    with zipfile.ZipFile(folder / "model.keras", "w") as archive:
        archive.writestr("config.json", "{}")
        archive.write(folder / "model.weights.h5", "model.weights.h5")


COMMANDS: dict[str, Callable[[Path], None]] = {
    "load": lambda folder: load(folder, "cpu"),
    "load_cuda": lambda folder: load(folder, "cuda"),
    "free": free,
    "write_onnx_and_keras": write_onnx_and_keras,
}

for line in sys.stdin:
    command, path = line.rstrip("\n").split(" ", 1)
    COMMANDS[command](Path(path))
    print(len(held), flush=True)
