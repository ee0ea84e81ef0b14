/* What loop.inc needs. A family is a set of elementwise ops that share one formula, and its header
 * in family/ instantiates loop.inc with these defined:
 *
 *   PTO_FAMILY_                the start of its functions' names
 *   PTO_FORMULA_(op, x, y, z)  the result's register, from those of the sources
 *   PTO_LONG_FORMULA_          1 if all calls are to share one loop, 0 if each inlines its own
 */
#ifndef PTO_KERNEL_ELEMENTWISE_LOOP_H_
#define PTO_KERNEL_ELEMENTWISE_LOOP_H_

#include "job.h"

#if PTO_CUDA_
#include "../simt/elementwise.h"
#endif

#define pto_family_(part) PTO_PASTE_(PTO_PASTE_(PTO_FAMILY_, part), PTO_DT_)

#define PTO_EVALUATE_(fetch, op, job, held, row, col, count)                                       \
    PTO_FORMULA_(op, fetch(&(job)->x, (held)[0], row, col, count),                                 \
                 fetch(&(job)->y, (held)[1], row, col, count),                                     \
                 fetch(&(job)->z, (held)[2], row, col, count))

#if !PTO_ONE_LANE_
#define pto_fetch_lower_(...) pto_fetch_bf16_pairs_(false, __VA_ARGS__)
#define pto_fetch_upper_(...) pto_fetch_bf16_pairs_(true, __VA_ARGS__)

PTO_INLINE_ pto_reg_f32_ pto_fetch_bf16_pairs_(bool upper, const pto_source_ *s, pto_reg_f32_ held,
                                               ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    return s->form == PTO_PER_ELEMENT_
               ? pto_load_bf16_pairs_(upper, s->data + (row * s->row_stride_bytes + col * 2), count)
               : held;
}
#endif

#define PTO_BODY_ "../../kernel/elementwise/sources.inc"
#include "../../core/instantiate/each_dtype.h"

#endif
