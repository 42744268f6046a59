pad_peers = [
  eigen_dep,
  meson.get_compiler('cpp').find_library('XNNPACK'),
  opencv_core_dep,
]
benchmark(
  'pad',
  executable('pad_benchmark', 'pad_benchmark.cpp', 'peers.cpp', dependencies: [own_dep, pad_peers]),
  suite: 'pad',
  timeout: 0,
)
