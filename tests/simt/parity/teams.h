/* Reductions, softmax, maps, in-place expands and scatters of an m x n region. */

#define TEAM_KERNELS(X)                                                                            \
    X(fold_rows)                                                                                   \
    X(fold_bytes)                                                                                  \
    X(fold_columns)                                                                                \
    X(sum_equal_terms) X(softmax_f32) X(softmax_bf16) X(maps) X(expand_in_place) X(scatter_in_order)

/* Each source is stored afterwards, as the workers borrow from it. */
KERNEL(fold_rows)
{
    PTO_SHARED PTO_TILE_DYN(f32, 5, 1100) t;
    PTO_SHARED PTO_TILE_DYN(f32, 5, 1) result;
    PTO_SHARED PTO_TILE_DYN(i32, 5, 1) where;
    LOAD(&t, f32, m, n, 0);
    pto_trowsum(&result, &t);
    STORE(CLOSE(0), &result);
    if (pto_worker() == 0)
        PTO_AT(&t, m / 2, n / 2) = PTO_AT(&t, m / 2, n - 1) = pto_f32_of_bits_(0x7fc00000);
    pto_sync();
    pto_trowargmax(&where, &t);
    STORE(EXACT(i32, 0), &where);
    STORE(EXACT(f32, 1), &t);
}

/* There are many ties. The rows of the view are all one, so that it has nothing to lend. */
KERNEL(fold_bytes)
{
    PTO_SHARED PTO_TILE_DYN(i8, 5, 1101) t;
    PTO_SHARED PTO_CONST_VIEW(i8, 5, 1101) repeated;
    PTO_SHARED PTO_TILE_DYN(i8, 5, 1) result;
    PTO_SHARED PTO_TILE_DYN(i32, 5, 1) where;
    const int64_t shape[] = {m, n}, stride[] = {0, 1};
    const pto_layout one_row = pto_strided(2, shape, stride);
    LOAD(&t, i8, m, n, 0);
    pto_trowargmin_val(&result, &where, &t);
    STORE(EXACT(i8, 0), &result);
    STORE(EXACT(i32, 1), &where);
    pto_tview(&repeated, t.data[0], &one_row, 0, 0);
    pto_trowsum(&result, &repeated);
    STORE(EXACT(i8, 2), &result);
    STORE(EXACT(i8, 3), &t);
}

KERNEL(fold_columns)
{
    PTO_SHARED PTO_TILE_DYN(f16, 300, 24) t;
    PTO_SHARED PTO_TILE_DYN(f32, 1, 24) sums;
    PTO_SHARED PTO_TILE_DYN(i32, 1, 24) where;
    PTO_SHARED PTO_TILE_DYN(f16, 300, 1) least;
    LOAD(&t, f16, m, n, 0);
    pto_tcolsum(&sums, &t);
    STORE(CLOSE(0), &sums);
    pto_tcolargmax(&where, &t);
    STORE(EXACT(i32, 0), &where);
    pto_trowmin(&least, &t);
    STORE(EXACT(f16, 1), &least);
    STORE(EXACT(f16, 2), &t);
}

/* cases.c knows what these must be. A plain sum would be off by 100 times more than it allows. */
KERNEL(sum_equal_terms)
{
    PTO_SHARED PTO_TILE(f32, 1, 7000) t;
    PTO_SHARED PTO_TILE(f32, 1, 1) sum;
    (void)in, (void)m, (void)n;
    pto_texpands(&t, 1000.1F);
    pto_trowsum(&sum, &t);
    STORE(CLOSE(0), &sum);
    pto_trowsum_map(&sum, (x, &t), x);
    STORE(CLOSE(0) + 1, &sum);
}

/* The first row is all masked, and the others partly. The results are scaled up to about 1. */
KERNEL(softmax_f32)
{
    PTO_SHARED PTO_TILE_DYN(f32, 5, 1100) t;
    LOAD(&t, f32, m, n, 0);
    pto_tmap(&t, (x, &t), pto_vselect(x < -1.5F, pto_f32_of_bits_(0xff800000), x + 200));
    for (int c = pto_worker(); c < n && m > 1; c += pto_workers())
        PTO_AT(&t, 0, c) = pto_f32_of_bits_(0xff800000);
    pto_sync();
    pto_trowsoftmax(&t, &t);
    pto_tmuls(&t, &t, 100 * n);
    STORE(CLOSE(0), &t);
}

/* The logits of a row are equal, but for a few that are far below, so that no rounding is in doubt.
 */
KERNEL(softmax_bf16)
{
    PTO_SHARED PTO_TILE_DYN(bf16, 5, 1101) t, result;
    LOAD(&t, bf16, m, n, 0);
    pto_tmap(&t, (x, &t), pto_vselect(x < -1, -300, 3));
    pto_trowsoftmax(&result, &t);
    STORE(EXACT(bf16, 0), &result);
}

KERNEL(maps)
{
    PTO_SHARED PTO_TILE_DYN(f16, 40, 300) t;
    PTO_SHARED PTO_TILE_DYN(f32, 1, 300) row, most;
    PTO_SHARED PTO_TILE_DYN(i8, 40, 1) column;
    PTO_SHARED PTO_TILE_DYN(f32, 40, 1) sums;
    LOAD(&t, f16, m, n, 0);
    LOAD(&row, f32, 1, n, 0);
    LOAD(&column, i8, m, 1, 0);
    pto_trowsum_map(&sums, (w, &row), (x, &t), x * x + w);
    STORE(CLOSE(0), &sums);
    pto_tcolmax_map(&most, (x, &t), (c, &column), x * c);
    STORE(EXACT(f32, 0), &most);
    pto_trowsum_map(&sums, (w, &row), (c, &column), w * c / 128);
    STORE(CLOSE(1), &sums);
    pto_tmap(&t, (x, &t), (w, &row), (c, &column), pto_vmax(x * c, w));
    STORE(EXACT(f16, 1), &t);
}

KERNEL(expand_in_place)
{
    PTO_SHARED PTO_TILE_DYN(i32, 40, 70) t, u;
    LOAD(&t, i32, m, n, 0);
    pto_tcolexpandsub(&t, &t, &t);
    LOAD(&u, i32, m, 1, 9);
    pto_trowexpandadd(&u, &t, &u);
    STORE(EXACT(i32, 0), &u);
    pto_trowexpand(&u, &u, n);
    STORE(EXACT(i32, 1), &u);
}

/* Many elements go to each place, and sums of floats show their order. */
KERNEL(scatter_in_order)
{
    PTO_SHARED PTO_TILE_DYN(f32, 40, 70) t;
    PTO_SHARED PTO_TILE(f32, 7, 31) places;
    PTO_SHARED PTO_TILE_DYN(i32, 40, 70) x;
    const pto_layout table = pto_dense(7, 31), rows = pto_dense(8, n);
    LOAD(&t, f32, m, n, 0);
    LOAD(&x, i32, m, n, 0);
    pto_tands(&x, &x, 255);
    pto_texpands(&places, 0);
    pto_tscatter_mode(&places, &t, &x, PTO_RANGE_SKIP);
    STORE(EXACT(f32, 0), &places);
    pto_tands(&x, &x, 0x53);
    pto_mscatter_elem(EXACT(f32, 0), &table, &t, &x, PTO_ADD);
    LOAD(&x, i32, m, 1, 0);
    pto_tands(&x, &x, 7);
    pto_mscatter(EXACT(f32, 1), &rows, &t, &x, PTO_SET);
    pto_mscatter(EXACT(f32, 1), &rows, &t, &x, PTO_ADD);
}
