#!/usr/bin/env bash
source "$(dirname "$0")/../../support/tap.sh"
llama=$(realpath "$1")
tiny=$corpus/gguf/tiny-llama

# gives MODEL ANSWER [TOKENS]: every logit is within 1e-4 of the one that transformers gave.
gives() {
  "$llama" "$1" "${3:-$tiny/tokens.npy}" "$scratch/logits.npy" && python3 - "$scratch/logits.npy" "$2" <<'PYTHON'
import array, pathlib, sys
got, expected = (pathlib.Path(name).read_bytes() for name in sys.argv[1:])
start = 10 + int.from_bytes(expected[8:10], "little")
pairs = zip(array.array("f", got[start:]), array.array("f", expected[start:]))
sys.exit(got[:start] != expected[:start] or len(got) != len(expected) or not all(abs(a - b) <= 1e-4 for a, b in pairs))
PYTHON
}

# with_config JSON COMMAND...: runs the command once $scratch/model is the tiny model with this config.
with_config() {
  mkdir -p "$scratch/model" && ln -sf "$tiny/model.safetensors" "$scratch/model/" &&
    echo "{\"model_type\": \"llama\", \"rms_norm_eps\": 1e-5, $1}" >"$scratch/model/config.json" && "${@:2}"
}

refuses() { fails_with "$1" "$llama" "$2" "$tiny/tokens.npy" "$scratch/logits.npy"; }

check_corpus "a Hugging Face folder" gives "$tiny" "$tiny/logits_bf16.npy"
check_corpus "a GGUF file of Q8_0" gives "$tiny/model-Q8_0.gguf" "$tiny/logits_Q8_0.npy"
check_corpus "a GGUF file of Q4_K and Q6_K" gives "$tiny/model-Q4_K_M.gguf" "$tiny/logits_Q4_K_M.npy"
quantized=$corpus/quantized
[ ! -d "$corpus" ] || while read -r model logits; do
  check "the quantized model $model" gives "$quantized/$model" "$quantized/$logits" "$quantized/tokens.npy"
done < <(python3 -c 'import json, sys
for case in json.load(sys.stdin)["cases"]:
    if "logits" in case: print(case["file"], case["logits"])' <"$quantized/cases.json")
check_corpus "a config of the old form" with_config '"num_attention_heads": 8, "rope_theta": 10000.0, "rope_scaling": null' \
  gives "$scratch/model" "$tiny/logits_bf16.npy"
check_corpus "the rotations of Llama 3" with_config '"num_attention_heads": 8, "rope_theta": 500.0, "rope_scaling":
  {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 32}' \
  gives "$scratch/model" "$root/tests/system/examples/fixtures/llama3_logits.npy"
check_corpus "another scaling is refused" with_config '"num_attention_heads": 8, "rope_scaling": {"type": "linear", "factor": 2}' \
  refuses "lacks the RoPE scaling linear" "$scratch/model"
check_corpus "a wrong number of heads is refused" with_config '"num_attention_heads": 7' \
  refuses "num_attention_heads is 7" "$scratch/model"
check_corpus "a model with fewer layers than its config is refused" with_config '"num_attention_heads": 8, "num_hidden_layers": 3' \
  refuses "num_hidden_layers = 3" "$scratch/model"
check "another architecture is refused" refuses "only the architecture llama" "$root/tests/unit/formats/gguf/fixtures/minimal.gguf"
