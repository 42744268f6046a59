suites += {'identify': {'sources': files('identify_test.cpp')}}
