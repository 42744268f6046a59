suites += {'weights': {'sources': files('own_format_test.cpp', 'stored_test.cpp', 'weights_test.cpp')}}
