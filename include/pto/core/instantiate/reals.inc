/* Includes PTO_BODY_ for each dtype of class REAL. */
#define PTO_DT_ f32_
#include "one.inc"
#if PTO_HAS_F64_
#define PTO_DT_ f64_
#include "one.inc"
#endif
