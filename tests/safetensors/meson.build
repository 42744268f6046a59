suites += {'safetensors': {'sources': files('safetensors_test.cpp')}}
