suites += {'saving': {'sources': files('cleaning_test.cpp', 'model_json_test.cpp', 'racing_test.cpp', 'sharded_test.cpp')}}
