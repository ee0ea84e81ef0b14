yaml = dependency('yaml-0.1', required: get_option('ptogen').disable_auto_if(meson.is_cross_build()))
if not yaml.found()
  subdir_done()
endif

ptogen_sources = files(
  'support/base.c', 'support/errors.c',
  'ir/expr.c', 'ir/graph.c',
  'emit/calls.c', 'emit/code.c', 'emit/draw.c', 'emit/dump.c', 'emit/header.c', 'emit/nest.c',
  'emit/report.c',
  'ops/infer.c', 'ops/infer_ranks.c',
  'passes/expand.c', 'passes/fuse.c', 'passes/plan.c', 'passes/verify.c',
  'import/document.c', 'import/keys.c', 'import/parse_expr.c', 'import/read.c',
  'generate.c',
)
ptogen = executable('ptogen', 'main.c', ptogen_sources,
  dependencies: [pto_dep, yaml, meson.get_compiler('c').find_library('m', required: false)],
  install: not meson.is_subproject(),
  build_by_default: not meson.is_subproject(),
)
meson.override_find_program('ptogen', ptogen)
to_header = generator(ptogen, output: '@BASENAME@.h', arguments: ['@INPUT@', '-o', '@OUTPUT@'])

if not meson.is_subproject()
  install_data('graph.schema.json', install_dir: get_option('datadir') / 'pto')
endif
