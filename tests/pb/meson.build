suites += {'pb': {'sources': files('errors_test.cpp', 'nesting_test.cpp', 'wire_test.cpp')}}
compile_failures += files('compile_fail/field_without_number.cpp', 'compile_fail/variant_on_the_wire.cpp')
