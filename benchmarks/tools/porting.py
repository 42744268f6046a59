"""Usage: porting.py CONVERT DIFF INSPECT [GIGABYTES [ROUNDS]]

Times the tools beside safetensors and PyTorch, on a cached bfloat16 model of that size. Both sides use all cores.
"""

import filecmp
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file

CONVERT, DIFF, INSPECT = (Path(name).resolve() for name in sys.argv[1:4])
GIGABYTES = float(sys.argv[4]) if len(sys.argv) > 4 else 3
ROUNDS = int(sys.argv[5]) if len(sys.argv) > 5 else 3
LAYER = {"attention.q": (2048, 2048), "attention.k": (512, 2048), "mlp.up": (8192, 2048), "norm": (2048,)}
Figures = dict[str, dict[str, Any]]


def run(*command: Path | str) -> str:
    """Gives the tool's output, and leaves its peak resident size in the file `resident`."""
    done = subprocess.run(["time", "-qf%M", "-oresident", *command], stdout=subprocess.PIPE, text=True, check=False)
    assert done.returncode in (0, 1)
    return done.stdout


def race(*works: Callable[[], Any]) -> list[tuple[float, float, Any]]:
    """The works take turns. Gives each one's median seconds, its median processor seconds, and its result."""
    turns: list[list[tuple[float, float, Any]]] = [[] for _ in works]
    for _ in range(ROUNDS):
        for work, own in zip(works, turns):
            start, used = time.perf_counter(), sum(os.times()[:4])
            result = work()
            own.append((time.perf_counter() - start, sum(os.times()[:4]) - used, result))
    return [(statistics.median(t[0] for t in own), statistics.median(t[1] for t in own), own[0][2]) for own in turns]


def report(name: str, ours: tuple[float, float, Any], peer: tuple[float, float, Any]) -> None:
    print(
        f"{name}: {ours[0]:.2f} s, {peer[0] / ours[0]:.2f}x as fast; {ours[1]:.2f} s of processor time, "
        f"{peer[1] / ours[1]:.2f}x less; {int(Path('resident').read_text()) // 1000} MB resident",
        flush=True,
    )


def require_equal(output: str, expected: Figures) -> None:
    """PyTorch sums in float32, so its figures are only near."""
    found = {tensor["name"]: tensor for tensor in json.loads(output)["tensors"]}
    assert found.keys() == expected.keys()
    for name, figures in expected.items():
        for key in figures.keys() - {"histogram", "max_abs_at", "max_rel_at"}:
            assert math.isclose(found[name][key], figures[key], rel_tol=1e-2, abs_tol=1e-7), (name, key)


def peer_diff() -> Figures:
    figures = {}
    with safe_open("a.safetensors", "pt") as first, safe_open("b.safetensors", "pt") as second:
        for name in first.offset_keys():
            a, b = first.get_tensor(name).float().flatten(), second.get_tensor(name).float().flatten()
            cosine = (a @ b / (a @ a * (b @ b)).sqrt()).item()
            errors = a.sub_(b).abs_()
            differing = errors.count_nonzero().item()
            absolute, absolute_at = errors.max(0)
            relative, relative_at = errors.div_(b.abs_()).nan_to_num_(0, 0).max(0)
            figures[name] = {
                "max_abs": absolute.item(),
                "max_abs_at": absolute_at.item(),
                "max_rel": relative.item(),
                "max_rel_at": relative_at.item(),
                "cosine": cosine,
                "differing": differing,
            }
    return figures


