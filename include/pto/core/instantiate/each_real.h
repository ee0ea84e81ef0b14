/* Includes PTO_BODY_ once per real: f32 and f64. */
#include "reals.inc"
#undef PTO_BODY_
