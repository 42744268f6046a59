benchmark(
  'quantized',
  executable('quantized', 'decoding.cpp', dependencies: own_dep),
  args: [peer_python, files('peer.py')],
  suite: 'quantized',
  timeout: 0,
)
