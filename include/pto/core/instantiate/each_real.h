/* Includes PTO_BODY_ for f32 and f64. */
#include "reals.inc"
#undef PTO_BODY_
