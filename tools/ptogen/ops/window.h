/* What the ops that work on a window of their first input share. */
#ifndef PTOGEN_WINDOW_H
#define PTOGEN_WINDOW_H

#include "../ir/op.h"

/* The first input, cut down to the op's domain at its attribute "offset". */
static inline tensor window_of(const op *o)
{
    tensor window = *input_of(o, 0);
    window.offset = plus(window.offset, offset_in(&window, &attr(o, "offset")->shape));
    window.shape = domain_of(o);
    return window;
}

#endif
