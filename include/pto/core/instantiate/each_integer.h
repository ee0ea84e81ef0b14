/* Includes PTO_BODY_ once per integer dtype. */
#include "integers.inc"
#undef PTO_BODY_
