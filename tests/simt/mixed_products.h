/* The sum of mixed and block-scaled products of the same bytes. Every step is exact in f32. */
KERNEL(mixed_products)
{
    PTO_SHARED PTO_TILE_DYN(i8, 8, MIXED_DEPTH) a, b;
    PTO_SHARED PTO_TILE_DYN(u8, 8, MIXED_DEPTH) unsigned_a;
    PTO_SHARED PTO_TILE_DYN(i4x2, 8, MIXED_DEPTH / 2) pairs;
    PTO_SHARED PTO_TILE_DYN(f32, 8, MIXED_DEPTH) wide_a;
    PTO_SHARED PTO_TILE_DYN(f16, 8, MIXED_DEPTH) half_b;
    PTO_SHARED PTO_TILE_DYN(i8, 8, 2) narrowed;
    PTO_SHARED PTO_TILE_DYN(f32, 8, 2) a_scales;
    PTO_SHARED PTO_TILE_DYN(f16, 8, 2) b_scales;
    PTO_SHARED PTO_TILE_DYN(f32, 8, 8) sums;
    PTO_SHARED PTO_TILE_DYN(i32, 8, 8) total;
    const pto_layout of_a = pto_dense(m, MIXED_DEPTH), of_b = pto_dense(n, MIXED_DEPTH),
                     of_pairs = pto_dense(n, MIXED_DEPTH / 2), matrix = pto_dense(m, n);
    if (pto_group() > 0)
        return;
    pto_tload(&a, IN(i8), &of_a, 0, 0);
    pto_tload(&unsigned_a, IN(u8), &of_a, 0, 0);
    pto_tload(&b, IN(i8) + m * MIXED_DEPTH, &of_b, 0, 0);
    pto_tload(&pairs, IN(i4x2) + m * MIXED_DEPTH, &of_pairs, 0, 0);
    pto_textract(&narrowed, &a, 0, 0, m, 2);
    pto_tcvt(&a_scales, &narrowed, PTO_CAST_NONE);
    pto_textract(&narrowed, &b, 0, 0, n, 2);
    pto_tands(&narrowed, &narrowed, 3);
    pto_tcvt(&b_scales, &narrowed, PTO_CAST_NONE);
    pto_tcvt(&wide_a, &a, PTO_CAST_NONE);
    pto_tcvt(&half_b, &b, PTO_CAST_NONE);
    pto_tmatmul_block(&sums, &a, &a_scales, &pairs, &b_scales);
    pto_tmatmul_block_acc(&sums, &sums, &wide_a, &b, &b_scales);
    pto_tmatmul_nt_acc(&sums, &sums, &wide_a, &half_b);
    pto_tcvt(&total, &sums, PTO_CAST_NONE);
    pto_tmatmul_nt_acc(&total, &total, &unsigned_a, &b);
    pto_tstore(OUT(i32), &matrix, &total, 0, 0);
}
