#!/usr/bin/env bash
# The headers after the real <windows.h>, and dispatch by MinGW and clang-cl, under Wine.
# `tools/dev test --windows` runs it.
. "$(dirname "$0")/common.sh"
example=$root/examples/dispatch
mingw=(x86_64-w64-mingw32-gcc -std=c11 "${strict[@]}")
# Microsoft's C library is not here, so clang-cl has only its own headers.
clang_cl=(clang --driver-mode=cl /nologo /W4 /WX /clang:-ffreestanding /GS- /Zl "/I$root/include")
unset PTO_MAX_TARGET PTO_TARGETS

# runs_on TARGET PROGRAM
runs_on() {
    local output
    output=$(wine "$2" | tr -d '\r')
    [[ $output == "kernels on $1: correct" ]] || fail "$2 should take $1: $output"
}

for header in "$root"/include/pto/*.h; do
    [[ $header == */@(shmem|moe).h ]] || echo "#include <pto/${header##*/}>"
done >all.c
cat "$root/tests/toolchain/every_family.c" >>all.c
for target in -march=x86-64 -march=haswell -march=icelake-server; do
    "${mingw[@]}" -O2 $target -include windows.h -fsyntax-only all.c
    clang --target=x86_64-w64-mingw32 -x c++ -std=c++17 "${strict[@]}" -O2 $target -include windows.h -fsyntax-only all.c
    for language in "/TC /std:c11" "/TP /std:c++17"; do
        # shellcheck disable=SC2086
        "${clang_cl[@]}" $language /O2 $target "/FI$root/tests/toolchain/system_macros.h" /Zs \
            -- "$root"/tests/toolchain/every_{op,family}.c
    done
done
"${clang_cl[@]}" --target=aarch64-pc-windows-msvc /std:c11 /O2 /Zs -- "$root/tests/toolchain/every_family.c"

echo "dispatch, by MinGW"
"$root/tools/dispatch" mingw "$example/kernels.c" -- "${mingw[@]}" >/dev/null
"${mingw[@]}" "$example/main.c" mingw/*.o -o mingw.exe
for target in baseline avx2; do PTO_MAX_TARGET=$target runs_on $target mingw.exe; done
[[ $(wine mingw.exe) == *correct* ]] || fail "MinGW's best build"

# Debian's MinGW has no aligned moves of its own, so one is written by hand.
printf '%s\n' '#include <pto/core.h>' 'void move(void) { __asm__("vmovdqa %ymm0, (%rsp)"); }' >move.c
"${mingw[@]}" -march=haswell -c move.c
[[ $(x86_64-w64-mingw32-objdump -d move.o) == *vmovdqu* ]] || fail "an aligned move stayed aligned"

echo "dispatch, by clang-cl"
"${clang_cl[@]}" /std:c11 /O2 /c /Foavx2.obj -DPTO_TARGET=avx2 /clang:-march=haswell /clang:-mtune=generic \
    -- "$example/kernels.c"
"${clang_cl[@]}" /std:c11 /c /Fobaseline.obj -DPTO_DISPATCH_TO=avx2 -- "$example/kernels.c"
"${mingw[@]}" "$example/main.c" ./*.obj -Wl,--defsym,__chkstk=___chkstk_ms -o clang-cl.exe
runs_on avx2 clang-cl.exe
