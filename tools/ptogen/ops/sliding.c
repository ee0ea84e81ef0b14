#include "sliding.h"

#include "../ir/infer.h"
#include "../ir/loops.h"

enum { LARGEST_SETTING = 1 << 20 };

static bool is_last(const op *o)
{
    return attr(o, "channels_last")->flag;
}

/* A list with `count` entries, which are `usual` if it is absent. */
static bool check_list(op *o, const char *key, int count, int usual)
{
    shape *given = &set_attr(o, key)->shape;
    for (const bool is_absent = !given->rank; is_absent && given->rank < count;)
        given->at[given->rank++] = constant(usual);
    if (given->rank != count)
        return error_at(o->where, "'%s' has %d entries, but needs %d, as %s", key, given->rank,
                        count, describe_tensor(input_of(o, 0)));
    for (int k = 0; usual && k < count; k++)
        if (!is_constant(given->at[k]) || constant_value(given->at[k]) < 1 ||
            constant_value(given->at[k]) > LARGEST_SETTING)
            return error_at(o->where, "'%s' is %s, but takes constants from 1 to %d", key,
                            shape_text(given), LARGEST_SETTING);
    for (int k = 0; !usual && k < count; k++)
        if (!require_nonnegative(o, given->at[k], format("'%s' has a negative entry", key)))
            return false;
    return true;
}

static bool take_kernel_from(op *o, const tensor *weights)
{
    shape kernel = {0};
    if (weights->shape.rank != input_of(o, 0)->shape.rank)
        return error_at(o->where, "%s and %s, but an image and its weights need as many axes",
                        describe_tensor(input_of(o, 0)), describe_tensor(weights));
    for (int k = 0; k < weights->shape.rank; k++) {
        if (!is_constant(weights->shape.at[k]) || equals(weights->shape.at[k], 0))
            return error_at(o->where, "%s, but the extents of weights are positive constants",
                            describe_tensor(weights));
        if (k >= 2)
            kernel.at[kernel.rank++] = weights->shape.at[k];
    }
    if (attr(o, "kernel")->is_set && !same_shape(&kernel, &attr(o, "kernel")->shape))
        return error_at(o->where, "the kernel is %s, but %s", shape_text(&attr(o, "kernel")->shape),
                        describe_tensor(weights));
    set_attr(o, "kernel")->shape = kernel;
    return true;
}

bool check_sliding(op *o, const tensor *weights)
{
    const int axes = input_of(o, 0)->shape.rank - 2;
    if (axes < 1 || axes > MAX_IMAGE_AXES)
        return error_at(o->where,
                        "%s takes images with a batch axis, a channel axis and 1 to 3 more, but %s",
                        o->def->name, describe_tensor(input_of(o, 0)));
    if (weights ? !take_kernel_from(o, weights)
                : !attr(o, "kernel")->is_set &&
                      !error_at(o->where, "%s needs the key 'kernel'", o->def->name))
        return false;
    return check_list(o, "kernel", axes, 1) && check_list(o, "strides", axes, 1) &&
           check_list(o, "dilations", axes, 1) && check_list(o, "pads", 2 * axes, 0);
}

sliding sliding_of(const op *o)
{
    const shape *x = &input_of(o, 0)->shape, *pads = &attr(o, "pads")->shape;
    sliding s = {.axes = x->rank - 2,
                 .images = x->at[0],
                 .channels = x->at[is_last(o) ? x->rank - 1 : 1],
                 .taps = 1};
    for (int k = 0; k < s.axes && k < MAX_IMAGE_AXES; k++) {
        slide *a = &s.at[k];
        *a = (slide){.size = x->at[k + 2 - is_last(o)],
                     .before = pads->at[k],
                     .after = pads->at[s.axes + k],
                     .kernel = constant_value(attr(o, "kernel")->shape.at[k]),
                     .stride = constant_value(attr(o, "strides")->shape.at[k]),
                     .dilation = constant_value(attr(o, "dilations")->shape.at[k])};
        a->reach = (a->kernel - 1) * a->dilation + 1;
        s.taps *= a->kernel;
    }
    return s;
}

static bool require_small(op *o, const expr *count)
{
    return require_nonnegative(
        o, minus(constant(INT32_MAX), count),
        "an image, with its padding, needs fewer than 2^31 pixels and channels");
}

bool set_image_result(op *o, dtype dt, const expr *channels, const expr *const *extents)
{
    const sliding s = sliding_of(o);
    const expr *before = constant(1), *after = constant(1);
    shape result = input_of(o, 0)->shape;
    result.at[is_last(o) ? s.axes + 1 : 1] = channels;
    for (int k = 0; k < s.axes; k++) {
        result.at[k + 2 - is_last(o)] = extents[k];
        before = times(before, s.at[k].size);
        after = times(after, extents[k]);
        if (!require_nonnegative(o, minus(s.at[k].size, constant(1)), "an image has no pixels"))
            return false;
    }
    return require_small(o, before) && require_small(o, after) && require_small(o, channels) &&
           set_result(o, 0, dt, result);
}

bool set_sliding_result(op *o, dtype dt, const expr *channels)
{
    const sliding s = sliding_of(o);
    const bool rounds_up = has_attr(o, "ceil_mode") && attr(o, "ceil_mode")->flag;
    const expr *places[MAX_IMAGE_AXES] = {0};
    for (int k = 0; k < s.axes; k++) {
        const slide *a = &s.at[k];
        const expr *start = plus(a->before, a->size), *padded = plus(start, a->after);
        const expr *room = minus(padded, constant(a->reach - (rounds_up ? a->stride - 1 : 0)));
        if (!require_small(o, padded) ||
            !require_nonnegative(o, room,
                                 format("the window spans %lld pixels, but the padded image has %s",
                                        (long long)a->reach, expr_text(padded))))
            return false;
        if (rounds_up) /* but the last window must start before the image ends */
            room = apply_function(MINIMUM, room, minus(start, constant(1)));
        places[k] = plus(apply_function(QUOTIENT, room, constant(a->stride)), constant(1));
    }
    return set_image_result(o, dt, channels, places);
}

