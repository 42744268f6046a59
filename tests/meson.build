fs = import('fs')
test_main = static_library('test_main', 'support/main.cpp')
test_dep = declare_dependency(
  link_with: test_main,
  include_directories: '.',
  compile_args: [
    '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    '-DTENON_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  ],
  dependencies: [tenon_dep, dependency('threads')],
)

# Each folder adds to these two: `suites` maps a name to the arguments of its executable, and
# `compile_failures` lists programs whose first line gives the error that they must cause.
suites = {}
compile_failures = []
foreach room : [
  'error', 'io', 'tensor', 'adapters', 'reflect', 'pad', 'weights', 'pbtxt', 'pb', 'config', 'dynet', 'npy',
  'graph', 'registry', 'pbtxt_config', 'safetensors', 'shards', 'params', 'ops', 'keras', 'tensorflow',
  'tenon', 'examples', 'docs', 'fuzz', 'packaging', 'tfjs',
]
  subdir(room)
endforeach

foreach name, arguments : suites
  program = executable(name + '_tests', kwargs: {'dependencies': test_dep} + arguments)
  test(name, program, args: '--reporters=tap', protocol: 'tap', timeout: 600)
endforeach

expect_compile_error = find_program('support/expect_compile_error')
foreach source : compile_failures
  test(
    fs.stem(source),
    expect_compile_error,
    args: [source, meson.get_compiler('cpp').cmd_array(), '-I' + meson.project_source_root() / 'include'],
    suite: 'compile_failures',
    timeout: 120,
  )
endforeach
