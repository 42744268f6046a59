benchmark(
  'compile',
  find_program('compile_cost.py'),
  args: [meson.project_source_root() / 'include', peers, meson.get_compiler('cpp').cmd_array()],
  suite: 'compile',
  timeout: 0,
)
benchmark(
  'program size',
  find_program('program_size'),
  args: [meson.project_source_root() / 'include', meson.get_compiler('cpp').cmd_array()],
  suite: 'compile',
  timeout: 0,
)
