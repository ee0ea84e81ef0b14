/* The function that passes a call on to the best build, and the checks of a build's flags. */
#ifndef PTO_CORE_DISPATCH_ENTRY_H_
#define PTO_CORE_DISPATCH_ENTRY_H_

#include "../compiler.h"

#define PTO_QUOTED_(word) PTO_QUOTED_NOW_(word)
#define PTO_QUOTED_NOW_(word) #word
#define PTO_BUILD_OF_(name, target) name##_##target##_

/* A shared library exports the one name, and not its builds. */
#if defined(__ELF__) || defined(__APPLE__)
#define PTO_HIDDEN_ __attribute__((visibility("hidden")))
#else
#define PTO_HIDDEN_
#endif

#define PTO_DEFINE_BUILD_(type, build, parameters)                                                 \
    PTO_HIDDEN_ type build parameters;                                                             \
    type build parameters

#if defined(PTO_TARGET)
#include "targets.h"

#if !PTO_APPLY_(PTO_NEEDS_, PTO_TARGET)
#error "PTO_TARGET is not a target above the baseline of this architecture; see docs/dispatch.md"
#else
/* With more features than the entry checks for, the build would crash on some CPUs. */
PTO_ASSERT_(PTO_COMPILED_FEATURES_ == PTO_APPLY_(PTO_NEEDS_, PTO_TARGET),
            "the compiler's flags give fewer or more CPU features than PTO_TARGET has; pass the "
            "target's own flags, which docs/dispatch.md lists, and no other -march or -m flag");
#endif

#elif defined(PTO_DISPATCH_TO)
#include "choose.h"

/* X(name, target) for each of the up to five targets in PTO_DISPATCH_TO, which may be empty. */
#define PTO_EACH_BUILD_(X, name) PTO_EACH_PADDED_(X, name, PTO_DISPATCH_TO, , , , , )
#define PTO_EACH_PADDED_(...) PTO_EACH_OF_FIVE_(__VA_ARGS__)
#define PTO_EACH_OF_FIVE_(X, name, a, b, c, d, e, ...)                                             \
    PTO_IF_LISTED_(X, a)                                                                           \
    (name, a) PTO_IF_LISTED_(X, b)(name, b) PTO_IF_LISTED_(X, c)(name, c)                          \
        PTO_IF_LISTED_(X, d)(name, d) PTO_IF_LISTED_(X, e)(name, e)
#define PTO_IF_LISTED_(X, target) PTO_APPLY_(PTO_SECOND_OF_, PTO_UNLISTED_##target, X, ~)
#define PTO_UNLISTED_ ~, PTO_NO_BUILD_
#define PTO_SECOND_OF_(first, second, ...) second
#define PTO_NO_BUILD_(name, target)

#define PTO_OR_UNKNOWN_(unused, target) || !PTO_NEEDS_(target)
#if 0 PTO_EACH_BUILD_(PTO_OR_UNKNOWN_, ~)
#error "PTO_DISPATCH_TO must list targets above this architecture's baseline; see docs/dispatch.md"
#undef PTO_EACH_BUILD_
#define PTO_EACH_BUILD_(X, name)
#endif

/* A file chooses once, so that all of its functions use the same build. */
#define PTO_OR_BUILT_(unused, target) | 1U << pto_target_##target##_
PTO_NOINLINE_ int pto_chosen_target_(void)
{
    static int chosen = -1;
    int target = __atomic_load_n(&chosen, __ATOMIC_RELAXED);
    if (target < 0) {
        target = pto_best_target_(1U PTO_EACH_BUILD_(PTO_OR_BUILT_, ~), pto_cpu_features_(),
                                  pto_max_target_());
        __atomic_store_n(&chosen, target, __ATOMIC_RELAXED);
    }
    return target;
}

#define PTO_DECLARE_BUILD_(name, target) PTO_HIDDEN_ __typeof__(name) PTO_BUILD_OF_(name, target);
#define PTO_BUILD_IF_CHOSEN_(name, target)                                                         \
    pto_chosen_target_() == pto_target_##target##_ ? PTO_BUILD_OF_(name, target):

/* `name` is one jump through a pointer. That starts at a function which sets it, so nothing need
 * run before main, and no loader support is needed, as it is for an ifunc.
 *
 * ISO C does not let a void function return a void call, though every compiler does. An argument
 * that needs converting is out of order in the list of names, so that is an error. */
#define PTO_DEFINE_ENTRY_(type, name, parameters, arguments)                                       \
    PTO_DECLARE_BUILD_(name, baseline)                                                             \
    PTO_EACH_BUILD_(PTO_DECLARE_BUILD_, name)                                                      \
    static __typeof__(name) name##_first_call_;                                                    \
    static __typeof__(name) *name##_chosen_ = name##_first_call_;                                  \
    PTO_PRAGMA_(GCC diagnostic push)                                                               \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wpedantic")                                               \
    PTO_PRAGMA_(GCC diagnostic error "-Wconversion") /* list the names in parameter order */       \
    type name parameters                                                                           \
    {                                                                                              \
        return __atomic_load_n(&name##_chosen_, __ATOMIC_RELAXED) arguments;                       \
    }                                                                                              \
    static type name##_first_call_ parameters                                                      \
    {                                                                                              \
        const __typeof__(name##_chosen_) pto_best_ =                                               \
            PTO_EACH_BUILD_(PTO_BUILD_IF_CHOSEN_, name) PTO_BUILD_OF_(name, baseline);             \
        __atomic_store_n(&name##_chosen_, pto_best_, __ATOMIC_RELAXED);                            \
        return pto_best_ arguments;                                                                \
    }                                                                                              \
    PTO_PRAGMA_(GCC diagnostic pop)

#endif

#endif
