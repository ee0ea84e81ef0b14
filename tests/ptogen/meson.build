graphs = []
foreach name : ['cache', 'collectives', 'constants', 'early_axis', 'mixed', 'odd_names', 'ring', 'slices', 'sums', 'tail']
  graphs += 'graphs' / name + '.yaml'
endforeach
test('generated', executable('generated', 'ops/generated.c', to_header.process(graphs),
  dependencies: [test_dependencies, dependency('threads')],
), suite: 'graphs')

test('ptogen-ir', executable('ptogen-ir', 'ir/builder.c', 'ir/expr.c',
  link_with: ptogen_library,
  dependencies: [test_dependencies, ptogen_dependencies],
), suite: 'graphs')

# A sanitized ptogen gets other seeds.
seeds = get_option('b_sanitize') == 'none' ? ['1', '30'] : ['31', '50']
foreach script, more : {
  'command_line': [],
  'emit/dumps': [],
  'import/errors': [],
  'import/spellings': [],
  'passes/reports': [],
  'random/random': seeds,
}
  test('ptogen-' + script.split('/')[-1], find_program(script + '.sh'), args: [ptogen, more],
    env: {'CC': cc.cmd_array()[-1]}, suite: 'graphs', timeout: 600, priority: 1)
endforeach
