/* Includes PTO_BODY_ once per float dtype. */
#include "halves.inc"
#include "reals.inc"
#undef PTO_BODY_
