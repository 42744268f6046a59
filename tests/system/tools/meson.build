# A script's name starts with that of the tool which it tests. It is given that tool, and then all three.
foreach script : run_command('sh', '-c', 'echo *_test.sh', check: true).stdout().split()
  foreach name, tool : tools
    if script.startswith(name + '_')
      test(
        script.replace('_test.sh', ''),
        find_program(script),
        args: [tool, tools['convert'], tools['diff'], tools['inspect']],
        suite: 'tools',
        protocol: 'tap',
        timeout: 600,
      )
    endif
  endforeach
endforeach
