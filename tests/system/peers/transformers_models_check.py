"""Makes small models and checkpoints, runs declared_models.cpp on them, and has their own libraries judge the results."""

import argparse
import collections
import copy
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import gguf
import numpy
import torch
import transformers as hf
from safetensors import safe_open
from safetensors.torch import load_file, save_file

Pair = collections.namedtuple("Pair", "first second")


def small_models():
    tokens = {"vocab_size": 11, "bos_token_id": 1, "eos_token_id": 2, "pad_token_id": 0}
    moe = hf.Qwen3MoeConfig(
        hidden_size=32, moe_intermediate_size=32, num_hidden_layers=2, num_attention_heads=8,
        num_key_value_heads=4, head_dim=4, num_experts=12, num_experts_per_tok=2, **tokens,
    )
    gpt2 = hf.GPT2Config(n_positions=7, n_embd=8, n_layer=2, n_head=2, **tokens)
    bert = hf.BertConfig(
        hidden_size=8, num_hidden_layers=2, num_attention_heads=2, intermediate_size=12,
        max_position_embeddings=7, **tokens,
    )
    t5 = hf.T5Config(d_model=8, d_kv=3, d_ff=12, num_layers=2, num_heads=2, **tokens)
    whisper = hf.WhisperConfig(
        num_mel_bins=5, d_model=8, encoder_layers=2, decoder_layers=2, encoder_attention_heads=2,
        decoder_attention_heads=2, encoder_ffn_dim=12, decoder_ffn_dim=10, max_source_positions=7,
        max_target_positions=6, decoder_start_token_id=1, **tokens,
    )
    resnet = hf.ResNetConfig(embedding_size=4, hidden_sizes=[4, 8], depths=[1, 2], layer_type="basic", num_labels=3)
    models = {
        "moe": hf.Qwen3MoeForCausalLM(moe).to(torch.bfloat16),
        "gpt2": hf.GPT2LMHeadModel(gpt2),
        "gpt2-bare": hf.GPT2Model(gpt2),
        "bert": hf.BertForSequenceClassification(bert),
        "bert-bare": hf.BertModel(bert),
        "bert-gamma": hf.BertForSequenceClassification(bert),
        "t5": hf.T5ForConditionalGeneration(t5),
        "whisper": hf.WhisperForConditionalGeneration(whisper),
        "resnet": hf.ResNetForImageClassification(resnet),
    }
    # Biases start as zeros and norms as ones, which would hide a mix-up.
    for model in models.values():
        for weight in model.state_dict().values():
            weight.normal_() if weight.is_floating_point() else weight.fill_(5)
    return models


def fused(moe):
    """transformers stacks the experts itself. This joins Q, K and V too."""
    weights = dict(moe.state_dict())
    for layer in range(moe.config.num_hidden_layers):
        at = f"model.layers.{layer}.self_attn."
        weights[at + "qkv_proj.weight"] = torch.cat([weights.pop(f"{at}{part}_proj.weight") for part in "qkv"])
    return weights


def save_models(models, root):
    for name, model in [*models.items(), ("moe-fused", models["moe"])]:
        model.save_pretrained(root / name)
        model.config.save_pretrained(root / name / "doubled")
        (root / name / "out").mkdir()
    assert "model.layers.1.mlp.experts.11.up_proj.weight" in load_file(root / "moe/model.safetensors")
    save_file(fused(models["moe"]), root / "moe-fused/model.safetensors")
    old = {
        name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta"): weight
        for name, weight in models["bert-gamma"].state_dict().items()
    }
    old["bert.embeddings.position_ids"] = torch.arange(7)[None]
    save_file(old, root / "bert-gamma/model.safetensors", {"format": "pt"})


def check_round_trip(model, folder):
    assert (folder / "out/same.safetensors").read_bytes() == (folder / "model.safetensors").read_bytes(), folder.name
    again, report = type(model).from_pretrained(folder / "doubled", dtype="auto", output_loading_info=True)
    assert not any(report.values()), (folder.name, report)
    found = again.state_dict()
    for name, weight in model.state_dict().items():
        assert found[name].dtype == weight.dtype, name
        assert torch.equal(found[name], 2 * weight if weight.is_floating_point() else weight), (folder.name, name)


