/* Sorting, sampling, the partial ops, img2col and pipes, on the tiles of compute.h. */

/* The keys that are merged are distinct, so doubling the records and taking every other one gives
 * them back. */
KERNEL(sorts)
{
    PTO_SHARED ints t, best, where;
    PTO_SHARED reals x;
    PTO_SHARED PTO_TILE_DYN(i32, 1, 16) columns, counts;
    PTO_SHARED PTO_TILE_DYN(f32, 6, 32) records;
    PTO_SHARED PTO_TILE_DYN(f32, 6, 64) twice, merged;
    PTO_SHARED PTO_VIEW(f32, 1, 32) first;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_ttopk(&best, &where, &t, TILE_COLS);
        pto_tadd(&best, &best, &where);
        pto_tands(&t, &t, 0x3f0);
        pto_tci(&columns, 0, false, TILE_COLS);
        pto_tcolexpandadd(&t, &t, &columns);
        pto_tcvt(&x, &t, PTO_CAST_NONE);
        pto_tsort32(&records, &x, &columns);
        pto_tconcat(&twice, &records, &records);
        pto_tmrgsort(&merged, &twice, 2 * TILE_COLS);
        pto_tsubview(&first, &records, 0, 0);
        pto_tmrgsort2(&twice, &counts, &first, &first, true);
        pto_tinsert(&merged, &twice, 0, 0);
        pto_tgather_mask(&x, &merged, PTO_P0010);
        pto_treshape(&t, &x, TILE_ROWS, TILE_COLS);
        pto_tadd(&t, &t, &best);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(samples)
{
    PTO_SHARED PTO_TILE_DYN(u32, 6, 16) t, words;
    PTO_SHARED PTO_TILE_DYN(u32, 6, 256) totals;
    PTO_SHARED PTO_TILE_DYN(u8, 1, 1) unread;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        const uint32_t key[2] = {(uint32_t)i, (uint32_t)j}, counter[4] = {~0U - 2, ~0U, 5, 6};
        pto_tload(&t, IN(u32), &matrix, i, j);
        pto_thistogram(&totals, &t, &unread, 3);
        pto_textract(&t, &totals, 0, 130, TILE_ROWS, TILE_COLS);
        pto_trandom(&words, key, counter, 10, TILE_ROWS, TILE_COLS);
        pto_tadd(&t, &t, &words);
        pto_tstore(OUT(u32), &matrix, &t, i, j);
    }
}

KERNEL(partials)
{
    PTO_SHARED ints t, corner, negated, sum, best;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_textract(&corner, &t, TILE_ROWS / 2, TILE_COLS / 2, (TILE_ROWS + 1) / 2,
                     (TILE_COLS + 1) / 2);
        pto_tpartadd(&sum, &t, &corner);
        pto_tneg(&negated, &corner);
        pto_tpartargmax(&best, &corner, &t, &sum, &negated, &sum);
        pto_txor(&t, &best, &sum);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(pairs)
{
    PTO_SHARED ints t;
    PTO_SHARED reals x, even, odd;
    PTO_SHARED PTO_TILE_DYN(f32, 6, 32) a1, a0, d1, d0;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tands(&t, &t, 255);
        pto_tcvt(&x, &t, PTO_CAST_NONE);
        pto_tpairreducesum(&odd, &x);
        pto_tconcat(&a0, &odd, &x);
        pto_tconcat(&a1, &x, &odd);
        pto_tinterleave(&d1, &d0, &a1, &a0);
        pto_tdeinterleave_one(&odd, &even, &d1);
        pto_tsub(&x, &odd, &even);
        pto_tcvt(&t, &x, PTO_CAST_RINT);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

/* A tile's rows are a line of pixels. Its patches are copied through a pipe. */
KERNEL(patches)
{
    PTO_SHARED ints t, unfolded;
    PTO_SHARED PTO_PIPE(i32, 6, 16, 2) ring;
    const pto_layout matrix = pto_dense(m, n);
    pto_pipe_init(&ring);
    EACH_TILE(6, 16)
    {
        const pto_img2col_config config = {1, (int32_t)TILE_ROWS, 1, 1, 3, 1, 1, 1, 1, 0, 0, 1, 1,
                                           7};
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_timg2col(&unfolded, &t, 0, TILE_COLS / 2, &config);
        pto_tpush(&ring, &unfolded);
        pto_tpop(&ring, &t);
        pto_textract(&unfolded, &t, 0, 0, TILE_ROWS, TILE_COLS);
        pto_tstore(OUT(i32), &matrix, &unfolded, i, j);
    }
}

/* A tile goes through a pipe without a copy. */
KERNEL(slots)
{
    PTO_SHARED PTO_VIEW(i32, 6, 16) slot;
    PTO_SHARED PTO_PIPE(i32, 6, 16, 1) ring;
    const pto_layout matrix = pto_dense(m, n);
    pto_pipe_init(&ring);
    EACH_TILE(6, 16)
    {
        if (!pto_talloc(&ring, &slot))
            return;
        pto_set_valid(&slot, TILE_ROWS, TILE_COLS);
        pto_tload(&slot, IN(i32), &matrix, i, j);
        pto_tpush(&ring, &slot);
        pto_tpop(&ring, &slot);
        pto_tstore(OUT(i32), &matrix, &slot, i, j);
        pto_tfree(&ring, &slot);
    }
}

KERNEL(prefetches)
{
    PTO_SHARED ints t;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(6, 16)
    {
        pto_tprefetch(&t, IN(i32), &matrix, i + 6, j);
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}
