sanitized = suites_only ? [] : ['-fsanitize=address']
suites += {
  'pad': {'sources': files('pad_test.cpp', 'corpus_test.cpp')},
  # Alone, so that no copy of a function without AddressSanitizer's checks is linked in its place.
  'pad_property': {
    'sources': files('property_test.cpp'),
    'cpp_args': sanitized,
    'link_args': sanitized,
    'dependencies': header_only_test_dep,
  },
}
compile_failures += files('compile_fail/pad_of_strings.cpp', 'compile_fail/pad_into_another_type.cpp')
