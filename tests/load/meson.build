suites += {'load': {'sources': files('bind_test.cpp', 'mismatch_test.cpp')}}
