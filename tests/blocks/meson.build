suites += {
  'blocks': {'sources': files('decode_test.cpp')},
  'blocks_fast_math': {
    'sources': files('decode_test.cpp'),
    'cpp_args': ['-O2', '-ffast-math'],
    'link_args': '-ffast-math',
    'dependencies': header_only_test_dep,
  },
}
