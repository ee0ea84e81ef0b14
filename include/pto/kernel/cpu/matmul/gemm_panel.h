/* What the microkernels are given: a panel of the result, and where its factors lie. */
#ifndef PTO_KERNEL_CPU_MATMUL_GEMM_PANEL_H_
#define PTO_KERNEL_CPU_MATMUL_GEMM_PANEL_H_

#include "method.h"

#ifdef PTO_BACKEND_WASM_ /* V8 loads all the factors of a step first, so fewer sums fit. */
#define PTO_ACCUMULATORS_ 8
#define PTO_NR_VECTORS_ 4
#else
#define PTO_ACCUMULATORS_ (PTO_REGISTERS_ * 3 / 4)
#define PTO_NR_VECTORS_ (PTO_REGISTERS_ / 8)
#endif
#define PTO_NR_(method) (PTO_NR_VECTORS_ * PTO_SUM_LANES_(method))

/* With at most this many rows, reading b is most of the work, so it is never packed. */
#define PTO_FEW_ROWS_ 8
#define PTO_WIDE_VECTORS_ 8 /* the sums of one row that keep the multipliers busy */

/* The room for staged and packed factors. The frames around it, which grow with the vectors, take
 * the rest of PTO_MATMUL_STACK_BYTES. */
#ifdef PTO_BACKEND_NEON_
#define PTO_SCRATCH_BYTES_ 24576
#else
#define PTO_SCRATCH_BYTES_ (PTO_VEC_BYTES_ == 16 ? 12288 : PTO_VEC_BYTES_ == 32 ? 24576 : 20480)
#endif

typedef struct {
    char *d, *c;
    const char *a, *b;
    const char *extras; /* of a's first row, if it has any: see pto_stage_row_ */
    ptrdiff_t d_row, c_row, a_row, a_group, b_row, b_group; /* strides in bytes */
    ptrdiff_t b_panel; /* between each 64 bytes of a row of b */
    ptrdiff_t rows, cols, groups;
    bool adds;
} pto_gemm_panel_;

typedef void pto_panel_function_(const pto_gemm_panel_ *);

/* Asks for memory from `offset` past `start`, `step` bytes further for each k-group. */
typedef struct {
    const char *start;
    ptrdiff_t offset, step;
    bool to_second_level; /* a constant */
} pto_prefetcher_;

PTO_INLINE_ void pto_prefetch_step_(pto_prefetcher_ *ahead)
{
    if (!ahead)
        return;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the tensor */
    const void *const line = (const void *)((uintptr_t)ahead->start + (uintptr_t)ahead->offset);
    if (ahead->to_second_level)
        __builtin_prefetch(line, 0, 2);
    else
        __builtin_prefetch(line);
    ahead->offset += ahead->step;
}

/* A streamed b has rows of so many bytes, and is taken so many rows at a time. */
#define PTO_STRIP_ROW_BYTES_ 128
#define PTO_STRIP_DEPTH_ 512
/* With so few rows of a, memory sets the pace, and it is faster into the second-level cache. */
#define PTO_MEMORY_BOUND_ROWS_ 32

/* How many of its vectors meet that many rows of a at once. */
PTO_INLINE_ int pto_strip_vectors_(int rows)
{
    const int wanted = rows > 2 ? PTO_NR_VECTORS_ : PTO_WIDE_VECTORS_ / rows;
    return (int)pto_min_(wanted, PTO_STRIP_ROW_BYTES_ / PTO_VEC_BYTES_);
}

/* A tile that is not boxed, seen as its transpose. */
PTO_INLINE_ pto_operand_ pto_transposed_(pto_operand_ t)
{
    pto_operand_ turned = t;
    turned.rows = t.cols, turned.cols = t.rows;
    turned.max_rows = t.max_cols, turned.max_cols = t.max_rows;
    turned.row_stride_bytes = t.col_stride_bytes, turned.col_stride_bytes = t.row_stride_bytes;
    turned.kind ^= PTO_COL_MAJOR;
    return turned;
}

/* Rows x cols of the result from (row, col). Past k = 0, it adds to what is there. */
PTO_INLINE_ pto_gemm_panel_ pto_result_panel_(const pto_product_ *p, int64_t row, int64_t col,
                                              int64_t rows, int64_t cols, int64_t k)
{
    pto_gemm_panel_ s;
    s.d = p->d.data + (row * p->d.row_stride_bytes + col * p->d.size);
    s.d_row = p->d.row_stride_bytes;
    s.c = k > 0 ? s.d : p->c + (row * p->c_stride_bytes + col * p->d.size);
    s.c_row = k > 0 ? s.d_row : p->c_stride_bytes;
    s.adds = k > 0 || p->adds;
    s.a = s.b = s.extras = 0;
    s.a_row = s.a_group = s.b_row = s.b_group = s.groups = 0;
    s.b_panel = PTO_PANEL_BYTES_;
    s.rows = (ptrdiff_t)rows;
    s.cols = (ptrdiff_t)cols;
    return s;
}

/* Reads b where it lies, from (k, col). It stops before a boxed tile's last, narrower panel. */
PTO_INLINE_ void pto_read_b_in_place_(int method, pto_gemm_panel_ *s, const pto_operand_ *b,
                                      int64_t k, int64_t col)
{
    const pto_operand_ part = pto_part_of_(*b, k, col, 1, 1);
    s->b = part.data;
    s->b_row = part.row_stride_bytes;
    s->b_group = PTO_GROUP_OF_(method) * part.row_stride_bytes;
    if (b->kind & PTO_BOXED) {
        const int64_t in_whole_panels = b->max_cols / part.max_cols * part.max_cols - col;
        s->b_panel = (ptrdiff_t)(b->max_rows * part.max_cols) * b->size;
        s->cols = in_whole_panels > 0 ? (ptrdiff_t)pto_min_(s->cols, in_whole_panels) : s->cols;
    }
}

/* The offset in b of a column. `in_rows` says that b is not in k-groups. */
PTO_INLINE_ ptrdiff_t pto_b_offset_(int method, bool in_rows, const pto_gemm_panel_ *s,
                                    ptrdiff_t col)
{
    const size_t bytes =
        (size_t)(col * (in_rows ? PTO_B_BITS_(method) / 8 : PTO_GROUP_BYTES_(method)));
    return (ptrdiff_t)(bytes / PTO_PANEL_BYTES_) * s->b_panel +
           (ptrdiff_t)(bytes % PTO_PANEL_BYTES_);
}

PTO_INLINE_ pto_gemm_panel_ pto_panel_columns_(int method, bool in_rows,
                                               const pto_gemm_panel_ *whole, ptrdiff_t col,
                                               ptrdiff_t cols)
{
    pto_gemm_panel_ s = *whole;
    s.d += col * PTO_SUM_BYTES_(method);
    s.c += col * PTO_SUM_BYTES_(method);
    s.b += pto_b_offset_(method, in_rows, whole, col);
    s.cols = cols;
    return s;
}

PTO_INLINE_ void pto_move_down_(pto_gemm_panel_ *s, ptrdiff_t rows)
{
    s->d += rows * s->d_row;
    s->c += rows * s->c_row;
    s->a += rows * s->a_row;
    s->extras = s->extras ? s->extras + rows * s->a_row : s->extras;
}

#endif
