/* Vector types of PTO_VEC_BYTES_, and what is the same on every CPU.
 *
 * These are the compilers' own vectors. The intrinsics headers would give the same instructions
 * and take longer to parse than all of pto.
 */
#ifndef PTO_SIMD_COMMON_TYPES_H_
#define PTO_SIMD_COMMON_TYPES_H_

#include "../../core/dtype.h"

#define PTO_LINE_BYTES_ 64  /* of the cache */
#define PTO_L1_BYTES_ 40960 /* what is taken to fit the first-level cache */
/* Zen 4 runs a 64-byte instruction in two halves. Older compilers call it and Zen 5 znver3, and
 * only Zen 5 has VP2INTERSECT. */
#if PTO_VEC_BYTES_ == 64 && (defined(__znver3__) || defined(__znver4__)) &&                        \
    !defined(__AVX512VP2INTERSECT__)
#define PTO_DOUBLE_PUMPED_ 1
#else
#define PTO_DOUBLE_PUMPED_ 0
#endif

#define PTO_LINE_VECTORS_ (PTO_LINE_BYTES_ / PTO_VEC_BYTES_)

#define PTO_VECTOR_OF_(type, bytes) type __attribute__((vector_size(bytes)))

typedef PTO_VECTOR_OF_(uint8_t, PTO_VEC_BYTES_) pto_vec_, pto_vec_8_;
typedef PTO_VECTOR_OF_(uint16_t, PTO_VEC_BYTES_) pto_vec_16_;
typedef PTO_VECTOR_OF_(uint32_t, PTO_VEC_BYTES_) pto_vec_32_;
typedef PTO_VECTOR_OF_(uint64_t, PTO_VEC_BYTES_) pto_vec_64_;
typedef PTO_VECTOR_OF_(int32_t, PTO_VEC_BYTES_) pto_ints_;
typedef PTO_VECTOR_OF_(float, PTO_VEC_BYTES_) pto_floats_;
typedef PTO_VECTOR_OF_(uint16_t, PTO_VEC_BYTES_ / 2) pto_halves_; /* one per float lane */

/* The `type` at any address, as an lvalue. */
#define PTO_UNALIGNED_(type) pto_unaligned_##type
#define PTO_DEFINE_UNALIGNED_(type)                                                                \
    typedef struct __attribute__((packed, may_alias)) {                                            \
        type value;                                                                                \
    } PTO_UNALIGNED_(type)
#define PTO_READ_UNALIGNED_(type, address) (((const PTO_UNALIGNED_(type) *)(address))->value)
#define PTO_WRITE_UNALIGNED_(type, address) (((PTO_UNALIGNED_(type) *)(address))->value)

PTO_DEFINE_UNALIGNED_(pto_vec_);
PTO_DEFINE_UNALIGNED_(pto_halves_);

/* F(0, x), F(1, x), ... for each lane of a vector of `bits`-bit elements. */
#define PTO_EACH_LANE_(bits, F, x) PTO_NUMBERED_(PTO_LIST_, PTO_LANES_(bits))(F, x, 0)
#define PTO_LANES_(bits) PTO_NUMBERED_(PTO_LANES_OF_, bits)
#define PTO_NUMBERED_(stem, number) PTO_PASTE_(stem, PTO_PASTE_(number, _))
#define PTO_LIST_2_(F, x, n) F((n), x), F((n) + 1, x)
#define PTO_LIST_4_(F, x, n) PTO_LIST_2_(F, x, n), PTO_LIST_2_(F, x, (n) + 2)
#define PTO_LIST_8_(F, x, n) PTO_LIST_4_(F, x, n), PTO_LIST_4_(F, x, (n) + 4)
#define PTO_LIST_16_(F, x, n) PTO_LIST_8_(F, x, n), PTO_LIST_8_(F, x, (n) + 8)
#define PTO_LIST_32_(F, x, n) PTO_LIST_16_(F, x, n), PTO_LIST_16_(F, x, (n) + 16)
#define PTO_LIST_64_(F, x, n) PTO_LIST_32_(F, x, n), PTO_LIST_32_(F, x, (n) + 32)
#define PTO_LANE_PLUS_(lane, x) ((lane) + (x))

#if PTO_VEC_BYTES_ == 64
#define PTO_LANES_OF_8_ 64
#define PTO_LANES_OF_16_ 32
#define PTO_LANES_OF_32_ 16
#define PTO_LANES_OF_64_ 8
#elif PTO_VEC_BYTES_ == 32
#define PTO_LANES_OF_8_ 32
#define PTO_LANES_OF_16_ 16
#define PTO_LANES_OF_32_ 8
#define PTO_LANES_OF_64_ 4
#else
#define PTO_LANES_OF_8_ 16
#define PTO_LANES_OF_16_ 8
#define PTO_LANES_OF_32_ 4
#define PTO_LANES_OF_64_ 2
#endif

#if defined(__clang__) || __GNUC__ >= 12
#define PTO_HAS_SHUFFLEVECTOR_ 1
#else
#define PTO_HAS_SHUFFLEVECTOR_ 0
#endif

#if PTO_HAS_SHUFFLEVECTOR_
#define PTO_SHUFFLE_(type, a, b, ...) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define PTO_SHUFFLE_(type, a, b, ...)                                                              \
    __builtin_shuffle((type)(a), (type)(b), __extension__(type){__VA_ARGS__})
#endif

#define PTO_ZIP_LOW_(lane, count) ((lane) / 2 + (lane) % 2 * (count))
#define PTO_ZIP_HIGH_(lane, count) (PTO_ZIP_LOW_(lane, count) + (count) / 2)

typedef union {
    pto_vec_ whole;
    pto_halves_ half[2];
} pto_split_vec_;

PTO_INLINE_ pto_halves_ pto_half_of_(pto_vec_ v, int which)
{
#if PTO_HAS_SHUFFLEVECTOR_
    const pto_vec_16_ w = (pto_vec_16_)v;
    return which
               ? __builtin_shufflevector(w, w, PTO_EACH_LANE_(32, PTO_LANE_PLUS_, PTO_LANES_OF_32_))
               : __builtin_shufflevector(w, w, PTO_EACH_LANE_(32, PTO_LANE_PLUS_, 0));
#else
    const pto_split_vec_ split = {v};
    return split.half[which];
#endif
}

PTO_INLINE_ pto_vec_ pto_join_halves_(pto_halves_ low, pto_halves_ high)
{
#if PTO_HAS_SHUFFLEVECTOR_
    return (pto_vec_)__builtin_shufflevector(low, high, PTO_EACH_LANE_(16, PTO_LANE_PLUS_, 0));
#else
    pto_split_vec_ split;
    split.half[0] = low;
    split.half[1] = high;
    return split.whole;
#endif
}

#endif
