"""The Python side of files.cpp. It carries out each line `COMMAND PATH`, and answers with a line."""

import sys

import numpy
import torch

torch.set_num_threads(1)


def layers(count, side):
    """Layer `i` counts up from `i`."""
    return {f"layers.{i}.weight": (torch.arange(side * side) + i).float().reshape(side, side) for i in range(count)}


def savez(path, tensors):
    numpy.savez(path, **{name: tensor.numpy() for name, tensor in tensors.items()})


def load_npz(path):
    with numpy.load(path) as archive:
        return [archive[name] for name in archive.files]


COMMANDS = {
    "save_large": lambda path: torch.save(layers(125, 1000), path),
    "save_many": lambda path: torch.save(layers(1000, 128), path),
    "savez_64": lambda path: savez(path, layers(64, 1000)),
    "savez_16": lambda path: savez(path, layers(16, 2000)),
    "savez_4": lambda path: savez(path, layers(4, 4000)),
    "open_pt": lambda path: torch.load(path, mmap=True, weights_only=True),
    "load_npz": load_npz,
}

for line in sys.stdin:
    command, path = line.rstrip("\n").split(" ", 1)
    print(len(COMMANDS[command](path) or ()), flush=True)
