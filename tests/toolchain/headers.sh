#!/usr/bin/env bash
# Each public header compiles alone, and a kernel that uses every op draws no warning.
. "$(dirname "$0")/common.sh"

targets=(-DPTO_BACKEND_GENERIC "")
[[ $(uname -m) != x86_64 ]] || targets=("" -march=haswell -march=icelake-server)

# Headers with the same includes differ only in their macros, so they share a compile.
declare -A groups
for header in "$root"/include/pto/*.h; do
    groups[$(grep '^#include' "$header" | tr -d '\n')]+="#include <pto/${header##*/}>"$'\n'
done

for standard in c11 c++17; do
    compile=("$CC" -x "${standard%%[0-9]*}" "-std=$standard" "${strict[@]}")
    for group in "${groups[@]}"; do
        echo "$group" >alone.c
        "${compile[@]}" -fsyntax-only alone.c
    done
    for target in "${targets[@]}"; do
        is_thorough || [[ $standard == c11 || $target == "${targets[-1]}" ]] || continue
        "${compile[@]}" ${target:+"$target"} -O2 -c "$root/tests/toolchain/every_op.c"
        ! nm -u every_op.o | grep -E 'alloc|free' || fail "ops use the heap with '$target'"
        "${compile[@]}" ${target:+"$target"} -O2 -c "$root/tests/toolchain/through_tiles.c"
        ! nm -u through_tiles.o | grep mem || fail "a tile copy became a library call with '$target'"
        "${compile[@]}" ${target:+"$target"} -O2 -fsyntax-only "$root/tests/toolchain/every_family.c"
    done
done

op_flags=(-Og "-O3 -DPTO_NO_CHECKS") family_flags=(-Os)
if is_thorough; then
    "$CC" -x c++ -std=c++17 "${strict[@]}" -O2 -march=native -c "$root/tests/toolchain/every_family.c"
    op_flags+=(-O0 -O1 -Os -O3 "-O2 -DPTO_NO_CHECKS" "-O2 -ffast-math")
    family_flags+=("-O2 -march=native -ffast-math -DPTO_NO_CHECKS")
fi
for flags in "${op_flags[@]}"; do
    # shellcheck disable=SC2086
    "$CC" -std=c11 "${strict[@]}" -Wcast-qual -Wundef $flags -c "$root/tests/toolchain/every_op.c"
done
for flags in "${family_flags[@]}"; do
    # shellcheck disable=SC2086
    "$CC" -std=c11 "${strict[@]}" -Wcast-qual -Wundef $flags -c "$root/tests/toolchain/every_family.c"
    ! nm -u every_family.o | grep -Ew 'sqrtf?|fmaf?|expf?|logf?' || fail "ops use libm with '$flags'"
done

# The portable back end must not depend on the compiler's vectoriser.
if [[ $(uname -m) == x86_64 ]]; then
    "$CC" "${strict[@]}" -O2 -S "$root/tests/toolchain/through_tiles.c"
    grep -q addps through_tiles.s || fail "plain -O2 gives no vector add"
fi
