suites += {'onnx_files': {'sources': files('corpus_test.cpp', 'model_test.cpp', 'tensors_test.cpp')}}
