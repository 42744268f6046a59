# Optimized on every platform: only then are loops vectorized, and products fused with sums.
suites += {
  'vectors': {
    'sources': files('vectors_test.cpp', '../blocks/decode_test.cpp'),
    'cpp_args': '-O2',
    'dependencies': header_only_test_dep,
  },
}
compile_failures += files('compile_fail/vector_size_ignored.cpp')
test('extensions', find_program('extensions_test.py'), args: meson.project_source_root())
