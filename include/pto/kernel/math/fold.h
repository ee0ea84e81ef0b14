/* What the reductions of every back end share: folding registers, and storing the results. */
#ifndef PTO_KERNEL_MATH_FOLD_H_
#define PTO_KERNEL_MATH_FOLD_H_

#include "../../core/operand.h"
#include "../../simd/cross_lane.h"
#include "arithmetic.h"
#include "sum.h"

enum {
    PTO_SUM_OF_,
    PTO_PRODUCT_OF_,
    PTO_MAX_OF_,
    PTO_MIN_OF_,
    PTO_MAX_OF_NUMBERS_ /* may drop a NaN */
};

/* Where a fold's results go. */
typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t stride_bytes, size;
} pto_results_;

PTO_INLINE_ pto_results_ pto_results_in_(const pto_operand_ *dst, bool per_row)
{
    const pto_results_ results = {dst->data, per_row ? dst->row_stride_bytes : dst->size,
                                  dst->size};
    return results;
}

/* Calls function(fold, ...) with a constant for `fold`. */
#define PTO_BY_FOLD_(function, fold, ...)                                                          \
    ((fold) == PTO_SUM_OF_       ? function(PTO_SUM_OF_, __VA_ARGS__)                              \
     : (fold) == PTO_PRODUCT_OF_ ? function(PTO_PRODUCT_OF_, __VA_ARGS__)                          \
     : (fold) == PTO_MAX_OF_     ? function(PTO_MAX_OF_, __VA_ARGS__)                              \
                                 : function(PTO_MIN_OF_, __VA_ARGS__))

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/math/fold.inc"
#include "../../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

#endif