def peer_check() -> Figures:
    """Like tenon, it counts NaNs only where it has seen one, and takes the histogram from a sample."""
    figures = {}
    with safe_open("a.safetensors", "pt") as file:
        for name in file.offset_keys():
            values = file.get_tensor(name).float().flatten()
            least, most = (bound.item() for bound in values.aminmax())
            figures[name] = {
                "min": least,
                "max": most,
                "mean": values.mean().item(),
                "deviation": values.std(correction=0).item(),
                "nan": values.isnan().sum().item() if math.isnan(least) else 0,
                "histogram": values[:: values.numel() // 16384 + 1].histc(16, least, most).tolist(),
            }
    return figures


def flush(path: str) -> None:
    with open(path, "rb") as file:
        os.fsync(file.fileno())


def peer_convert() -> None:
    save_file(torch.load("a.pt"), "peer.safetensors")
    flush("peer.safetensors")


def plain_write() -> None:
    block = memoryview(os.urandom(1 << 20))
    with open("plain", "wb", buffering=0) as file:
        file.writelines(block for _ in range(os.path.getsize("a.pt") >> 20))
    flush("plain")


def write_models() -> None:
    """B is A after a little training."""
    layers = max(round(GIGABYTES * 1e9 / sum(2 * math.prod(shape) for shape in LAYER.values())), 1)
    torch.manual_seed(0)
    layer = {name: torch.randn(shape) * 0.02 for name, shape in LAYER.items()}
    tuned = {name: values + torch.randn(values.shape) * 0.001 for name, values in layer.items()}
    for file, tensors in ("b", tuned), ("a", layer):
        model = {f"layers.{i}.{name}": values.bfloat16() for i in range(layers) for name, values in tensors.items()}
        save_file(model, f"{file}.safetensors")
    torch.save(model, "a.pt")
    os.sync()


def write_shards(folder: Path, tensors: int = 140_000, shards: int = 163) -> None:
    """The files are sparse."""
    folder.mkdir()
    size = 2 * 2048 * 128
    names = [f"model.layers.{i // 2304}.mlp.experts.{i // 6 % 384}.{'abcdef'[i % 6]}_proj.weight" for i in range(tensors)]
    weight_map: dict[str, str] = {}
    for shard in range(shards):
        own = names[shard * tensors // shards : (shard + 1) * tensors // shards]
        entry = {"dtype": "BF16", "shape": [2048, 128]}
        header = json.dumps({name: entry | {"data_offsets": [i * size, (i + 1) * size]} for i, name in enumerate(own)})
        header += " " * (-len(header) % 8)
        path = folder / f"model-{shard + 1:05}-of-{shards:05}.safetensors"
        path.write_bytes(len(header).to_bytes(8, "little") + header.encode())
        os.truncate(path, 8 + len(header) + len(own) * size)
        weight_map |= dict.fromkeys(own, path.name)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": weight_map}, indent=2))


def anew(path: str, work: Callable[[], Any]) -> Callable[[], Any]:
    """Each writer first removes its last output."""

    def remove_and_work() -> Any:
        Path(path).unlink(missing_ok=True)
        return work()

    return remove_and_work


def main() -> None:
    write_models()
    print(f"{os.path.getsize('a.pt') / 1e9:.2f} GB, {torch.get_num_threads()} threads")
    ours, peer = race(lambda: run(DIFF, "--json", "a.safetensors", "b.safetensors"), peer_diff)
    require_equal(ours[2], peer[2])
    report("diff", ours, peer)

    ours, peer = race(lambda: run(INSPECT, "--check", "--json", "a.safetensors"), peer_check)
    require_equal(ours[2], peer[2])
    report("inspect --check", ours, peer)

    ours, peer, plain = race(
        anew("ours.safetensors", lambda: run(CONVERT, "a.pt", "ours.safetensors")),
        anew("peer.safetensors", peer_convert),
        anew("plain", plain_write),
    )
    assert filecmp.cmp("ours.safetensors", "peer.safetensors", shallow=False)
    report("convert", ours, peer)
    print(f"convert: {ours[0] / plain[0]:.2f}x the time of a plain write")

    write_shards(Path("shards"))
    [(seconds, processor, listing)] = race(lambda: run(INSPECT, "shards"))
    assert "tensors: 140000" in listing
    print(f"inspect of 140,000 tensors in 163 shards: {seconds:.2f} s, {processor:.2f} s of processor time")


# The system's temporary folder may be in memory, where flushing costs nothing.
with tempfile.TemporaryDirectory(dir=Path.cwd()) as scratch:
    os.chdir(scratch)
    main()
