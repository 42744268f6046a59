project(
  'tenon',
  'cpp',
  version: '2.0.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release'],
)
fs = import('fs')

# Only some headers need Boost or nlohmann/json, and those check for them.
tenon_dep = declare_dependency(include_directories: 'include')
separate = declare_dependency(compile_args: '-DTENON_SEPARATE_COMPILATION', dependencies: tenon_dep)
meson.override_dependency('tenon', tenon_dep)

development = get_option('development')
header_only = development and get_option('header_only')
suites_only = development and get_option('suites_only')
if development
  subdir('tests/support')
endif

# <tenon/src.hpp> is the one list of the engines' source files.
engine_sources = []
foreach line : fs.read('include/tenon/src.hpp').split('\n')
  if line.startswith('#include <tenon/src/')
    engine_sources += files('include' / line.split('<')[1].split('>')[0])
  endif
endforeach

if get_option('library') or get_option('tools') or get_option('examples') or development
  # A suite links the objects that it needs, so they stay apart. Another platform takes them joined, which is faster,
  # though MinGW's assembler cannot hold the names of all their sections in one unoptimized object.
  joining = ['unity=off']
  if suites_only
    joining = on_windows ? ['unity_size=9'] : []
  endif
  engines = static_library(
    'tenon',
    engine_sources,
    dependencies: separate,
    install: get_option('library') and not meson.is_subproject(),
    build_by_default: get_option('library'),
    override_options: joining,
  )
  tenon_compiled_dep = declare_dependency(link_with: engines, dependencies: separate)
else
  tenon_compiled_dep = declare_dependency(sources: engine_sources, dependencies: separate)
endif
meson.override_dependency('tenon-compiled', tenon_compiled_dep)

if meson.is_subproject()
  subdir_done()
endif

subdir('include')

# What the project's own programs build with.
own_dep = header_only ? declare_dependency(dependencies: [precompiled_dep, tenon_dep]) : tenon_compiled_dep
examples_wanted = get_option('examples') or (development and not suites_only)
if examples_wanted or get_option('tools')
  subdir('include/tenon/cli')
endif
if examples_wanted
  subdir('docs/examples')
endif
if development
  subdir('tests')
  if get_option('benchmarks')
    subdir('benchmarks')
  endif
endif
