#!/usr/bin/env bash
source "$(dirname "$0")/porting.sh"
source "$root/tests/system/tools/installed.sh"

save a '{"same": ("F32", [2], [1, nan]), "mild": ("F32", [2], [1, 2.5]), "bad": ("F32", [2, 2], [3, 4, 0, 0]),
  "half": ("F32", [1], [0.5]), "turned": ("F32", [2, 3], range(6)), "old": ("F32", [3], [7, 8, 9]),
  "extra": ("F32", [3], [9, 8, 7])}' '{"step": "1", "kept": "x", "gone": "y"}'
save b '{"same": ("F32", [2], [1, nan]), "mild": ("F32", [2], [1, 2]), "bad": ("F32", [2, 2], [1, 8, 0, 4]),
  "half": ("F16", [1], [0.5]), "turned": ("F32", [3, 2], [0, 3, 1, 4, 2, 5]), "new": ("F32", [3], [7, 8, 9])}' \
  '{"step": "2", "kept": "x"}'

check "the report has each kind of difference, the worst first" gives "$diff" a b <<'END'
only in A: old  float32  [3]  equals new in B
only in A: extra  float32  [3]
only in B: new  float32  [3]  equals old in A
turned  shapes [2, 3] and [3, 2]  equals the other's transpose
bad  abs 4 at [0, 1]  rel 2 at [0, 0]  cosine 0.77777778  3 of 4 differ
mild  abs 0.5 at [1]  rel 0.25 at [1]  cosine 0.99654576  1 of 2 differ
half  dtypes float32 and float16  equal values
metadata only in A: gone: y
metadata step: 1 and 2
the tensors differ: 2 equal, 3 different, 2 only in A, 1 only in B
END
check "JSON has the same figures" json_has 'j["agree"] is False and j["only_in_a"][0]["equals"] == "new" and
  [(t["max_abs"], t["max_abs_at"], t["max_rel"]) for t in j["tensors"][1:3]] == [(4, [0, 1], 2), (0.5, [1], 0.25)] and
  j["values"][1] == {"key": "step", "a": "1", "b": "2"}' "$diff" a --json b
check "a file agrees with itself, NaN included" exits 0 "agree: 7 equal" "$diff" a a
check "metadata and dtypes alone are no disagreement" exits 0 "agree: 1 equal" "$diff" --only half a b
check "it is exact by default" exits 1 "1 different" "$diff" --only mild a b
check "--atol includes its bound" exits 0 "1 within the tolerance" "$diff" --only mild --atol 0.5 a b
check "--rtol is relative to B" eval 'exits 1 "1 different" "$diff" --only mild --rtol 0.22 a b && "$diff" --only mild --rtol 0.22 b a'
check "a negative tolerance is an error" exits 2 "--atol needs" "$diff" --atol -1 a b
check "--rename pairs names, and a glob may use either" eval '"$diff" --rename old=new --only old a b && "$diff" --rename old=new --only new a b'
check "--skip leaves tensors out" exits 0 "2 equal" "$diff" a b --skip '*d' --skip '[en]*'
check "a glob that matches nothing is an error" exits 2 '"nothing*" matches no tensor' "$diff" --only 'nothing*' a b
check "two names may not become one" exits 2 'both "old" and "extra"' "$diff" --rename extra=old a b
check "a missing file is an error" exits 2 "No such file" "$diff" a none
check "so is a missing argument" exits 2 "usage: diff" "$diff" a
check "- is standard input" exits 0 "7 equal" "$diff" - a <a

