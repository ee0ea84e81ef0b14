/* Running sums along rows. On a GPU each worker takes whole rows. */
#ifndef PTO_KERNEL_CUMSUM_H_
#define PTO_KERNEL_CUMSUM_H_

#include "../simd/scan.h"
#include "elementwise/job.h"
#include "math/sum.h"

/* In registers. Each result adds the sum within its block to the compensated sum of those before.
 */
#define PTO_CUMSUM_BLOCK_ 16

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/cumsum.inc"
#include "../core/instantiate/each_float.h"
PTO_WARNINGS_ON_

#endif
