benchmark(
  'tflite_bind',
  find_program('run'),
  args: executable('tflite_bind_bench', 'bind_bench.cpp', include_directories: '..', dependencies: own_dep),
  suite: 'tflite',
  timeout: 0,
)
