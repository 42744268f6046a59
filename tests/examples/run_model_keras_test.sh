#!/usr/bin/env bash
source "$(dirname "$0")/tap.sh"
run_model=$1
close=$root/tests/examples/npy_close.py
# Saved by tests/tfjs/save.js, with TensorFlow.js's own predictions.
fixtures=$root/tests/keras/fixtures
layers=$corpus/tfjs/layers

matches_fixture() {
  local inputs=() file
  for file in "$fixtures/$1"/inputs/*.npy; do inputs+=("$(basename "$file" .npy)=$file"); done
  "$run_model" "$fixtures/$1/model.json" --out "$scratch/$1" "${inputs[@]}" || return
  diff <(ls "$scratch/$1") <(ls "$fixtures/$1/expected") || return
  for file in "$fixtures/$1"/expected/*.npy; do "$close" "$scratch/$1/${file##*/}" "$file" || return; done
}

# matches_corpus MODEL INPUT OUTPUT
matches_corpus() {
  "$run_model" "$layers/$1/model.json" --out "$scratch/$1" "$2=$layers/$1/input.npy" &&
    "$close" "$scratch/$1/$3.npy" "$layers/$1/expected.npy"
}

check "each class of layer computes what TensorFlow.js does" matches_fixture images
check "shared sub-models compute what TensorFlow.js does" matches_fixture nested
check_corpus "lenet-mnist matches" matches_corpus lenet-mnist myPadding_input myDense3
check_corpus "tiny-vgg matches" matches_corpus tiny-vgg conv_1_1_input output
check_corpus "esrgan-slim-x2 matches" matches_corpus esrgan-slim-x2 LR SR

run=("$run_model" "$fixtures/images/model.json" --out "$scratch/refused")
image=$fixtures/images/inputs/image.npy
check "a missing input is named" fails_with "needs an input: image=" "${run[@]}"
check "a spare input is named" fails_with "has no input other" "${run[@]}" "image=$image" "other=$image"
check "an input of another shape is refused" fails_with "[any, 9, 8, 3]" "${run[@]}" "image=$fixtures/nested/inputs/a.npy"
check "unknown classes are listed" fails_with '"LSTM", in encoder' "$run_model" "$fixtures/keras2_rnn.json" --out "$scratch"
check "a topology without weights is refused" fails_with "dense: " "$run_model" "$fixtures/keras2_nested.json" \
  --out "$scratch" "a=$fixtures/nested/inputs/a.npy" "b=$fixtures/nested/inputs/b.npy"
check "no arguments give the usage" fails_with "usage: run_model" "$run_model"
