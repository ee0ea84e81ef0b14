/* Typed registers. They are not in select.h, so that ops which only move data do not parse them.
 *
 * Lane functions are written once, with C's operators, for vectors and for scalars. A comparison
 * gives a mask, which & and | combine; only select and the functions of cross_lane.h may read one.
 */
#ifndef PTO_SIMD_LANES_H_
#define PTO_SIMD_LANES_H_

#include "select.h"

#if PTO_SIMT_ || defined(PTO_NO_VECTOR_UNIT_)
#define PTO_ONE_LANE_ 1
#include "scalar/lanes.h"
#else
#define PTO_ONE_LANE_ 0
#include "common/lanes.h"
#endif

/* `dtype` is f16, bf16 or f32. */
PTO_INLINE_ pto_reg_f32_ pto_load_as_f32_(int dtype, PTO_LOCAL const char *p, ptrdiff_t count)
{
    return dtype == pto_id_f16_    ? pto_load_f16_(p, count)
           : dtype == pto_id_bf16_ ? pto_load_bf16_(p, count)
                                   : pto_load_f32_(p, count);
}

#define PTO_AT_LEAST_(least, v) pto_compute_(minmax)(true, least, v)
#define PTO_AT_MOST_(most, v) pto_compute_(minmax)(false, most, v)

#endif
