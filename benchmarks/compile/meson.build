benchmark(
  'compile',
  find_program('compile_cost.py'),
  args: [meson.project_source_root() / 'include', peers, meson.get_compiler('cpp').cmd_array()],
  suite: 'compile',
  timeout: 0,
)
