suites += {'zip': {'sources': files('zip_test.cpp')}}
