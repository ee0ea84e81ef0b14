/* Every kind of op that takes fragments, with 64 workers. Shapes that are no multiple of a warp's
 * 16 x 8 leave padding, which must not reach a result. */

#define FRAGMENT_KERNELS(X)                                                                        \
    X(fragment_ops)                                                                                \
    X(fragment_broadcasts)                                                                         \
    X(fragment_maps)                                                                               \
    X(fragment_products_even)                                                                      \
    X(fragment_products_odd) X(fragment_products_f32) X(fragment_products_i8)

#define FRAGMENT(dt, R, C) PTO_FRAGMENT(dt, R, C, 64)

KERNEL(fragment_ops)
{
    FRAGMENT(f32, 37, 11) a, b;
    FRAGMENT(f16, 37, 11) narrow;
    FRAGMENT(f32, 37, 1) column;
    PTO_SHARED PTO_TILE_DYN(f32, 40, 12) t;
    PTO_SHARED PTO_TILE_DYN(f32, 40, 1) shared_column;
    PTO_SHARED PTO_TILE_EX(f16, 37, 16, PTO_BOXED | PTO_DYNAMIC) boxed;
    (void)n;
    LOAD(&a, f32, 37, 11, m);
    LOAD(&t, f32, 37, 11, 500);
    pto_tmax(&b, &a, &t);
    pto_tmask_tri(&b, &b, -m, false, 0.25F);
    pto_tcvt(&narrow, &b, PTO_CAST_RINT);
    pto_tmov(&boxed, &narrow);
    STORE(EXACT(f16, 0), &boxed);
    pto_trowmax(&shared_column, &a);
    STORE(EXACT(f32, 1), &shared_column);
    pto_taxpy(&a, &narrow, 3);
    pto_tsub(&t, &t, &a);
    pto_trowsum(&column, &t);
    STORE(CLOSE(0), &column);
    pto_trowsum(&column, &a);
    STORE(CLOSE(1), &column);
}

KERNEL(fragment_broadcasts)
{
    FRAGMENT(i32, 32, 12) a, b;
    FRAGMENT(i32, 32, 1) column;
    FRAGMENT(i32, 1, 12) row;
    PTO_SHARED PTO_TILE(i32, 32, 12) t;
    (void)n;
    LOAD(&row, i32, 1, 12, m);
    LOAD(&column, i32, 32, 1, 100);
    LOAD(&t, i32, 32, 12, 200);
    pto_tcolexpand(&a, &row);
    pto_trowexpand(&b, &column);
    pto_txor(&a, &a, &b);
    pto_trowexpandmul(&a, &a, &column);
    pto_tcolexpandadd(&a, &a, &row);
    pto_tcolexpandsub(&t, &a, &t);
    pto_trowexpandadd(&t, &t, &column);
    pto_tcolexpand(&b, &t);
    STORE(EXACT(i32, 0), &t);
    STORE(EXACT(i32, 1) + m, &b);
    pto_tcolexpand(&t, &row);
    STORE(EXACT(i32, 2), &t);
    pto_tadds(&row, &row, 1);
    STORE(EXACT(i32, 3), &row);
}

KERNEL(fragment_maps)
{
    FRAGMENT(f32, 37, 11) a;
    FRAGMENT(f32, 37, 1) column;
    FRAGMENT(f16, 1, 11) row;
    PTO_SHARED PTO_TILE_DYN(f32, 40, 12) t;
    PTO_SHARED PTO_TILE_DYN(f32, 40, 1) sums;
    (void)n;
    LOAD(&t, f32, 37, 11, m);
    LOAD(&row, f16, 1, 11, 0);
    pto_trowmax_map(&column, (x, &t), (w, &row), x * w);
    pto_tmap(&a, (x, &t), (w, &row), (c, &column), x * w - c);
    pto_trowsum_map(&sums, (x, &a), x * x);
    STORE(CLOSE(0), &sums);
    pto_tmap(&t, (x, &a), (s, &sums), (y, &t), x + s * y);
    STORE(CLOSE(1), &t);
}

/* The first product takes a fragment for its left factor. */
#define FRAGMENT_PRODUCTS(name, dt, to, part, M, N, K)                                             \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        FRAGMENT(to, M, N) d, sums;                                                                \
        FRAGMENT(dt, M, K) left;                                                                   \
        PTO_SHARED PTO_TILE_EX(dt, M, 64, PTO_BOXED | PTO_DYNAMIC) a;                              \
        PTO_SHARED PTO_TILE_EX(dt, N, 64, PTO_BOXED | PTO_DYNAMIC) b;                              \
        PTO_SHARED PTO_TILE(dt, K, N) right;                                                       \
        PTO_SHARED PTO_TILE(to, 1, N) bias;                                                        \
        LOAD(&a, dt, M, n, 0);                                                                     \
        LOAD(&b, dt, N, n, 4096 + m);                                                              \
        LOAD(&left, dt, M, K, m);                                                                  \
        LOAD(&right, dt, K, N, 8192);                                                              \
        LOAD(&bias, to, 1, N, 0);                                                                  \
        pto_tmatmul_bias(&sums, &left, &right, &bias);                                             \
        pto_tmatmul_nt_acc(&d, &sums, &a, &b);                                                     \
        STORE(part(0), &d);                                                                        \
    }

FRAGMENT_PRODUCTS(fragment_products_even, bf16, f32, CLOSE, 64, 32, 32)
FRAGMENT_PRODUCTS(fragment_products_odd, f16, f32, CLOSE, 37, 19, 21)
FRAGMENT_PRODUCTS(fragment_products_f32, f32, f32, CLOSE, 20, 9, 11)
FRAGMENT_PRODUCTS(fragment_products_i8, i8, i32, EXACT_SUMS, 32, 16, 5)
