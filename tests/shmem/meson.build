ranked = [pto_dep, libm, dependency('threads'), declare_dependency(link_with: support)]
scenarios = static_library('scenarios',
  'collectives.c', 'copies.c', 'faults.c', 'moe.c', 'moe_fp8.c', 'relays.c', 'scenario.c', 'signals.c',
  dependencies: ranked,
)

test('shmem', executable('local', 'processes.c', 'threads.c', link_whole: scenarios, dependencies: [ranked, criterion]),
  args: '--jobs=1', suite: 'ranks', timeout: 600, is_parallel: false)

test('shmem-stack', find_program('stack.sh'), env: {'CC': cc.cmd_array()[-1]}, suite: 'toolchain', timeout: 300)
test('shmem-small-systems', find_program('small_systems.sh'), suite: 'devices', timeout: 300)

if mpi.found()
  on_mpi = executable('on-mpi', 'mpi.c', link_whole: scenarios, dependencies: [ranked, mpi])
  mpi_faults = executable('mpi-faults', 'mpi_faults.c', 'scenario.c', dependencies: [ranked, mpi])
  mpi_messages = executable('mpi-messages', 'mpi_messages.c', link_with: scenarios, dependencies: [ranked, mpi])
  test('shmem-mpi', find_program('mpirun.sh'), args: [on_mpi, mpi_faults, mpi_messages, mpi_examples], suite: 'mpi', timeout: 900, is_parallel: false)
  test('shmem-two-hosts', find_program('two_hosts.sh'), args: on_mpi, suite: 'mpi', timeout: 900, is_parallel: false)
endif
