/* A shuffle of two vectors, from a back end's pto_lookup_, which gives 0 for an index past its
 * table. */
#ifndef PTO_SIMD_COMMON_LOOKUP_H_
#define PTO_SIMD_COMMON_LOOKUP_H_

PTO_INLINE_ pto_vec_ pto_shuffle2_(pto_vec_ low, pto_vec_ high, pto_vec_ index, ptrdiff_t size)
{
    (void)size;
    return pto_lookup_(low, index) | pto_lookup_(high, index - PTO_VEC_BYTES_);
}

#endif
