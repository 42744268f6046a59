#!/usr/bin/env python3
"""Writes the models that the guides read, and prints the numbers that the guides must show.

Needs torch, onnx, transformers and gguf.
"""

import pathlib

import gguf
import torch
import transformers
from torch import nn

folder = pathlib.Path(__file__).parent / "fixtures"
torch.manual_seed(1)


class Net(nn.Module):
    def __init__(self, activation):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(4, 8), activation, nn.Linear(8, 3))

    def forward(self, x):
        return self.layers(x)


def write_small_networks():
    net = Net(nn.ReLU())
    x = torch.tensor([[1.0, 2.0, 3.0, 4.0]])
    optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)
    net(x).sum().backward()
    optimizer.step()
    torch.save({"epoch": 12, "model": net.state_dict(), "optimizer": optimizer.state_dict()}, folder / "last.pth")
    for name, model in {"model.onnx": net, "sigmoid.onnx": Net(nn.Sigmoid())}.items():
        torch.onnx.export(model, x, folder / name, input_names=["x"], output_names=["scores"], dynamo=False)

    index, data = "", b""
    for name, tensor in net.layers[2].state_dict().items():
        raw = tensor.numpy().tobytes()
        index += " ".join(map(str, [name, len(data), len(raw), *tensor.shape])) + "\n"
        data += raw
    (folder / "weights.txt").write_text(index)
    (folder / "weights.bin").write_bytes(data)
    print("scores", net(x).tolist(), "\nlast layer", net.layers[2].state_dict())


def write_language_model():
    config = transformers.LlamaConfig(
        vocab_size=8, hidden_size=32, intermediate_size=32, num_hidden_layers=2, num_attention_heads=4,
        num_key_value_heads=1, tie_word_embeddings=True)
    model = transformers.LlamaForCausalLM(config).to(torch.bfloat16)
    model.save_pretrained(folder / "tiny-llama")
    (folder / "tiny-llama/generation_config.json").unlink()

    writer = gguf.GGUFWriter(folder / "tiny-llama.gguf", "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    q8_0 = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in model.named_parameters():
        name, values = names.get_name(name, try_suffixes=[".weight"]), tensor.detach().float().numpy()
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, q8_0), raw_dtype=q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()

    row = model.model.embed_tokens.weight[5].detach().float().numpy()
    print("token 5", row[:3], "quantized", gguf.dequantize(gguf.quantize(row, q8_0), q8_0)[:3])


def write_mixture_of_experts():
    torch.manual_seed(2)
    config = transformers.Qwen3MoeConfig(
        vocab_size=8, hidden_size=8, moe_intermediate_size=12, num_hidden_layers=1, num_attention_heads=8,
        num_key_value_heads=2, head_dim=2, num_experts=3, num_experts_per_tok=2)
    model = transformers.Qwen3MoeForCausalLM(config).to(torch.bfloat16)
    model.save_pretrained(folder / "tiny-moe")
    (folder / "tiny-moe/generation_config.json").unlink()


write_small_networks()
write_language_model()
write_mixture_of_experts()
