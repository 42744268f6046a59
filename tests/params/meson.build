suites += {'params': {'sources': files('corpus_test.cpp', 'interrupted_test.cpp', 'params_test.cpp')}}
compile_failures += files('compile_fail/hidden_weights.cpp', 'compile_fail/save_without_weights.cpp')
