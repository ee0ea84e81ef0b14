/* The exponential of a difference. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_EXPDIF_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_EXPDIF_H_

#include "../../../ops/broadcast.h"
#include "../../math/exp.h"

#define PTO_BODY_ "../../kernel/elementwise/family/expdif.inc"
#include "../../../core/instantiate/each_real.h"

#define PTO_FAMILY_ pto_map_expdif_
#define PTO_LONG_FORMULA_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FAMILY_

#endif
