suites += {
  'dynet': {'sources': files('collection_test.cpp', 'numbers_test.cpp', 'text_test.cpp')},
  'dynet_fast_math': {
    'sources': files('numbers_test.cpp'),
    'cpp_args': ['-O2', '-ffast-math'],
    'link_args': '-ffast-math',
    'dependencies': header_only_test_dep,
  },
}
