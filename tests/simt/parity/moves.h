/* Loads and stores of whole tiles, boxed tiles, and permutes by a grid. */

#define MOVE_KERNELS(X)                                                                            \
    X(whole_tiles)                                                                                 \
    X(boxed_widths)                                                                                \
    X(permute_grid) X(loads_before_the_start) X(loads_past_the_end) X(stores_rows_onto_each_other)

/* The corner is (1, m, n), so it is aligned only for some n. The rows of the source run backwards.
 */
KERNEL(whole_tiles)
{
    PTO_SHARED PTO_TILE(f32, 32, 64) t;
    PTO_SHARED PTO_TILE_DYN(f32, 64, 32) turned;
    PTO_SHARED PTO_TILE_EX(f16, 32, 64, PTO_BOXED) boxed[2];
    const int64_t shape[] = {2, 40, 80}, stride[] = {3200, -80, 1};
    const pto_layout from = pto_strided(3, shape, stride), to = pto_dense(2, 80, 40);
    pto_tload(&t, INPUT(f32) + 3200, &from, 1, m, n);
    pto_ttrans(&turned, &t);
    pto_tstore(EXACT(f32, 0), &to, &turned, 1, n, m);
    for (int k = 0; k < 2; k++)
        pto_tload_async(&boxed[k], INPUT(f16) + 3200, &from, k, m, n);
    for (int k = 0; k < 2; k++) {
        pto_wait_loads(1 - k);
        STORE(EXACT(f16, 1 + k), &boxed[k]);
    }
}

/* Each width of row has its own swizzle. */
KERNEL(boxed_widths)
{
    PTO_SHARED PTO_TILE_EX(u8, 20, 128, PTO_BOXED | PTO_DYNAMIC) wide;
    PTO_SHARED PTO_TILE_EX(u8, 20, 192, PTO_BOXED) wider;
    PTO_SHARED PTO_TILE_EX(u8, 20, 96, PTO_BOXED | PTO_DYNAMIC) narrow;
    PTO_SHARED PTO_TILE_EX(u8, 20, 97, PTO_BOXED | PTO_DYNAMIC) odd;
    const pto_layout matrix = pto_dense(20, n);
    LOAD(&wider, u8, 20, 192, 0);
    pto_tload_async(&wide, INPUT(u8), &matrix, 0, 0);
    pto_wait_loads(0);
    pto_tmov(&narrow, &wide);
    pto_tinsert(&wider, &narrow, 0, 16 * m);
    STORE(EXACT(u8, 0), &wider);
    pto_textract(&odd, &wider, m, m, 11, n);
    STORE(EXACT(u8, 1), &odd);
}

KERNEL(permute_grid)
{
    const pto_layout from = pto_dense(m, 3, n), reversed = pto_dense(n, 3, m),
                     swapped = pto_dense(3, m, n);
    const int reverse[] = {2, 1, 0}, swap[] = {1, 0, 2};
    pto_tpermute_grid(EXACT(f32, 0), &reversed, INPUT(f32), &from, reverse);
    pto_tpermute_grid(EXACT(f32, 1), &swapped, INPUT(f32), &from, swap);
}

/* Each of these must fail a check, though all else about its tile is usual. */
#define REFUSED(name, transfer)                                                                    \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        PTO_SHARED PTO_TILE(f32, 8, 32) t;                                                         \
        const int64_t shape[] = {m, n}, stride[] = {16, 1};                                        \
        const pto_layout dense = pto_dense(m, n), overlapping = pto_strided(2, shape, stride);     \
        pto_tload(&t, INPUT(f32), &overlapping, 0, 0);                                             \
        transfer;                                                                                  \
        pto_tstore(EXACT(f32, 0), &dense, &t, 0, 0);                                               \
    }
REFUSED(loads_before_the_start, pto_tload(&t, INPUT(f32), &dense, 1, -4))
REFUSED(loads_past_the_end, pto_tload(&t, INPUT(f32), &dense, m - 7, 0))
REFUSED(stores_rows_onto_each_other, pto_tstore(EXACT(f32, 0), &overlapping, &t, 0, 0))
