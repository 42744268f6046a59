suites += {'registry': {'sources': files('registry_test.cpp')}}
compile_failures += files(
  'compile_fail/class_name_empty.cpp',
  'compile_fail/class_name_missing.cpp',
  'compile_fail/class_name_not_a_string.cpp',
  'compile_fail/class_name_twice.cpp',
  'compile_fail/factory_without_base.cpp',
)
