suites += {'weights': {'sources': files('stored_test.cpp', 'weights_test.cpp')}}
