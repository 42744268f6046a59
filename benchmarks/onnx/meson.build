# libprotobuf's classes for ONNX's own schema, which comes with the package that the tests install.
onnx_schema = custom_target(
  output: 'onnx.proto',
  command: [
    'sh', '-c', 'sed "s/^package onnx;/package onnx_peer;/" "$0"/lib/python*/site-packages/onnx/onnx-ml.proto',
    meson.project_source_root() / 'build/deps/onnx_files',
  ],
  capture: true,
)
onnx_sources = custom_target(
  input: onnx_schema,
  output: ['onnx.pb.cc', 'onnx.pb.h'],
  command: [protoc, '--proto_path=@OUTDIR@', '--cpp_out=@OUTDIR@', '@INPUT@'],
)
onnx_classes = declare_dependency(
  link_with: static_library('onnx_classes', onnx_sources, dependencies: peer_headers, cpp_args: '-w'),
  compile_args: ['-isystem', meson.current_build_dir()],
  sources: onnx_sources[1],
  dependencies: libprotobuf,
)

benchmark(
  'onnx_open',
  executable('onnx_open', 'open_bench.cpp', include_directories: '..', dependencies: [own_dep, onnx_classes]),
  suite: 'onnx',
  timeout: 0,
)
