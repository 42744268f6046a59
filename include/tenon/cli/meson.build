# The examples' build has the tools' targets too, but the demo must need no CLI11. So only `tools` looks for it, and
# otherwise arguments.cpp says if it is missing.
cli11_dep = []
if get_option('tools')
  cli11_dep = dependency('CLI11', version: '>=2.1', include_type: 'system', required: false)
  if not cli11_dep.found() and not meson.get_compiler('cpp').has_header('CLI/CLI.hpp')
    error('The tools need CLI11 2.1 or later (Debian: libcli11-dev)')
  endif
endif
tool_deps = [own_dep, dependency('threads')]
tool_arguments = static_library(
  'tool_arguments',
  'support/arguments.cpp',
  dependencies: [tenon_dep, cli11_dep],
  build_by_default: false,
)

# What each tool has besides NAME.cpp, which only reads the command line and chooses among these.
tool_sources = {
  'convert': files('convert/graphs.cpp', 'convert/tensors.cpp'),
  'diff': files('diff/comparison.cpp', 'diff/report.cpp'),
  'inspect': files(
    'inspect/contents.cpp',
    'inspect/models.cpp',
    'inspect/parameters.cpp',
    'inspect/print_structs.cpp',
    'inspect/schema_structs.cpp',
  ),
}
shared_sources = files('scan/entry_reader.cpp', 'scan/figures.cpp', 'support/open_parameters.cpp')

# Header-only, each source file would compile the engines again, so those of all the tools are joined into one.
if header_only
  foreach name, sources : tool_sources
    shared_sources += sources
  endforeach
endif
tool_support = static_library(
  'tool_support',
  shared_sources,
  dependencies: tool_deps,
  build_by_default: false,
  override_options: header_only ? ['unity=on', 'unity_size=100'] : ['unity=off'],
)

tools = {}
linking = {'link_with': [tool_support, tool_arguments], 'dependencies': tool_deps}
foreach name, sources : tool_sources
  program = executable(
    name,
    name + '.cpp',
    header_only ? [] : sources,
    build_by_default: false,
    override_options: ['unity=off'],
    kwargs: linking,
  )
  tools += {name: program}
  if get_option('tools')
    objects = program.extract_all_objects(recursive: false)
    executable('tenon-' + name, objects: objects, link_language: 'cpp', install: true, kwargs: linking)
  endif
endforeach
