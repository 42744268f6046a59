suites += {'containers': {'sources': files('containers_test.cpp')}}
