#!/usr/bin/env bash
source "$(dirname "$0")/tap.sh"
run_model=$1
close=$root/tests/examples/npy_close.py
fixtures=$root/tests/tensorflow/fixtures

# matches_case FOLDER MODEL ARGUMENT...: every output that the folder's case.json expects.
matches_case() {
  local out=$scratch/${1##*/}-$2 inputs=() side name file
  python3 -c 'import json, sys
for side, tensors in json.load(sys.stdin).items():
  if side != "uses": [print(side, tensor["name"], tensor["file"]) for tensor in tensors]' <"$1/case.json" >"$scratch/case"
  while read -r side name file; do inputs+=("$name=$1/$file"); done < <(grep ^inputs "$scratch/case")
  "$run_model" "$1/$2" --out "$out" "${inputs[@]}" "${@:3}" || return
  [ "$(ls "$out" | wc -l)" = "$(grep -c ^outputs "$scratch/case")" ] || return
  while read -r side name file; do "$close" "$out/$name.npy" "$1/$file" || return; done < <(grep ^outputs "$scratch/case")
}

matches_fixture() {
  "$run_model" "$fixtures/frozen.pb" --out "$scratch/frozen" "input=$fixtures/input.npy" &&
    "$close" "$scratch/frozen/probs.npy" "$fixtures/expected-probs.npy"
}

check "a frozen graph computes what TensorFlow does" matches_fixture
for model in blazeface-front blazeface-short-f16 page-prefetch; do
  check_corpus "$model matches" matches_case "$corpus/tfjs/graph/$model" model.json
done
for file in frozen.pbtxt frozen-no-defaults.pbtxt frozen.pb frozen.json; do
  check_corpus "$file matches" matches_case "$corpus/tfjs/graphdef" $file --output probs --output logits --output concat
done

echo 'node { name: "a" op: "Tan" } node { name: "b" op: "Cos" }' >"$scratch/unknown.pbtxt"
sed 's/"NHWC"/"NCHW"/' "$fixtures/frozen.pbtxt" >"$scratch/nchw.pbtxt"
check "unknown ops are listed" fails_with '"Cos" (node "b"), "Tan" (node "a")' "$run_model" "$scratch/unknown.pbtxt" --out "$scratch"
check "a layout that the kernels lack is refused" fails_with 'a/conv: the attribute "data_format"' \
  "$run_model" "$scratch/nchw.pbtxt" --out "$scratch"
check "a missing input is named" fails_with "needs an input: input=" "$run_model" "$fixtures/frozen.pb" --out "$scratch"
