#include "matching.h"

#include "../ir/effects.h"

#include <stdlib.h>

op *made_by(const op_def *def, const tensor *t, const op *user)
{
    op *o = t ? t->producer : NULL;
    if (!o || o->def != def || (o->scope && o->scope != user->scope))
        return NULL;
    EACH (operand, in, o->in)
        if (in->tensor && is_mutable(in->tensor))
            return NULL;
    return o;
}

op *made_only_for(const op_def *def, const tensor *t, const op *user)
{
    return t && t->users.count == 1 && !t->is_output ? made_by(def, t, user) : NULL;
}

void take_over(op *o, const op *folded)
{
    EACH (op, earlier, folded->after)
        append(&o->after, earlier);
    EACH (condition, c, folded->conditions)
        append(&o->conditions, c);
    o->label = o->label ? o->label : folded->label;
}

void turn_into(op *o, const op_def *def)
{
    o->def = def;
    o->attributes = new_op(def, o->where)->attributes;
    o->in = (list){0};
}

tensor *tensor_and_number(const op *o, double *number)
{
    const int side = o && input_of(o, 0);
    const char *written = o ? ((const operand *)o->in.items[side])->number : NULL;
    if (!written)
        return NULL;
    *number = result_of(o)->dtype == DT_f64 ? strtod(written, NULL) : (double)strtof(written, NULL);
    return input_of(o, !side);
}

op *made_by_scaling(const tensor *t, const op *user, tensor **unscaled, double *factor)
{
    op *div = made_by(&op_div, t, user),
       *o = div && input_of(div, 0) ? div : made_by(&op_mul, t, user);
    if (!(*unscaled = tensor_and_number(o, factor)))
        return NULL;
    *factor = o == div ? 1 / *factor : *factor;
    return o;
}
