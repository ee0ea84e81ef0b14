#ifndef PTO_TSTORE_FP_H_
#define PTO_TSTORE_FP_H_

#include "core.h"
#include "ops/rescale.h"

/** pto_tstore_fp(memory, &layout, &a, &fp, ..., i, j): store an accumulator, scaled and narrowed.
 *
 *      memory[...][i + r][j + c] = a[r][c] * fp[0][c]
 *
 *  As pto_tstore, with the dtypes and the rounding of pto_tmov_fp.
 */
#define pto_tstore_fp(memory, layout, a, fp, ...)                                                  \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_MEMORY_("pto_tstore_fp", memory);                                      \
        PTO_ASSERT_RESCALE_("pto_tstore_fp", #memory, PTO_DTYPE_AT_(PTO_GLOBAL, memory), a, fp,    \
                            a);                                                                    \
        PTO_ASSERT_COORDINATES_("pto_tstore_fp", #__VA_ARGS__, __VA_ARGS__);                       \
        PTO_RUN_(pto_tstore_fp_(PTO_SITE_("pto_tstore_fp"), PTO_IN_GLOBAL_(memory),                \
                                (int)PTO_DTYPE_AT_(PTO_GLOBAL, memory), layout, PTO_TYPED_(a),     \
                                PTO_OPERAND_(fp), PTO_POINT_(__VA_ARGS__)));                       \
    } while (0)

#endif
