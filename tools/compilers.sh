# The tests of Windows and of the oldest compilers, which CI leaves out. Sourced by tools/dev.
# Both need an x86-64 machine.

test_windows() {
    need_packages meson ninja-build gcc-mingw-w64-x86-64-win32 wine wine64 clang
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d
    echo "== <windows.h>, dispatch and clang-cl"
    tests/toolchain/windows.sh
    # The tests' own isnan and %La draw warnings from MinGW's headers.
    CC='' run_tests mingw ops --cross-file tools/cross/mingw.ini -Dparts= "-Dbackends=${1:-avx2}" \
        "-Dc_args=-Wno-float-conversion -Wno-format"
}

# test_compiler PACKAGE PROGRAM BACK_ENDS. Told that it is a cross build, meson needs no Criterion.
test_compiler() {
    local name=${1/=/-} example
    local prefix=$PWD/build/compilers/$name
    conda_install "$prefix" "$1"
    echo "== $name: dispatch, and examples at -O2"
    CC=$prefix/bin/$2 tests/toolchain/dispatch.sh x86_64
    for example in convolution flash_attention gemm layernorm nchw_to_nhwc sampling; do
        "$prefix/bin/$2" -std=c11 -O2 -march=native -Wall -Wextra -Iinclude "examples/$example.c" -lm \
            -o "$prefix.example"
        "$prefix.example"
    done
    printf '%s\n' '[binaries]' "c = '$prefix/bin/$2'" "ar = 'ar'" "strip = 'strip'" \
        '[properties]' 'needs_exe_wrapper = false' '[host_machine]' "system = 'linux'" \
        "cpu_family = 'x86_64'" "cpu = 'x86_64'" "endian = 'little'" >"$prefix.ini"
    CC='' run_tests "$name" ops --cross-file "$prefix.ini" -Doptimization=0 -Dparts= "-Dbackends=$3" \
        -Dc_args=-Wno-missing-braces # which clang 8 asks for in a tile's "= {0}"
}

test_oldest() {
    need_packages gcc meson ninja-build qemu-user
    test_compiler gcc_impl_linux-64=9.3.0 x86_64-conda-linux-gnu-gcc "${1:-avx512}"
    test_compiler clang=8.0.0 clang "${1:-avx2}"
}
