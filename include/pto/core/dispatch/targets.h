/* The targets of this architecture. packaging/targets.txt has their compiler flags.
 *
 *  PTO_TARGETS_(X)          their names, from the baseline up
 *  PTO_NEEDS_(target)       the features that one needs, as bits
 *  PTO_COMPILED_FEATURES_   the features that the compiler's flags give
 *  pto_cpu_features_()      the features that this CPU has and its OS allows
 */
#ifndef PTO_CORE_DISPATCH_TARGETS_H_
#define PTO_CORE_DISPATCH_TARGETS_H_

#include "../compiler.h"

#define PTO_NEEDS_(target) PTO_NEEDS_##target##_
#define PTO_NEEDS_baseline_ 0
#define PTO_OTHER_FEATURE_ 0x100 /* one that no target checks for */

#if defined(__x86_64__)
#include "x86.h"
#elif defined(__AARCH64EL__)
#include "aarch64.h"
#else
#define PTO_TARGETS_(X) X(baseline)
#define pto_cpu_features_() 0U
#endif

#define PTO_TARGET_ID_(target) pto_target_##target##_,
enum { PTO_TARGETS_(PTO_TARGET_ID_) PTO_TARGET_COUNT_ };

#endif
