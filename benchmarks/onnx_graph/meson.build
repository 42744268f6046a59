benchmark(
  'bind',
  executable('onnx_bind_bench', 'bind_bench.cpp', include_directories: '..', dependencies: [own_dep, onnx_classes]),
  suite: 'onnx_graph',
  timeout: 0,
)
