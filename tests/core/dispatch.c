/* The choice among x86's targets, for CPUs that no emulator here can stand in for. */
#include <criterion/criterion.h>
#include <pto/core/dispatch/choose.h>

#ifdef __x86_64__

/* CPUID's words, as leaf 1 ECX, leaf 7 EBX and ECX, leaf 7.1 EAX and leaf 0x80000001 ECX; and XCR0.
 */
static const pto_cpuid_words_ ivy_bridge = {0x7fbae3ff, 0x00000281, 0, 0, 0x001, 0x07},
                              haswell = {0x7ffafbff, 0x000027ab, 0, 0, 0x021, 0x07},
                              knights_landing = {0x7ff8f3bf, 0x1c0d23ab, 0x1, 0, 0x121, 0xe7},
                              skylake_x = {0x7ffefbff, 0xd39ffffb, 0x18, 0, 0x121, 0x2ff},
                              cooper_lake = {0x7ffefbff, 0xd39ffffb, 0x818, 0x20, 0x121, 0x2ff},
                              ice_lake = {0x7ffefbff, 0xf3bfbfff, 0x40417f5e, 0, 0x121, 0x2e7},
                              alder_lake = {0x7ffafbff, 0x239ca7eb, 0x98c027ac, 0x10, 0x121, 0x207},
                              zen4 = {0x7ef8320b, 0xf1bf97a9, 0x00405fce, 0x20, 0x75c237ff, 0x2e7};

static int best(pto_cpuid_words_ cpu)
{
    return pto_best_target_(~0U, pto_features_in_(cpu), PTO_TARGET_COUNT_ - 1);
}

Test(dispatch, a_cpu_gets_the_best_target_that_it_has_all_of)
{
    cr_assert_eq(best(ivy_bridge), pto_target_baseline_);
    cr_assert_eq(best(haswell), pto_target_avx2_);
    cr_assert_eq(best(knights_landing), pto_target_avx2_);
    cr_assert_eq(best(alder_lake), pto_target_avx2_vnni_);
    cr_assert_eq(best(skylake_x), pto_target_avx512_);
    cr_assert_eq(best(cooper_lake), pto_target_avx512_vnni_);
    cr_assert_eq(best(ice_lake), pto_target_avx512_vnni_);
    cr_assert_eq(best(zen4), pto_target_avx512_bf16_);
}

Test(dispatch, registers_that_the_os_does_not_save_are_not_used)
{
    pto_cpuid_words_ cpu = zen4;
    cpu.xcr0 = 0x07;
    cr_assert_eq(best(cpu), pto_target_avx2_);
    cpu.xcr0 = 0x03;
    cr_assert_eq(best(cpu), pto_target_baseline_);
}

Test(dispatch, a_target_that_is_not_built_or_is_above_the_limit_is_passed_over)
{
    const unsigned features = pto_features_in_(zen4);
    const unsigned built = 1U << pto_target_avx2_ | 1U << pto_target_avx512_vnni_;
    cr_assert_eq(pto_best_target_(built, features, pto_target_avx512_bf16_),
                 pto_target_avx512_vnni_);
    cr_assert_eq(pto_best_target_(built, features, pto_target_avx512_), pto_target_avx2_);
    cr_assert_eq(pto_best_target_(~0U, features, pto_target_avx2_vnni_), pto_target_avx2_);
    cr_assert_eq(pto_best_target_(0, features, pto_target_avx512_bf16_), pto_target_baseline_);
}

#endif
