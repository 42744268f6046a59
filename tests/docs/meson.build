compiles = find_program('page_compiles')
foreach page : run_command('sh', '-c', 'cd ../.. && ls README.md docs/*.md', check: true).stdout().split()
  test(
    fs.name(page),
    compiles,
    args: [meson.project_source_root() / page, meson.get_compiler('cpp').cmd_array(), get_option('cpp_args')],
    suite: 'docs',
    timeout: 300,
  )
endforeach
test('rooms', find_program('rooms_test.py'), args: meson.project_source_root(), suite: 'docs')
