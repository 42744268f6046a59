benchmark(
  'conversion',
  executable('conversion', 'conversion.cpp', dependencies: own_dep),
  suite: 'tensor',
  timeout: 0,
)
