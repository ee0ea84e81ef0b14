/* Includes PTO_BODY_ for each dtype of class HALF. */
#define PTO_DT_ f16_
#include "one.inc"
#define PTO_IS_BF16_
#define PTO_DT_ bf16_
#include "one.inc"
#undef PTO_IS_BF16_
