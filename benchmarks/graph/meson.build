benchmark(
  'wire',
  executable('wire_bench', 'wire_bench.cpp', include_directories: '..', dependencies: [own_dep, libprotobuf]),
  args: meson.project_source_root() / '../shared/corpus/pbtxt/real/tf_resnet_training.pb',
  suite: 'graph',
  timeout: 0,
)
benchmark(
  'chain',
  executable('chain_bench', 'chain_bench.cpp', include_directories: '..', dependencies: own_dep),
  suite: 'graph',
  timeout: 0,
)
