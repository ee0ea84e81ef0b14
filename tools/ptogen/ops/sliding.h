/* What the ops that slide a window over images share. Their first input and their result are
 * [N, C, pixels...], or with `channels_last` [N, pixels..., C]. passes/layout.c gives every such op
 * the second form before it is lowered. */
#ifndef PTOGEN_SLIDING_H
#define PTOGEN_SLIDING_H

#include "../emit/function.h"

enum { MAX_IMAGE_AXES = 3 };

/* clang-format off */
#define SLIDING_ATTRIBUTES                                                                         \
    {"kernel", .kind = SHAPE_ATTR}, {"strides", .kind = SHAPE_ATTR},                               \
    {"dilations", .kind = SHAPE_ATTR}, {"pads", .kind = SHAPE_ATTR},                               \
    {"channels_last", .kind = FLAG_ATTR}
/* clang-format on */

/* One axis of the pixels. `reach` is how many pixels the dilated kernel spans. */
typedef struct {
    const expr *size, *before, *after;
    int64_t kernel, stride, dilation, reach;
} slide;

typedef struct {
    int axes;
    slide at[MAX_IMAGE_AXES];
    const expr *images, *channels;
    int64_t taps;
} sliding;

/* Checks the first input's rank and the keys, and fills in those that are absent. The kernel is
 * that of `weights`, which is [_, _, kernel...], unless that is null. */
bool check_sliding(op *o, const tensor *weights);
/* Once they are checked. */
sliding sliding_of(const op *o);

/* Gives the op a result with those channels, and a pixel for each place of the window. */
bool set_sliding_result(op *o, dtype dt, const expr *channels);
/* The same, with pixels of any extents. */
bool set_image_result(op *o, dtype dt, const expr *channels, const expr *const *extents);

/* Copies each attribute that `from` has set, and that `to` has too. */
void copy_shared_attributes(op *to, const op *from);

/* The rest is for channels-last ops. The loops are b0 over images, i over lines of the result and j
 * over its channels, `columns` at a time. `work` is the multiply-adds for each element. */
void schedule_lines(const op *o, schedule *s, int64_t work, int64_t columns);
/* Opens those loops, and declares the pto_conv_config `config`, with `more` after the axes. */
void open_line_loops(function *f, const op *o, const char *more);
/* Declares a view of `columns` channels of the whole first input, from `first`. */
void view_image(function *f, const op *o, const char *name, int64_t columns, const char *first);
/* Declares a view of the current lines and channels of the result, or of a tensor like it. */
void view_lines(function *f, const op *o, const tensor *t, const char *name);

#endif
