#!/usr/bin/env bash
# A compiler that is too old, or is MSVC, gets one #error and nothing after it. Macros stand in for those.
. "$(dirname "$0")/common.sh"

compile() {
    "$CC" -w "-I$root/include" -U__clang__ -U__clang_major__ -U__GNUC__ "$@" -fsyntax-only -x c - 2>errors
}

for compiler in -D__GNUC__=8 "-D__GNUC__=4 -D__clang__ -D__clang_major__=7" -D_MSC_VER=1940; do
    for header in pto tadd dispatch shmem moe; do
        # shellcheck disable=SC2086
        ! compile $compiler <<<"#include <pto/$header.h>" || fail "$compiler was taken"
        grep 'error:' errors >found
        [[ $(head -n 1 found) == *"pto needs gcc 9, clang 8"* && $(sed 1d found) == *"fatal error"*pto-stops-here* &&
            $(wc -l <found) == 2 ]] || fail "$compiler, <pto/$header.h>: $(<found)"
    done
done
for compiler in -D__GNUC__=9 "-D__clang__ -D__clang_major__=8 -D_MSC_VER=1940"; do
    # shellcheck disable=SC2086
    compile -ffreestanding $compiler <<<"#include <pto/core/target.h>" || fail "$compiler: $(<errors)"
done
