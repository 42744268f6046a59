eigen_dep = dependency('eigen3', include_type: 'system')

# Debian's core package has no pkg-config file.
opencv_core_dep = declare_dependency(
  compile_args: ['-isystem', '/usr/include/opencv4'],
  dependencies: meson.get_compiler('cpp').find_library('opencv_core'),
)

suites += {
  'adapters': {
    'sources': files('eigen_test.cpp', 'xtensor_test.cpp', 'views_test.cpp'),
    'dependencies': [test_dep, eigen_dep, opencv_core_dep],
    'cpp_args': ['-isystem', meson.project_source_root() / 'build/deps/mdspan/include'],
  },
}
