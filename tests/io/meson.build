suites += {'io': {'sources': files('io_test.cpp')}}
