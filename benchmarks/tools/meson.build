benchmark(
  'tools',
  find_program(meson.project_source_root() / 'build/deps/python/bin/python', 'python3'),
  args: [files('porting.py'), tools['convert'], tools['diff'], tools['inspect']],
  suite: 'tools',
  timeout: 0,
)
