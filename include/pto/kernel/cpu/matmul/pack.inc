/* Packs and multiplies one KC block, once per dtype of factor. */

/* Row-major rows x cols elements from (row, col) of t or of its transpose: in place if they are
 * stored so, and otherwise copied to `buffer`. */
PTO_INLINE_ pto_operand_ pto_dtype_(as_rows)(char *buffer, const pto_operand_ *t, bool transposed,
                                             ptrdiff_t row, ptrdiff_t col, ptrdiff_t rows,
                                             ptrdiff_t cols)
{
    const pto_position_ from = transposed ? pto_position_at_(col, row) : pto_position_at_(row, col);
    pto_operand_ part = *t;
    if (!(t->kind & PTO_BOXED) && transposed == ((t->kind & PTO_COL_MAJOR) != 0)) {
        part.data = pto_address_(t, (ptrdiff_t)from.row, (ptrdiff_t)from.col);
        part.row_stride_bytes = transposed ? t->col_stride_bytes : t->row_stride_bytes;
        return part;
    }
    const ptrdiff_t stride_bytes =
        (cols * PTO_ELEM_BYTES_ + PTO_VEC_BYTES_ - 1) / PTO_VEC_BYTES_ * PTO_VEC_BYTES_;
    part.data = buffer;
    part.kind = 0;
    part.rows = transposed ? cols : rows;
    part.cols = transposed ? rows : cols;
    part.max_rows = part.rows + 1; /* so that pto_is_full_ is false */
    part.row_stride_bytes = transposed ? PTO_ELEM_BYTES_ : stride_bytes;
    part.col_stride_bytes = transposed ? stride_bytes : PTO_ELEM_BYTES_;
    PTO_BY_WIDTH_(pto_copy_part_, sizeof(pto_dtype_(element)),
                  (&part, pto_position_at_(0, 0), t, from, &part));
    part.row_stride_bytes = stride_bytes;
    return part;
}

/* Rows of elements become rows of k-groups, padded with zeros to whole vectors. */
PTO_INLINE_ void pto_dtype_(pack_rows)(char *groups, ptrdiff_t stride_bytes,
                                       const pto_operand_ *from, ptrdiff_t rows, ptrdiff_t cols)
{
    const ptrdiff_t run = (ptrdiff_t)pto_dtype_(k_group) * pto_lanes_f32_;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t col = 0; col < cols; col += run)
            pto_store_vec_(groups + (row * stride_bytes + col / run * PTO_VEC_BYTES_),
                           (pto_vec_)pto_dtype_(load_groups)(
                               from->data + (row * from->row_stride_bytes + col * PTO_ELEM_BYTES_),
                               (ptrdiff_t)pto_min_(run, cols - col)));
}

/* Each two rows of elements become one row of pairs. */
PTO_INLINE_ void pto_dtype_(pack_row_pairs)(char *groups, const pto_operand_ *from, ptrdiff_t rows,
                                            ptrdiff_t cols)
{
    for (ptrdiff_t row = 0; row < rows; row += 2)
        for (ptrdiff_t col = 0; col < cols; col += pto_lanes_u16_) {
            const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u16_, cols - col);
            const char *p = from->data + (row * from->row_stride_bytes + col * PTO_ELEM_BYTES_);
            const pto_reg_u16_ even = (pto_reg_u16_)pto_dtype_(load_groups)(p, count);
            const pto_reg_u16_ odd =
                row + 1 < rows
                    ? (pto_reg_u16_)pto_dtype_(load_groups)(p + from->row_stride_bytes, count)
                    : pto_splat_u16_(0);
            char *to = groups + (row / 2 * PTO_NR_BYTES_ + col * 4);
            pto_store_vec_(to, (pto_vec_)pto_zip_16_(false, even, odd));
            pto_store_vec_(to + PTO_VEC_BYTES_, (pto_vec_)pto_zip_16_(true, even, odd));
        }
}

enum {
    pto_dtype_(is_narrow) = sizeof(pto_dtype_(element)) < 4,
    pto_dtype_(group_bytes) = pto_dtype_(is_narrow) ? 4 : sizeof(pto_dtype_(element)),
    pto_dtype_(kc) = pto_dtype_(k_group) > 1 ? 2 * PTO_KC_GROUPS_ : PTO_KC_GROUPS_
};

