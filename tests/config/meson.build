suites += {'config': {'sources': files('json_test.cpp', 'convert_test.cpp')}}
