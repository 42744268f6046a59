suites += {'load': {'sources': files('bind_test.cpp', 'mismatch_test.cpp')}}
compile_failures += files(
  'compile_fail/joined_layers.cpp',
  'compile_fail/load_into_stored_view.cpp',
  'compile_fail/values_without_config.cpp',
)
if not suites_only
  test('silent_members', find_program('silent_members'), args: compiler, suite: 'compile_failures', timeout: 120)
endif
