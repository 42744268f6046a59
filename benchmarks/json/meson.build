benchmark('json', executable('json_bench', 'json_bench.cpp', dependencies: own_dep), suite: 'json', timeout: 0)