void copy_shared_attributes(op *to, const op *from)
{
    for (int k = 0; k < attribute_count(from->def); k++)
        if (from->attributes[k].is_set && has_attr(to, from->def->attributes[k].name))
            *set_attr(to, from->def->attributes[k].name) = from->attributes[k];
}

/* The product of a channels-last tensor's extents between the batch and that axis from the end. */
static const expr *pixels_up_to(const tensor *t, int axis_from_end)
{
    shape s = t->shape;
    s.at[0] = constant(1);
    s.rank -= axis_from_end;
    return element_count(&s);
}

/* A large image goes in bands of lines, which stay in the cache and which threads can share. */
void schedule_lines(const op *o, schedule *s, int64_t work, int64_t columns)
{
    enum { BAND = 28, WORTH_BANDS = 1 << 23, WORTH_THREADS = 1 << 21 };
    const tensor *t = result_of(o);
    const expr *lines = pixels_up_to(t, 2), *channels = extent_from_end(&t->shape, 0);
    const int64_t for_line = cap_extent(WORTH_BANDS, extent_from_end(&t->shape, 1)) *
                             (work < WORTH_BANDS ? work : WORTH_BANDS);
    const int64_t height = cap_extent(INT32_MAX, lines), bands = height < 24 ? 1
                                                                 : height <= BAND
                                                                     ? 2
                                                                     : (height + BAND - 1) / BAND;
    const bool is_small =
        (double)for_line * (double)height * (double)cap_extent(INT32_MAX, channels) < WORTH_BANDS;
    s->domain = (shape){3, {t->shape.at[0], lines, channels}};
    s->row_axis = 1;
    s->rows = is_small || bands == 1 ? height : ((height + bands - 1) / bands + 3) / 4 * 4;
    s->columns = columns;
    add_outer_loops(s);
    add_axis_loop(s, 1);
    add_axis_loop(s, 2);
    s->independent_loops = s->loop_count;
    const int64_t enough = WORTH_THREADS / for_line + 1;
    const bool is_one_call = equals(t->shape.at[0], 1) && s->rows == height &&
                             cap_extent(INT32_MAX, channels) <= columns;
    const bool may_pay = !is_one_call && cap_extent(enough, element_count(&s->domain)) == enough;
    s->parallel_from = may_pay ? enough : 0;
}

/* A setting that is a constant stays one in generic code, so that the whole can be static. */
static const char *axis_setting(function *f, const expr *e, bool *is_static)
{
    *is_static &= is_constant(e);
    return is_constant(e) ? expr_code(e) : format("(int32_t)%s", number_parameter(f, e));
}

void open_line_loops(function *f, const op *o, const char *more)
{
    const sliding s = sliding_of(o);
    text axes = {0};
    bool is_static = true;
    for (int k = 0; k < s.axes; k++) {
        const slide *a = &s.at[k];
        const char *size = axis_setting(f, a->size, &is_static);
        const char *before = axis_setting(f, a->before, &is_static);
        append_item(&axes, format(".%c = {%s, %lld, %lld, %lld, %s, %s}",
                                  "zyx"[MAX_IMAGE_AXES - s.axes + k], size, (long long)a -> kernel,
                                  (long long)a -> stride, (long long)a -> dilation, before,
                                  axis_setting(f, a->after, &is_static)));
    }
    line(f, "%sconst pto_conv_config config = {%s%s};", is_static ? "static " : "", axes.data,
         more);
    open_independent_loops(f);
}

static void view_pixels(function *f, const tensor *t, bool writes, const char *name, int64_t rows,
                        int64_t columns, const char *corner)
{
    const shape flat = {3, {t->shape.at[0], pixels_up_to(t, 1), extent_from_end(&t->shape, 0)}};
    const shape strides = dense_strides(&flat);
    const char *pointer = pointer_parameter(f, t, NULL, writes);
    line(f, "PTO_%sVIEW(%s, %lld, %lld) %s;", writes ? "" : "CONST_", dtype_name(t->dtype),
         (long long)cap_extent(rows, flat.at[1]), (long long)columns, name);
    line(f, "pto_tview(&%s, %s, &%s, b0, %s);", name, pointer, layout_parameter(f, &flat, &strides),
         corner);
}

void view_image(function *f, const op *o, const char *name, int64_t columns, const char *first)
{
    view_pixels(f, input_of(o, 0), false, name, INT32_MAX, columns, format("0, %s", first));
}

void view_lines(function *f, const op *o, const tensor *t, const char *name)
{
    const schedule *s = f->schedule;
    const expr *width = extent_from_end(&t->shape, 1);
    const char *across = number_parameter(f, width);
    view_pixels(f, t, t == result_of(o), name,
                cap_extent(INT32_MAX, times(width, constant(s->rows))), s->columns,
                format("i * %s, j", across));
    if (!is_constant(width))
        line(f,
             "pto_set_valid(&%s, ptogen_min(pto_valid_rows(&%s), (int64_t)%lld * %s), "
             "pto_valid_cols(&%s));",
             name, name, (long long)s->rows, across, name);
}
