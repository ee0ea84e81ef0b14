/* Copies to and from k-groups (see core/panel.h), for 8 and 16 bits. Strides are in bytes. */

#define PTO_GROUP_ (4 / PTO_ELEM_BYTES_)

/* Moves 16 columns of one k-group between its rows and its 64 interleaved bytes. Each round of
 * zips rotates the bits of an element's place by one, so four more undo the packing. */
PTO_INLINE_ void pto_width_(zip_group)(bool packs, char *dst, const char *src, ptrdiff_t row_stride)
{
    pto_wide_16_ v[4], next[4];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 4; k++) {
        const ptrdiff_t in_rows = k / PTO_ELEM_BYTES_ * row_stride + k % PTO_ELEM_BYTES_ * 16;
        v[k] = pto_load_bytes128_(src + (packs ? in_rows : 16 * k), 16);
    }
    PTO_UNROLL_ALL_
    for (int round = 0; round < 4; round++) {
        if (packs && round >= PTO_GROUP_ / 2)
            continue;
        pto_width_(zip_16)(next, v[0], v[2]);
        pto_width_(zip_16)(next + 2, v[1], v[3]);
        v[0] = next[0], v[1] = next[1], v[2] = next[2], v[3] = next[3];
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 4; k++) {
        const ptrdiff_t in_rows = k / PTO_ELEM_BYTES_ * row_stride + k % PTO_ELEM_BYTES_ * 16;
        pto_store_wide_16_(dst + (packs ? 16 * k : in_rows), v[k]);
    }
}

/* Copies rows x cols elements into `groups` if `packs`, and otherwise out of them. */
PTO_NOINLINE_ void pto_width_(move_k_groups)(bool packs, char *groups, ptrdiff_t group_stride,
                                             char *plain, ptrdiff_t row_stride,
                                             ptrdiff_t col_stride, ptrdiff_t rows, ptrdiff_t cols)
{
    const ptrdiff_t whole = rows / PTO_GROUP_;
    ptrdiff_t done = 0; /* the columns whose whole groups are copied */
    if (row_stride == PTO_ELEM_BYTES_ && whole > 0) {
        done = cols;
        if (packs)
            pto_transpose_32_(groups, group_stride, plain, col_stride, cols, whole);
        else
            pto_transpose_32_(plain, col_stride, groups, group_stride, whole, cols);
    } else if (col_stride == PTO_ELEM_BYTES_) {
        done = cols / 16 * 16;
        for (ptrdiff_t group = 0; group < whole; group++)
            for (ptrdiff_t col = 0; col < done; col += 16) {
                char *const packed = groups + (group * group_stride + col * 4);
                char *const row = plain + (group * PTO_GROUP_ * row_stride + col * col_stride);
                if (packs)
                    pto_width_(zip_group)(true, packed, row, row_stride);
                else
                    pto_width_(zip_group)(false, row, packed, row_stride);
            }
    }
    for (ptrdiff_t r = done == cols ? whole * PTO_GROUP_ : 0; r < rows; r++)
        for (ptrdiff_t c = r < whole * PTO_GROUP_ ? done : 0; c < cols; c++) {
            void *const packed =
                groups + (r / PTO_GROUP_ * group_stride + c * 4 + r % PTO_GROUP_ * PTO_ELEM_BYTES_);
            void *const element = plain + (r * row_stride + c * col_stride);
            *(pto_width_(word) *)(packs ? packed : element) =
                *(pto_width_(word) *)(packs ? element : packed);
        }
}

#undef PTO_GROUP_
