#!/usr/bin/env bash
# The headers that inspect writes for checkpoints compile without warnings, and load their files.
# usage: checkpoint_test.sh INSPECT ENGINES COMPILER...
source "$(dirname "$0")/program.sh"
python3 "$root/tests/system/structs/make_checkpoints.py" "$scratch"

for name in transformer numbers sequential types hostile deep wide empty llama experts gpt2 bert resnet; do
  check "$name gets a header" add "$name" "$scratch/$name.safetensors"
done
for name in bytes blocks; do check "$name gets a header" add "$name" "$scratch/$name.gguf"; done
check "views get a header" add views --views "$scratch/types.safetensors"
quantized=$root/tests/unit/formats/quantized/fixtures
check "a quantized weight's parts get a header" add parts "$quantized/awq_int4.safetensors"
check "so does the weight" add decoded --dequantized "$quantized/awq_int4.safetensors"
check "a config gets a header" add config "$scratch/config.json"
while read -r name file; do
  check "$file gets a header" add "$name" --weights "$root/tests/unit/$file"
done <<'LIST'
training formats/pytorch/fixtures/training.pt
array formats/npy/fixtures/v1.npy
collection formats/dynet/fixtures/keyed_sub.dynet
undecoded formats/gguf/fixtures/iq2_xxs.gguf
unreadable formats/hdf5/fixtures/unreadable.h5
archive models/keras/fixtures/saved/k3-custom/model.keras
LIST

check "the headers compile without a warning" builds checkpoint_checks.hpp "check_members(\"$scratch\");"
check "they load their files, and each tensor reaches its member" "$scratch/main"

check "no header relaxes the load" lacks '\.allow_' "$scratch"/*.hpp
check "the headers are printable ASCII" lacks '[^ -~]' "$scratch"/*.hpp
check "plain names stay as they are" lacks '\.name\(|rename' "$scratch"/{transformer,sequential,wide}.hpp
check "the numbers of the shapes are comments" grep -qF '// weight [8, 4], bias [8]' "$scratch/transformer.hpp"
check "the header says what it leaves out" grep -q '^// tenon cannot read' "$scratch/unreadable.hpp"
check "the header of parts says how to get floats" grep -q -e --dequantized "$scratch/parts.hpp"
check "a header of floats has no parts, nor that advice" lacks 'qweight|--dequantized' "$scratch"/{decoded,llama}.hpp
check "a weight that cannot be decoded gets no such header" fails_with "no config.json" \
  "$inspect" --structs --dequantized "$quantized/gptq_int3.safetensors"
warns() { "${@:2}" 2>&1 >/dev/null | grep -qF -- "$1"; }
check "so does a warning" warns "warning: tenon cannot read" "$inspect" --structs "$root/tests/unit/formats/hdf5/fixtures/unreadable.h5"
manual_is_true() {
  "$inspect" --structs "$root/tests/unit/formats/pytorch/fixtures/state_dict.pth" >"$scratch/real" &&
    diff <(sed -n '/^namespace generated/,$p' "$scratch/real") <(sed -n '/^namespace generated/,/^```/{/^```/q;p}' "$root/docs/reference/tools.md")
}
check "the manual shows a real header" manual_is_true
check "a file with nothing readable is refused" fails_with "no struct can load this file" \
  "$inspect" --structs "$scratch/unknown.gguf"
: >"$scratch/nothing"
check "an empty file is refused" fails_with "empty" "$inspect" --structs "$scratch/nothing"
check "--weights needs --structs" fails_with "usage:" "$inspect" --weights "$scratch/wide.safetensors"
