peer = [peer_python, files('peer.py')]
foreach name : ['loading', 'declarations'] + (has_cuda ? ['gpu'] : [])
  program = executable(name, name + '.cpp', dependencies: [own_dep, eigen_dep, name == 'gpu' ? cuda_dep : []])
  benchmark(name, program, args: peer, suite: 'loading', timeout: 0)
endforeach
