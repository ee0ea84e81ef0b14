/* The loop of pto_tcos. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_COS_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_COS_H_

#include "../../math/trig.h"
#include "../loop.h"

#define PTO_FAMILY_ pto_map_cos_
#define PTO_FORMULA_(op, x, y, z) pto_compute_(cos)(x)
#define PTO_LONG_FORMULA_ 1
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
