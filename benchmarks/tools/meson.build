benchmark(
  'tools',
  find_program('env'),
  args: [peer_python, files('porting.py'), tools['convert'], tools['diff'], tools['inspect']],
  suite: 'tools',
  timeout: 0,
)
