suites += {'npy': {'sources': files('npy_test.cpp')}}
