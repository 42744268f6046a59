# libggml, as conda-forge's llama.cpp has it. `./dev bench` installs that.
llama_cpp = meson.project_source_root() / 'build/deps/gguf'
libggml = declare_dependency(
  compile_args: ['-idirafter', llama_cpp / 'include'],
  link_args: [llama_cpp / 'lib/libggml-base.so', llama_cpp / 'lib/libstdc++.so.6', '-Wl,-rpath,' + llama_cpp / 'lib'],
)
benchmark(
  'gguf',
  executable('gguf_bench', 'gguf_bench.cpp', include_directories: '..', dependencies: [own_dep, libggml]),
  suite: 'gguf',
  timeout: 0,
)
