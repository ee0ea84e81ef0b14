#include "shape.h"

bool same_shape(const shape *a, const shape *b)
{
    bool same = a->rank == b->rank;
    for (int k = 0; same && k < a->rank; k++)
        same = a->at[k] == b->at[k];
    return same;
}

const expr *element_count(const shape *s)
{
    const expr *count = constant(1);
    for (int k = 0; k < s->rank; k++)
        count = times(count, s->at[k]);
    return count;
}

const expr *count_between(const shape *s, int first, int end)
{
    const expr *count = constant(1);
    for (int k = first; k < end; k++)
        count = times(count, s->at[k]);
    return count;
}

shape dense_strides(const shape *s)
{
    shape strides = {.rank = s->rank};
    for (int k = s->rank - 1; k >= 0; k--)
        strides.at[k] = k == s->rank - 1 ? constant(1) : times(strides.at[k + 1], s->at[k + 1]);
    return strides;
}

const char *shape_text(const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        appendf(&t, "%s%s", k ? ", " : "", expr_text(s->at[k]));
    return format("[%s]", string_of(&t));
}

const expr *extent_from_end(const shape *s, int axis)
{
    return axis < s->rank ? s->at[s->rank - 1 - axis] : constant(1);
}

shape with_two_axes(shape s)
{
    return s.rank >= 2 ? s : (shape){2, {constant(1), extent_from_end(&s, 0)}};
}

int64_t cap_extent(int64_t most, const expr *extent)
{
    return is_constant(extent) && constant_value(extent) < most
               ? (constant_value(extent) > 0 ? constant_value(extent) : 1)
               : most;
}
