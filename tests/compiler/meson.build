test('extensions', find_program('extensions_test.py'), args: meson.project_source_root())
compile_failures += files('compile_fail/vector_size_ignored.cpp')
