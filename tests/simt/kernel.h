/* The form of every test kernel. */
#ifndef TESTS_SIMT_KERNEL_H
#define TESTS_SIMT_KERNEL_H

#include <pto/pto.h>

#define KERNEL(name)                                                                               \
    PTO_KERNEL void name(PTO_GLOBAL uint8_t *out, PTO_GLOBAL const uint8_t *in, int64_t m,         \
                         int64_t n)
#define OUT(dt) ((PTO_GLOBAL pto_##dt *)(PTO_GLOBAL void *)out)
#define IN(dt) ((PTO_GLOBAL const pto_##dt *)(PTO_GLOBAL const void *)in)

#endif
