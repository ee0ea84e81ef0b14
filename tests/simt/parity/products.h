/* Products into shared tiles. The region is m x n, and K is taken from both. */

#define PRODUCT_KERNELS(X)                                                                         \
    X(plain_f16)                                                                                   \
    X(boxed_bf16)                                                                                  \
    X(columns_f16)                                                                                 \
    X(plain_i8) X(boxed_i8) X(plain_f32) X(viewed_f16) X(fixed_f16) X(times_itself) X(mixed_dtypes)

#define DEPTH ((m + n) % 66)

/* `part` is where the results go, CLOSE or EXACT_SUMS. */
#define PRODUCT(name, dt, to, part, flags)                                                         \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        PTO_SHARED PTO_TILE_EX(dt, 48, 96, PTO_DYNAMIC | (flags)) a;                               \
        PTO_SHARED PTO_TILE_EX(dt, 80, 80, PTO_DYNAMIC | (flags)) b;                               \
        PTO_SHARED PTO_TILE_DYN(to, 48, 50) d;                                                     \
        LOAD(&a, dt, m, DEPTH, 0);                                                                 \
        LOAD(&b, dt, DEPTH, n, 4096);                                                              \
        pto_tmatmul(&d, &a, &b);                                                                   \
        LOAD(&b, dt, n, DEPTH, 8192);                                                              \
        pto_tmatmul_nt_acc(&d, &d, &a, &b);                                                        \
        STORE(part(0), &d);                                                                        \
    }

PRODUCT(plain_f16, f16, f32, CLOSE, 0)
PRODUCT(boxed_bf16, bf16, f32, CLOSE, PTO_BOXED)
PRODUCT(columns_f16, f16, f32, CLOSE, PTO_COL_MAJOR)
PRODUCT(plain_i8, i8, i32, EXACT_SUMS, 0)
PRODUCT(boxed_i8, i8, i32, EXACT_SUMS, PTO_BOXED)

KERNEL(plain_f32)
{
    PTO_SHARED PTO_TILE_DYN(f32, 48, 66) a;
    PTO_SHARED PTO_TILE_DYN(f32, 66, 66) b;
    PTO_SHARED PTO_TILE_DYN(f32, 48, 50) d;
    LOAD(&a, f32, m, DEPTH, 0);
    LOAD(&b, f32, DEPTH, n, 4096);
    pto_tmatmul(&d, &a, &b);
    LOAD(&b, f32, n, DEPTH, 8192);
    pto_tmatmul_nt_acc(&d, &d, &a, &b);
    STORE(CLOSE(0), &d);
}

/* The views are aligned only if m is a multiple of 8. */
KERNEL(viewed_f16)
{
    PTO_SHARED PTO_TILE(f16, 72, 80) factors;
    PTO_SHARED PTO_TILE(f32, 48, 64) sums;
    PTO_SHARED PTO_CONST_VIEW(f16, 72, 72) a, b;
    PTO_SHARED PTO_VIEW(f32, 48, 50) d;
    PTO_SHARED PTO_TILE_DYN(f32, 1, 50) bias;
    LOAD(&factors, f16, 72, 80, 0);
    LOAD(&bias, f32, 1, n, 0);
    pto_texpands(&sums, 7);
    pto_tsubview(&a, &factors, 1, m % 8, m, DEPTH);
    pto_tsubview(&b, &factors, 2, 8 + m % 8, DEPTH, n);
    pto_tsubview(&d, &sums, 0, m % 8, m, n);
    pto_tmatmul_bias(&d, &a, &b, &bias);
    STORE(CLOSE(0), &sums);
}

/* Rows that are a power of two apart are swizzled meanwhile, and must be as they were afterwards.
 */
KERNEL(fixed_f16)
{
    PTO_SHARED PTO_TILE(f16, 48, 32) a;
    PTO_SHARED PTO_TILE(f16, 32, 64) b;
    PTO_SHARED PTO_TILE(f32, 48, 64) d;
    LOAD(&a, f16, 48, 32, m);
    LOAD(&b, f16, 32, 64, 4096);
    LOAD(&d, f32, 48, 64, n);
    pto_tmatmul_acc(&d, &d, &a, &b);
    STORE(CLOSE(0), &d);
    STORE(EXACT(f16, 0), &a);
    STORE(EXACT(f16, 1), &b);
}

KERNEL(times_itself)
{
    PTO_SHARED PTO_TILE_DYN(i8, 48, 128) a;
    PTO_SHARED PTO_TILE_DYN(i32, 48, 48) d;
    LOAD(&a, i8, m, 2 * n, 0);
    pto_tmatmul_nt(&d, &a, &a);
    STORE(EXACT(i32, 0), &d);
    STORE(EXACT(i8, 1), &a);
}

KERNEL(mixed_dtypes)
{
    PTO_SHARED PTO_TILE_DYN(u8, 48, 64) bytes;
    PTO_SHARED PTO_TILE_EX(i8, 50, 64, PTO_DYNAMIC | PTO_BOXED) weights;
    PTO_SHARED PTO_TILE_DYN(i32, 48, 50) sums;
    PTO_SHARED PTO_TILE_DYN(f32, 8, 64) a, d;
    PTO_SHARED PTO_TILE_EX(bf16, 64, 64, PTO_DYNAMIC | PTO_BOXED) b;
    LOAD(&bytes, u8, m, DEPTH, 0);
    LOAD(&weights, i8, n, DEPTH, 4096);
    pto_tmatmul_nt(&sums, &bytes, &weights);
    STORE(EXACT(i32, 0), &sums);
    LOAD(&a, f32, m, DEPTH, 0);
    LOAD(&b, bf16, DEPTH, n, 4096);
    pto_tmatmul(&d, &a, &b);
    STORE(CLOSE(0), &d);
}
