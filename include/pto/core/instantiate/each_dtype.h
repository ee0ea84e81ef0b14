/* Includes PTO_BODY_ once per dtype that has arithmetic. */
#include "halves.inc"
#include "integers.inc"
#include "reals.inc"
#undef PTO_BODY_
