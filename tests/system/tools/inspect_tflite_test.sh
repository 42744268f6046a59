#!/usr/bin/env bash
source "$(dirname "$0")/../../support/tap.sh"
inspect=$(realpath "$1")
cd "$root/tests/unit/models/tflite/fixtures" || exit

check "signatures are listed" prints "signature summarize" "$inspect" signatures/model.tflite
check "an input has its key and type" prints "  input context: float32 [2, 5]" "$inspect" signatures/model.tflite
check "a quantized input has its scale" prints "input input: uint8 [1, 4], scale " "$inspect" odd-constants/model.tflite
check "a quantized constant is shown as stored" prints "uint8  scaled uint8  [3, 4]  12 bytes" "$inspect" odd-constants/model.tflite
check "custom ops are counted" prints "1  Cumprod" "$inspect" custom-op/model.tflite
check "a sparse constant does not hide the rest" prints "sparse  unreadable: it is sparse" "$inspect" constants.tflite
check "each subgraph is a cluster" prints 'label="4 while_body"' "$inspect" --dot control-flow/model.tflite
check "calls are dashed" prints 'style=dashed' "$inspect" --dot control-flow/model.tflite
check "a broken graph is located" fails_with "bad_index.tflite: subgraphs[0].operators[0]: " "$inspect" bad_index.tflite
check "it has no protobuf text" fails_with "this is a TensorFlow Lite model" "$inspect" --pbtxt unsorted.tflite
