/* Helpers for the `infer` function of an op. Those that check return false after reporting an
 * error, unless they say otherwise. */
#ifndef PTOGEN_INFER_H
#define PTOGEN_INFER_H

#include "op.h"

/* Requires that `value` is zero, or not negative. If only run time can tell, it is checked then. */
bool require_zero(op *o, const expr *value, const char *problem);
bool require_nonnegative(op *o, const expr *value, const char *problem);

/* Whether two extents can be equal, which may be left for run time. It reports nothing. */
bool unify(op *o, const expr *a, const expr *b);
/* Broadcasts two shapes as NumPy does. It reports nothing. */
bool broadcast(op *o, const shape *a, const shape *b, shape *both);

/* Gives a result its type and a buffer of its own. */
bool set_result(op *o, int which, dtype dt, shape s);
/* Makes the result a view of the first input, `offset` elements after its start. */
bool set_alias_result(op *o, shape s, const expr *offset, shape strides);

bool check_float(const op *o, const tensor *t);
bool check_same_dtype(const op *o, const tensor *a, const tensor *b);
bool check_broadcast(op *o, const tensor *t, const shape *to);
/* That a dtype holds a number or the value of an expression. */
bool check_scalar(op *o, operand *scalar, dtype dt);
/* That no extent is negative or unbounded, and that there are not too many elements. */
bool check_extents(op *o, const shape *s, const char *what);
bool check_rank(const op *o, const shape *s, int rank, const char *what);
/* That the attribute "axis", by default the last, names just one, which it gives. */
bool check_one_axis(op *o, int *axis);
/* That `part`, placed at `offset`, lies inside `whole`. */
bool check_window(op *o, const shape *offset, const shape *part, const shape *whole);

/* The attribute "offset", which is set to zeros for the first input's axes if it is absent. */
const shape *offset_or_zeros(op *o);

#endif
