benchmark(
  'pytorch_files',
  executable('pytorch_files', 'files.cpp', dependencies: own_dep),
  args: [peer_python, files('peer.py')],
  suite: 'pytorch',
  timeout: 0,
)
