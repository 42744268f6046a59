suites += {'values': {'sources': files('values_test.cpp')}}
