#!/usr/bin/env bash
source "$(dirname "$0")/porting.sh"

save model '{"embed": ("F32", [2], [0, 0]), **{f"layers.{i}.experts.{e}.w": ("F16", [1], [0]) for i in range(12) for e in range(4)},
  **{f"layers.{i}.norm": ("F16", [2 if i == 5 else 1], [0] * (2 if i == 5 else 1)) for i in range(12)},
  **{f"head_{i}": ("U8", [], [0]) for i in range(0, 8, 2)}, "v.01": ("U8", [], [0]), "v.02": ("U8", [], [0])}'
check "repeated layers fold, but only where they are alike" gives "$inspect" model <<'END'
embed  float32  [2]  8 bytes
layers.{0..11}.experts.{0..3}.w  float16  [1]  2 bytes each
layers.{0..4,6..11}.norm  float16  [1]  2 bytes each
layers.5.norm  float16  [2]  4 bytes
head_{0..6..2}  uint8  []  1 bytes each
v.01  uint8  []  1 bytes
v.02  uint8  []  1 bytes
tensors: 67
elements: 69
bytes: 136
  float16: 60 tensors, 61 elements, 122 bytes
  float32: 1 tensor, 2 elements, 8 bytes
  uint8: 6 tensors, 6 elements, 6 bytes
END
check "--all lists each" eval '[ "$("$inspect" model --all | grep -c "^layers\.[0-9]")" = 60 ]'

save crooked '{"w": ("F32", [1], [1]), "bytes": ("U8", [1], [1])}' '{}' 3
check "misaligned data is pointed out" prints "misaligned: the data of 1 tensor" "$inspect" crooked
check "convert cures it" eval '"$convert" crooked cured.safetensors && "$inspect" cured.safetensors >output && ! grep misaligned output'

save values '{"w": ("F32", [8], [2, 4, 4, 4, 5, 5, 7, 9]), "bad": ("F16", [5], [nan, 1, inf, nan, 3]), "none": ("F32", [0], [])}'
check "--check gives the figures and names the faults" gives "$inspect" --check values <<'END'
w  float32  [8]  min 2  max 9  mean 5  std 2  |▃   █ ▆    ▃   ▃|
bad  float16  [5]  min 1  max 3  mean 2  std 1  |█              █|
none  float32  [0]
fault: bad: 2 NaN, 1 infinite
checked 3 tensors: 1 fault
END
check "a fault gives the status 1" exits 1 "1 fault" "$inspect" --check values
check "a sound file gives 0" exits 0 "no faults" "$inspect" --check "$formats/gguf/fixtures/q4_0.gguf"
check "a wrong checksum is a fault" exits 1 "--skip-checksums" "$inspect" --check "$formats/pytorch/fixtures/flipped_weight_byte.pt"
save large '{"w": ("U8", [2500, 1000], [0] * 1250000 + [10] * 1250000)}'
check "the figures of several tasks are joined" prints "min 0  max 10  mean 5  std 5" "$inspect" --check large
check "they come as JSON too" json_has '[j["tensors"][1][key] for key in ("nan", "infinite", "mean")] == [2, 1, 2]' "$inspect" --check --json values

save odd '{"a\x1b\x7f\x9b\"\\": ("F16", [2, 1], [1, 2])}' '{"chat.template": "é\n\t{{ x }}\x1b"}'
check "--json lists the format, tensors and values" json_has 'j == {"format": "safetensors", "values": {"chat.template": "é\n\t{{ x }}\x1b"},
  "tensors": [{"name": "a\x1b\x7f\x9b\"\\", "dtype": "float16", "shape": [2, 1], "bytes": 4}]}' "$inspect" --json odd
check "a folder has the format of its weights" json_has 'j["format"] == "safetensors" and len(j["tensors"]) == 10' \
  "$inspect" --json "$formats/safetensors/fixtures/sharded"
check "a checkpoint's values have dotted keys" json_has 'j["format"] == "pytorch" and "epoch" in j["values"] and
  not any(isinstance(v, dict) for v in j["values"].values())' "$inspect" --json "$formats/pytorch/fixtures/training.pt"
check "a text is printed with its lines, and cannot steer the terminal" gives "$inspect" --print chat.template odd < <(printf 'é\n\t{{ x }}\\x1b')

save shown '{"cube": ("I64", [2, 2, 2], [0, 1, 2, 3, 4, 5, 6, -70]), "matrix": ("F32", [300, 300], range(90000)), "row": ("I64", [30], range(30)),
  "tenth": ("F32", [], [0.1]), "mask": ("BOOL", [2], [True, False]), "none": ("F32", [2, 0], [])}'
printed() { for name in cube matrix row tenth mask none; do "$inspect" --print $name shown; done; }
check "a tensor is laid out as NumPy does" gives printed <<'END'
[[[  0   1]
  [  2   3]]

 [[  4   5]
  [  6 -70]]]
[[    0     1     2 ...   297   298   299]
 [  300   301   302 ...   597   598   599]
 [  600   601   602 ...   897   898   899]
 ...
 [89100 89101 89102 ... 89397 89398 89399]
 [89400 89401 89402 ... 89697 89698 89699]
 [89700 89701 89702 ... 89997 89998 89999]]
[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
 24 25 26 27 28 29]
0.1
[ True False]
[]
END
check "--all prints every element" eval 'cmp <("$inspect" --print matrix --all shown | grep -oE "[0-9]+") <(seq 0 89999)'
check "a closed pipe leaves no copy of standard input" eval 'mkdir tmp && TMPDIR=$PWD/tmp "$inspect" --print matrix --all - <shown | grep -q 299 && rmdir tmp'
check "a misspelled name gets a suggestion" fails_with 'did you mean "matrix"' "$inspect" --print matrx shown

mkdir -p variants models--a--b/{refs,snapshots/{1111,2222}}
cp model variants/model.safetensors && cp values variants/model.fp16.safetensors
cp model models--a--b/snapshots/1111/model.safetensors && cp values models--a--b/snapshots/2222/model.safetensors
printf 1111 >models--a--b/refs/main && printf 2222 >models--a--b/refs/v2
check "--variant chooses a folder's file" eval 'prints "tensors: 67" "$inspect" variants && prints "tensors: 3" "$inspect" variants --variant fp16'
check "--revision chooses a snapshot" eval 'prints "tensors: 67" "$inspect" models--a--b && prints "tensors: 3" "$inspect" --revision v2 models--a--b'
check "the other tools take them too" eval '"$convert" --variant fp16 variants out.safetensors && "$diff" --revision v2 models--a--b out.safetensors'
