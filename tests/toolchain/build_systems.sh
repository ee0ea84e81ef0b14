#!/usr/bin/env bash
# Users' CMake and meson projects get pto in each way, run ptogen, and build for several CPUs.
. "$(dirname "$0")/common.sh"
need meson ninja cmake pkg-config git protoc-c qemu-x86_64
[[ $(uname -m) == x86_64 ]] || { echo "skipped: the targets named here are x86-64's"; exit 77; }
unset PTO_MAX_TARGET
haswell() { qemu-x86_64 -cpu Haswell "$@" 2>/dev/null; }

# model LINES: an ONNX model that looks up bytes in the text "<first>0000000,0000001,...".
model() {
    local schema=$root/tools/ptogen/import/onnx shape='shape { extents { name: "N" } }'
    protoc-c "--proto_path=$schema" --encode=onnx.Model onnx.proto <<EOF
opsets { version: 18 }
graph {
  nodes { op: "Gather" inputs: "table" inputs: "at" outputs: "byte" }
  initialisers { name: "table" type: 2 extents: $((7 + 8 * $1)) raw: "<first>$(seq -f %07g, 0 $(($1 - 1)) | tr -d '\n')" }
  inputs { name: "at" type { tensor { type: 7 $shape } } }
  outputs { name: "byte" type { tensor { type: 2 $shape } } }
}
EOF
}

write_project() {
    cp -r "$root/tests/toolchain/cmake" "a project"
    cd "a project"
    model 100 >little.onnx
    model 140000 >"large table.onnx" # over a MiB, so that its weights lie beside the header
    write_quick_kernels
    mv kernels.c target.c
    cat >main.c <<'EOF'
#include "large.h"
#include "scaled.h"
#include "little.h"
#include <stdio.h>
const char *target_name(void);
int main(void)
{
    const int64_t in_little[] = {7 + 8 * 73 + 5, 7 + 8 * 73 + 6}, in_large = 7 + 8 * 139852 + 3;
    const float x[] = {1, -2, 7};
    uint8_t bytes[4] = {0};
    float y[3];
    if (little(in_little, bytes, 2, NULL) || large(&in_large, bytes + 2, NULL) || scaled(x, y, NULL))
        return 1;
    printf("%s %s %g\n", target_name(), (char *)bytes, y[2]);
}
EOF
}

# by_cmake WAY LANGUAGE OPTION...
by_cmake() {
    echo "$1"
    quietly cmake -B "$1" -G Ninja "-DWAY=$1" "-DLANGUAGE=$2" "-DPTO=$scratch/pto" "-DPTO_TARGETS=avx2" "${@:3}"
    quietly cmake --build "$1"
    [[ $(haswell "$1/app") == "avx2 739 17.5" ]] || fail "$1 gave '$(haswell "$1/app")'"
    [[ $(qemu-x86_64 -cpu Nehalem "$1/app") == "baseline 739 17.5" ]] || fail "$1, without AVX"
    [[ $(grep -ao '<first>0000000,' "$1/app" | wc -l) == 2 ]] || fail "$1 does not hold each model's weights once"
}

# refused TEXT CMAKE_CODE
refused() {
    ! cmake -B find_package "-DMISTAKE=$2" >log 2>&1 || fail "$2 was taken"
    [[ $(tr -s ' \n' ' ' <log) == *"$1"* ]] || fail "$2: $(<log)"
}

# by_meson FOLDER OPTION...
by_meson() {
    echo "$1"
    quietly meson setup "$1" -Doptimization=0 -Dwerror=true "${@:2}"
    quietly ninja -C "$1"
    [[ $(haswell "$1/demo") == avx2 ]] || fail "$1 gave '$(haswell "$1/demo")'"
}

make_repository
quietly meson setup pto/build pto -Dptogen=disabled "--prefix=$scratch/prefix"
quietly meson install -C pto/build
mv prefix moved

write_project
by_cmake FetchContent C
ptogen=$PWD/FetchContent/_deps/pto-build/ptogen/ptogen
by_cmake add_subdirectory CXX "-DPTO_PTOGEN=$ptogen"
install -D "$ptogen" "$scratch/moved/bin/ptogen"
by_cmake find_package C "-DCMAKE_PREFIX_PATH=$scratch/moved"

sed -i 's/2\.5/3/' scaled.yaml
quietly cmake --build find_package
[[ $(haswell find_package/app) == "avx2 739 21" ]] || fail "a changed graph was not generated again"

refused "no target 'avx3'" 'pto_dispatch(app other.c TARGETS avx3)'
refused "main.c would be built twice" 'pto_dispatch(app main.c)'
refused "names of targets follow TARGETS" 'pto_dispatch(app other.c avx2)'
refused "add CXX to the project's languages" 'pto_dispatch(app other.cpp)'
refused "no target 'avx3'" 'pto_dispatch(app other.c TARGETS avx2,avx3)'
refused "-march=native, so even its baseline may crash" \
    $'target_compile_options(app PRIVATE -march=native)\npto_dispatch(app other.c)\nmessage(FATAL_ERROR)'
refused "already has a scaled.h" 'pto_generate(app other/scaled.json)'
refused "follow OPTIONS" 'pto_generate(app other.yaml --stack 1M)'

cd "$scratch"
cp -r "$root/examples/dispatch" example
cd example
write_quick_kernels
awk '/^```/ { on = /meson/; next } on' "$root/docs/dispatch.md" | diff - <(sed 1,2d meson.build) ||
    fail "docs/dispatch.md does not show the example's meson.build"
quietly cmake -B by-cmake -G Ninja -DPTO_TARGETS=avx2 "-DCMAKE_PREFIX_PATH=$scratch/moved"
quietly cmake --build by-cmake
[[ $(haswell by-cmake/demo) == avx2 ]] || fail "the example, by CMake"
mv "$scratch/moved" "$scratch/prefix"
by_meson pkg-config "--pkg-config-path=$scratch/prefix/share/pkgconfig"
mkdir subprojects
ln -s "$scratch/pto" subprojects/pto
by_meson subproject --force-fallback-for=pto
