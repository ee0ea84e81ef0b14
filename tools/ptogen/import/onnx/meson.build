onnx_schema = custom_target('onnx.pb-c', input: 'onnx.proto', output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [protoc, '--proto_path', meson.current_source_dir(), '--c_out', '@OUTDIR@', 'onnx.proto'],
)
# What protoc-c writes is not held to the project's warnings.
onnx_parser = static_library('onnx-parser', onnx_schema, dependencies: protobuf,
  override_options: ['warning_level=0', 'werror=false'], c_args: '-w', build_by_default: false,
)
ptogen_dependencies += declare_dependency(compile_args: '-DPTOGEN_ONNX', sources: onnx_schema[1],
  include_directories: '.', link_with: onnx_parser, dependencies: protobuf,
)
ptogen_sources += files(
  'build.c', 'families.c', 'import.c', 'model.c', 'node.c', 'tensor_data.c',
  # Elementwise ops, reductions and norms
  'activation.c', 'arithmetic.c', 'elementwise.c', 'logic.c', 'norm.c', 'reduction.c',

  # Products
  'product.c',

  # Windows
  'window.c',

  # Integers with scales
  'quantised.c',

  # Ops that compute nothing
  'pad.c', 'rearrange.c', 'shape.c', 'slice.c',
)
