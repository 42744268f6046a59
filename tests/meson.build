test_main = static_library('test_main', 'support/main.cpp', 'support/sha256.cpp', override_options: ['unity=off'])
testing_dep = declare_dependency(
  link_with: test_main,
  link_args: on_windows ? ['-lbcrypt'] : [],
  include_directories: '.',
  compile_args: [
    '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    '-DTENON_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  ],
  dependencies: dependency('threads'),
)
eigen_dep = suites_only ? [] : dependency('eigen3', include_type: 'system')

# The CUDA runtime is optional. Its stand-in lets the adapter's tests and guide run without a GPU.
cuda_home = run_command('sh', '-c', 'echo "${CUDA_PATH:-/usr/local/cuda}"', check: true).stdout().strip()
has_cuda = not suites_only and fs.exists(cuda_home / 'include/cuda_runtime_api.h')
if has_cuda
  cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_home / 'include'])
  cuda_dep = declare_dependency(dependencies: [cuda_headers, cpp.find_library('cudart', dirs: cuda_home / 'lib64')])
  cuda_stand_in = declare_dependency(
    dependencies: cuda_headers,
    link_with: static_library('cuda_stand_in', 'support/cuda_stand_in.cpp', dependencies: cuda_headers),
  )
endif

fast_math = {'flags': ['-O2', '-ffast-math']}

# These check a file without building it. The target keeps what the compiler said, and a test judges that.
record = [find_program('support/record_compile'), '@OUTPUT@', '@INPUT@']
judge = find_program('support/judge_compile')
plain_checker = compiler + ['-DTENON_SEPARATE_COMPILATION']
checker = header_only ? compiler + precompiled_flags : plain_checker
checker_needs = header_only ? precompiled : []

engines_for = find_program('support/engines_for.py')

# `suites_only` leaves out what needs the examples or this machine's libraries, and what compiles the engines again.
left_out = suites_only ? ['adapters', 'docs', 'examples', 'fuzz', 'packaging', 'peers', 'structs', 'tfjs', 'tools'] : []
left_out += has_cuda ? [] : ['cuda']
# Large inputs take minutes under an emulator or a sanitizer.
left_out += suites_only or header_only ? ['scale'] : []

# The *_test.cpp files of a folder are one suite, with the folder's name. A meson.build there is optional. It may
# add `sources`, keep files `apart`, give `settings`, and add other `suites`. A suite's settings are:
#   dependencies, options: for its executable
#   header_only: whether it does without the compiled engines
#   flags: for the compiler and the linker. They must reach the engines, so the suite is header-only too
found = run_command('sh', '-c', 'find unit system -name meson.build -o -name "*_test.cpp" | LC_ALL=C sort', check: true)
folders = {}
foreach path : found.stdout().split()
  if fs.name(fs.parent(path)) not in left_out
    folders += {fs.parent(path): folders.get(fs.parent(path), []) + [fs.name(path)]}
  endif
endforeach

needed_engines = {}
foreach line : run_command(engines_for, folders.keys(), check: true).stdout().strip().split('\n')
  needed_engines += {line.split(':')[0]: line.split(':')[1].split()}
endforeach

foreach folder, names : folders
  sources = []
  apart = []
  settings = {}
  suites = {}
  if 'meson.build' in names
    subdir(folder)
  endif
  foreach name : names
    if name not in apart + ['meson.build']
      sources += files(folder / name)
    endif
  endforeach
  if sources.length() > 0
    suites += {fs.name(folder): {'sources': sources} + settings}
  endif

  foreach name, suite : suites
    flags = suite.get('flags', [])
    objects = []
    if suites_only and '-ffast-math' in flags
      continue
    elif suite.has_key('flags') or (suite.get('header_only', false) and not header_only)
      library = tenon_dep
    elif header_only or suites_only
      library = [precompiled_dep, own_dep]
    else
      library = [precompiled_dep, separate]
      objects = engines.extract_objects(needed_engines[folder])
    endif
    program = executable(
      name + '_tests',
      suite['sources'],
      objects: objects,
      cpp_args: flags,
      link_args: flags,
      dependencies: [testing_dep, library, suite.get('dependencies', [])],
      override_options: suite.get('options', []),
    )
    test(name, program, args: '--reporters=tap', protocol: 'tap', timeout: 600)
  endforeach
endforeach

# The first line of each of these programs gives the error that it must cause.
compile_failures = run_command('find', 'unit', '-path', '*/compile_fail/*.cpp', check: true).stdout().split()
foreach source : suites_only ? [] : compile_failures
  # Precompiled headers would ignore a macro, and supply an #include that the program must lack.
  plain = run_command('grep', '-qE', '^#define|^// error:.* include <', source, check: false).returncode() == 0
  said = custom_target(
    input: source,
    output: fs.stem(source) + '.said',
    depfile: fs.stem(source) + '.said.d',
    command: [record, plain ? plain_checker : checker],
    depends: checker_needs,
  )
  test(fs.stem(source), judge, args: [said, files(source)], suite: 'compile_failures')
endforeach
