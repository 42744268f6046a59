# Sourced by the tests of run_model, after tap.sh.
run_model=$1
close=$root/tests/system/examples/npy_close.py

# matches_case FOLDER MODEL ARGUMENT...: every output that the folder's case.json expects.
matches_case() {
  local out=$scratch/${1##*/}-$2 inputs=() side name file
  python3 -c 'import json, sys
for side, tensors in json.load(sys.stdin).items():
  if side in ("inputs", "outputs"): [print(side, tensor["name"], tensor["file"]) for tensor in tensors]' <"$1/case.json" >"$scratch/case"
  while read -r side name file; do inputs+=("$name=$1/$file"); done < <(grep ^inputs "$scratch/case")
  "$run_model" "$1/$2" --out "$out" "${inputs[@]}" "${@:3}" || return
  [ "$(ls "$out" | wc -l)" = "$(grep -c ^outputs "$scratch/case")" ] || return
  while read -r side name file; do "$close" "$out/$name.npy" "$1/$file" || return; done < <(grep ^outputs "$scratch/case")
}
