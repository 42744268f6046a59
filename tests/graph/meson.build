suites += {'graph': {'sources': files('constant_test.cpp', 'structure_test.cpp')}}
