fs = import('fs')
examples = {}
foreach name : ['convert', 'inspect', 'quickstart', 'run_model']
  if fs.exists(name + '.cpp')
    examples += {name: executable(name, name + '.cpp', dependencies: tenon_dep)}
  endif
endforeach
