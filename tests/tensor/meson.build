suites += {
  'tensor': {'sources': files('tensor_test.cpp', 'copy_test.cpp', 'stored_test.cpp', 'numbers_test.cpp')},
  'tensor_fast_math': {
    'sources': files('numbers_test.cpp'),
    'cpp_args': ['-O2', '-ffast-math'],
    'link_args': '-ffast-math',
    'dependencies': header_only_test_dep,
  },
}
compile_failures += files(
  'compile_fail/range_with_a_shape.cpp',
  'compile_fail/eigen_without_adapter.cpp',
  'compile_fail/not_a_tensor.cpp',
  'compile_fail/const_destination.cpp',
  'compile_fail/ignored_resize.cpp',
  'compile_fail/ignored_generic_resize.cpp',
)
