examples = {}
foreach name : ['convert', 'inspect', 'quickstart', 'run_model']
  examples += {name: executable(name, name + '.cpp', dependencies: own_dep)}
endforeach
