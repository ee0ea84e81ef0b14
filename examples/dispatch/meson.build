project('dispatch', 'c', default_options: 'optimization=2')

cc = meson.get_compiler('c')
pto = dependency('pto')

targets = []
builds = []
foreach target : pto.get_variable(host_machine.cpu_family() + '_targets', default_value: '').split()
  flags = pto.get_variable(target + '_flags').split()
  if cc.has_multi_arguments(flags)
    targets += target
    builds += static_library('kernels-' + target, 'kernels.c', c_args: flags, dependencies: pto)
  endif
endforeach

executable('demo', 'main.c', 'kernels.c',
  c_args: '-DPTO_DISPATCH_TO=' + ','.join(targets),
  link_with: builds,
  dependencies: [pto, cc.find_library('m', required: false)],
)
