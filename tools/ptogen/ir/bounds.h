/* What can be shown of an integer expression for all values of its symbols and elements. These may
 * fail to find a fact that is true, but never give one that is false. */
#ifndef PTOGEN_BOUNDS_H
#define PTOGEN_BOUNDS_H

#include "expr.h"

/* An expression that reads no tensor and is at least e, or null. */
const expr *upper_bound(const expr *e);

bool is_always_negative(const expr *e);
bool is_never_zero(const expr *e);

/* Whether an axis of that extent is repeated along one of the extent `to`: if it is 1, or if it
 * differs from `to` and can only be 0 or 1. */
bool is_repeated(const expr *extent, const expr *to);

#endif
