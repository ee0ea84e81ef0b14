/* Includes PTO_BODY_ once per dtype that matrices are multiplied in. */
#define PTO_FLOATING_ 0
#define PTO_DT_ i8_
#include PTO_BODY_
#undef PTO_DT_
#undef PTO_FLOATING_
#include "each_float.h"
