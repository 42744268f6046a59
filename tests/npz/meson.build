suites += {'npz': {'sources': files('npz_test.cpp')}}
