add_languages('cpp', native: false)

shim = declare_dependency(
  link_with: static_library('shim', 'shim.cc',
    dependencies: dependency('benchmark', include_type: 'system'),
    override_options: 'cpp_std=c++17',
  ),
)

peers = []
prefix = get_option('peers')
if prefix != ''
  fs = import('fs')
  libraries = prefix / 'lib'
  search_path = [libraries]
  link_args = ['-Wl,--allow-shlib-undefined', '-Wl,--disable-new-dtags']

  # The packaged libxsmm needs glibc 2.38. On an older system, start through the prefix's own.
  sysroot = prefix / 'x86_64-conda-linux-gnu/sysroot/lib64'
  if fs.is_dir(sysroot) and cc.get_define('__GLIBC_MINOR__', prefix: '#include <features.h>').to_int() < 38
    search_path = [sysroot, libraries, '/usr/lib/x86_64-linux-gnu']
    link_args += '-Wl,--dynamic-linker=' + sysroot / 'ld-linux-x86-64.so.2'
  endif
  peers += declare_dependency(
    compile_args: ['-isystem', prefix / 'include'],
    link_args: link_args + ['-Wl,-rpath,' + ':'.join(search_path)],
  )
  foreach library, macro : {'xsmm': 'HAVE_LIBXSMM', 'dnnl': 'HAVE_ONEDNN', 'openblas': 'HAVE_OPENBLAS'}
    if fs.exists(libraries / 'lib' + library + '.so')
      peers += declare_dependency(
        compile_args: '-D' + macro,
        link_args: libraries / 'lib' + library + '.so',
      )
    endif
  endforeach
endif

# Results are checked with the tests' formulas.
checks = declare_dependency(
  link_with: static_library('checks',
    '../tests/support/formulas.c', '../tests/support/grid.c', '../tests/support/narrow.c',
    '../tests/support/support.c'),
  dependencies: cc.find_library('m'),
)

foreach name : ['attention', 'elementwise', 'gather', 'narrow', 'softmax', 'tcolexpand', 'tmatmul', 'tpermute', 'ttrans', 'weights']
  executable(name, name + '.c', dependencies: [pto_dep, shim, checks, peers])
endforeach

# Plain loops get every advantage that flags can give them.
plain_flags = ['-O3', '-ffp-contract=fast']
plain_loops = [
  static_library('exact', 'plain/exact.c', c_args: plain_flags),
  static_library('fast_math', 'plain/fast_math.c',
    c_args: ['-ffast-math'] + plain_flags + cc.get_supported_arguments('-fveclib=libmvec')),
]
executable('pixels', 'pixels.c', dependencies: [pto_dep, shim],
  link_with: static_library('plain_pixels', 'plain/pixels.c', c_args: plain_flags),
)
executable('kernels', 'kernels.c', link_with: plain_loops, dependencies: [pto_dep, shim, checks])

targets = []
builds = [static_library('native', 'dispatched/kernels.c', c_args: '-DNATIVE', dependencies: pto_dep)]
foreach target : pto_variables.get(host_machine.cpu_family() + '_targets', '').split()
  flags = pto_variables[target + '_flags'].split()
  if cc.has_multi_arguments(flags)
    targets += target
    builds += static_library(target, 'dispatched/kernels.c', c_args: flags, dependencies: pto_dep)
  endif
endforeach
executable('dispatch', 'dispatch.c', 'dispatched/kernels.c',
  c_args: '-DPTO_DISPATCH_TO=' + ','.join(targets),
  link_with: builds,
  dependencies: [pto_dep, shim, checks],
)

sort_peers = static_library('sort_peers', 'sort_peers.cc',
  cpp_args: get_option('c_args') + '-O3',
  override_options: 'cpp_std=c++17',
)
executable('sort', 'sort.c', link_with: sort_peers, dependencies: [pto_dep, shim, checks])

foreach name : mpi.found() ? ['moe', 'shmem'] : []
  executable(name, name + '.c', dependencies: [pto_dep, shim, mpi, checks, dependency('threads')])
endforeach

if yaml.found()
  graphs = []
  foreach name : ['five_passes', 'fused_chain', 'made_add_bias', 'made_attention',  'made_nhwc',
      'made_rmsnorm', 'made_softmax']
    graphs += 'graphs' / name + '.yaml'
  endforeach
  foreach dtypes : ['f32_f32', 'f32_bf16', 'f32_f16', 'bf16_bf16', 'f16_f16']
    graphs += ['graphs/made_' + dtypes + '_kn.yaml', 'graphs/made_' + dtypes + '_nk.yaml']
  endforeach
  executable('ptogen', 'ptogen.c', to_header.process(graphs), dependencies: [pto_dep, shim, checks, peers])
endif

# It loads the cases that tools/micro compiles.
executable('one_op', 'one_op/expected.c', 'one_op/harness.c', '../tests/support/formulas.c',
  '../tests/support/grid.c', '../tests/support/narrow.c', '../tests/support/support.c',
  dependencies: [shim, peers, cc.find_library('m'), cc.find_library('dl', required: false)],
  export_dynamic: true,
  name_suffix: 'host',
)
