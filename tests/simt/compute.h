/* The compute ops, a kernel for each few families. All but the float products take and give
 * i32, in 6 x 16 tiles. */

typedef PTO_TILE_DYN(i32, 6, 16) ints;
typedef PTO_TILE_DYN(f32, 6, 16) reals;

#define TILE_ROWS (m - i < 6 ? m - i : 6)
#define TILE_COLS (n - j < 16 ? n - j : 16)

/* Each function is undone or exact, to well within the rounding at the end. */
KERNEL(functions)
{
    PTO_SHARED ints t;
    PTO_SHARED reals x, y;
    PTO_SHARED PTO_TILE_DYN(f16, 6, 16) narrow;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tands(&t, &t, 63);
        pto_tcvt(&narrow, &t, PTO_CAST_CEIL);
        pto_tcvt(&x, &narrow, PTO_CAST_NONE);
        pto_tlog(&y, &x);
        pto_texp(&y, &y);
        pto_tpows(&y, &y, 4);
        pto_tsqrt(&y, &y);
        pto_tfmods(&x, &x, 7);
        pto_tadd(&y, &y, &x);
        pto_tcvt(&t, &y, PTO_CAST_RINT);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(reductions)
{
    PTO_SHARED ints t;
    PTO_SHARED PTO_TILE_DYN(i32, 6, 1) most, where;
    PTO_SHARED PTO_TILE_DYN(i32, 1, 16) sums;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_trowargmax_val(&most, &where, &t);
        pto_tcolsum(&sums, &t);
        pto_trowexpandsub(&t, &t, &most);
        pto_trowexpandadd(&t, &where, &t);
        pto_tcolexpandsub(&t, &t, &t);
        pto_tcolexpandadd(&t, &t, &sums);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(choices)
{
    PTO_SHARED ints t;
    PTO_SHARED PTO_TILE_DYN(u8, 6, 2) mask;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tcmps(&mask, &t, 0, PTO_GT);
        pto_tsels(&t, &mask, &t, 5);
        pto_tmask_tri(&t, &t, 2, false, -1);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(indexes)
{
    PTO_SHARED ints t, u, x;
    PTO_SHARED PTO_TILE_DYN(i32, 1, 6) upwards;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        const int64_t start[] = {0, j}, shape[] = {m, TILE_COLS};
        const pto_layout strip = pto_window(&matrix, start, shape);
        pto_tci(&upwards, i + TILE_ROWS - 1, true, TILE_ROWS);
        pto_mgather(&t, IN(i32), &strip, &upwards);
        pto_tci(&x, TILE_COLS - 1, true, TILE_COLS);
        pto_tcolexpand(&x, &x, TILE_ROWS);
        pto_tgather(&u, &t, &x);
        pto_tadd(&u, &u, &t);
        pto_tscatter(&t, &u, &x);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(scatters)
{
    PTO_SHARED ints t;
    PTO_SHARED PTO_TILE_DYN(i32, 6, 1) first;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        const int64_t start[] = {0, j}, shape[] = {m, n - j};
        const pto_layout strip = pto_window(&matrix, start, shape);
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
        pto_texpands(&first, i, pto_valid_rows(&t), 1);
        pto_mscatter(OUT(i32), &strip, &t, &first, PTO_ADD);
    }
}

KERNEL(parts)
{
    PTO_SHARED ints t, even, odd;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tgather_mask(&even, &t, PTO_P0101);
        pto_tgather_mask(&odd, &t, PTO_P1010);
        pto_tconcat(&t, &even, &odd);
        pto_textract(&even, &t, 0, 0, 1, 1);
        pto_tinsert(&t, &even, TILE_ROWS - 1, TILE_COLS - 1);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(products)
{
    PTO_SHARED ints t;
    PTO_SHARED PTO_TILE_DYN(i8, 6, 16) a;
    PTO_SHARED PTO_TILE_DYN(i8, 16, 16) triangle;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tcvt(&a, &t, PTO_CAST_NONE);
        pto_ttri(&triangle, 0, false, TILE_COLS, TILE_COLS);
        pto_tmatmul_nt_acc(&t, &t, &a, &triangle);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

/* The input is a and b, and from the byte `m` on the addend c. The products of a vector take the
 * first rows of a and c, and the bias is the first row of c. */
#define FLOAT_PRODUCTS(to, dt)                                                                     \
    KERNEL(products_##dt)                                                                          \
    {                                                                                              \
        PTO_SHARED PTO_TILE(dt, SIDE, SIDE) a, b;                                                  \
        PTO_SHARED PTO_TILE(dt, 1, SIDE) vector;                                                   \
        PTO_SHARED PTO_TILE(to, SIDE, SIDE) c, d;                                                  \
        PTO_SHARED PTO_TILE(to, 1, SIDE) bias, row;                                                \
        const pto_layout stack = pto_dense(PRODUCT_FORMS, SIDE, SIDE);                             \
        (void)n;                                                                                   \
        pto_tload(&a, IN(dt), &stack, 0, 0, 0);                                                    \
        pto_tload(&b, IN(dt), &stack, 1, 0, 0);                                                    \
        pto_tload(&c, IN(to) + m / (int64_t)sizeof(pto_##to), &stack, 0, 0, 0);                    \
        pto_textract(&vector, &a, 0, 0);                                                           \
        pto_textract(&bias, &c, 0, 0);                                                             \
        STORE_FORM(to, 0, d, pto_tmatmul(&d, &a, &b));                                             \
        STORE_FORM(to, 1, d, pto_tmatmul_acc(&d, &c, &a, &b));                                     \
        STORE_FORM(to, 2, d, pto_tmatmul_bias(&d, &a, &b, &bias));                                 \
        STORE_FORM(to, 3, d, pto_tmatmul_nt(&d, &a, &b));                                          \
        STORE_FORM(to, 4, d, pto_tmatmul_nt_acc(&d, &c, &a, &b));                                  \
        STORE_FORM(to, 5, row, pto_tgemv(&row, &vector, &b));                                      \
        STORE_FORM(to, 6, row, pto_tgemv_acc(&row, &bias, &vector, &b));                           \
        STORE_FORM(to, 7, row, pto_tgemv_bias(&row, &vector, &b, &bias));                          \
    }
#define STORE_FORM(to, form, result, product)                                                      \
    product;                                                                                       \
    pto_tstore(OUT(to), &stack, &result, form, 0, 0)
FLOAT_PRODUCTS(f32, f16)
FLOAT_PRODUCTS(f32, bf16)
FLOAT_PRODUCTS(f32, f32)
FLOAT_PRODUCTS(f64, f64)
