project(
  'tenon',
  'cpp',
  version: '1.0.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20'],
)

# Boost, nlohmann/json and protozero are each needed by some rooms only, and those rooms check for them.
tenon_dep = declare_dependency(include_directories: 'include')
meson.override_dependency('tenon', tenon_dep)

if meson.is_subproject()
  subdir_done()
endif

subdir('include')

if get_option('development')
  add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')
endif
if get_option('examples') or get_option('development')
  subdir('docs/examples')
endif
if get_option('development')
  subdir('tests')
  if get_option('benchmarks')
    subdir('benchmarks')
  endif
endif
