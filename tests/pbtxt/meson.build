suites += {'pbtxt': {'sources': files('binding_test.cpp', 'corpus_test.cpp', 'errors_test.cpp', 'shortcuts_test.cpp', 'syntax_test.cpp')}}
compile_failures += files('compile_fail/field_name_not_identifier.cpp')
