/* The loops around the microkernel, in the manner of BLIS.
 *
 * The result is made in blocks of MC x NC, over KC of K at a time. A block of a is staged once and
 * meets every panel of the block of b. A panel of b is read where it lies or packed, and stays in
 * the first-level cache while the rows of a pass.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_BLOCKED_H_
#define PTO_KERNEL_CPU_MATMUL_BLOCKED_H_

#include "mmla.h"
#include "pack.h"

#define PTO_MC_ 192
#define PTO_MC_IN_PLACE_ 18 /* if b is not packed, a stays in the first-level cache instead */
#define PTO_NC_ 256
#define PTO_KC_ 256

/* Rows of b that are further apart than this share few cache sets, and defeat prefetching. */
#define PTO_NEAR_ROW_BYTES_ 512
#define PTO_SMALL_B_BYTES_ 65536

/* Whether b is so large that the order in which it is read matters. */
PTO_INLINE_ bool pto_is_large_b_(const pto_operand_ *b)
{
    return b->max_rows * b->max_cols > PTO_SMALL_B_BYTES_ / b->size &&
           (uint64_t)(b->rows * b->cols) * (uint64_t)b->size > PTO_SMALL_B_BYTES_;
}

/* Whether few rows meet a b whose rows are long and far apart. */
PTO_INLINE_ bool pto_streams_b_(int method, const pto_gemm_panel_ *s)
{
    return s->rows <= PTO_FEW_ROWS_ && s->b_panel == PTO_PANEL_BYTES_ &&
           s->cols * PTO_B_BITS_(method) / 8 > PTO_NEAR_ROW_BYTES_ &&
           (uint64_t)s->groups * pto_magnitude_(s->b_group) > PTO_SMALL_B_BYTES_;
}

/* Whether b is read where it lies: its columns must be contiguous, and either it is boxed, or
 * packing it would not pay. */
PTO_INLINE_ bool pto_reads_b_in_place_(int method, const pto_product_ *p)
{
    if (method & PTO_WITH_SCALES_ || p->form == PTO_BY_TRANSPOSE_ || p->b.kind & PTO_COL_MAJOR ||
        pto_suits_mmla_(method, p))
        return false;
    if (p->variant == PTO_TMATMUL_PACKED && !(p->b.kind & PTO_BOXED))
        return false;
    if (p->b.kind & PTO_BOXED || p->d.rows <= PTO_FEW_ROWS_ || p->variant == PTO_TMATMUL_BLOCKED)
        return true;
    return (PTO_GROUP_OF_(method) == 1 || method == pto_method_bf16_) &&
           pto_magnitude_(p->b.row_stride_bytes) <= PTO_NEAR_ROW_BYTES_;
}

typedef struct {
    ptrdiff_t mc, nc, kc;
    bool prefetches;
} pto_gemm_blocks_;

/* The deepest KC that leaves room for enough staged rows: packing b is paid once for all of them.
 * Even an a or a b that is read in place needs room for a last, partial k-group. */
PTO_INLINE_ pto_gemm_blocks_ pto_choose_gemm_blocks_(int method, const pto_product_ *p)
{
    const bool packs = !pto_reads_b_in_place_(method, p),
               few = !packs && p->d.rows <= PTO_FEW_ROWS_;
    const bool stages = !pto_reads_a_in_place_(method, &p->a, 0);
    const ptrdiff_t enough = (ptrdiff_t)pto_min_(p->d.rows, !packs ? PTO_MC_IN_PLACE_
                                                            : method & PTO_BY_INTEGERS_ ? 60
                                                                                        : 36);
    const ptrdiff_t room =
        PTO_SCRATCH_BYTES_ - (pto_packs_by_pieces_(method, p) ? PTO_PIECE_BYTES_ : 0);
    /* A small b is likely to be in the cache already. */
    pto_gemm_blocks_ block = {0,
                              few                        ? 16 * PTO_NC_
                              : PTO_SUMS_BLOCKS_(method) ? 3 * PTO_NC_
                                                         : PTO_NC_,
                              few ? 4 * PTO_KC_ : PTO_KC_,
                              p->b.rows * p->b.cols > PTO_SMALL_B_BYTES_ / 4};
    for (;; block.kc -= block.kc > PTO_KC_ ? PTO_KC_ : PTO_QUANT_BLOCK) {
        const ptrdiff_t left = room - pto_packed_bytes_(method, packs ? block.kc : 1),
                        row = pto_staged_row_bytes_(
                            method, stages ? (ptrdiff_t)pto_min_(block.kc, p->a.cols + 1) : 1);
        if (left >= enough * row || block.kc == PTO_QUANT_BLOCK) {
            const bool needs_room = stages || p->a.cols % PTO_GROUP_OF_(method);
            block.mc = needs_room ? (ptrdiff_t)pto_min_(PTO_MC_, left / row) : PTO_MC_;
            block.mc = packs ? block.mc : (ptrdiff_t)pto_min_(block.mc, PTO_MC_IN_PLACE_);
            break;
        }
    }
    block.mc = pto_even_block_((ptrdiff_t)p->d.rows, block.mc, block.mc < 36 ? 6 : 12);
    block.kc = pto_even_block_((ptrdiff_t)p->a.cols, block.kc, PTO_QUANT_BLOCK);
    return block;
}

