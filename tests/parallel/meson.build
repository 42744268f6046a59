suites += {'parallel': {'sources': files('parallel_test.cpp')}}
