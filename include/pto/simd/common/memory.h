/* Loads and stores of untyped vectors, at any alignment. */
#ifndef PTO_SIMD_COMMON_MEMORY_H_
#define PTO_SIMD_COMMON_MEMORY_H_

#include "types.h"

PTO_WARNINGS_OFF_

/* Without masks a partial access is long, so a debug build has one copy of each. */

PTO_NOINLINE_ pto_vec_ pto_call_load_partial_(const char *p, ptrdiff_t bytes)
{
    return pto_load_partial_(p, bytes);
}

PTO_NOINLINE_ void pto_call_store_partial_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    pto_store_partial_(p, v, bytes);
}

/* `bytes` is from 1 to PTO_VEC_BYTES_. No byte past it is touched; missing lanes load as 0. */
PTO_INLINE_ pto_vec_ pto_load_bytes_(const char *p, ptrdiff_t bytes)
{
    return bytes == PTO_VEC_BYTES_ ? PTO_READ_UNALIGNED_(pto_vec_, p)
           : PTO_INLINES_LOOPS_    ? pto_load_partial_(p, bytes)
                                   : pto_call_load_partial_(p, bytes);
}

PTO_INLINE_ void pto_store_bytes_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    if (bytes == PTO_VEC_BYTES_)
        PTO_WRITE_UNALIGNED_(pto_vec_, p) = v;
    else if (PTO_INLINES_LOOPS_)
        pto_store_partial_(p, v, bytes);
    else
        pto_call_store_partial_(p, v, bytes);
}

PTO_INLINE_ pto_vec_ pto_load_vec_(const char *p)
{
    return PTO_READ_UNALIGNED_(pto_vec_, p);
}

PTO_INLINE_ void pto_store_vec_(char *p, pto_vec_ v)
{
    PTO_WRITE_UNALIGNED_(pto_vec_, p) = v;
}

PTO_WARNINGS_ON_

#endif
