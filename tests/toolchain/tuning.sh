#!/usr/bin/env bash
# With a tuning header, a plain call that matches a row has the code of its variant, and any other its own.
. "$(dirname "$0")/common.sh"

tuned="-DPTO_TUNING=\"$root/tests/toolchain/tuning_format_1.h\""

# code TYPES CALL FLAG...
code() {
    echo "#include <pto/${op:?}.h>
        typedef $1 to; typedef $2 from;
        void kernel(to *d, const from *s) { $3; }" >kernel.c
    "$CC" -std=c11 "${strict[@]}" -O2 -DPTO_NO_CHECKS "${@:4}" -c kernel.c
    objdump -d kernel.o | cksum
}

# expect changed|kept VARIANT TO FROM FLAG...
expect() {
    local rows=
    [[ $op == ttrans ]] || rows=", 16"
    local usual forced got
    usual=$(code "$3" "$4" "pto_$op(d, s$rows)" "${@:5}")
    forced=$(code "$3" "$4" "pto_${op}_with($2, d, s$rows)" "${@:5}")
    got=$(code "$3" "$4" "pto_$op(d, s$rows)" "${@:5}" "$tuned")
    [[ $usual != "$forced" ]] || fail "$2 is the default for $3, so this shows nothing"
    [[ $1 == changed && $got == "$forced" || $1 == kept && $got == "$usual" ]] || fail "the code for $3 is not $1"
}

op=tcolexpand
for row in "changed PTO_TILE f32 64" "kept PTO_TILE i32 64" "kept PTO_TILE f32 32" "kept PTO_TILE f32 48" \
    "changed PTO_TILE_DYN f32 48"; do
    read -r outcome tile dtype cols <<<"$row"
    expect "$outcome" PTO_TCOLEXPAND_POST_UPDATE "$tile($dtype, 16, $cols)" "$tile($dtype, 1, $cols)" -DPTO_BACKEND_GENERIC
done
if [[ $(uname -m) == x86_64 ]]; then
    op=ttrans
    expect changed PTO_TTRANS_SQUARES "PTO_TILE(u8, 64, 32)" "PTO_TILE(u8, 32, 64)" -march=haswell
    expect kept PTO_TTRANS_SQUARES "PTO_TILE(u8, 32, 64)" "PTO_TILE(u8, 64, 32)" -march=haswell
fi

# Format 2 has rows with a K. The header may have the name of one of the library's.
cat >tuning.h <<'END'
#define PTO_TUNING_FORMAT 2
#define PTO_TUNED(X) X(generic, f32, 4, 8, fixed, PTO_TMATMUL_PACKED, 6) X(generic, f32, 4, 8, fixed, PTO_TTOPK_HEAP, 2) \
    X(generic, f32, 4, 8, fixed, PTO_TROWSOFTMAX_ROW_BY_ROW)
END
cat >chosen.c <<'END'
#include <pto/tmatmul.h>
#include <pto/ttopk.h>
int main(void)
{
    PTO_TILE(f32, 4, 8) d;
    PTO_TILE(f32, 4, 6) a;
    PTO_TILE(f32, 6, 8) b;
    PTO_TILE(f32, 4, 2) two;
    return PTO_TUNED_PRODUCT_(PTO_BY_MATRIX_, &d, &a, &b) != PTO_TMATMUL_PACKED ||
           PTO_TUNED_PRODUCT_(PTO_BY_MATRIX_, &d, &two, &b) != PTO_TMATMUL_DEFAULT ||
           PTO_TUNED_PRODUCT_(PTO_BY_TRANSPOSE_, &d, &a, &b) != PTO_TMATMUL_DEFAULT ||
           PTO_TUNED_TOPK_(&two, &d, ~) != PTO_TTOPK_HEAP || PTO_TUNED_TOPK_(&a, &d, ~) != PTO_TTOPK_DEFAULT ||
           PTO_TUNED_FOR_(PTO_TROWSOFTMAX_DEFAULT, &d) != PTO_TROWSOFTMAX_ROW_BY_ROW;
}
END
"$CC" -std=c11 "-I$root/include" -I. '-DPTO_TUNING="tuning.h"' -DPTO_BACKEND_GENERIC chosen.c -o chosen
./chosen || fail "a row of format 2 matches the wrong calls"

sed 's/FORMAT 1/FORMAT 3/' "$root/tests/toolchain/tuning_format_1.h" >later.h
output=$("$CC" "-I$root/include" -I. '-DPTO_TUNING="later.h"' -c kernel.c 2>&1) && fail "a later format compiles"
[[ $output == *"PTO_TUNING must name a header"* ]] || fail "$output"
