/* Packing a chunk and summing it, once per dtype of factor. */

/* Row-major rows x cols elements from (row, col) of t or of its transpose: in place if they lie so,
 * and otherwise copied to `room`. */
PTO_INLINE_ pto_operand_ pto_fn_(as_rows)(char *room, const pto_operand_ *t, bool transposed,
                                          ptrdiff_t row, ptrdiff_t col, ptrdiff_t rows,
                                          ptrdiff_t cols)
{
    const pto_spot_ from = transposed ? pto_spot_at_(col, row) : pto_spot_at_(row, col);
    pto_operand_ part = *t;
    if (!(t->kind & PTO_BOXED) && transposed == ((t->kind & PTO_COL_MAJOR) != 0)) {
        part.data = pto_place_(t, (ptrdiff_t)from.row, (ptrdiff_t)from.col);
        part.row_step = transposed ? t->col_step : t->row_step;
        return part;
    }
    const ptrdiff_t step =
        (cols * PTO_WIDTH_ + PTO_VEC_BYTES_ - 1) / PTO_VEC_BYTES_ * PTO_VEC_BYTES_;
    part.data = room;
    part.kind = 0;
    part.rows = transposed ? cols : rows;
    part.cols = transposed ? rows : cols;
    part.max_rows = part.rows + 1; /* not a constant, so not to be taken for full */
    part.row_step = transposed ? PTO_WIDTH_ : step;
    part.col_step = transposed ? step : PTO_WIDTH_;
    PTO_BY_WIDTH_(pto_copy_part_, sizeof(pto_fn_(element)),
                  (&part, pto_spot_at_(0, 0), t, from, &part));
    part.row_step = step;
    return part;
}

/* Rows of elements become rows of units, padded with zeros to whole vectors. */
PTO_INLINE_ void pto_fn_(pack_along)(char *units, ptrdiff_t step, const pto_operand_ *from,
                                     ptrdiff_t rows, ptrdiff_t cols)
{
    const ptrdiff_t run = (ptrdiff_t)pto_fn_(per_unit) * pto_lanes_f32_;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t col = 0; col < cols; col += run)
            pto_store_vec_(
                units + (row * step + col / run * PTO_VEC_BYTES_),
                (pto_vec_)pto_fn_(units)(from->data + (row * from->row_step + col * PTO_WIDTH_),
                                         (ptrdiff_t)pto_min_(run, cols - col)));
}

/* Each two rows of elements become one row of pairs. */
PTO_INLINE_ void pto_fn_(pack_across)(char *units, const pto_operand_ *from, ptrdiff_t rows,
                                      ptrdiff_t cols)
{
    for (ptrdiff_t row = 0; row < rows; row += 2)
        for (ptrdiff_t col = 0; col < cols; col += pto_lanes_u16_) {
            const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u16_, cols - col);
            const char *p = from->data + (row * from->row_step + col * PTO_WIDTH_);
            const pto_reg_u16_ even = (pto_reg_u16_)pto_fn_(units)(p, count);
            const pto_reg_u16_ odd = row + 1 < rows
                                         ? (pto_reg_u16_)pto_fn_(units)(p + from->row_step, count)
                                         : pto_splat_u16_(0);
            char *to = units + (row / 2 * PTO_STRIP_BYTES_ + col * 4);
            pto_store_vec_(to, (pto_vec_)pto_zip_16_(false, even, odd));
            pto_store_vec_(to + PTO_VEC_BYTES_, (pto_vec_)pto_zip_16_(true, even, odd));
        }
}

enum {
    pto_fn_(is_narrow) = sizeof(pto_fn_(element)) < 4,
    pto_fn_(unit_bytes) = pto_fn_(is_narrow) ? 4 : sizeof(pto_fn_(element)),
    pto_fn_(chunk_depth) = pto_fn_(per_unit) > 1 ? 2 * PTO_CHUNK_UNITS_ : PTO_CHUNK_UNITS_
};