/* The memory of a panel of b, as `runs` of `bytes`. */
typedef struct {
    const char *data;
    ptrdiff_t stride_bytes, runs, bytes;
} pto_runs_;

PTO_INLINE_ pto_runs_ pto_runs_of_panel_(int method, const pto_product_ *p, ptrdiff_t k,
                                         ptrdiff_t col, ptrdiff_t kc)
{
    pto_runs_ panel = {p->b.data, 0, 0, 0};
    if (p->b.kind & PTO_BOXED || k >= p->a.cols || col >= p->d.cols)
        return panel;
    const ptrdiff_t rows = PTO_B_ROW_(method, (ptrdiff_t)pto_min_(kc, p->a.cols - k));
    const bool along_k = p->b.kind & PTO_COL_MAJOR;
    panel.data = pto_address_(&p->b, PTO_B_ROW_(method, k), col);
    panel.stride_bytes = along_k ? p->b.col_stride_bytes : p->b.row_stride_bytes;
    panel.runs = along_k ? PTO_NR_(method) : rows;
    panel.bytes = (along_k ? rows : PTO_NR_(method)) * PTO_B_SIZE_(method);
    if (PTO_VEC_BYTES_ == 16 && !along_k && panel.bytes < PTO_LINE_BYTES_) {
        /* Several panels share a line, so the first of them asks for the last one's end. */
        panel.runs = col * PTO_B_SIZE_(method) % PTO_LINE_BYTES_ ? 0 : panel.runs;
        panel.data += pto_min_(PTO_LINE_BYTES_, (p->d.cols - col) * PTO_B_SIZE_(method)) - 1;
        panel.bytes = 1;
    }
    return panel;
}

/* Multiplies a packed panel in slices of rows. Before each, it prefetches the slice's sums and a
 * share of the next panel. s is moved and put back, as a copy would wait for the last sums' stores.
 */
PTO_INLINE_ void pto_multiply_packed_(pto_gemm_panel_ *s, pto_runs_ next, ptrdiff_t mr,
                                      pto_panel_function_ *panels)
{
    const ptrdiff_t rows = s->rows,
                    slice = mr * (ptrdiff_t)pto_clamp_(1, rows / ((mr == 4 ? 3 : 6) * mr), 4);
    const ptrdiff_t share = next.runs * slice / rows + 1;
    for (ptrdiff_t row = 0, run = 0; row < rows; row += s->rows) {
        s->rows = rows - row < slice + 4 ? rows - row : slice;
        for (ptrdiff_t n = 0; n < share && run < next.runs; n++, run++)
            for (ptrdiff_t at = 0; at < next.bytes + PTO_LINE_BYTES_ - 1; at += PTO_LINE_BYTES_)
                pto_prefetch_at_(next.data,
                                 run * next.stride_bytes + (ptrdiff_t)pto_min_(at, next.bytes - 1));
        for (ptrdiff_t r = 0; r < s->rows; r++)
            for (ptrdiff_t at = 0; at < PTO_NR_VECTORS_ * (ptrdiff_t)PTO_VEC_BYTES_;
                 at += PTO_LINE_BYTES_)
                pto_prefetch_at_(s->d, r * s->d_row + at);
        panels(s);
        pto_move_down_(s, row + s->rows < rows ? s->rows : -row);
    }
    s->rows = rows;
}

