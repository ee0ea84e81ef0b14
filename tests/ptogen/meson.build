generated_tests = {
  'generated': [
    'cache', 'collectives', 'constants', 'early_axis', 'first_row', 'mixed', 'norm_axes', 'number_name',
    'odd_names', 'ring', 'slices', 'sums', 'tail',
  ],
  'maps': ['chain', 'functions'],
  'elements': ['comparisons', 'picks', 'rounding'],
  'images': ['images'],
  'products': ['causal', 'folds', 'heads',  'indices', 'narrow_products', 'quantised'],
  'accuracy': ['counted_sums', 'layernorms', 'long_sums'],
}
foreach program, names : generated_tests
  graphs = []
  foreach name : names
    graphs += 'graphs' / name + '.yaml'
  endforeach
  test('ptogen-' + program, executable('ptogen-' + program, 'ops' / program + '.c', to_header.process(graphs),
    dependencies: [test_dependencies, dependency('threads')],
  ), suite: 'graphs', timeout: 600)
endforeach

test('ptogen-ir', executable('ptogen-ir', 'ir/builder.c', 'ir/expr.c',
  link_with: ptogen_library,
  dependencies: [test_dependencies, ptogen_dependencies],
), suite: 'graphs')

# A sanitized ptogen gets other seeds, and the test that needs clang.
is_plain = get_option('b_sanitize') == 'none'
foreach script : [
  ['command_line'],
  ['emit/dumps'],
  ['emit/names'],
  ['import/errors'],
  ['import/spellings'],
  ['passes/reports'],
  ['passes/stack', is_plain ? 'native' : 'wasm'],
  ['random/random', 'graph', is_plain ? ['1', '30'] : ['31', '50']],
  ['random/random', 'exchange', is_plain ? ['1', '12'] : ['13', '24']],
]
  name = script[0].split('/')[-1] + (script.length() > 1 ? '-' + script[1] : '')
  test('ptogen-' + name, find_program(script[0] + '.sh'), args: [ptogen, script.get(1, []), script.get(2, [])],
    env: {'CC': cc.cmd_array()[-1]}, suite: 'graphs', timeout: 600, priority: 1)
endforeach
