benchmark(
  'quantized',
  executable('quantized', 'decoding.cpp', dependencies: own_dep),
  args: [meson.project_source_root() / 'build/deps/python/bin/python', files('peer.py')],
  suite: 'quantized',
  timeout: 0,
)
