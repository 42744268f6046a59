benchmark(
  'keras_load',
  executable('keras_load', 'load.cpp', dependencies: own_dep),
  args: meson.project_source_root() / '../shared/corpus/tfjs/layers',
  suite: 'keras',
  timeout: 0,
)
benchmark(
  'registry_compile_time',
  find_program('registry_compile_time'),
  args: [meson.get_compiler('cpp').cmd_array(), '-I' + meson.project_source_root() / 'include'],
  suite: 'keras',
  timeout: 0,
)
benchmark(
  'keras_archive',
  executable('keras_archive', 'archive.cpp', dependencies: [own_dep, libhdf5]),
  suite: 'keras',
  timeout: 0,
)
