suites += {'error': {'sources': files('error_test.cpp')}}
