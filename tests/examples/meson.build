# Each script takes the example that it tests.
example_tests = {
  'convert_graph': 'convert',
  'inspect_graph': 'inspect',
  'run_model_graph': 'run_model',
  'run_model_keras': 'run_model',
  'convert_parameters': 'convert',
  'inspect_parameters': 'inspect',
  'inspect_pbtxt': 'inspect',
  'quickstart': 'quickstart',
}
foreach name, example : example_tests
  test(name, find_program(name + '_test.sh'), args: examples[example], protocol: 'tap', timeout: 600)
endforeach
