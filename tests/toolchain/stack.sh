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

# Any other function's frame is small. The callers' own frames hold their tiles.
"$CC" "${strict[@]}" -O2 -march=native -fstack-usage -c "$root/tests/toolchain/every_family.c"
awk -F '\t' '$1 !~ /multiply|_mx_|softmax_streamed|every_family$/ && $2 > 4096 { print; found = 1 }
    END { exit found }' every_family.su || fail "those frames are larger than 4 KiB"

cat >product.c <<'EOF'
#include <pto/tmatmul.h>
#include <pto/tmatmul_block.h>
typedef PTO_VIEW(f32, 64, 128) floats;
typedef PTO_VIEW(bf16, 64, 128) left;
typedef PTO_VIEW(bf16, 128, 128) right;
typedef PTO_VIEW(i4x2, 128, 64) pairs;
#if SCALED
void product(floats *d, const floats *a, const pairs *b, const floats *scales)
{
    pto_tmatmul_block(d, a, b, scales);
}
#else
void product(floats *d, const left *a, const right *b)
{
    pto_tmatmul(d, a, b);
}
#endif
EOF
stated=$(awk '$2 == "PTO_MATMUL_STACK_BYTES" { print $3 }' "$root/include/pto/core/stack.h")
targets=("-DPTO_BACKEND_GENERIC 20480")
[[ $(uname -m) != x86_64 ]] || targets+=("-march=haswell $stated" "-march=icelake-server $stated")
for target in "${targets[@]}"; do
    read -r flag limit <<<"$target"
    for scaled in 0 1; do
        "$CC" "${strict[@]}" -O2 "$flag" "-DSCALED=$scaled" -fstack-usage -c product.c
        # Calls go five deep, through one of the two loops that hold the scratch space.
        total=$(sort -t $'\t' -k 2nr product.su |
            awk -F '\t' '(!/multiply_(dots|blocked)/ || !loops++) && calls++ < 5 { sum += $2 } END { print sum }')
        echo "a product, $flag, scaled $scaled: $total bytes"
        ((total > 0 && total <= limit)) || fail "its frames add up to $total bytes, not $limit"
    done
done
