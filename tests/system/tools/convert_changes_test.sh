#!/usr/bin/env bash
source "$(dirname "$0")/porting.sh"

save in '{"m.0.w": ("F32", [2], [1, 0.1]), "m.0.b": ("F32", [2], [3, 4]), "m.1.w": ("F32", [2], [5, 6]), "steps": ("I64", [], [7])}' \
  '{"note": "hello"}'

# writes TEST FILE FLAG...: converting `in` to the file gives a listing that passes the test.
writes() { "$convert" --force "${@:3}" in "$2" && json_has "$1" "$inspect" --json "$2"; }
names='sorted(t["name"] for t in j["tensors"])'
refuses() { fails_with "$1" "$convert" "${@:3}" "$2" && [ ! -e "$2" ]; }

for type in float16 bfloat16 float32 float64; do
  check "--dtype $type changes only the floats" writes "{t['dtype'] for t in j['tensors']} == {'$type', 'int64'}" out.safetensors --dtype $type
done
check "values are rounded to the nearest" eval '"$convert" --dtype bf16 in out.pt && prints 0.100097656 "$inspect" --print m.0.w out.pt'
check "blocks become floats" eval '"$convert" --dtype float32 "$formats/gguf/fixtures/q4_0.gguf" plain.gguf &&
  exits 0 "float32 and Q4_0  equal values" "$diff" plain.gguf "$formats/gguf/fixtures/q4_0.gguf"'
check "another type is refused" refuses "--dtype needs" none.safetensors --dtype int8 in
save edge '{"fits": ("F32", [2], [65519, -inf]), "large": ("F32", [1], [-65520])}'
check "a value that would become infinite is refused" refuses "large: -65520 is too large for float16" none.safetensors --dtype float16 edge
check "unless that is allowed" "$convert" --dtype float16 --allow-lossy edge edge.safetensors

check "--only and --skip choose tensors" writes "$names == ['m.0.w', 'steps']" out.npz --only '*.w' --only 's?eps' --skip 'm.[1-9].*'
check "--rename replaces parts, in turn" writes "$names == ['a.m_0_b', 'a.m_0_weight', 'a.m_1_weight', 'a.steps']" out.safetensors \
  --rename .w=.weight --rename .=_ --rename =a.
check "each tensor keeps its values" "$diff" --rename .w=.weight --rename .=_ --rename =a. in out.safetensors
for flag in --only=m.0 --skip=bias --rename=x=y; do
  check "$flag matches nothing" refuses "matches no tensor" none.safetensors $flag in
done
check "no tensor is left" refuses "leaves no tensor" none.safetensors --skip '*' in
check "two names may not become one" refuses 'both "m.0.w" and "m.1.w"' none.safetensors --rename 1=0 in
check "a rule needs its two sides" refuses "OLD=NEW" none.safetensors --rename m in
check "a whole graph takes no changes" refuses "copied as it is" none.pb --dtype float16 "$root/docs/examples/models/affine.pbtxt"

mkdir shards
check "--shard-size writes shards and their index" eval '"$convert" --shard-size 0.016KB in shards/model.safetensors &&
  ls shards/model*-00002-of-00002.safetensors && "$diff" in shards'
check "a size needs a known unit" refuses "--shard-size needs a size" none.safetensors --shard-size 2GX in
check "GGUF has no shards" refuses "--shard-size needs safetensors" none.gguf --shard-size 2GiB in

printf '\xef\xbb\xbfone\r\ntwo\r\n' >text
check "--set takes a value or a file" writes 'j["values"] == {"note": "a=b", "t": "one\ntwo\n", "at": "@x"}' out.safetensors \
  --set note=a=b --set t=@text --set at=@@x
check "--unset removes the last value too" writes 'j["values"] == {}' out.safetensors --unset note
check "values that are stored as JSON keep their types" eval 'python3 -c "
import json, struct
text = json.dumps({\"__metadata__\": {\"a\": \"1\", \"b\": \"2\", \"c\": \"3\", \"tenon.json_keys\": json.dumps(list(\"abc\"))}}).encode()
open(\"typed.safetensors\", \"wb\").write(struct.pack(\"<Q\", len(text)) + text)" &&
  "$convert" --set b=5 --set c=many typed.safetensors typed.safetensors &&
  json_has "j[\"values\"] == {\"a\": 1, \"b\": 5, \"c\": \"many\"}" "$inspect" --json typed.safetensors'
check "an unknown key cannot be unset" refuses 'did you mean "note"' none.safetensors --unset notes in
check "a format without metadata refuses --set" refuses "hold metadata" none.npz --set a=b in
check "GGUF from another format gets a warning" exits 0 "will need metadata that the source lacks" "$convert" in warned.gguf

cp "$formats/gguf/fixtures/q4_0.gguf" blocks.gguf
check "a new GGUF key gets a type from its text" eval '"$convert" blocks.gguf blocks.gguf --set n=7 --set x=0.5 --set on=True --set "l=[1,-2]" --set s=7b &&
  json_has "[j[\"values\"][k] for k in \"n x on l s\".split()] == [7, 0.5, True, [1, -2], \"7b\"]" "$inspect" --json blocks.gguf'
changed_and_restored() {
  "$convert" --set n=8 --set x=2 --set s=1 --set 'l=[]' blocks.gguf changed.gguf 2>remark && [ ! -s remark ] && ! cmp -s {blocks,changed}.gguf &&
    "$convert" --set n=7 --set x=0.5 --set s=7b --set 'l=[1,-2]' changed.gguf changed.gguf && cmp {blocks,changed}.gguf
}
check "a key keeps its type and place, and the blocks their bytes" changed_and_restored
for value in -1 4294967296 1.5 many '[1]'; do
  check "$value is no uint32" refuses '"n" holds uint32' none.gguf --set "n=$value" blocks.gguf
done
check "--unset lets --set change the type" eval '"$convert" --set n=many --unset n blocks.gguf changed.gguf && prints "n: many" "$inspect" changed.gguf'
check "unsetting the new keys gives the first file" eval '"$convert" --unset={n,x,on,l,s} blocks.gguf first.gguf && cmp first.gguf "$formats/gguf/fixtures/q4_0.gguf"'
