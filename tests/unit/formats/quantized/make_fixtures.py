"""Usage: make_fixtures.py CORPUS

Cuts one layer out of quantized models of the corpus, and the same layer out of what the schemes' own libraries
decoded. Each fixture has its config in its metadata.
"""

import json
import shutil
import sys
from pathlib import Path

from safetensors.torch import load_file, save_file

MODELS = [
    "gptq_int4_reordered",
    "gptq_int3",
    "gptq_old",
    "awq_int4",
    "ct_int4_asymmetric",
    "ct_int4_reordered",
    "ct_int8",
    "ct_mxfp4",
    "ct_nvfp4",
    "modelopt_fp8",
    "fp8_block_ue8m0",
    "bnb_nf4_nested",
    "bnb_int8",
    "mlx_int4",
    "mlx_nvfp4",
    "gpt_oss_mxfp4",
]

corpus = Path(sys.argv[1]) / "quantized"
fixtures = Path(__file__).parent / "fixtures"
answers = {}
for model in MODELS:
    layer = "model.layers.0." + ("mlp.experts.down_proj" if "oss" in model else "self_attn.k_proj.weight")
    stem = layer.removesuffix("weight")
    parts = {
        name.replace(stem, "fc.weight" if "oss" in model else "fc."): part
        for name, part in load_file(corpus / model / "model.safetensors").items()
        if name.startswith(stem) and not name.endswith("_bias")
    }
    config = json.loads((corpus / model / "config.json").read_text()).get("quantization_config")
    config = config or {"quant_method": "gptq", **json.loads((corpus / model / "quantize_config.json").read_text())}
    config.pop("meta", None)
    save_file(parts, fixtures / f"{model}.safetensors", {"config": json.dumps({"quantization_config": config})})
    answers[model] = load_file(corpus / "answers" / f"{model}.safetensors")[layer]
save_file(answers, fixtures / "answers.safetensors")
for name in ("quantized_per_channel.pt", "quantized_per_channel.answer.safetensors"):
    shutil.copyfile(corpus.parent / "containers" / name, fixtures / name)
