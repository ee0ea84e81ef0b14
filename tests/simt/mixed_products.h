/* The sum of mixed and block-scaled products of the same bytes. Every step is exact in f32. The
 * shapes are fixed, as PoCL takes many minutes over this many ops whose checks can fail. */
KERNEL(mixed_products)
{
    enum { M = MIXED_ROWS, N = MIXED_COLS, K = MIXED_DEPTH };
    PTO_SHARED PTO_TILE(i8, M, K) a;
    PTO_SHARED PTO_TILE(i8, N, K) b;
    PTO_SHARED PTO_TILE(u8, M, K) unsigned_a;
    PTO_SHARED PTO_TILE(i4x2, N, K / 2) pairs;
    PTO_SHARED PTO_TILE(f32, M, K) wide_a;
    PTO_SHARED PTO_TILE(f16, N, K) half_b;
    PTO_SHARED PTO_TILE(i8, M, 2) start_of_a;
    PTO_SHARED PTO_TILE(i8, N, 2) start_of_b;
    PTO_SHARED PTO_TILE(f32, M, 2) a_scales;
    PTO_SHARED PTO_TILE(f16, N, 2) b_scales;
    PTO_SHARED PTO_TILE(f32, M, N) sums;
    PTO_SHARED PTO_TILE(i32, M, N) total, more;
    PTO_SHARED PTO_TILE(i32, 1, N) bias;
    PTO_SHARED PTO_TILE(i8, 1, (K + 3) / 4 * 64L) packed;
    const pto_layout of_a = pto_dense(M, K), of_b = pto_dense(N, K), of_pairs = pto_dense(N, K / 2),
                     matrix = pto_dense(M, N);
    (void)n;
    if (pto_group() > 0)
        return;
    pto_tload(&a, IN(i8), &of_a, 0, 0);
    pto_tload(&unsigned_a, IN(u8), &of_a, 0, 0);
    pto_tload(&b, IN(i8) + m * K, &of_b, 0, 0);
    pto_tload(&pairs, IN(i4x2) + m * K, &of_pairs, 0, 0);
    pto_textract(&start_of_a, &a, 0, 0);
    pto_tcvt(&a_scales, &start_of_a, PTO_CAST_NONE);
    pto_textract(&start_of_b, &b, 0, 0);
    pto_tands(&start_of_b, &start_of_b, 3);
    pto_tcvt(&b_scales, &start_of_b, PTO_CAST_NONE);
    pto_tcvt(&wide_a, &a, PTO_CAST_NONE);
    pto_tcvt(&half_b, &b, PTO_CAST_NONE);
    pto_tmatmul_block(&sums, &a, &a_scales, &pairs, &b_scales);
    pto_tmatmul_block_acc(&sums, &sums, &wide_a, &b, &b_scales);
    pto_tmatmul_nt_acc(&sums, &sums, &wide_a, &half_b);
    pto_tcvt(&total, &sums, PTO_CAST_NONE);
    pto_tmatmul_nt_acc(&total, &total, &unsigned_a, &b);
    const pto_layout of_packed = pto_dense(PTO_COLS(&packed));
    pto_tload(&packed, IN(i8), &of_packed, 0);
    pto_texpands(&bias, 5);
    pto_tmatmul_packed(&more, &unsigned_a, &packed, &bias);
    pto_tadd(&total, &total, &more);
    pto_tstore(OUT(i32), &matrix, &total, 0, 0);
}
