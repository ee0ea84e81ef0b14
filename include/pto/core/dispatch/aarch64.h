/* The targets of AArch64; see targets.h. Only the OS can say what a program may use. */
#ifndef PTO_CORE_DISPATCH_AARCH64_H_
#define PTO_CORE_DISPATCH_AARCH64_H_

#define PTO_ARM_DOTPROD_ 0x01 /* with Armv8.2, which every CPU that has it implements */
#define PTO_ARM_I8MM_ 0x02
#define PTO_ARM_BF16_ 0x04

#define PTO_TARGETS_(X) X(baseline) X(dotprod) X(i8mm) X(bf16)
#define PTO_NEEDS_dotprod_ PTO_ARM_DOTPROD_
#define PTO_NEEDS_i8mm_ (PTO_NEEDS_dotprod_ | PTO_ARM_I8MM_)
#define PTO_NEEDS_bf16_ (PTO_NEEDS_i8mm_ | PTO_ARM_BF16_)

enum {
    PTO_COMPILED_FEATURES_ = 0
#ifdef __ARM_FEATURE_DOTPROD
                             | PTO_ARM_DOTPROD_
#endif
#ifdef __ARM_FEATURE_MATMUL_INT8
                             | PTO_ARM_I8MM_
#endif
#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
                             | PTO_ARM_BF16_
#endif
#ifdef __ARM_FEATURE_SVE
                             | PTO_OTHER_FEATURE_
#endif
};

PTO_INLINE_ unsigned pto_arm_features_(bool dotprod, bool i8mm, bool bf16)
{
    return (dotprod ? PTO_ARM_DOTPROD_ : 0U) | (i8mm ? PTO_ARM_I8MM_ : 0U) |
           (bf16 ? PTO_ARM_BF16_ : 0U);
}

#if __STDC_HOSTED__ && defined(__linux__)
#include <sys/auxv.h>

/* The bits are HWCAP_ASIMDDP, HWCAP2_I8MM and HWCAP2_BF16, which older C libraries do not name. */
PTO_INLINE_ unsigned pto_cpu_features_(void)
{
    const unsigned long first = getauxval(AT_HWCAP), second = getauxval(AT_HWCAP2);
    return pto_arm_features_(first >> 20 & 1, second >> 13 & 1, second >> 14 & 1);
}

#elif __STDC_HOSTED__ && defined(__APPLE__)
#include <sys/sysctl.h>

PTO_INLINE_ bool pto_sysctl_is_set_(const char *name)
{
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value;
}

PTO_INLINE_ unsigned pto_cpu_features_(void)
{
    return pto_arm_features_(pto_sysctl_is_set_("hw.optional.arm.FEAT_DotProd"),
                             pto_sysctl_is_set_("hw.optional.arm.FEAT_I8MM"),
                             pto_sysctl_is_set_("hw.optional.arm.FEAT_BF16"));
}

#elif __STDC_HOSTED__ && defined(_WIN32)

/* Declared here, to keep the macros of <windows.h> out of the program. */
#ifdef __cplusplus
extern "C"
#endif
    __declspec(dllimport) int IsProcessorFeaturePresent(unsigned long feature);

PTO_INLINE_ unsigned pto_cpu_features_(void)
{
    enum { V82_DP = 43, V82_I8MM = 66, V86_BF16 = 68 }; /* PF_ARM_..._INSTRUCTIONS_AVAILABLE */
    return pto_arm_features_(IsProcessorFeaturePresent(V82_DP), IsProcessorFeaturePresent(V82_I8MM),
                             IsProcessorFeaturePresent(V86_BF16));
}

#else
#define pto_cpu_features_() 0U
#endif

#endif
