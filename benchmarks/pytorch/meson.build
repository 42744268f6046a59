benchmark(
  'pytorch_files',
  executable('pytorch_files', 'files.cpp', dependencies: own_dep),
  args: [meson.project_source_root() / 'build/deps/python/bin/python', files('peer.py')],
  suite: 'pytorch',
  timeout: 0,
)
