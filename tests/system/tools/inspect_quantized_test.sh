#!/usr/bin/env bash
source "$(dirname "$0")/porting.sh"
fixtures=$formats/quantized/fixtures

check "the scheme is named" prints "quantized: 1 weight in AWQ" "$inspect" "$fixtures/awq_int4.safetensors"
check "the parts are listed as they are stored" prints "fc.qweight  int32  [64, 4]" "$inspect" "$fixtures/awq_int4.safetensors"
check "so is the reason why a weight cannot be decoded" prints "no config.json" "$inspect" "$fixtures/gptq_int3.safetensors"
check "integers with scales are listed as stored" prints "rows  scaled int8  [3, 4]  12 bytes" "$inspect" "$fixtures/quantized_per_channel.pt"
check "--dtype writes the plain model" eval '"$convert" --dtype float32 "$fixtures/awq_int4.safetensors" plain.safetensors &&
  "$diff" --only awq_int4 --rename fc.weight=awq_int4 plain.safetensors "$fixtures/answers.safetensors"'
check "without it, the parts are copied" eval '"$convert" "$fixtures/gptq_int3.safetensors" parts.npz && prints fc.qzeros "$inspect" parts.npz'
check "a weight that cannot be decoded stops --dtype" fails_with "no config.json" \
  "$convert" --dtype float32 "$fixtures/gptq_int3.safetensors" none.safetensors
check "diff decodes the weight too" "$diff" --only awq_int4 --rename fc.weight=awq_int4 "$fixtures"/{awq_int4,answers}.safetensors
check "so does --print" eval 'cmp <("$inspect" --print fc.weight "$fixtures/awq_int4.safetensors") <("$inspect" --print awq_int4 "$fixtures/answers.safetensors")'
check "it prints a part as it is stored" prints "[[" "$inspect" --print fc.qzeros "$fixtures/awq_int4.safetensors"
check "--check takes the weight for its parts" prints "fc.weight  float32" "$inspect" --check "$fixtures/awq_int4.safetensors"
