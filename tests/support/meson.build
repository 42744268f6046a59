# The flags of a development build. They come before every target.
cpp = meson.get_compiler('cpp')
on_windows = host_machine.system() == 'windows'

# A header is precompiled only for one set of flags, so every target gets these.
shared_flags = ['-pthread', '-D_FILE_OFFSET_BITS=64', '-fPIC']

# GCC spends an eighth of its time collecting garbage, unless it may use a gigabyte first.
# clang-tidy would refuse the flag, but reads the commands of a build without precompiled headers.
if cpp.get_id() == 'gcc' and get_option('precompile')
  shared_flags += '--param=ggc-min-heapsize=1048576'
endif

# A cross compiler must not see the system headers that lie beside these libraries.
if meson.is_cross_build()
  outside = meson.current_build_dir() / 'outside'
  run_command('mkdir', '-p', outside, check: true)
  foreach library : ['boost', 'doctest', 'fast_float', 'nlohmann']
    run_command('ln', '-sfn', '/usr/include' / library, outside / library, check: true)
  endforeach
  shared_flags += ['-idirafter', outside]
endif
add_project_arguments(shared_flags, '-Wconversion', '-Wshadow', language: 'cpp')

# GNU ld takes several times as long as gold or lld, and minutes over each Windows program.
if on_windows
  # Debian's MinGW ignores -fuse-ld.
  linker = ['-B' + meson.project_source_root() / 'tests/system/platforms', '-fno-use-linker-plugin']
elif cpp.get_id() == 'gcc' and not suites_only
  linker = cpp.get_supported_link_arguments('-fuse-ld=gold')
else
  linker = []  # `dev` chooses lld.
endif
add_project_link_arguments(linker, language: 'cpp')

# For the scripts and targets that run the compiler themselves.
compiler = cpp.cmd_array() + get_option('cpp_args') + shared_flags
compiler += ['-std=c++20', '-I' + meson.project_source_root() / 'include']
if get_option('b_sanitize') != 'none'
  compiler += '-fsanitize=' + get_option('b_sanitize')
endif

subdir('precompiled')
