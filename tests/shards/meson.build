suites += {'shards': {'sources': files('shards_test.cpp')}}