def check_members(models, root):
    """A round trip would hide a fault that loading and saving share."""

    def held(name):
        return load_file(root / name / "out/held.safetensors")

    for name in ("moe", "moe-fused"):
        assert_same(held(name), {key: weight.float() for key, weight in fused(models["moe"]).items()})
    assert (root / "moe-fused/out/same.safetensors").read_bytes() == (root / "moe-fused/model.safetensors").read_bytes()
    for name in ("bert", "bert-bare", "bert-gamma"):
        layer = models[name].base_model.encoder.layer[1]
        parts = layer.attention.self
        at = "bert.encoder.layer.1."
        assert torch.equal(held(name)[at + "qkv"], torch.cat([parts.query.weight, parts.key.weight, parts.value.weight]))
        assert torch.equal(held(name)[at + "output.LayerNorm.bias"], layer.output.LayerNorm.bias)
    parts = models["whisper"].model.decoder.layers[1].encoder_attn
    biases = torch.cat([parts.q_proj.bias, torch.zeros(8), parts.v_proj.bias])
    assert torch.equal(held("whisper")["model.decoder.layers.1.encoder_attn.qkv_bias"], biases)

    found = {"moe": {"head_dim": 4, "ffn": 32}, "gpt2": {"ffn": 32, "positions": 7}, "t5": {"head_dim": 3, "ffn": 12}}
    found |= {"whisper": {"mel_bins": 5}, "resnet": {"stem": 4, "stages": 2, "labels": 3, "features": 8}}
    for name, sizes in found.items():
        with safe_open(root / name / "out/held.safetensors", "pt") as file:
            assert {size: json.loads(file.metadata()[size]) for size in sizes} == sizes, name


def check_ranks(moe, folder):
    # Each member's axis, and the lengths of its parts along that axis.
    cuts = {"qkv_proj.weight": (0, [32, 16, 16]), "o_proj.weight": (1, [32])}
    cuts |= {"gate_up_proj": (1, [32, 32]), "down_proj": (2, [32])}
    for rank in range(4):
        expected = {}
        for name, weight in fused(moe).items():
            expected[name] = weight.float()
            for ending, (axis, lengths) in cuts.items():
                if name.endswith(ending):
                    shares = [torch.chunk(part, 4, axis)[rank] for part in weight.float().split(lengths, axis)]
                    expected[name] = torch.cat(shares, axis)
        assert_same(load_file(folder / f"out/rank{rank}.safetensors"), expected)


