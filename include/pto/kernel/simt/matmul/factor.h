/* A factor of a product, as lines of K elements: the rows of a, or the columns of the K x N b. */
#ifndef PTO_KERNEL_SIMT_MATMUL_FACTOR_H_
#define PTO_KERNEL_SIMT_MATMUL_FACTOR_H_

#include "../../product.h"
#include "../copy.h"

typedef struct {
    pto_operand_ tile;
    bool lines_are_rows;
    uint32_t lines, depth;
    int dtype;
} pto_factor_;

PTO_INLINE_ pto_factor_ pto_left_factor_(const pto_product_ *p, int dtype)
{
    const pto_factor_ a = {p->a, true, (uint32_t)p->d.rows, (uint32_t)p->a.cols, dtype};
    return a;
}

PTO_INLINE_ pto_factor_ pto_right_factor_(const pto_product_ *p, int dtype)
{
    const pto_factor_ b = {p->b, p->form == PTO_BY_TRANSPOSE_, (uint32_t)p->d.cols,
                           (uint32_t)p->a.cols, dtype};
    return b;
}

PTO_INLINE_ PTO_LOCAL const char *pto_address_in_factor_(const pto_factor_ *f, uint32_t line,
                                                         uint32_t k)
{
    return pto_element_address_(&f->tile, f->lines_are_rows ? line : k,
                                f->lines_are_rows ? k : line);
}

/* Whether the elements of a line follow one another in memory. */
PTO_INLINE_ bool pto_is_along_k_(const pto_factor_ *f)
{
    return f->lines_are_rows == !(f->tile.kind & PTO_COL_MAJOR);
}

/* The bytes from one contiguous row or column to the next. */
PTO_INLINE_ ptrdiff_t pto_pitch_of_(const pto_factor_ *f)
{
    return f->tile.kind & PTO_COL_MAJOR ? f->tile.col_stride_bytes : f->tile.row_stride_bytes;
}

#endif
