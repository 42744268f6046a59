suites += {'pbtxt_config': {'sources': files('to_config_test.cpp')}}
