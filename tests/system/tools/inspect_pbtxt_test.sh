#!/usr/bin/env bash
source "$(dirname "$0")/../../support/tap.sh"
inspect=$1

summary_is_whole() {
  diff - <("$inspect" "$root/docs/examples/models/affine.pbtxt") <<'END'
nodes: 5
data edges: 4
control edges: 0
functions: 0
constants: 2 (36 bytes)
distinct ops: 4
       2  Const
       1  BiasAdd
       1  MatMul
       1  Placeholder
END
}

graphs_match_the_index() {
  local file type answers nodes data control ops functions canonical
  while IFS=$'\t' read -r file type answers nodes data control ops functions; do
    [[ $type = tensorflow.GraphDef && $answers != error* ]] || continue
    file=$corpus/pbtxt/real/$file
    [[ $answers = identical* ]] && canonical=$file || canonical=${file%.*}.canonical
    "$inspect" --pbtxt "$file" | cmp - "$canonical" || return
    diff <("$inspect" "$file" | sed -n 's/^[a-z ]*: \([0-9]*\)$/\1/p') \
      <(printf '%s\n' "$nodes" "$data" "$control" "$functions" "$ops") || return
  done < <(cut -f1,2,7-12 "$corpus/pbtxt/index.tsv")
}

echo 'item { id: 1 name: "cat" }' >"$scratch/labels.pbtxt"
echo 'item { id: 1' >"$scratch/cut.pbtxt"
echo 'node { name: "big" op: "Const" attr { key: "value" value { tensor { dtype: DT_FLOAT float_val: 1
  tensor_shape { dim { size: 1000000000000 } } } } } }' >"$scratch/big.pbtxt"

check "a graph is summarized" summary_is_whole
check "another document is summarized" prints "scalars: 2" "$inspect" "$scratch/labels.pbtxt"
check "it is told why it is no graph" prints 'labels.pbtxt:1:1: unknown field "item"' "$inspect" "$scratch/labels.pbtxt"
check "only a graph has a canonical text" fails_with 'unknown field "item"' "$inspect" --pbtxt "$scratch/labels.pbtxt"
printf '\x0A\x03net\xA2\x06\x09\x0A\x01x\x12\x04ReLU' >"$scratch/net.pb"
printf '\x0A\x07\x0A\x05\x0A\x01k\x12\x00' >"$scratch/example.pb"
check "it is told how to read it" prints 'on its .proto file' "$inspect" "$scratch/labels.pbtxt"
echo 'name: "net" layer { name: "data" }' >"$scratch/net.prototxt"
check "a Caffe text is no misspelled graph" prints 'on its .proto file' "$inspect" "$scratch/net.prototxt"
check "a Caffe model is named" fails_with "this is a Caffe model; \`tenon-inspect --structs" "$inspect" "$scratch/net.pb"
check "another message is no broken graph" fails_with "protobuf of an unknown message" "$inspect" "$scratch/example.pb"
check "bad syntax is an error" fails_with "cut.pbtxt:2:1" "$inspect" "$scratch/cut.pbtxt"
check "a missing file is an error" fails_with "No such file" "$inspect" "$scratch/none.pbtxt"
check "a constant past the limit is named" prints "not counted: big" "$inspect" "$scratch/big.pbtxt"
check_corpus "each real graph has its canonical text and counts" graphs_match_the_index
