# These two lists are built for each back end, and the third once.
move_tests = files(
  'ops/boxed.c',
  'ops/tadd.c',
  'ops/tcolexpand.c',
  'ops/tload_tstore.c',
  'ops/tmov.c',
  'ops/tpermute.c',
  'ops/ttrans.c',
  'simd/backend.c',
)
compute_tests = files(
  'kernel/accuracy.c',
  'ops/broadcast.c',
  'ops/compare.c',
  'ops/elementwise.c',
  'ops/fill.c',
  'ops/gather.c',
  'ops/long_sums.c',
  'ops/pairs.c',
  'ops/partial.c',
  'ops/parts.c',
  'ops/quant.c',
  'ops/reduce.c',
  'ops/rescale.c',
  'ops/sort.c',
  'ops/tconv.c',
  'ops/tcvt.c',
  'ops/tcvt_narrow.c',
  'ops/timg2col.c',
  'ops/tmap.c',
  'ops/tmatmul.c',
  'ops/tmatmul_block.c',
  'ops/tmatmul_mx.c',
  'ops/tmatmul_packed.c',
  'ops/tpool.c',
  'ops/trandom.c',
  'ops/trowcumsum.c',
  'ops/trowsoftmax.c',
)
core_tests = files(
  'core/checks.c',
  'core/dispatch.c',
  'core/half.c',
  'core/layout.c',
  'core/narrow.c',
  'core/overlap.c',
  'core/tile.c',
  'kernel/banks.c',
  'ops/compute_checks.c',
  'ops/narrow_cases.c',
  'ops/pitfalls.c',
  'ops/sort_checks.c',
  'ops/tmap_checks.c',
  'ops/tpermute_checks.c',
  'ops/tprint.c',
  'ops/tview.c',
  'simd/f16.c',
)
support = static_library('support', 'support/formulas.c', 'support/grid.c', 'support/narrow.c',
  'support/support.c', 'support/windows_math.c',
  dependencies: libm)

if meson.is_cross_build() or get_option('b_sanitize') == 'thread'
  criterion = declare_dependency(
    include_directories: 'support/cross',
    sources: 'support/cross/runner.c',
  )
else
  criterion = dependency('criterion', include_type: 'system')
endif
test_dependencies = [pto_dep, criterion, libm, declare_dependency(link_with: support)]

# [name, back end, flags, the CPU features that a run needs], best first.
builds = []
if host_machine.cpu_family() == 'x86_64'
  builds += [
    ['avx512-bf16', 'avx512', ['-march=icelake-server', '-mavx512bf16'], ['avx512vbmi2', 'avx512bf16']],
    ['avx512', 'avx512', ['-march=skylake-avx512'], ['avx512bw']],
    ['avx2', 'avx2', ['-march=haswell'], ['avx2']],
  ]
elif host_machine.cpu_family() == 'aarch64'
  builds += [['neon', 'neon', [], []]]
endif
builds += [
  ['generic', 'generic', ['-DPTO_BACKEND_GENERIC'], []],
  ['scalar', 'generic', ['-DPTO_BACKEND_GENERIC', '-DPTO_NO_VECTOR_UNIT_'], []],
]

wanted = get_option('backends')
runnable = []
foreach build : builds
  name = build[0]
  runs = true
  foreach feature : build[3]
    probe = 'int main(void) { return !__builtin_cpu_supports("@0@"); }'.format(feature)
    runs = runs and cc.run(probe, name: feature).returncode() == 0
  endforeach
  whole = 'all' in wanted or (runs and runnable == [] and 'best' in wanted)
  flags = build[2] + ['-DEXPECTED_BACKEND="@0@"'.format(build[1])]
  if runs
    runnable += name
  endif

  if not runs and (whole or name in wanted or 'best' in wanted)
    test('ops-' + name, find_program('sh'), args: ['-c', 'echo this CPU cannot run it; exit 77'], suite: 'ops')
  elif whole or name in wanted
    ops = executable('ops-' + name, name == 'scalar' ? [] : move_tests, compute_tests,
      c_args: flags + (whole ? [] : ['-DFEW_DTYPES']),
      dependencies: test_dependencies,
    )
    foreach half : meson.is_cross_build() ? [['even'], ['odd']] : [[]]
      test('-'.join(['ops', name] + half), ops, args: half, suite: 'ops', timeout: 900)
    endforeach
  endif

  if runs and not meson.is_cross_build() and name not in ['avx512', 'scalar'] and 'accuracy' in wanted
    test('accuracy-' + name, executable('accuracy-' + name, 'kernel/accuracy.c',
      c_args: flags + '-DEXHAUSTIVE',
      dependencies: test_dependencies,
    ), suite: 'slow', timeout: 7200, verbose: true)
  endif
