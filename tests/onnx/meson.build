suites += {'onnx': {'sources': files('attributes_test.cpp', 'fixtures_test.cpp', 'structure_test.cpp')}}
