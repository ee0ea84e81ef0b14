/* Chooses a target from those that were built, the CPU's features and PTO_MAX_TARGET. */
#ifndef PTO_CORE_DISPATCH_CHOOSE_H_
#define PTO_CORE_DISPATCH_CHOOSE_H_

#include "targets.h"

#define PTO_NEEDS_ITEM_(target) PTO_NEEDS_(target),

/* `built` has a bit for each target. */
PTO_INLINE_ int pto_best_target_(unsigned built, unsigned features, int highest)
{
    static const unsigned needs[] = {PTO_TARGETS_(PTO_NEEDS_ITEM_)};
    int target = highest;
    while (target > pto_target_baseline_ && (!(built >> target & 1) || (needs[target] & ~features)))
        target--;
    return target;
}

#if __STDC_HOSTED__
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PTO_NAME_ITEM_(target) #target,
#define PTO_NAME_IN_TEXT_(target) " " #target

/* Microsoft's C library deprecates getenv. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* A wrong name was still meant to hold the program back, so it gives the baseline. */
PTO_INLINE_ int pto_max_target_(void)
{
    static const char *const names[] = {PTO_TARGETS_(PTO_NAME_ITEM_)};
    const char *const wanted = getenv("PTO_MAX_TARGET");
    if (!wanted || !*wanted)
        return PTO_TARGET_COUNT_ - 1;
    for (int target = 0; target < PTO_TARGET_COUNT_; target++)
        if (strcmp(wanted, names[target]) == 0)
            return target;
    (void)fprintf(stderr,
                  "pto: PTO_MAX_TARGET is '%s', which is no target here, so the baseline is used; "
                  "choose from:%s\n",
                  wanted, PTO_TARGETS_(PTO_NAME_IN_TEXT_));
    return pto_target_baseline_;
}

#pragma GCC diagnostic pop
#else
#define pto_max_target_() (PTO_TARGET_COUNT_ - 1)
#endif

#endif
