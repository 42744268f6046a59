foreach name : ['dynet_scaling', 'shard_memory']
  benchmark(name, executable(name, name + '.cpp', dependencies: own_dep), suite: 'formats', timeout: 0)
endforeach
