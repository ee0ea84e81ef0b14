#!/usr/bin/env bash
# The demo builds outside the checkout in each way that pto can be obtained.
. "$(dirname "$0")/common.sh"
need meson ninja cmake pkg-config git

# way NAME: starts a folder with only the demo's source in it.
way() {
    echo "$1"
    mkdir "$scratch/$1"
    cd "$scratch/$1"
    cp "$root"/examples/add_bias{.c,_kernel.h} .
}

runs() {
    [[ $("$1") == *correct* ]] || fail "$PWD/$1"
}

make_repository

way copied
cp -r ../pto/include/pto .
"$CC" -O2 -I. add_bias.c -o demo
runs ./demo

way amalgamated
../pto/tools/dev amalgamate tview pto_trowsum_map >some.h
../pto/tools/dev amalgamate >all.h
! grep -q 'define pto_tpermute' some.h || fail "an op that was not chosen is in the header"
! ../pto/tools/dev amalgamate tadd nonsense >none.h 2>errors || fail "an unknown op was taken"
[[ ! -s none.h && $(<errors) == *"no op 'nonsense'"* ]] || fail "$(<errors)"
sed -i 's|<pto/.*>|"some.h"|' add_bias_kernel.h
for target in -DPTO_BACKEND_GENERIC -march=native; do
    "$CC" -O2 -Wall -Wextra -Werror $target add_bias.c -o demo
    runs ./demo
done
mkdir pto
cp all.h pto/pto.h
"$CC" -O2 -Wall -Wextra -Werror -I. -c "$root/tests/toolchain/every_op.c"
if command -v clang >/dev/null; then
    clang -x cl -Werror -I. -fsyntax-only "$root/tests/simt/kernels.h"
fi
for op in tload tview tpermute ttrans tprint tpow tcvt_sat trowsoftmax tgather mscatter tmatmul_nt; do
    ../pto/tools/dev amalgamate $op >one.h
    "$CC" -x c -fsyntax-only one.h
done

cd "$scratch/pto"
quietly meson setup build "--prefix=$scratch/prefix"
quietly meson install -C build
quietly meson dist -C build --no-tests

way pkg-config
# shellcheck disable=SC2046
"$CC" -O2 $(PKG_CONFIG_PATH=../prefix/share/pkgconfig pkg-config --cflags 'pto >= 0.1') add_bias.c -o demo
runs ./demo

way cmake
mv ../prefix ../moved
cat >CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.16)
project(demo C)
find_package(pto 0.1 REQUIRED)
add_executable(demo add_bias.c)
target_link_libraries(demo PRIVATE pto::pto)
EOF
quietly cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$scratch/moved"
quietly cmake --build build
runs build/demo

# Builds with the wrap file on standard input.
as_subproject() {
    mkdir subprojects
    { cat; printf '[provide]\ndependency_names = pto\n'; } >subprojects/pto.wrap
    printf '%s\n' "project('demo', 'c', default_options: 'optimization=2')" \
        "executable('demo', 'add_bias.c', dependencies: dependency('pto'))" >meson.build
    quietly meson setup build --force-fallback-for=pto
    quietly ninja -C build
    runs build/demo
}

way wrap-git
as_subproject <<EOF
[wrap-git]
url = file://$scratch/pto
revision = main
EOF

way wrap-file
archive=$(basename "$scratch"/pto/build/meson-dist/*.tar.xz)
as_subproject <<EOF
[wrap-file]
directory = ${archive%.tar.xz}
source_url = file://$scratch/pto/build/meson-dist/$archive
source_filename = $archive
source_hash = $(cut -d ' ' -f 1 "$scratch/pto/build/meson-dist/$archive.sha256sum")
EOF
