#include "loops.h"

int64_t tile_extent(const schedule *s, int64_t most, const expr *extent)
{
    const int64_t exact = cap_extent(most, extent);
    int64_t rounded = 256;
    while (rounded < exact)
        rounded *= 2;
    return !s->is_generic || exact == 1 ? exact : rounded < most ? rounded : most;
}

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
