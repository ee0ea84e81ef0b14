/* The targets of x86-64; see targets.h. __builtin_cpu_supports lacks several of their features in
 * the older compilers, and needs a support library that clang-cl does not link. */
#ifndef PTO_CORE_DISPATCH_X86_H_
#define PTO_CORE_DISPATCH_X86_H_

#define PTO_X86_V3_ 0x01
#define PTO_X86_AVX_VNNI_ 0x02
#define PTO_X86_V4_ 0x04
#define PTO_X86_AVX512_VNNI_ 0x08
#define PTO_X86_AVX512_VBMI_ 0x10
#define PTO_X86_AVX512_BF16_ 0x20

#define PTO_TARGETS_(X) X(baseline) X(avx2) X(avx2_vnni) X(avx512) X(avx512_vnni) X(avx512_bf16)
#define PTO_NEEDS_avx2_ PTO_X86_V3_
#define PTO_NEEDS_avx2_vnni_ (PTO_NEEDS_avx2_ | PTO_X86_AVX_VNNI_)
#define PTO_NEEDS_avx512_ (PTO_NEEDS_avx2_ | PTO_X86_V4_)
#define PTO_NEEDS_avx512_vnni_ (PTO_NEEDS_avx512_ | PTO_X86_AVX512_VNNI_)
#define PTO_NEEDS_avx512_bf16_                                                                     \
    (PTO_NEEDS_avx512_vnni_ | PTO_X86_AVX512_VBMI_ | PTO_X86_AVX512_BF16_)

enum {
    PTO_COMPILED_FEATURES_ = 0
#if defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
                             | PTO_X86_V3_
#endif
#ifdef __AVXVNNI__
                             | PTO_X86_AVX_VNNI_
#endif
#ifdef __AVX512F__
                             | PTO_X86_V4_
#endif
#ifdef __AVX512VNNI__
                             | PTO_X86_AVX512_VNNI_
#endif
#ifdef __AVX512VBMI__
                             | PTO_X86_AVX512_VBMI_
#endif
#ifdef __AVX512BF16__
                             | PTO_X86_AVX512_BF16_
#endif
#if defined(__SSE4A__) || defined(__GFNI__) || defined(__AVX512VBMI2__)
                             | PTO_OTHER_FEATURE_
#endif
};

/* CPUID's words of features, and XCR0, which says what registers the OS saves. */
typedef struct {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, leaf7_1_eax, extended_ecx, xcr0;
} pto_cpuid_words_;

PTO_INLINE_ bool pto_has_bits_(uint32_t word, uint32_t bits)
{
    return (word & bits) == bits;
}

/* The levels v3 and v4 are those of the x86-64 psABI. */
PTO_INLINE_ unsigned pto_features_in_(pto_cpuid_words_ cpu)
{
    const uint32_t sse3 = 1U << 0, ssse3 = 1U << 9, fma3 = 1U << 12, cx16 = 1U << 13,
                   sse4 = 3U << 19, movbe = 1U << 22, popcnt = 1U << 23, avx = 1U << 28,
                   f16c = 1U << 29;
    const uint32_t bmi1 = 1U << 3, avx2 = 1U << 5, bmi2 = 1U << 8, avx512f = 1U << 16,
                   avx512dq = 1U << 17, avx512cd = 1U << 28, avx512bw = 1U << 30,
                   avx512vl = 1U << 31;
    const uint32_t lahf = 1U << 0, lzcnt = 1U << 5, saves_ymm = 0x06, saves_zmm = 0xe6;
    const bool v3 = pto_has_bits_(cpu.leaf1_ecx, sse3 | ssse3 | fma3 | cx16 | sse4 | movbe |
                                                     popcnt | avx | f16c) &&
                    pto_has_bits_(cpu.leaf7_ebx, bmi1 | avx2 | bmi2) &&
                    pto_has_bits_(cpu.extended_ecx, lahf | lzcnt) &&
                    pto_has_bits_(cpu.xcr0, saves_ymm);
    const bool v4 =
        pto_has_bits_(cpu.leaf7_ebx, avx512f | avx512dq | avx512cd | avx512bw | avx512vl) &&
        pto_has_bits_(cpu.xcr0, saves_zmm);
    return (v3 ? PTO_X86_V3_ : 0U) | (v4 ? PTO_X86_V4_ : 0U) |
           (cpu.leaf7_ecx >> 1 & 1 ? PTO_X86_AVX512_VBMI_ : 0U) |
           (cpu.leaf7_ecx >> 11 & 1 ? PTO_X86_AVX512_VNNI_ : 0U) |
           (cpu.leaf7_1_eax >> 4 & 1 ? PTO_X86_AVX_VNNI_ : 0U) |
           (cpu.leaf7_1_eax >> 5 & 1 ? PTO_X86_AVX512_BF16_ : 0U);
}

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} pto_cpuid_leaf_;

/* Not <cpuid.h>, whose macros clash with Windows' <intrin.h>. */
PTO_INLINE_ pto_cpuid_leaf_ pto_cpuid_(uint32_t leaf, uint32_t subleaf)
{
    pto_cpuid_leaf_ r;
    __asm__ volatile("cpuid"
                     : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx)
                     : "a"(leaf), "c"(subleaf));
    return r;
}

PTO_NOINLINE_ unsigned pto_cpu_features_(void)
{
    const uint32_t osxsave = 1U << 27; /* without it, xgetbv faults */
    pto_cpuid_words_ cpu = {pto_cpuid_(1, 0).ecx, 0, 0, 0, pto_cpuid_(0x80000001, 0).ecx, 0};
    if (pto_cpuid_(0, 0).eax < 7 || !(cpu.leaf1_ecx & osxsave))
        return 0;
    const pto_cpuid_leaf_ leaf7 = pto_cpuid_(7, 0);
    cpu.leaf7_ebx = leaf7.ebx;
    cpu.leaf7_ecx = leaf7.ecx;
    cpu.leaf7_1_eax = leaf7.eax >= 1 ? pto_cpuid_(7, 1).eax : 0;
    __asm__ volatile("xgetbv" : "=a"(cpu.xcr0) : "c"(0) : "edx");
    return pto_features_in_(cpu);
}

#endif
