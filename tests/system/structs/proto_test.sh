#!/usr/bin/env bash
source "$(dirname "$0")/program.sh"
fixtures=$root/tests/unit/codecs/proto/fixtures

{
  echo 'syntax = "proto3"; package wide; enum Many {'
  for i in $(seq 0 300); do echo "V$i = $i;"; done
  echo '} message Wide {'
  for i in $(seq 110); do echo "Many f$i = $i;"; done
  echo '}'
} >"$scratch/wide.proto"
printf 'message Plain {\r\n  optional int32 n = 1;\r\n}\r\n' >"$scratch/plain.proto"
printf 'syntax = "proto3";\nimport "zoo/old.proto";\nmessage A { int33 a = 1; }\n' >"$scratch/bad.proto"

compiles() {
  "$inspect" --structs "$fixtures/park.proto" >"$scratch/park.hpp" &&
    "$inspect" --structs "$scratch/wide.proto" >"$scratch/wide.hpp" || return
  printf '#include <cerrno>\n#define OPEN 5\n#include "park.hpp"\n#include "wide.hpp"\nstatic_assert(OPEN == 5);\n' >"$scratch/headers"
  : >"$scratch/loads"
  builds proto_checks.hpp "check_against_protoc<zoo::Park>(\"$fixtures\");
  check_proto2<zoo::class_::Animal>();
  check_wide<wide::Wide>();
  static_assert(Mood::CALM == Mood{1} && tenon::describe<zoo::Park>::proto3);"
}

check "the headers of schemas compile" compiles
check "their structs read and write what protoc does" "$scratch/main"
check "a schema's comments are the members'" grep -qF '/// None at all.' "$scratch/park.hpp"
check "a schema needs no syntax line" prints "struct Plain {" "$inspect" --structs "$scratch/plain.proto"
check "a missing import is named" fails_with 'bad.proto:2:8: cannot find "zoo/old.proto"' "$inspect" --structs "$scratch/bad.proto"
check "-I finds it, and a bad type is placed" fails_with 'bad.proto:3:13: unknown type "int33"' \
  "$inspect" --structs "$scratch/bad.proto" -I "$scratch" -I "$fixtures"
check "a message is told from its schema" fails_with "on its .proto file" "$inspect" --structs "$fixtures/park.pb"
