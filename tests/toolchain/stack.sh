#!/usr/bin/env bash
# Ops stay within the stack that the docs state. Nothing recurses, so a sum of frames bounds it.
. "$(dirname "$0")/common.sh"

cat >permute.c <<'EOF'
#include <pto/tpermute.h>
void permute(pto_u8 *y, const pto_layout *to, const pto_u8 *x, const pto_layout *from, int *perm)
{
    pto_tpermute(y, to, x, from, perm);
}
EOF
"$CC" "${strict[@]}" -O2 -march=native -fstack-usage -c permute.c
total=$(awk -F '\t' '{ sum += $2 } END { print sum }' permute.su)
echo "pto_tpermute: $total bytes"
((total > 0 && total <= 65536)) || fail "pto_tpermute's frames add up to $total bytes"

cat >product.c <<'EOF'
#include <pto/tmatmul.h>
typedef PTO_VIEW(SUM, 512, 512) sums;
typedef PTO_CONST_VIEW(FACTOR, 512, 512) factor;
void product(sums *d, const factor *a, const factor *b)
{
    pto_tmatmul_nt(d, a, b);
}
EOF
stated=$(awk '$2 == "PTO_MATMUL_STACK_BYTES" { print $3 }' "$root/include/pto/core/stack.h")
targets=("-DPTO_BACKEND_GENERIC 20480")
[[ $(uname -m) != x86_64 ]] || targets+=("-march=haswell $stated" "-march=icelake-server $stated")
for target in "${targets[@]}"; do
    read -r flag limit <<<"$target"
    for dtypes in "f64 f64" "f32 f16" "i32 i8"; do
        read -r sum factor <<<"$dtypes"
        "$CC" "${strict[@]}" -O1 "$flag" "-DSUM=$sum" "-DFACTOR=$factor" -fstack-usage -c product.c
        total=$(awk -F '\t' '{ sum += $2 } END { print sum }' product.su)
        echo "a product of $factor, $flag: $total bytes"
        ((total > 0 && total <= limit)) || fail "its frames add up to $total bytes, not $limit"
    done
done
