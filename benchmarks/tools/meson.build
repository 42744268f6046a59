# Through `env`, since `./dev bench` installs this Python only after it has configured.
python = meson.project_source_root() / 'build/deps/python/bin/python'
benchmark(
  'tools',
  find_program('env'),
  args: [python, files('porting.py'), tools['convert'], tools['diff'], tools['inspect']],
  suite: 'tools',
  timeout: 0,
)
