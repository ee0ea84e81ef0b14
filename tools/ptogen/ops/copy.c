/* Ops that copy elements unchanged: to another location, broadcast, or transposed. */
#include "../emit/nest.h"
#include "../ir/infer.h"
#include "ops.h"

static bool infer_copy(graph *g, op *o)
{
    (void)g;
    result_of(o)->location = attr(o, "to")->word;
    return set_result(o, 0, input_of(o, 0)->dtype, input_of(o, 0)->shape);
}

static void emit_copy(nest *n, const op *o)
{
    const tensor *t = result_of(o);
    value *a = input_value_anywhere(n, o, 0);
    if (!equal(t->location, "memory")) {
        a = moved_to(n, a, t->location);
        set_value(n, t, a);
        a->uses_left++; /* for the store below */
    }
    if (t->stored) {
        line(n->f, "pto_tmov(%s, %s);", new_view(n, t, NULL, a->form, true)->ref, a->ref);
        n->f->copies++;
    }
    release(n, a);
}

#define COPY_OP(id, needs_location)                                                                \
    const op_def op_##id = {                                                                       \
        .name = #id,                                                                               \
        .min_inputs = 1,                                                                           \
        .max_inputs = 1,                                                                           \
        .results = 1,                                                                              \
        .attributes =                                                                              \
            ATTRIBUTES({"to", WORD_ATTR, needs_location, .words = "memory vec mat left right acc", \
                        .synonyms = "global gm", .noun = "a location"}),                           \
        .pattern = ELEMENTWISE,                                                                    \
        .only_moves = true,                                                                        \
        .infer = infer_copy,                                                                       \
        .emit_tile = emit_copy,                                                                    \
    }

COPY_OP(copy, false);
COPY_OP(convert, true);

static bool infer_expand(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    const shape *to = &attr(o, "shape")->shape;
    (void)g;
    return check_extents(o, to, "the shape") && check_broadcast(o, a, to) &&
           set_result(o, 0, a->dtype, *to);
}

/* A map takes its width from its sources, so one of them must have it. */
static bool expand_allows_map(const op *o)
{
    return extent_from_end(&input_of(o, 0)->shape, 0) == extent_from_end(&result_of(o)->shape, 0);
}

static void emit_expand(nest *n, const op *o)
{
    const int row_axis_from_end = n->schedule->domain.rank - 1 - n->schedule->row_axis;
    value *a = input_value(n, o, 0);
    release(n, a);
    const value *d = result_value(n, o);
    if (a->form != d->form)
        line(n->f, "pto_trowexpand(%s, %s, %s);", d->ref, a->ref, valid_columns(n));
    else if (equals(extent_from_end(&input_of(o, 0)->shape, row_axis_from_end), 1))
        line(n->f, "pto_tcolexpand(%s, %s, %s);", d->ref, a->ref, valid_rows(n));
    else /* the view of the input repeats it along the other axes */
        line(n->f, "pto_tmov(%s, %s);", d->ref, a->ref);
}

const op_def op_expand = {
    .name = "expand",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"shape", SHAPE_ATTR, .required = true}),
    .pattern = ELEMENTWISE,
    .lanes = "$0",
    .allows_map = expand_allows_map,
    .selects = true,
    .infer = infer_expand,
    .emit_tile = emit_expand,
};

static bool infer_transpose(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    const bool reverses = !attr(o, "perm")->is_set;
    int *perm = set_attr(o, "perm")->perm;
    shape permuted = a->shape;
    (void)g;
    for (int k = 0; k < permuted.rank; k++) {
        perm[k] = reverses ? permuted.rank - 1 - k : perm[k];
        permuted.at[k] = a->shape.at[perm[k]];
    }
    return set_result(o, 0, a->dtype, permuted);
}

static void emit_transpose(function *f, const op *o)
{
    const tensor *to = result_of(o), *from = input_of(o, 0);
    const char *dst = pointer_parameter(f, to, NULL, true),
               *src = pointer_parameter(f, from, NULL, false);
    const char *dst_layout = layout_parameter(f, &to->shape, &to->strides);
    const char *src_layout = layout_parameter(f, &from->shape, &from->strides);
    emit_permutation(f, from->shape.rank, attr(o, "perm")->perm);
    line(f, "pto_tpermute(%s, &%s, %s, &%s, perm);", dst, dst_layout, src, src_layout);
}

const op_def op_transpose = {
    .name = "transpose",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .attributes = ATTRIBUTES({"perm", .kind = PERM_ATTR}),
    .infer = infer_transpose,
    .emit_calls = emit_transpose,
    .is_outlined = true,
};