typedef void pto_in_place_function_(bool in_rows, const pto_gemm_panel_ *);

/* Adds `depth` of K, from k, to the block of the result at (row, first). */
PTO_INLINE_ void pto_multiply_block_(int method, const pto_product_ *p,
                                     const pto_factor_scales_ *scales, char *scratch,
                                     pto_gemm_blocks_ block, ptrdiff_t row, ptrdiff_t first,
                                     ptrdiff_t k, ptrdiff_t depth, pto_panel_function_ *panels,
                                     pto_in_place_function_ *in_place)
{
    const bool packs = !pto_reads_b_in_place_(method, p) || depth % PTO_GROUP_OF_(method);
    const bool in_pairs = pto_suits_mmla_(method, p) &&
                          (method & PTO_WITH_SCALES_ || depth % PTO_MMLA_K_UNIT_(method) == 0);
    const ptrdiff_t end = (ptrdiff_t)pto_min_(first + block.nc, p->d.cols), nr = PTO_NR_(method);
    char *const packed = scratch + (pto_packs_by_pieces_(method, p) ? PTO_PIECE_BYTES_ : 0);
    pto_gemm_panel_ s = pto_result_panel_(p, row, first, pto_min_(block.mc, p->d.rows - row), 0, k);
    char *const staged = packed + (packs ? pto_packed_bytes_(method, depth) : 0);
    pto_stage_a_(method, &s, staged, p, scales, row, k, depth);
    if (in_pairs) {
        pto_pair_a_(method, staged, &s);
        panels = pto_mmla_panel_of_(method);
    }
    s.b = packed;
    s.b_group = PTO_PACKED_ROW_BYTES_(method);
    for (ptrdiff_t col = first; col < end;) {
        s.cols = packs ? (ptrdiff_t)pto_min_(nr, end - col) : end - col;
        if (in_pairs)
            pto_pack_b_in_pairs_(method, packed, scratch, p, scales, &s, k, col, depth);
        else if (packs)
            pto_pack_b_(method, packed, scratch, p, scales, k, col, depth, s.cols);
        else
            pto_read_b_in_place_(method, &s, &p->b, k, col);
        if (!packs) {
            in_place(pto_k_group_(&p->b) == 1, &s);
        } else if (block.prefetches) {
            /* The next panel is in this block, or in the next along K, or in the next along N. */
            const bool last_col = col + nr >= end, last_k = k + depth == p->a.cols;
            const ptrdiff_t next_k = !last_col ? k : last_k ? 0 : k + depth;
            const ptrdiff_t next_col = !last_col || last_k ? col + nr : first;
            pto_multiply_packed_(&s, pto_runs_of_panel_(method, p, next_k, next_col, block.kc),
                                 PTO_SUMS_BLOCKS_(method) ? 4 : 6, panels);
        } else {
            panels(&s);
        }
        col += s.cols;
        s.d += s.cols * PTO_SUM_BYTES_(method);
        s.c += s.cols * PTO_SUM_BYTES_(method);
    }
}

/* `panels` multiplies a packed panel. `in_place` is null for a method that always packs. */
PTO_INLINE_ void pto_multiply_blocked_(int method, const pto_product_ *p,
                                       const pto_factor_scales_ *scales,
                                       pto_panel_function_ *panels,
                                       pto_in_place_function_ *in_place)
{
    pto_vec_ scratch[PTO_SCRATCH_BYTES_ / PTO_VEC_BYTES_];
    const pto_gemm_blocks_ block = pto_choose_gemm_blocks_(method, p);
    const bool in_pairs = pto_suits_mmla_(method, p);
    for (ptrdiff_t col = 0; col < p->d.cols; col += block.nc)
        for (ptrdiff_t row = 0; row < p->d.rows; row += block.mc) {
            ptrdiff_t k = 0;
            do {
                /* A last, partial unit of K is packed by itself, and padded with zeros. */
                ptrdiff_t depth = (ptrdiff_t)pto_min_(block.kc, p->a.cols - k);
                const ptrdiff_t unit = in_pairs ? PTO_MMLA_K_UNIT_(method) : PTO_K_UNIT_(method);
                depth -= depth > unit ? depth % unit : 0;
                pto_multiply_block_(method, p, scales, (char *)scratch, block, row, col, k, depth,
                                    panels, in_place);
                k += depth;
            } while (k < p->a.cols);
        }
}

#endif
