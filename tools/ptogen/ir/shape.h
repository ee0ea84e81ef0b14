/* Shapes. The same type holds strides and coordinates. */
#ifndef PTOGEN_SHAPE_H
#define PTOGEN_SHAPE_H

#include "expr.h"

enum { MAX_RANK = 8 };

typedef struct {
    int rank;
    const expr *at[MAX_RANK];
} shape;

bool same_shape(const shape *a, const shape *b);
const expr *element_count(const shape *s);
/* The number of elements along the axes from `first` up to `end`. */
const expr *count_between(const shape *s, int first, int end);
shape dense_strides(const shape *s);
const char *shape_text(const shape *s);

/* Counts from the last axis, which is 0. An axis that the shape lacks has the extent 1. */
const expr *extent_from_end(const shape *s, int axis);
/* Adds leading extents of 1 to a shape of rank 0 or 1. */
shape with_two_axes(shape s);
/* A tile's extent for that axis: `most`, or the extent if it is a smaller constant, but not 0. */
int64_t cap_extent(int64_t most, const expr *extent);

#endif
