/* Includes PTO_BODY_ once per dtype that is computed in: all but the halves. */
#include "integers.inc"
#include "reals.inc"
#undef PTO_BODY_
