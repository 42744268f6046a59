suites += {'graph': {'sources': files('constant_test.cpp')}}
