foreach name : ['dynet_scaling', 'shard_memory', 'tf_checkpoint']
  benchmark(name, executable(name, name + '.cpp', dependencies: own_dep), suite: 'formats', timeout: 0)
endforeach
