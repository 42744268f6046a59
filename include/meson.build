install_subdir('tenon', install_dir: get_option('includedir'))

import('pkgconfig').generate(
  name: 'tenon',
  description: 'Model I/O for C++ programs that bring their own tensors and layers',
  install_dir: get_option('datadir') / 'pkgconfig',
)

# The CMake package finds the prefix from its own place, so an installed tree can be moved.
cmake_folder = get_option('datadir') / 'cmake/tenon'
to_prefix = ''
foreach _ : cmake_folder.split('/')
  to_prefix += '../'
endforeach
foreach name : ['tenon-config.cmake', 'tenon-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {'to_prefix': to_prefix, 'includedir': get_option('includedir'), 'version': meson.project_version()},
    install_dir: cmake_folder,
  )
endforeach
