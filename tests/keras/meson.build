suites += {'keras': {'sources': files('topology_test.cpp', 'read_test.cpp', 'write_test.cpp', 'reported_test.cpp', 'files_test.cpp', 'naming_test.cpp')}}
