# Built only by `./dev fuzz`, which supplies Clang and its sanitizers.
executable(
  'fuzzer',
  files('json.cpp', 'keras.cpp', 'main.cpp', 'parameters.cpp', 'protobuf.cpp', 'tensorflow.cpp'),
  include_directories: '..',
  dependencies: own_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