def save_gguf(moe, path, context_length):
    writer = gguf.GGUFWriter(path, "qwen3moe")
    writer.add_context_length(context_length)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_token_list(["a", "b"])
    q8_0 = gguf.GGMLQuantizationType.Q8_0
    for number, layer in enumerate(moe.model.layers):
        parts = layer.self_attn
        matrices = {"attn_k": parts.k_proj.weight, "attn_q": parts.q_proj.weight, "attn_v": parts.v_proj.weight}
        for name, weight in (matrices | {"ffn_down_exps": layer.mlp.experts.down_proj}).items():
            writer.add_tensor(f"blk.{number}.{name}.weight", gguf.quantize(weight.float().numpy(), q8_0), raw_dtype=q8_0)
        writer.add_tensor(f"blk.{number}.attn_norm.weight", layer.input_layernorm.weight.half().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class Tied(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = torch.nn.Embedding(5, 4)
        self.hidden = torch.nn.Linear(4, 4)
        self.head = torch.nn.Linear(4, 5, bias=False)
        self.head.weight = self.embed.weight

    def trainers(self):
        optimizer = torch.optim.Adam([{"params": self.embed.parameters()}, {"params": self.hidden.parameters()}])
        return optimizer, torch.optim.lr_scheduler.MultiStepLR(optimizer, [3, 6])


def save_checkpoints(root):
    model = Tied()
    optimizer, scheduler = model.trainers()
    with torch.enable_grad():
        model.head(model.hidden(model.embed(torch.tensor([1, 2])))).sum().backward()
    optimizer.step()
    plain = {"epoch": 3, "model": model.state_dict(), "optimizer": optimizer.state_dict()}
    plain |= {"scheduler": scheduler.state_dict(), "arguments": {"name": "first", "size": torch.Size([2, 3])}}
    plain |= {"column": model.hidden.weight.detach()[:, 1], "kinds": [torch.float16, (1, (None, "é")), {2}, -(2**70)]}
    objects = plain | {"arguments": argparse.Namespace(name="first", folder=Path("runs")), "pair": Pair(b"\xff", 1j)}
    objects |= {"random": [numpy.random.RandomState(0).get_state(), numpy.random.default_rng(0).bit_generator.state]}
    objects |= {"sparse": torch.eye(3).to_sparse(), "others": [frozenset([1]), bytearray(b"a"), collections.deque([1])]}
    torch.save(plain, root / "plain.pt")
    torch.save(objects, root / "objects.pt")
    torch.save(objects, root / "legacy.pt", _use_new_zipfile_serialization=False)
    torch.save(objects, root / "protocol5.pt", pickle_protocol=5)
    torch.save(plain | {"model": model}, root / "module.pt")
    return {path.name: torch.load(path, weights_only=False) for path in root.glob("*.pt")}


def assert_same(found, expected, path=""):
    assert type(found) is type(expected), path
    if isinstance(expected, torch.Tensor):
        assert (found.dtype, found.requires_grad) == (expected.dtype, expected.requires_grad), path
        assert torch.equal(found.to_dense(), expected.to_dense()), path
    elif isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        assert getattr(found, "_metadata", None) == getattr(expected, "_metadata", None), path
        for key, item in expected.items():
            assert_same(found[key], item, f"{path}.{key}")
    elif isinstance(expected, (list, tuple)):
        for index, (one, other) in enumerate(zip(found, expected, strict=True)):
            assert_same(one, other, f"{path}.{index}")
    elif isinstance(expected, torch.nn.Module):
        assert_same(vars(found), vars(expected), path)
    else:
        assert numpy.all(found == expected), path


def check_checkpoint(root, name, original):
    def load(prefix):
        return torch.load(root / (prefix + name), weights_only=name == "plain.pt", mmap=True)

    def weights_in(checkpoint):
        return checkpoint["model"].state_dict() if name == "module.pt" else checkpoint["model"]

    expected = original  # Its head and its column share storages with the weights, so they change too.
    for key in ("embed.weight", "hidden.weight", "hidden.bias"):
        weights_in(expected)[key].mul_(2)
    assert_same(load("doubled-"), expected)
    flat = load("flat-")
    assert (flat["epoch"], flat["best_loss"], flat["scheduler"]) == (3, None, {"milestones": {3: 1, 6: 1}})

    expected |= {"epoch": 4, "best_loss": 0.125}
    expected["optimizer"]["param_groups"][1] |= {"lr": 0.25, "betas": (0.5, 0.75)}
    expected["scheduler"]["milestones"][9] = 1
    arguments = expected["arguments"]
    (arguments if isinstance(arguments, dict) else vars(arguments))["name"] = "second"
    found = load("")
    assert_same(found, expected)
    assert list(found) == list(expected)
    weights = weights_in(found)
    assert weights["head.weight"].data_ptr() == weights["embed.weight"].data_ptr()
    model = Tied()
    optimizer, scheduler = model.trainers()
    model.load_state_dict(weights)
    optimizer.load_state_dict(copy.deepcopy(found["optimizer"]))
    scheduler.load_state_dict(found["scheduler"])
    assert optimizer.state[model.hidden.bias]["step"] == 1


def main(root):
    models = small_models()
    save_models(models, root)
    save_gguf(models["moe"], root / "model.gguf", 64)
    save_gguf(models["moe"], root / "expected.gguf", 128)
    checkpoints = save_checkpoints(root)
    subprocess.run([sys.argv[1], root], check=True)

    for name, model in models.items():
        check_round_trip(model, root / name)
    check_members(models, root)
    for name in ("moe", "moe-fused"):
        check_ranks(models["moe"], root / name)
    assert (root / "same.gguf").read_bytes() == (root / "model.gguf").read_bytes()
    assert (root / "longer.gguf").read_bytes() == (root / "expected.gguf").read_bytes()
    for name, original in checkpoints.items():
        check_checkpoint(root, name, original)
    print("transformers, PyTorch and gguf agree with what tenon loaded, split and saved")


torch.manual_seed(0)
torch.set_grad_enabled(False)
hf.logging.disable_progress_bar()
with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
