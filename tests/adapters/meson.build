eigen_dep = dependency('eigen3', include_type: 'system')

# Debian's core package has no pkg-config file.
opencv_core_dep = declare_dependency(
  compile_args: ['-isystem', '/usr/include/opencv4'],
  dependencies: meson.get_compiler('cpp').find_library('opencv_core'),
)

# Debian's xtensor 0.24 does not compile with Clang 19's matching of template template arguments.
xtensor_args = []
if meson.get_compiler('cpp').get_id() == 'clang' and meson.get_compiler('cpp').version().startswith('19.')
  xtensor_args = ['-fno-relaxed-template-template-args', '-Wno-deprecated']
endif

suites += {
  'adapters': {
    'sources': files('eigen_test.cpp', 'xtensor_test.cpp', 'views_test.cpp'),
    'dependencies': [test_dep, eigen_dep, opencv_core_dep],
    'cpp_args': ['-isystem', meson.project_source_root() / 'build/deps/mdspan/include'] + xtensor_args,
  },
}
