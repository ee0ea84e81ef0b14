/* Ops that pick each element from x or y by a rule, or that count from y. They do no arithmetic on
 * a dtype, so there is one loop per element width. */
#ifndef PTO_KERNEL_ELEMENTWISE_SELECT_H_
#define PTO_KERNEL_ELEMENTWISE_SELECT_H_

#include "job.h"
#include "mask.h"

#if PTO_CUDA_
#include "../simt/elementwise.h"
#endif

enum {
    PTO_TAKE_Y_,         /* texpands, trowexpand */
    PTO_BY_MASK_,        /* tsel: x where the mask z is set */
    PTO_BELOW_DIAGONAL_, /* ttri, tmask_tri: x inside the triangle */
    PTO_ABOVE_DIAGONAL_,
    PTO_WITHIN_SOURCE_, /* tfillpad: x inside its valid region */
    PTO_COUNT_UP_,      /* tci */
    PTO_COUNT_DOWN_
};

typedef struct {
    int op;
    int64_t rows, cols; /* the source's region; for a triangle, cols is the diagonal */
} pto_select_rule_;

#define PTO_BODY_ "../../kernel/elementwise/select.inc"
#include "../../core/instantiate/each_width.h"

#endif
