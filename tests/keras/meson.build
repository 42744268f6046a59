suites += {'keras': {'sources': files('topology_test.cpp', 'read_test.cpp', 'write_test.cpp', 'reported_test.cpp')}}
