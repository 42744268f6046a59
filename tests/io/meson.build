suites += {'io': {'sources': files('io_test.cpp', on_windows ? 'windows_test.cpp' : []), 'dependencies': header_only_test_dep}}
