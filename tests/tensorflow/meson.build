suites += {'tensorflow': {'sources': files('files_test.cpp', 'read_test.cpp', 'reported_test.cpp')}}
