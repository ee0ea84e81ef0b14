/* The one-byte dtypes that are only for storage: fp8, and pairs of 4-bit values. */
#ifndef PTO_CORE_NARROW_H_
#define PTO_CORE_NARROW_H_

#include "half.h"

struct pto_e4m3 {
    uint8_t bits;
};

struct pto_e5m2 {
    uint8_t bits;
};

/* The first value of a pair is in the low four bits. */
struct pto_e2m1x2 {
    uint8_t bits;
};

/* Two's complement, from -8 to 7. */
struct pto_i4x2 {
    uint8_t bits;
};

#endif
