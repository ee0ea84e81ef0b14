# Each example checks its own result. tests/toolchain/opencl.sh runs softmax_opencl.c.
libm = cc.find_library('m')
if 'examples' in get_option('parts')
  foreach name : ['add_bias', 'convolution', 'flash_attention', 'gemm', 'layernorm', 'mx_product',
      'nchw_to_nhwc', 'rmsnorm', 'rotary', 'sampling', 'softmax', 'swiglu']
    test(name, executable(name, name + '.c', dependencies: [pto_dep, libm]), suite: 'ops')
  endforeach
endif

mpi_examples = []
foreach name : 'ranks' in get_option('parts') ? ['moe_layer', 'tensor_parallel'] : []
  program = executable(name, name + '.c', dependencies: [pto_dep, libm, dependency('threads')])
  foreach ranks : ['1', '3']
    test(name + '-' + ranks, program, args: ['--ranks', ranks], suite: 'ranks')
  endforeach
  if mpi.found()
    mpi_examples += executable(name + '_mpi', name + '.c', c_args: '-DUSE_MPI',
      dependencies: [pto_dep, libm, dependency('threads'), mpi])
  endif
endforeach

if yaml.found() and 'graphs' in get_option('parts') and 'examples' in get_option('parts')
  subdir('graphs')
endif
