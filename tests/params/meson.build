sources = files('corpus_test.cpp', 'engine_test.cpp', 'interrupted_test.cpp', 'params_test.cpp')
suites += {
  'params': suites_only ? {'sources': sources} : {
    'sources': files('adapters_test.cpp') + sources,
    'dependencies': [test_dep, eigen_dep],
  },
}
compile_failures += files('compile_fail/hidden_weights.cpp', 'compile_fail/save_without_weights.cpp')
