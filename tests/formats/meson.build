suites += {'formats': {'sources': files('bytes_test.cpp', 'folder_test.cpp')}}
