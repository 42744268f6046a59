program = executable('engines', 'engines.cpp', dependencies: [own_dep, dependency('threads')])
benchmark('engines', program, suite: 'params', timeout: 0)
