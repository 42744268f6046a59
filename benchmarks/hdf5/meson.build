libhdf5_root = meson.project_source_root() / 'build/deps/hdf5'
libhdf5 = declare_dependency(
  compile_args: ['-isystem', libhdf5_root / 'include'],
  link_args: [libhdf5_root / 'lib/libhdf5.so', '-Wl,-rpath,' + libhdf5_root / 'lib'],
)
benchmark(
  'hdf5',
  executable('hdf5_open', 'open.cpp', dependencies: [own_dep, libhdf5]),
  suite: 'hdf5',
  timeout: 0,
)
benchmark(
  'hdf5_chunks',
  executable('hdf5_chunks', 'chunks.cpp', dependencies: [own_dep, libhdf5]),
  suite: 'hdf5',
  timeout: 0,
)
