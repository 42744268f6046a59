page_compiles = find_program('page_compiles')
foreach page : run_command('sh', '-c', 'cd ../../.. && ls README.md docs/*.md docs/reference/*.md', check: true).stdout().split()
  said = custom_target(
    input: meson.project_source_root() / page,
    output: fs.stem(page) + '.said',
    depfile: fs.stem(page) + '.said.d',
    command: [record, page_compiles, checker],
    depends: checker_needs,
    depend_files: 'page_code',
  )
  test(fs.name(page), judge, args: said, suite: 'docs')
endforeach
test('links', find_program('links_lead_somewhere.py'), suite: 'docs')

# A guide is a whole program, so it is also linked and run.
page_code = find_program('page_code')
guide_runs = find_program('guide_runs')
keras_inputs = files('../../unit/models/keras/fixtures/saved/k3-custom/model.keras', '../../unit/models/keras/fixtures/saved/k3-custom/input.npy')
foreach page : run_command('sh', '-c', 'cd ../../../docs/guides && ls *.md', check: true).stdout().split()
  if page == 'gpu.md' and not has_cuda
    continue
  endif
  guide = files('../../../docs/guides' / page)
  target = 'guide_' + fs.stem(page).underscorify()
  code = custom_target(input: guide, output: target + '.cpp', command: [page_code, '@INPUT@'], capture: true)
  program = executable(
    target,
    code,
    dependencies: [own_dep, eigen_dep, page == 'gpu.md' ? cuda_stand_in : []],
    override_options: ['unity=off'],
  )
  test('guides/' + page, guide_runs, args: [guide, program, keras_inputs], suite: 'docs')
endforeach
