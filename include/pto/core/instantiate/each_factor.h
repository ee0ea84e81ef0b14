/* Includes PTO_BODY_ once per dtype that matrices are multiplied in. */
#define PTO_DT_ i8_
#include "one.inc"

#include "each_float.h"
