#!/usr/bin/env bash
# The stack that docs/shmem.md and docs/moe.md state rests on this: only a collective's buffer and
# combine's list of rows make a large frame, and every other frame is small.
. "$(dirname "$0")/../toolchain/common.sh"

cat >calls.c <<'EOF'
#include <pto/moe.h>
pto_status copy(pto_world *w, float *heap, const pto_f16 *own, const pto_layout *layout)
{
    return pto_shmem_put(w, 1, PTO_ADD, heap, layout, own, layout);
}
pto_status layer(pto_world *w, const pto_moe_config *config, pto_moe *plan, pto_moe_batch *batch,
                 const pto_moe_tokens *tokens, float *out, const float *weights)
{
    if (pto_world_attach(w, "name", 0, 2, 0) || pto_moe_init(plan, w, config) ||
        pto_moe_dispatch(plan, batch, tokens))
        return PTO_ABORTED;
    return pto_moe_combine(plan, out, batch->rows, weights);
}
EOF
"$CC" "${strict[@]}" -O2 -march=native -fstack-usage -c calls.c
grep -q pto_run_collective_ calls.su || fail "no frames were listed"
awk -F '\t' '{ limit = $1 ~ /pto_moe_sum_rows_/ ? 17408 : $1 ~ /pto_run_collective_/ ? 9216 : 2560 }
    $1 ~ /pto_transpose_8_/ { limit = 3584 } # it ends a chain, and spills registers with AVX-512
    $2 > limit { print; bad = 1 } END { exit bad }' calls.su || fail "those frames are too large"