endforeach

released = find_program('toolchain/released.sh')
script_env = {'CC': cc.cmd_array()[-1]}
if 'ranks' in get_option('parts')
  subdir('shmem')
  # Here, because ThreadSanitizer runs this part.
  test('pipe', executable('pipe', 'ops/pipe.c', dependencies: [test_dependencies, dependency('threads')]),
    suite: 'ranks', timeout: 300)
  if mpi.found()
    test('released-mpi', released, args: 'mpi', env: script_env, suite: 'mpi', timeout: 600, is_parallel: false)
  endif
endif
if yaml.found() and 'graphs' in get_option('parts')
  subdir('ptogen')
  test('released-graphs', released, args: ['graphs', ptogen], env: script_env, suite: 'graphs', timeout: 600)
endif
if meson.is_cross_build() or 'core' not in get_option('parts')
  subdir_done()
endif

if 'avx2' in runnable
  test('tadd-avx2-without-f16c', executable('tadd-avx2', 'ops/tadd.c',
    c_args: '-mavx2',
    dependencies: test_dependencies,
  ), suite: 'ops', timeout: 300)
endif

test('core', executable('core', core_tests,
  c_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: test_dependencies,
), suite: 'ops', timeout: 300)

openmp = dependency('openmp', required: false)
if openmp.found()
  test('tpermute-openmp', executable('tpermute-openmp', 'ops/tpermute.c',
    dependencies: [test_dependencies, openmp],
  ), env: {'OMP_NUM_THREADS': '3'}, suite: 'ops', timeout: 300)
endif

if 'examples' in get_option('parts')
  subdir('simt')
endif

# The slowest start first.
foreach part : [['opencl', 'suite'], ['opencl', 'parity'], ['opencl', 'races'], ['cuda', 'suite'],
                ['cuda', 'parity'], ['cuda', 'examples']]
  test('-'.join(part), find_program('toolchain' / part[0] + '.sh'), args: part[1],
    env: script_env, suite: 'devices', timeout: 900, priority: 2)
endforeach
foreach script : ['bare_metal', 'vendoring', 'build_systems']
  test(script, find_program('toolchain' / script + '.sh'),
    env: script_env, suite: 'devices', timeout: 900, priority: 2)
endforeach
foreach architecture : ['x86_64', 'aarch64']
  test('dispatch-' + architecture, find_program('toolchain/dispatch.sh'), args: architecture,
    env: script_env, suite: 'devices', timeout: 600, priority: 1)
endforeach
# CI runs the suite 'docs' with gcc alone.
foreach script, suite : {'headers': 'targets', 'docs': 'docs'}
  test(script, find_program('toolchain' / script + '.sh'),
    env: script_env, suite: suite, timeout: 900, priority: 2)
endforeach
foreach script : ['static_checks', 'failure', 'fast_math', 'tuning', 'system_macros',
                  'old_compilers']
  test(script, find_program('toolchain' / script + '.sh'),
    env: script_env, suite: 'toolchain', timeout: 600, priority: 1)
endforeach
foreach part, suite : {'ops': 'toolchain', 'ranks': 'toolchain', 'devices': 'devices'}
  test('released-' + part, released, args: part, env: script_env, suite: suite, timeout: 600)
endforeach