/* Sums `rows` of a strip whose b is packed. `plain` is room for a's elements in rows. */
PTO_INLINE_ void pto_fn_(sum_rows)(bool known, const pto_product_ *p, pto_strip_ s, char *plain,
                                   ptrdiff_t row, ptrdiff_t rows, ptrdiff_t k, ptrdiff_t depth)
{
    enum { narrow = pto_fn_(is_narrow), a_row = PTO_CHUNK_UNITS_ * pto_fn_(unit_bytes) };
    pto_vec_ room[PTO_CHUNK_ROWS_ * a_row / PTO_VEC_BYTES_];
    const pto_operand_ a =
        pto_fn_(as_rows)(narrow ? plain : (char *)room, &p->a, false, row, k, rows, depth);
    if (narrow)
        pto_fn_(pack_along)((char *)room, a_row, &a, rows, depth);
    s.a = narrow ? (char *)room : a.data;
    s.a_row = narrow ? (ptrdiff_t)a_row : a.row_step;
    s.d += row * s.d_row;
    s.c += row * s.c_row;
    s.rows = rows;
    pto_fn_(sum_strip)(known, &s);
}

/* Whether a's rows are pairs as they lie, and whole and aligned ones. */
PTO_INLINE_ bool pto_fn_(lies_in_pairs)(const pto_operand_ *a)
{
    const bool aligned =
        (PTO_ALIGN >= 4 && !(a->kind & PTO_VIEW_KIND_)) || (uintptr_t)a->data % 4 == 0;
    return pto_fn_(per_unit) == 2 && PTO_WIDTH_ == 2 && !(a->kind & (PTO_BOXED | PTO_COL_MAJOR)) &&
           aligned && a->row_step % 4 == 0 && a->cols % 2 == 0;
}

/* Adds the products over `depth` of K from `k` to a strip at `col`. */
PTO_INLINE_ void pto_fn_(sum_chunk)(bool known, const pto_product_ *p, pto_strip_ s, ptrdiff_t col,
                                    ptrdiff_t k, ptrdiff_t depth)
{
    enum {
        narrow = pto_fn_(is_narrow),
        a_vectors = PTO_CHUNK_ROWS_ * PTO_CHUNK_UNITS_ * 4 / PTO_VEC_BYTES_,
        b_vectors = PTO_CHUNK_UNITS_ * PTO_STRIP_VECTORS_
    };
    pto_vec_ room[b_vectors], plain[!narrow ? 1 : a_vectors > b_vectors ? a_vectors : b_vectors];
    char *units = (char *)room + (pto_fn_(per_unit) == 4 ? PTO_STRIP_BYTES_ : 0);
    const pto_operand_ b = pto_fn_(as_rows)(narrow ? (char *)plain : units, &p->b,
                                            p->form == PTO_BY_TRANSPOSE_, k, col, depth, s.cols);
#if defined(PTO_NATIVE_DOT_8_) && !PTO_FLOATING_
    pto_pack_quads_(units, &b, depth, s.cols);
#else
    if (pto_fn_(per_unit) == 2)
        pto_fn_(pack_across)(units, &b, depth, s.cols);
    else if (narrow)
        pto_fn_(pack_along)(units, PTO_STRIP_BYTES_, &b, depth, s.cols);
#endif
    s.b = narrow ? units : b.data;
    s.b_unit = narrow ? PTO_STRIP_BYTES_ : b.row_step;
    s.a_unit = pto_fn_(unit_bytes);
    s.units = (depth + pto_fn_(per_unit) - 1) / pto_fn_(per_unit);
    if (pto_fn_(lies_in_pairs)(&p->a)) {
        s.a = p->a.data + k * PTO_WIDTH_;
        s.a_row = p->a.row_step;
        pto_fn_(sum_strip)(known, &s);
        return;
    }
    ptrdiff_t row = 0;
    for (; known && s.rows - row >= PTO_CHUNK_ROWS_; row += PTO_CHUNK_ROWS_)
        pto_fn_(sum_rows)(true, p, s, (char *)plain, row, PTO_CHUNK_ROWS_, k, depth);
    if (known && s.rows % PTO_CHUNK_ROWS_)
        pto_fn_(sum_rows)(true, p, s, (char *)plain, row, s.rows % PTO_CHUNK_ROWS_, k, depth);
    for (; !known && row < s.rows; row += PTO_CHUNK_ROWS_)
        pto_fn_(sum_rows)(false, p, s, (char *)plain, row,
                          (ptrdiff_t)pto_min_(PTO_CHUNK_ROWS_, s.rows - row), k, depth);
}
