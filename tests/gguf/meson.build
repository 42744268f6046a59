suites += {'gguf': {'sources': files('corpus_test.cpp', 'metadata_test.cpp', 'read_test.cpp', 'write_test.cpp')}}
