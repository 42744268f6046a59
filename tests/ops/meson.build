suites += {'ops': {'sources': files('bind_test.cpp', 'example_ops_test.cpp', 'mapper_test.cpp', 'unnamed_test.cpp')}}
compile_failures += files('compile_fail/inputs_end_before_start.cpp', 'compile_fail/member_is_no_attribute.cpp')
