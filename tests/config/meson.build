suites += {'config': {'sources': files('json_test.cpp', 'convert_test.cpp', 'large_test.cpp', 'protobuf_test.cpp')}}
suites += {'config_fast_math': {'sources': files('fast_math_test.cpp'), 'cpp_args': '-ffast-math', 'dependencies': header_only_test_dep}}
compile_failures += files(
  'compile_fail/cannot_be_made.cpp',
  'compile_fail/hook_not_const.cpp',
  'compile_fail/hook_not_static.cpp',
)
