# What `meson install` gives: headers, a pkg-config file and a CMake package.
install_subdir('../include/pto', install_dir: get_option('includedir'))
install_data('../LICENSE', install_dir: get_option('datadir') / 'licenses/pto')

import('pkgconfig').generate(
  name: 'pto',
  description: 'Header-only tile kernels in C11',
  version: meson.project_version(),
  subdirs: '.',
  unescaped_variables: pto_variables,
  install_dir: get_option('datadir') / 'pkgconfig',
)

cmake_dir = get_option('datadir') / 'cmake/pto'
values = {
  'version': meson.project_version(),
  'installed_in': get_option('prefix') / cmake_dir,
  'include_dir': get_option('prefix') / get_option('includedir'),
  'bin_dir': get_option('prefix') / get_option('bindir'),
}
foreach name : ['pto-config.cmake', 'pto-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: values, install_dir: cmake_dir)
endforeach
install_data('pto-functions.cmake', 'targets.txt', install_dir: cmake_dir)
