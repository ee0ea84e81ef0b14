#!/usr/bin/env bash
# usage: tests/targets/ops.sh TARGET [FILE...]
# The op tests on an emulated CPU, with a few dtypes. FILE is a name such as tmatmul. meson cannot
# link for WASI, so this builds them itself, from the lists in tests/meson.build.
. "$(dirname "$0")/../toolchain/common.sh"
# shellcheck source=../../tools/cross/targets.sh
. "$root/tools/cross/targets.sh"

use_target "$1"
# As under a sanitizer, inlining is left to the compiler. That builds several times as fast, and
# units.sh runs fully optimised kernels.
build=("${compiler[@]}" -std=c11 "${strict[@]}" "-I$root/tests/support/cross" -DPTO_SANITIZED_ -DFEW_DTYPES
    "-DEXPECTED_BACKEND=\"$backend\"" -O1)
"${build[@]}" -c "$root"/tests/support/{formulas,grid,narrow,support,cross/runner}.c
[[ $backend != wasm ]] || "${build[@]}" -c "$root/tests/support/wasi/missing.c"

names=("${@:2}") failed=()
(($# > 1)) || mapfile -t names < <(sed -n '/^core_tests/q; s|.*/\(.*\)\.c.,$|\1|p' "$root/tests/meson.build")
for name in "${names[@]}"; do
    source=$(find "$root"/tests/{ops,kernel,simd} -name "$name.c")
    if "${build[@]}" "$source" ./*.o "${link_flags[@]}" -lm -o program >log 2>&1 &&
        "${emulator[@]}" program >log 2>&1; then
        echo "$1, $name: $(tail -n 1 log)"
    else
        tail -n 20 log
        failed+=("$name")
    fi
done
((${#failed[@]} == 0)) || fail "on $1: ${failed[*]}"
