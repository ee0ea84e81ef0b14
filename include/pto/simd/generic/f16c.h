/* f16 conversion for x86-64 with no -march. In software it makes an op on f16 twenty times as slow
 * as on f32, and nearly every x86-64 has F16C, so this asks the CPU. The answer is a bit that the
 * compiler's support library sets at start-up. Both ways give the same numbers. */
#ifndef PTO_SIMD_GENERIC_F16C_H_
#define PTO_SIMD_GENERIC_F16C_H_

/* Older compilers cannot ask for F16C, but every CPU with FMA has it. */
#define PTO_CPU_HAS_F16C_ __builtin_expect(__builtin_cpu_supports("fma") != 0, 1)

/* The assembly is volatile, so that it is not moved ahead of the test. Its 128-bit forms mix with
 * SSE at no cost. */

PTO_INLINE_ pto_floats_ pto_widen_f16_(pto_halves_ v)
{
    if (!PTO_CPU_HAS_F16C_)
        return pto_soft_widen_f16_(v);
    pto_floats_ wide;
    __asm__ volatile("vcvtph2ps {%1, %0|%0, %1}"
                     : "=x"(wide)
                     : "x"(((PTO_VECTOR_OF_(double, 8))v)[0]));
    return wide;
}

PTO_INLINE_ pto_halves_ pto_narrow_f16_(pto_floats_ v)
{
    if (!PTO_CPU_HAS_F16C_)
        return pto_soft_narrow_f16_(v);
    pto_vec_ narrow;
    __asm__ volatile("vcvtps2ph {%2, %1, %0|%0, %1, %2}" : "=x"(narrow) : "x"(v), "i"(0));
    return pto_half_of_(narrow, 0);
}

#endif