/* Multiplies `rows` of a panel whose b is packed. `plain` is a buffer for a row-major copy of a. */
PTO_INLINE_ void pto_dtype_(multiply_mc_block)(bool known, const pto_product_ *p, pto_gemm_panel_ s,
                                               char *plain, ptrdiff_t row, ptrdiff_t rows,
                                               ptrdiff_t k, ptrdiff_t depth)
{
    enum { narrow = pto_dtype_(is_narrow), a_row = PTO_KC_GROUPS_ * pto_dtype_(group_bytes) };
    pto_vec_ buffer[PTO_MC_ * a_row / PTO_VEC_BYTES_];
    const pto_operand_ a =
        pto_dtype_(as_rows)(narrow ? plain : (char *)buffer, &p->a, false, row, k, rows, depth);
    if (narrow)
        pto_dtype_(pack_rows)((char *)buffer, a_row, &a, rows, depth);
    s.a = narrow ? (char *)buffer : a.data;
    s.a_row = narrow ? (ptrdiff_t)a_row : a.row_stride_bytes;
    s.d += row * s.d_row;
    s.c += row * s.c_row;
    s.rows = rows;
    pto_dtype_(multiply_panel)(known, &s);
}

/* Whether a's rows can be read in place, as whole and aligned pairs. */
PTO_INLINE_ bool pto_dtype_(is_in_k_pairs)(const pto_operand_ *a)
{
    const bool aligned =
        (PTO_ALIGN >= 4 && !(a->kind & PTO_VIEW_KIND_)) || (uintptr_t)a->data % 4 == 0;
    return pto_dtype_(k_group) == 2 && PTO_ELEM_BYTES_ == 2 &&
           !(a->kind & (PTO_BOXED | PTO_COL_MAJOR)) && aligned && a->row_stride_bytes % 4 == 0 &&
           a->cols % 2 == 0;
}

/* Adds the products over `depth` of K from `k` to the panel at `col`. */
PTO_INLINE_ void pto_dtype_(multiply_kc_block)(bool known, const pto_product_ *p, pto_gemm_panel_ s,
                                               ptrdiff_t col, ptrdiff_t k, ptrdiff_t depth)
{
    enum {
        narrow = pto_dtype_(is_narrow),
        a_vectors = PTO_MC_ * PTO_KC_GROUPS_ * 4 / PTO_VEC_BYTES_,
        b_vectors = PTO_KC_GROUPS_ * PTO_NR_VECTORS_
    };
    pto_vec_ buffer[b_vectors], plain[!narrow ? 1 : a_vectors > b_vectors ? a_vectors : b_vectors];
    char *groups = (char *)buffer + (pto_dtype_(k_group) == 4 ? PTO_NR_BYTES_ : 0);
    const pto_operand_ b = pto_dtype_(as_rows)(narrow ? (char *)plain : groups, &p->b,
                                               p->form == PTO_BY_TRANSPOSE_, k, col, depth, s.cols);
#if defined(PTO_NATIVE_DOT_8_) && !PTO_FLOATING_
    pto_pack_vnni_(groups, &b, depth, s.cols);
#else
    if (pto_dtype_(k_group) == 2)
        pto_dtype_(pack_row_pairs)(groups, &b, depth, s.cols);
    else if (narrow)
        pto_dtype_(pack_rows)(groups, PTO_NR_BYTES_, &b, depth, s.cols);
#endif
    s.b = narrow ? groups : b.data;
    s.b_group = narrow ? PTO_NR_BYTES_ : b.row_stride_bytes;
    s.a_group = pto_dtype_(group_bytes);
    s.groups = (depth + pto_dtype_(k_group) - 1) / pto_dtype_(k_group);
    if (pto_dtype_(is_in_k_pairs)(&p->a)) {
        s.a = p->a.data + k * PTO_ELEM_BYTES_;
        s.a_row = p->a.row_stride_bytes;
        pto_dtype_(multiply_panel)(known, &s);
        return;
    }
    ptrdiff_t row = 0;
    for (; known && s.rows - row >= PTO_MC_; row += PTO_MC_)
        pto_dtype_(multiply_mc_block)(true, p, s, (char *)plain, row, PTO_MC_, k, depth);
    if (known && s.rows % PTO_MC_)
        pto_dtype_(multiply_mc_block)(true, p, s, (char *)plain, row, s.rows % PTO_MC_, k, depth);
    for (; !known && row < s.rows; row += PTO_MC_)
        pto_dtype_(multiply_mc_block)(false, p, s, (char *)plain, row,
                                      (ptrdiff_t)pto_min_(PTO_MC_, s.rows - row), k, depth);
}
