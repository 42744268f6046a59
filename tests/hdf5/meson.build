suites += {'hdf5': {'sources': files('hdf5_test.cpp', 'damage_test.cpp', 'corpus_test.cpp')}}