# differ A B WORDS: two tensors named w differ, and the report holds the words.
differ() { save x "{'w': $1}" && save y "{'w': $2}" && exits 1 "$3" "$diff" "${@:4}" x y; }
check "large integers are compared exactly" differ '("I64", [1], [2**62])' '("I64", [1], [2**62 + 1])' "abs 1 at [0]"
check "also with unsigned ones" differ '("I64", [1], [2**62 + 1])' '("U64", [1], [2**62])' "abs 1 at [0]"
check "and with floats" differ '("F64", [2], [-7, -2**62])' '("I64", [2], [-7, -2**62 - 3])' "abs 3 at [1]"
check "so are doubles" differ '("F64", [], [1 + 2**-52])' '("F32", [], [1])' "abs 2.22045e-16 at []"
check "no tolerance covers a NaN" differ '("F32", [2], [1, nan])' '("F32", [2], [1, 2])' "abs inf at [1]" --atol 1e30
check "nor an infinity" differ '("F32", [1], [1])' '("F32", [1], [inf])' "abs inf at [0]" --rtol 1
check "JSON spells infinity as text" json_has 'j["tensors"][0]["max_abs"] == "Infinity"' "$diff" --json x y
check "complex numbers differ by their distance" differ '("C64", [1], [4, 5])' '("C64", [1], [1, 1])' "abs 5 at [0]"
check "a square matrix may be transposed too" differ '("F32", [2, 2], [1, 2, 3, 4])' '("F32", [2, 2], [1, 3, 2, 4])' "other's transpose"
check "the place is right in a late piece" differ '("U8", [3, 1000, 900], [1] * 2699998 + [9, 1])' '("U8", [3, 1000, 900], [1] * 2700000)' \
  "abs 8 at [2, 999, 898]"

save wide '{"w": ("F32", [600, 700], range(420000)), "tied": ("F32", [600, 700], range(420000)), "none": ("F32", [0], [])}'
save tall '{"v": ("F32", [700, 600], [i * 700 + j for j in range(700) for i in range(600)]), "none": ("F32", [0], []),
  "tied": ("F32", [600, 700], [1, 0, *range(2, 420000)])}'
check "a renamed and transposed tensor is found, and not one that only has its values" \
  exits 1 "only in A: w  float32  [600, 700]  equals the transpose of v in B" "$diff" wide tall
save head '{"embed": ("F32", [2], [1, 2]), "head": ("F32", [2], [1, 2])}'
save tied '{"embed": ("F32", [2], [1, 2])}'
check "a tied weight is found among the shared names" exits 1 "only in B: head  float32  [2]  equals embed in A" "$diff" tied head

save odd '{"a\x1b[2J\x9b\"": ("U8", [1], [1])}' '{"k\x1b": "v\x07"}'
check "names stay text" eval 'exits 1 "a\x1b[2J" "$diff" odd tied && ! grep -q "[[:cntrl:]]" output'
check "and in JSON" json_has 'j["only_in_a"][0]["name"] == "a\x1b[2J\x9b\""' "$diff" --json odd tied

check "blocks are compared as floats" exits 0 "Q4_0 and float32  equal values" "$diff" "$formats"/gguf/fixtures/q4_0.{gguf,safetensors}
check "strided tensors are read by their indices" "$diff" "$formats"/pytorch/fixtures/strides.{pt,safetensors}
check "compressed arrays are read" "$diff" "$formats"/npz/fixtures/{savez_compressed.npz,savez.npz}
check "a folder is compared" "$diff" "$formats"/safetensors/fixtures/sharded{,/model.safetensors.index.json}
check "strings are compared" exits 0 "agree" "$diff" "$formats"/shards/fixtures/string/manifest.json{,}
check "a graph's constants are compared" exits 0 "agree" "$diff" "$root"/tests/unit/models/tensorflow/fixtures/frozen.{pb,pbtxt}
check "arrays without names are paired" eval 'cp "$formats/npy/fixtures/v1.npy" other.npy && "$diff" other.npy "$formats/npy/fixtures/v1.npy"'
check "a wrong checksum is an error" exits 2 "--skip-checksums" "$diff" "$formats"/pytorch/fixtures/flipped_weight_byte.pt{,}
check "so is an unreadable tensor" exits 2 "cannot read this tensor" "$diff" "$formats"/pytorch/fixtures/sparse.pt{,}
quantized=$formats/quantized/fixtures
check "so is a weight of A that cannot be decoded" exits 2 "no config.json" "$diff" "$quantized"/{gptq_int3,awq_int4}.safetensors
check "and one of B" exits 2 "no config.json" "$diff" "$quantized"/{awq_int4,gptq_int3}.safetensors
check "an unreadable tensor that one file has shows no shape" exits 1 "only in A: fc.weight  unreadable: " \
  "$diff" "$quantized"/{gptq_int3,answers}.safetensors
check_installed "$diff" diff
