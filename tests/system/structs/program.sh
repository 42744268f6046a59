# Sourced by the tests of generated headers, which are given: INSPECT ENGINES COMPILER...
source "$(dirname "${BASH_SOURCE[0]}")/../../support/tap.sh"
inspect=$1
engines=$2
compiler=("${@:3}")

# add NAME [OPTION] FILE: writes the file's header, and adds it to the one program under the namespace NAME_file.
add() {
  "$inspect" --structs "${@:2}" >"$scratch/$1.hpp" || return
  printf '#define generated %s_file\n#include "%s.hpp"\n#undef generated\n' "$1" "$1" >>"$scratch/headers"
  local options= function=load
  if grep -q ' load_config(' "$scratch/$1.hpp"; then function=load_config; fi
  if grep -q 'This file has no weights' "$scratch/$1.hpp"; then options=', {.skip_weights = true}'; fi
  printf '  static_cast<void>(%s_file::%s("%s"%s));\n' "$1" "$function" "${*: -1}" "$options" >>"$scratch/loads"
}

# builds CHECKS CODE: compiles that program, which loads every file and then runs CODE from the header CHECKS.
builds() {
  cat "$scratch/headers" - >"$scratch/main.cpp" <<PROGRAM
#include "$root/tests/system/structs/$1"
int main() {
$(cat "$scratch/loads")
  $2
}
PROGRAM
  "${compiler[@]}" -O0 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wtrigraphs -Werror \
    "$scratch/main.cpp" "$engines" -pthread -o "$scratch/main"
}

lacks() { ! LC_ALL=C grep -E "$@"; }
