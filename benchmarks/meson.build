# libprotobuf 7 and Google Benchmark, as `./dev bench` installs them.
peers = meson.project_source_root() / 'build/deps/peers'
protoc = find_program(peers / 'bin/protoc')
graph_classes = custom_target(
  input: 'support/graph.proto',
  output: ['graph.pb.cc', 'graph.pb.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@/support', '--cpp_out=@OUTDIR@', '@INPUT@'],
)
peer_flags = run_command(
  'pkg-config', '--libs', 'protobuf', 'benchmark',
  env: {'PKG_CONFIG_PATH': peers / 'lib/pkgconfig'},
  check: true,
)
peer_headers = declare_dependency(
  compile_args: ['-DNDEBUG', '-isystem', peers / 'include', '-isystem', meson.current_build_dir()],
  sources: graph_classes[1],
)
libprotobuf = declare_dependency(
  link_with: static_library('graph_classes', graph_classes, dependencies: peer_headers, cpp_args: '-w'),
  link_args: peer_flags.stdout().split() + ['-Wl,-rpath,' + peers / 'lib', peers / 'lib/libstdc++.so.6'],
  dependencies: peer_headers,
)

heap_meter = files('support/heap_meter.cpp')

# A path and not a program, since `./dev bench` installs it only after it has configured.
peer_python = meson.project_source_root() / 'build/deps/python/bin/python'

# Each folder registers its programs with benchmark(), under the folder's name as suite.
foreach topic : run_command('sh', '-c', 'LC_ALL=C ls */meson.build', check: true).stdout().split()
  subdir(fs.parent(topic))
endforeach
