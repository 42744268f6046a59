suites += {'registry': {'sources': files('registry_test.cpp')}}
