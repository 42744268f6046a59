foreach name, sources : {'dynet': ['dynet.cpp'], 'files': ['files.cpp', heap_meter]}
  program = executable('params_' + name, sources, dependencies: own_dep)
  benchmark('params_' + name, program, suite: 'params', timeout: 0)
endforeach

# It runs for ten minutes, so it is built but not registered.
executable('all_floats', 'all_floats.cpp', dependencies: own_dep)
