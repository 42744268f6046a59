benchmark(
  'pbtxt',
  executable('pbtxt_bench', 'pbtxt_bench.cpp', heap_meter, dependencies: [own_dep, libprotobuf]),
  args: meson.project_source_root() / '../shared/corpus/pbtxt/real/tf_resnet_training.pbtxt',
  suite: 'pbtxt',
  timeout: 0,
)
