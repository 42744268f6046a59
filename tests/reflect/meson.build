eigen = suites_only ? [] : dependency('eigen3', include_type: 'system')
suites += {'reflect': {'sources': files('fields_test.cpp', 'values_test.cpp'), 'dependencies': [test_dep, eigen]}}
compile_failures += files(
  'compile_fail/enum_not_described.cpp',
  'compile_fail/field_name_twice.cpp',
  'compile_fail/oneof_not_optional.cpp',
  'compile_fail/struct_with_base.cpp',
)
