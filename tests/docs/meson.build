compiles = find_program('page_compiles')
foreach page : run_command('sh', '-c', 'cd ../.. && ls README.md docs/*.md', check: true).stdout().split()
  test(
    fs.name(page),
    compiles,
    args: [meson.project_source_root() / page, compiler, get_option('cpp_args')],
    suite: 'docs',
    timeout: 300,
  )
endforeach
