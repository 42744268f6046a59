#!/usr/bin/env bash
source "$(dirname "$0")/../../support/tap.sh"
source "$root/tests/system/examples/cases.sh"
fixtures=$root/tests/unit/models/tflite/fixtures
models=$corpus/tflite/models

summarizes() {
  "$run_model" "$fixtures/signatures/model.tflite" --signature summarize --out "$scratch/summary" \
    "query=$fixtures/signatures/input-summarize.npy" &&
    "$close" "$scratch/summary/summary.npy" "$fixtures/signatures/expected-summarize.npy"
}

for model in control-flow kernels offset-buffers old-style signatures unet-float16; do
  check "$model computes what the interpreter does" matches_case "$fixtures/$model" model.tflite
done
check "a second signature runs" summarizes
check_corpus "cnn-float matches" matches_case "$models/cnn-float" model.tflite

check "a custom op is named" fails_with '"Cumprod" (custom' "$run_model" "$fixtures/custom-op/model.tflite" --out "$scratch"
check "float kernels refuse quantized activations" fails_with "activations are quantized" \
  "$run_model" "$root/tests/system/docs/fixtures/int8.tflite" --out "$scratch"
check "a missing input is named" fails_with "needs an input: state=" \
  "$run_model" "$fixtures/control-flow/model.tflite" --out "$scratch"
