project('pto', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'optimization=2', 'debug=false', 'warning_level=3'],
)

# What a project needs to build a file for each CPU, as in examples/dispatch/meson.build.
pto_variables = {}
foreach row : import('fs').read('packaging/targets.txt').strip().split('\n')
  words = row.split()
  list = words[0] + '_targets'
  pto_variables += {
    list: ' '.join([pto_variables.get(list, ''), words[1]]).strip(),
    words[1] + '_flags': '-DPTO_TARGET=' + words[1] + ' ' + row.split(' ' + words[1] + ' ')[1].strip(),
  }
endforeach

pto_dep = declare_dependency(include_directories: 'include', variables: pto_variables)
meson.override_dependency('pto', pto_dep)

if not meson.is_subproject()
  subdir('packaging')
endif

if get_option('tests') or get_option('benchmarks')
  cc = meson.get_compiler('c')
  add_project_arguments('-Wconversion', '-Wshadow', language: 'c')
  mpi = dependency('mpi', language: 'c', required: get_option('mpi').disable_auto_if(meson.is_cross_build()),
    include_type: 'system')
endif
subdir('tools/ptogen')
if get_option('tests')
  subdir('examples')
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif
