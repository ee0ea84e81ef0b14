yaml = dependency('libfyaml', include_type: 'system', required: get_option('ptogen').disable_auto_if(meson.is_cross_build()))
if not yaml.found()
  subdir_done()
endif

ptogen_sources = files(
  'support/base.c', 'support/errors.c', 'support/files.c', 'support/half.c',
  'ir/bounds.c', 'ir/builder.c', 'ir/constant.c', 'ir/dtype.c', 'ir/effects.c', 'ir/expr.c',
  'ir/expr_text.c', 'ir/graph.c', 'ir/infer.c', 'ir/loops.c', 'ir/op.c', 'ir/shape.c',
  'emit/checks.c', 'emit/code.c', 'emit/draw.c', 'emit/dump.c', 'emit/function.c', 'emit/header.c',
  'emit/libc_names.c', 'emit/map.c', 'emit/names.c', 'emit/nest.c', 'emit/report.c', 'emit/schema.c',
  'emit/steps.c', 'emit/weights.c',
  'ops/attention.c', 'ops/basic.c', 'ops/binary.c', 'ops/collective.c', 'ops/copy.c', 'ops/index.c',
  'ops/lowering.c', 'ops/matmul.c', 'ops/matmul_loops.c', 'ops/moe.c', 'ops/normalize.c', 'ops/ops.c',
  'ops/reduce.c', 'ops/scan.c', 'ops/signal.c', 'ops/transfer.c', 'ops/unary.c', 'ops/update.c',
  'ops/view.c', 'ops/where.c',
  'ops/compare.c', 'ops/round.c', 'ops/select.c',
  'passes/expand.c', 'passes/fold.c', 'passes/fuse.c', 'passes/maps.c', 'passes/plan.c',
  'passes/schedule.c', 'passes/verify.c',
  'ops/panels.c', 'passes/fold_attention.c', 'passes/fold_pieces.c', 'passes/matching.c',
  'import/calls.c', 'import/document.c', 'import/keys.c', 'import/migrate.c', 'import/parse_expr.c',
  'import/read.c', 'import/values.c',
  'ops/evaluate.c', 'ops/formulas.c',
  'ops/integer_products.c', 'ops/packed.c', 'ops/quantise.c', 'passes/fold_quantised.c',
  'ops/conv.c', 'ops/conv_integer.c', 'ops/conv_transpose.c', 'ops/conv_weights.c', 'ops/packed_conv.c',
  'ops/pool.c', 'ops/sliding.c', 'passes/fold_conv.c', 'passes/layout.c',
  'generate.c',
)
ptogen_dependencies = [pto_dep, yaml, meson.get_compiler('c').find_library('m', required: false)]

protobuf = dependency('libprotobuf-c', include_type: 'system', required: get_option('onnx'))
protoc = find_program('protoc-c', required: get_option('onnx'))
reads_onnx = protobuf.found() and protoc.found()
if reads_onnx
  subdir('import/onnx')
endif

ptogen_library = static_library('generator', ptogen_sources, dependencies: ptogen_dependencies, build_by_default: false)
ptogen = executable('ptogen', 'main.c',
  link_with: ptogen_library,
  dependencies: ptogen_dependencies,
  install: not meson.is_subproject(),
  build_by_default: not meson.is_subproject(),
)
meson.override_find_program('ptogen', ptogen)
to_header = generator(ptogen, output: '@BASENAME@.h', arguments: ['@INPUT@', '-o', '@OUTPUT@'])

if not meson.is_subproject()
  install_data('graph.schema.json', install_dir: get_option('datadir') / 'pto')
endif
