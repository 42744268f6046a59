examples = {}
foreach source : run_command('sh', '-c', 'echo *.cpp', check: true).stdout().split()
  examples += {fs.stem(source): executable(fs.stem(source), source, dependencies: own_dep)}
endforeach
