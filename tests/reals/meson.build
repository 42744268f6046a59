suites += {'reals': {'sources': files('read_real_test.cpp')}}
