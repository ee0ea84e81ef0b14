/* Causal flash attention: out = softmax(q * k^T / 8, with later keys masked) * v for each head. All
 * are heads x length x 64 in f16, and the length is a multiple of 64.
 *
 * The queries, the scores and the result are fragments, so on CUDA they never leave registers. */
#include <pto/pto.h>

/* OpenCL keeps fragments in local memory, and a device need have only 32 KiB of it. */
#ifdef __OPENCL_C_VERSION__
enum { BLOCK = 32, HEAD_WIDTH = 64, ATTENTION_WORKERS = 128 };
#else
enum { BLOCK = 64, HEAD_WIDTH = 64, ATTENTION_WORKERS = 128 };
#endif

PTO_KERNEL void PTO_LAUNCH_BOUNDS(ATTENTION_WORKERS)
    attention(PTO_GLOBAL pto_f16 *out, PTO_GLOBAL const pto_f16 *q, PTO_GLOBAL const pto_f16 *k,
              PTO_GLOBAL const pto_f16 *v, int64_t heads, int64_t length)
{
    PTO_SHARED PTO_TILE_EX(f16, BLOCK, HEAD_WIDTH, PTO_RIGHT | PTO_BOXED) keys, values;
    PTO_FRAGMENT(f16, BLOCK, HEAD_WIDTH, ATTENTION_WORKERS) queries;
    PTO_FRAGMENT(f32, BLOCK, BLOCK, ATTENTION_WORKERS) scores;
    PTO_FRAGMENT(f16, BLOCK, BLOCK, ATTENTION_WORKERS) weights;
    PTO_FRAGMENT(f32, BLOCK, HEAD_WIDTH, ATTENTION_WORKERS) result;
    PTO_FRAGMENT(f32, BLOCK, 1, ATTENTION_WORKERS) most, new_most, total, shrink, part;
    const pto_layout all = pto_dense(heads, length, HEAD_WIDTH);
    const float scale = 0.125F, lowest = -3e38F;

    /* The last blocks of queries have the most keys, so they go first. */
    for (int64_t job = pto_group(), blocks = (length + BLOCK - 1) / BLOCK; job < heads * blocks;
         job += pto_groups()) {
        const int64_t head = job % heads, i = (blocks - 1 - job / heads) * BLOCK;
        pto_texpands(&most, lowest);
        pto_texpands(&total, 0);
        pto_texpands(&result, 0);
        pto_tload_async(&keys, k, &all, head, 0, 0);
        pto_tload(&queries, q, &all, head, i, 0);

        /* The values load during the first product, and the next keys during the second. */
        for (int64_t j = 0; j <= i; j += BLOCK) {
            pto_wait_loads(0);
            pto_tload_async(&values, v, &all, head, j, 0);
            pto_tmatmul_nt(&scores, &queries, &keys);
            if (j == i)
                pto_tmask_tri(&scores, &scores, 0, false, lowest);

            /* What was summed so far shrinks by as much as the row's maximum has grown. */
            pto_trowmax(&new_most, &scores);
            pto_tmax(&new_most, &new_most, &most);
            pto_tmap(&shrink, (was, &most), (now, &new_most), pto_vexp((was - now) * scale));
            pto_tmap(&scores, (s, &scores), (now, &new_most), pto_vexp((s - now) * scale));
            pto_tmov(&most, &new_most);
            pto_trowsum(&part, &scores);
            pto_tfusedmuladd(&total, &shrink, &part);
            pto_trowexpandmul(&result, &result, &shrink);
            pto_tcvt(&weights, &scores, PTO_CAST_RINT);

            pto_wait_loads(0);
            if (j < i)
                pto_tload_async(&keys, k, &all, head, j + BLOCK, 0);
            pto_tmatmul_acc(&result, &result, &weights, &values);
        }
        pto_trecip(&total, &total);
        pto_tmap(&queries, (sum, &result), (share, &total), sum * share);
        pto_tstore(out, &all, &queries, head, i, 0);
    }
}
