/* Puts a schedule together. */
#ifndef PTOGEN_LOOPS_H
#define PTOGEN_LOOPS_H

#include "graph.h"

/* A tile's extent along an axis: `most`, or less if the axis is a smaller constant. Generic code
 * has few sizes of tile: 1, and the powers of two from 256. */
int64_t tile_extent(const schedule *s, int64_t most, const expr *extent);

/* Adds a loop inside the others. */
void add_loop(schedule *s, const char *name, const expr *extent, int64_t stride);
/* The same for an axis of the domain, once the tile is chosen. The loop is called i for the row
 * axis, j for the last, and b0, b1 and so on for the others. */
void add_axis_loop(schedule *s, int axis);
/* Adds the loops of all axes that a tile does not span. */
void add_outer_loops(schedule *s);

#endif
