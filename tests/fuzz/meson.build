# Built only by `./dev fuzz`, which supplies Clang and its sanitizers.
executable(
  'fuzzer',
  files('json.cpp', 'main.cpp', 'parameters.cpp', 'protobuf.cpp'),
  dependencies: tenon_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
