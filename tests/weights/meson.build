suites += {'weights': {'sources': files('weights_test.cpp')}}
