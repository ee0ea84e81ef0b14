/* NEON's dot products; see simd/dot.h. They are in assembly, as the builtins of gcc and clang
 * differ. */
#ifndef PTO_SIMD_NEON_DOT_H_
#define PTO_SIMD_NEON_DOT_H_

#define PTO_NEON_DOT_(instruction, lanes, sum, a, b)                                               \
    __asm__(instruction " %0.4s, %1." lanes ", %2." lanes : "+w"(sum) : "w"(a), "w"(b))

/* The forms by element take the word in lane 0 of a, which a plain load can fetch. Copying it to
 * each lane would take a slot of the multipliers. */
#define PTO_NEON_DOT_BY_WORD_(instruction, lanes, word, sum, a, b)                                 \
    __asm__(instruction " %0.4s, %2." lanes ", %1." word "[0]" : "+w"(sum) : "w"((a)[0]), "w"(b))

#define PTO_NATIVE_DOT_16_(sum, a, b)                                                              \
    do {                                                                                           \
        pto_reg_u32_ low_, high_;                                                                  \
        __asm__(                                                                                   \
            "smull %0.4s, %2.4h, %3.4h\n\tsmull2 %1.4s, %2.8h, %3.8h\n\taddp %0.4s, %0.4s, %1.4s"  \
            : "=&w"(low_), "=&w"(high_)                                                            \
            : "w"(a), "w"(b));                                                                     \
        (sum) += low_;                                                                             \
    } while (0)

/* All rows of a share the shuffle of b. */
#define PTO_NATIVE_DOT_16_BY_WORD_(sum, a, b)                                                      \
    __asm__("smlal %0.4s, %2.4h, %1.h[0]\n\tsmlal2 %0.4s, %2.8h, %1.h[1]"                          \
            : "+&w"(sum)                                                                           \
            : "x"((a)[0]), "w"(PTO_SHUFFLE_(pto_vec_16_, b, b, 0, 2, 4, 6, 1, 3, 5, 7)))

#ifdef __ARM_FEATURE_DOTPROD
#define PTO_DOT_8_BIAS_ 0
#define PTO_NATIVE_DOT_8_(sum, a, b) PTO_NEON_DOT_("sdot", "16b", sum, a, b)
#define PTO_NATIVE_DOT_8_BY_WORD_(sum, a, b) PTO_NEON_DOT_BY_WORD_("sdot", "16b", "4b", sum, a, b)

#ifdef __ARM_FEATURE_MATMUL_INT8
#define PTO_DOT_U8_BIAS_ 0
#define PTO_NATIVE_DOT_U8_(sum, a, b) PTO_NEON_DOT_("usdot", "16b", sum, a, b)
#define PTO_NATIVE_DOT_U8_BY_WORD_(sum, a, b) PTO_NEON_DOT_BY_WORD_("sudot", "16b", "4b", sum, a, b)
#define PTO_NATIVE_MMLA_8_(sum, a, b) PTO_NEON_DOT_("smmla", "16b", sum, a, b)
#define PTO_NATIVE_MMLA_U8_(sum, a, b) PTO_NEON_DOT_("usmmla", "16b", sum, a, b)
#else
#define PTO_DOT_U8_BIAS_ 128
#define PTO_NATIVE_DOT_U8_(sum, a, b) PTO_NEON_DOT_("udot", "16b", sum, a, b)
#define PTO_NATIVE_DOT_U8_BY_WORD_(sum, a, b) PTO_NEON_DOT_BY_WORD_("udot", "16b", "4b", sum, a, b)
#endif
#endif

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
#define PTO_NATIVE_DOT_BF16_(sum, a, b) PTO_NEON_DOT_("bfdot", "8h", sum, a, b)
#define PTO_NATIVE_DOT_BF16_BY_WORD_(sum, a, b)                                                    \
    PTO_NEON_DOT_BY_WORD_("bfdot", "8h", "2h", sum, a, b)
#define PTO_NATIVE_MMLA_BF16_(sum, a, b) PTO_NEON_DOT_("bfmmla", "8h", sum, a, b)
#endif

#define PTO_NATIVE_LOAD_SPLAT_128_ pto_load_vec_

#endif
