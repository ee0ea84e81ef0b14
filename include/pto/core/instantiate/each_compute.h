/* Includes PTO_BODY_ once per dtype that registers hold: the integers, f32 and f64. */
#include "integers.inc"
#include "reals.inc"
#undef PTO_BODY_
