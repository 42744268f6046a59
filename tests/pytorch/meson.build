suites += {'pytorch': {'sources': files('pickle_test.cpp', 'pytorch_test.cpp')}}
