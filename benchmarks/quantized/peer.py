"""Usage: peer.py FOLDER

For each scheme, writes a model of one weight with 64M random codes, and decodes it with PyTorch on one thread, as the
scheme's own library does. `peer.safetensors` gets the processor time and every 1021st value.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

SIDE = 8192
FP4 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])


@dataclass
class Case:
    config: dict[str, object]
    parts: dict[str, Tensor]
    decode: Callable[[], Tensor]


def random_bytes(*shape: int) -> Tensor:
    return torch.randint(-(2**63), 2**63 - 1, (torch.Size(shape).numel() // 8,)).view(torch.uint8).view(shape)


def words(rows: int, columns: int) -> Tensor:
    return random_bytes(rows, 4 * columns).view(torch.int32)


def scales(*shape: int, dtype: torch.dtype = torch.bfloat16) -> Tensor:
    return (torch.rand(shape) + 0.5).to(dtype)


def unpacked(packed: Tensor, bits: int) -> Tensor:
    """The numbers along each row of words."""
    if 32 % bits == 0:
        return (packed.unsqueeze(-1) >> torch.arange(0, 32, bits, dtype=torch.int32) & 2**bits - 1).flatten(1)
    eights = packed.view(torch.uint8).view(len(packed), -1, bits).int()
    joined = eights[..., 0] | eights[..., 1] << 8 | eights[..., 2] << 16
    return (joined.unsqueeze(-1) >> torch.arange(0, 24, 3, dtype=torch.int32) & 7).flatten(1)


def grouped(values: Tensor, factors: Tensor) -> Tensor:
    return (values.view(*factors.shape, -1) * factors.float().unsqueeze(-1)).flatten(-2)


def levels(packed: Tensor) -> Tensor:
    return FP4[torch.stack([packed & 15, packed >> 4], -1).flatten(-2).int()]


def gptq(bits: int, reordered: bool) -> Case:
    codes, zeros = words(SIDE * bits // 32, SIDE), words(SIDE // 128, SIDE * bits // 32)
    scale = scales(SIDE // 128, SIDE, dtype=torch.float16)
    index = (torch.randperm(SIDE) if reordered else torch.arange(SIDE)).int() // 128

    def decode() -> Tensor:
        if bits == 3:
            values = unpacked(codes.t().contiguous(), bits).t()
        else:
            shifts = torch.arange(0, 32, bits, dtype=torch.int32).view(-1, 1)
            values = (codes.unsqueeze(1) >> shifts & 2**bits - 1).flatten(0, 1)
        return (scale.float()[index] * (values - unpacked(zeros, bits)[index])).t().contiguous()

    config = {"quant_method": "gptq", "checkpoint_format": "gptq_v2", "bits": bits, "group_size": 128}
    return Case(config, {"qweight": codes, "qzeros": zeros, "scales": scale, "g_idx": index}, decode)


def awq() -> Case:
    codes, zeros = words(SIDE, SIDE // 8), words(SIDE // 128, SIDE // 8)
    scale = scales(SIDE // 128, SIDE, dtype=torch.float16)
    order = torch.arange(SIDE).view(-1, 8)[:, [0, 4, 1, 5, 2, 6, 3, 7]].flatten()

    def decode() -> Tensor:
        values = unpacked(codes, 4)[:, order] - unpacked(zeros, 4)[:, order].repeat_interleave(128, 0)
        return (values * scale.float().repeat_interleave(128, 0)).t().contiguous()

    return Case({"quant_method": "awq", "bits": 4}, {"qweight": codes, "qzeros": zeros, "scales": scale}, decode)


def packed_integers(reordered: bool) -> Case:
    codes, scale = words(SIDE, SIDE // 8), scales(SIDE, SIDE // 128)
    index = torch.randperm(SIDE).int() // 128
    parts = {"weight_packed": codes, "weight_scale": scale, "weight_shape": torch.tensor([SIDE, SIDE])}
    config: dict[str, object] = {"quant_method": "compressed-tensors"}
    if reordered:
        parts["weight_g_idx"] = index
        return Case(config, parts, lambda: (unpacked(codes, 4) - 8) * scale.float()[:, index])
    return Case(config, parts, lambda: grouped(unpacked(codes, 4) - 8, scale))


def fp8() -> Case:
    codes = (random_bytes(SIDE, SIDE) & 0xFE).view(torch.float8_e4m3fn)
    scale = scales(SIDE // 128, SIDE // 128, dtype=torch.float32)
    return Case(
        {"quant_method": "fp8", "weight_block_size": [128, 128]},
        {"weight": codes, "weight_scale_inv": scale},
        lambda: (codes.float().view(64, 128, 64, 128) * scale.view(64, 1, 64, 1)).view(SIDE, SIDE),
    )


def int8(method: str) -> Case:
    codes, scale = random_bytes(SIDE, SIDE).view(torch.int8), scales(SIDE, 1, dtype=torch.float32)
    config: dict[str, object] = {"quant_method": method}
    if method == "bitsandbytes":
        return Case(config, {"weight": codes, "SCB": scale.flatten()}, lambda: codes * scale / 127)
    return Case(config, {"weight": codes, "weight_scale": scale}, lambda: codes.float() * scale)


def mxfp4(experts: bool) -> Case:
    codes, exponents = random_bytes(SIDE, SIDE // 2), random_bytes(SIDE, SIDE // 32) % 16 + 120

    def decode() -> Tensor:
        return grouped(levels(codes), torch.exp2(exponents.float() - 127))

    if not experts:
        return Case({"quant_method": "compressed-tensors"}, {"weight_packed": codes, "weight_scale": exponents}, decode)
    parts = {"weight_blocks": codes.view(4, SIDE // 4, -1, 16), "weight_scales": exponents.view(4, SIDE // 4, -1)}
    return Case({"quant_method": "mxfp4"}, parts, lambda: decode().view(4, -1, SIDE).transpose(1, 2).contiguous())


def nvfp4() -> Case:
    codes, scale = random_bytes(SIDE, SIDE // 2), scales(SIDE, SIDE // 16, dtype=torch.float8_e4m3fn)
    parts = {"weight_packed": codes, "weight_scale": scale, "weight_global_scale": torch.tensor([3.0])}
    return Case({"quant_method": "compressed-tensors"}, parts, lambda: grouped(levels(codes), scale.float() / 3))


def nf4() -> Case:
    codes, blocks = random_bytes(SIDE * SIDE // 2, 1), random_bytes(SIDE * SIDE // 64)
    table, nested_table, outer = torch.rand(16), torch.rand(256), torch.rand(len(blocks) // 256)
    state = {"blocksize": 64, "shape": [SIDE, SIDE], "nested_blocksize": 256, "nested_offset": 0.5}
    parts = {
        "weight": codes,
        "weight.absmax": blocks,
        "weight.quant_map": table,
        "weight.nested_absmax": outer,
        "weight.nested_quant_map": nested_table,
        "weight.quant_state.bitsandbytes__nf4": torch.tensor(list(json.dumps(state).encode()), dtype=torch.uint8),
    }

    def decode() -> Tensor:
        values = table[torch.cat([codes >> 4, codes & 15], -1).flatten().int()]
        return grouped(values, grouped(nested_table[blocks.int()], outer) + 0.5)

    return Case({"quant_method": "bitsandbytes"}, parts, decode)


def mlx(bits: int) -> Case:
    codes, scale, bias = words(SIDE, SIDE * bits // 32), scales(SIDE, SIDE // 64), scales(SIDE, SIDE // 64)
    return Case(
        {"bits": bits, "group_size": 64},
        {"weight": codes.view(torch.uint32), "scales": scale, "biases": bias},
        lambda: grouped(unpacked(codes, bits), scale).view(SIDE, -1, 64) + bias.float().unsqueeze(-1),
    )


CASES: dict[str, Callable[[], Case]] = {
    "gptq_4": partial(gptq, 4, False),
    "gptq_4_reordered": partial(gptq, 4, True),
    "gptq_3": partial(gptq, 3, False),
    "awq": awq,
    "gpt_oss": partial(mxfp4, True),
    "packed_4": partial(packed_integers, False),
    "packed_4_reordered": partial(packed_integers, True),
    "fp8": fp8,
    "int8": partial(int8, "compressed-tensors"),
    "mxfp4": partial(mxfp4, False),
    "nvfp4": nvfp4,
    "bnb_nf4": nf4,
    "bnb_int8": partial(int8, "bitsandbytes"),
    "mlx_4": partial(mlx, 4),
    "mlx_3": partial(mlx, 3),
}


def write(case: Case, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps({"quantization_config": case.config}))
    save_file({f"layer.{name}": part for name, part in case.parts.items()}, folder / "model.safetensors")
    start = time.process_time()
    values = case.decode()
    seconds = torch.tensor([time.process_time() - start])
    save_file({"seconds": seconds, "samples": values.flatten()[::1021].contiguous()}, folder / "peer.safetensors")


torch.set_num_threads(1)
torch.manual_seed(1)
for name, make in CASES.items():
    write(make(), Path(sys.argv[1]) / name)
