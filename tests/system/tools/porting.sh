# For the tests that make their own tensors, and use one tool to look at what another did.
source "$(dirname "${BASH_SOURCE[0]}")/../../support/tap.sh"
convert=$(realpath "$2") diff=$(realpath "$3") inspect=$(realpath "$4")
formats=$root/tests/unit/formats
cd "$scratch" || exit

# save FILE TENSORS [METADATA [SPACES]]: writes safetensors. TENSORS is Python for {name: (dtype, shape, values)}.
save() { python3 "$root/tests/system/tools/save_tensors.py" "$@"; }

# exits STATUS WORDS COMMAND...: the command exits with that status, and its output or its error holds the words.
exits() {
  "${@:3}" >output 2>&1
  [ $? = "$1" ] && grep -qF -- "$2" output || { cat output; return 1; }
}

# gives COMMAND...: its output is just the text on standard input.
gives() { command diff - <("$@" </dev/null); }

# json_has TEST COMMAND...: its output is strict JSON in printable ASCII, and that value `j` passes the test in Python.
json_has() {
  "${@:2}" | python3 -c '
import json, sys
text = sys.stdin.read()
j = json.loads(text, parse_constant=sys.exit)
assert text.isascii() and text.replace("\n", "").isprintable() and eval(f"({sys.argv[1]})"), text[:2000]' "$1"
}
