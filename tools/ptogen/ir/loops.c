#include "loops.h"

void add_loop(schedule *s, const char *name, const expr *extent, int64_t stride)
{
    s->loops[s->loop_count++] = (loop){.name = name, .extent = extent, .step = stride};
}

void add_axis_loop(schedule *s, int axis)
{
    if (axis == s->row_axis)
        add_loop(s, "i", s->domain.at[axis], s->rows);
    else if (axis == s->domain.rank - 1)
        add_loop(s, "j", s->domain.at[axis], s->columns);
    else
        add_loop(s, format("b%d", axis), s->domain.at[axis], 1);
}

void add_outer_loops(schedule *s)
{
    for (int axis = 0; axis < s->domain.rank - 1; axis++)
        if (axis != s->row_axis)
            add_axis_loop(s, axis);
}
