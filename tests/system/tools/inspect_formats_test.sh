#!/usr/bin/env bash
source "$(dirname "$0")/../../support/tap.sh"
source "$root/tests/system/tools/installed.sh"
inspect=$(realpath "$1")
cd "$root/tests/unit" || exit

# as_blob FILE WORDS: a copy without an extension, as in a download cache, is summarized.
as_blob() { cp "$1" "$scratch/blob" && prints "$2" "$inspect" "$scratch/blob"; }

through_a_pipe() {
  mkfifo "$scratch/pipe.json"
  cat models/tensorflow/fixtures/frozen.json >"$scratch/pipe.json" &
  prints "MirrorPad" timeout 20 "$inspect" "$scratch/pipe.json"
}

python3 - "$scratch/names" <<'END'
import struct, sys
header = b'{"a\\u001b[2J\\nb\\u009b\xc3\x9b":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}}'
open(sys.argv[1], "wb").write(struct.pack("<Q", len(header)) + header)
END
echo '{"hidden_size": 64, "labels": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}' >"$scratch/config.json"
mkfifo "$scratch/silent"

python3 - "$scratch/nested.onnx" <<'END'
import sys
def varint(number): return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
def field(number, content): return varint(number << 3 | 2) + varint(len(content)) + content
graph = b""
for _ in range(32): graph = field(1, field(4, b"If") + field(5, field(1, b"then_branch") + field(6, graph)))
open(sys.argv[1], "wb").write(b"\x08\x09" + field(7, graph) + field(8, b"\x10\x12"))
END
on_small_stack() { (ulimit -s 64 && "$@"); }

check "a GGUF blob shows its block types" as_blob formats/gguf/fixtures/q4_0.gguf "  Q4_0  ["
check "GGUF's metadata is shown" prints "metadata general.architecture: test" "$inspect" formats/gguf/fixtures/minimal.gguf
check "a legacy checkpoint is listed" as_blob formats/pytorch/fixtures/state_dict_legacy.pth "  float32  ["
check "a checkpoint's other values are shown" prints "metadata epoch: " "$inspect" formats/pytorch/fixtures/training.pt
check "an unreadable tensor is listed with its reason" prints "unreadable: " "$inspect" formats/pytorch/fixtures/sparse.pt
check "an archive of arrays is listed" as_blob formats/npz/fixtures/savez_compressed.npz "bytes: "
check "a binary graph is known without its extension" as_blob models/tensorflow/fixtures/frozen.pb "MirrorPad"
check "an ONNX model is summarized" as_blob models/onnx/fixtures/graph_loop_scan.onnx "subgraphs: 1"
check "32 nested subgraphs need no large stack" prints "subgraphs: 32" on_small_stack "$inspect" "$scratch/nested.onnx"
check "they are printed on a small stack too" prints "then_branch" on_small_stack "$inspect" --pbtxt "$scratch/nested.onnx"
check "a subgraph is drawn as a cluster" prints "subgraph cluster_0" "$inspect" --dot models/onnx/fixtures/graph_loop_scan.onnx
check "a Keras model shows its layers" prints "distinct classes: " "$inspect" models/keras/fixtures/nested/model.json
check "a config is no manifest, and its lists are cut short" prints "labels: [0, 1, 2, 3, 4, 5, 6, 7, ... (10 items)]" "$inspect" "$scratch/config.json"
check "tensors cannot be drawn" fails_with "a GGUF file, which has no graph" "$inspect" --dot formats/gguf/fixtures/minimal.gguf
check "control characters in names are escaped" prints 'a\x1b[2J\nb\xc2\x9bÛ  uint8' "$inspect" "$scratch/names"
check "a pipe is read once" through_a_pipe
check "- is standard input" prints "general.architecture: test" "$inspect" - <formats/gguf/fixtures/minimal.gguf
check "an empty standard input is an error" fails_with "standard input is empty" "$inspect" - </dev/null
check "an unknown flag is named" fails_with "--colour" "$inspect" --colour formats/gguf/fixtures/minimal.gguf
check "two modes exclude each other" fails_with "excludes" "$inspect" --dot --structs formats/gguf/fixtures/minimal.gguf
check "a pipe without a writer is an error" fails_with "nothing was written" timeout 20 "$inspect" "$scratch/silent"
check "it has a version" prints "tenon-inspect $major_version." "$inspect" --version
check "it has help" prints "usage: inspect" "$inspect" --help
check_installed "$inspect" inspect
