#!/usr/bin/env bash
# The headers that inspect writes for models compile without warnings, and load their files.
# usage: model_test.sh INSPECT ENGINES COMPILER...
source "$(dirname "$0")/program.sh"
saved=$root/tests/unit/models/keras/fixtures/saved
python3 "$root/tests/system/structs/make_models.py" "$scratch"

for file in keras.json topology.json graph.pbtxt idle.pbtxt onnx.onnxtxt; do
  check "$file gets a header" add "${file%.*}" "$scratch/$file"
done
while read -r name file; do
  check "$file gets a header" add "$name" "$root/tests/unit/$file"
done <<'LIST'
text models/keras/fixtures/saved/k3-text/model.keras
legacy models/keras/fixtures/saved/k2-nested-h5/model.h5
quantized models/keras/fixtures/saved/int8.keras
apart models/keras/fixtures/saved/k3-signal-weights/config.json
cells models/keras/fixtures/reported/stacked_cells.a.json
reversible models/keras/fixtures/saved/int8-reversible.keras
shared models/keras/fixtures/saved/shared-with-wrapper.keras
operations models/keras/fixtures/keras3_op_layers.json
frozen models/tensorflow/fixtures/model/model.json
scan models/onnx/fixtures/graph_loop_scan.onnx
lite_loops models/tflite/fixtures/control-flow/model.tflite
lite_signatures models/tflite/fixtures/signatures/model.tflite
lite_options models/tflite/fixtures/options.tflite
lite_quantized models/tflite/fixtures/odd-constants/model.tflite
LIST
check_corpus "a public Keras model gets a header" add emotion "$corpus/keras/models/public-emotion/model.h5"
check_corpus "a Keras folder gets a header" add folder "$corpus/keras/models/k3-cnn-folder/model"
check_corpus "a domain that is not imported gets a header" add contrib "$corpus/misread/onnx_domain_not_imported.onnx"
check_corpus "an exported transformer gets a header" add transformer "$corpus/onnx/models/transformer/model.onnx"

check "the headers compile without a warning" builds model_checks.hpp \
  "check_members(\"$scratch\"); check_weights_apart(\"$saved/k3-signal-weights\");"
check "they load their files, and each setting and weight reaches its member" "$scratch/main"

check "no header relaxes the load" lacks '\.allow_|unknown::ignore|skip_weights' "$scratch"/*.hpp
check "the headers are printable ASCII" lacks '[^ -~]' "$scratch"/*.hpp
check "settings that change nothing have no member" lacks 'trainable|_initializer|dilations| T\b' \
  "$scratch"/{text,frozen}.hpp
check "the padding that has no member is stated" grep -q 'padding is SAME' "$scratch/lite_loops.hpp"
check "plain names need no description" lacks 'describe' "$scratch"/{text,frozen,scan}.hpp
check "shapes are comments" grep -qE 'tensor embeddings; +// \[11, 4\]' "$scratch/text.hpp"

while IFS='|' read -r file words; do
  check "${file##*/} is refused" fails_with "$words" "$inspect" --structs "$file"
done <<LIST
$scratch/no_bias.json|d/bias: missing from the file
$scratch/stray.json|other/kernel: unused
$root/tests/unit/models/keras/fixtures/reported/wrapped_model.a.json|a model inside a wrapper layer is not supported
$saved/broken-gap.keras|no variable 3
$scratch/dangling.pbtxt|names no node
$scratch/not_imported.onnxtxt|of a domain that is not imported
$scratch/two_types.onnxtxt|has another type in an earlier node
$root/tests/unit/models/onnx/fixtures/bad_duplicate_attribute.onnx|is given twice
LIST
