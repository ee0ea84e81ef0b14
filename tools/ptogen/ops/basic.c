/* Ops that compute nothing: nop, print, constant, call, and the read of one element. */
#include "../emit/nest.h"
#include "../ir/builder.h"
#include "../ir/constant.h"
#include "../ir/infer.h"
#include "lowering.h"

static bool infer_identity(graph *g, op *o)
{
    const tensor *a = input_of(o, 0);
    (void)g;
    return set_alias_result(o, a->shape, constant(0), a->strides);
}

const op_def op_nop = {
    .name = "nop",
    .min_inputs = 1,
    .max_inputs = 1,
    .results = 1,
    .first_input = ALIASES_FIRST,
    .only_moves = true,
    .infer = infer_identity,
};

/* A print with a result becomes a nop, and under --keep-prints a print without one as well. */
static tensor *lower_print(const lowering *l, const op *o)
{
    if (!result_of(o))
        return NULL;
    if (l->g->options.keep_prints)
        add_lowered(l->g, derive(l, &op_print, input_of(o, 0)));
    return input_of(o, 0);
}

static void emit_print(nest *n, const op *o)
{
    value *a = input_value_anywhere(n, o, 0);
    line(n->f, "pto_tprint(%s);", a->ref);
    release(n, a);
}

const op_def op_print = {
    .name = "print",
    .min_inputs = 1,
    .max_inputs = 1,
    .effect = PRINTS,
    .loops_over_input = true,
    .infer = infer_identity,
    .lower = lower_print,
    .emit_tile = emit_print,
};

static bool infer_constant(graph *g, op *o)
{
    const dtype dt = attr(o, "dtype")->dtype;
    const list values = attr(o, "values")->items;
    tensor *t = result_of(o);
    (void)g;
    if (!set_result(o, 0, dt, attr(o, "shape")->shape))
        return false;
    for (int k = 0; k < t->shape.rank; k++)
        if (!is_constant(t->shape.at[k]))
            return error_at(o->where, "the shape of a constant may have no symbols, but is %s",
                            shape_text(&t->shape));
    if (t->data)
        return true;
    if (!equals(element_count(&t->shape), values.count))
        return error_at(o->where, "the shape %s has %s elements, but 'values' has %d",
                        shape_text(&t->shape), expr_text(element_count(&t->shape)), values.count);
    void *data = allocate((size_t)values.count * (size_t)dtype_bytes(dt));
    EACH (const char, number, values) {
        operand element = {.number = number};
        if (!check_scalar(o, &element, dt))
            return false;
        store_element(data, dt, number_index, element.number);
    }
    t->data = data;
    return true;
}

const op_def op_constant = {
    .name = "constant",
    .results = 1,
    .attributes =
        ATTRIBUTES({"dtype", DTYPE_ATTR, .required = true}, {"shape", SHAPE_ATTR, .required = true},
                   {"values", NUMBERS_ATTR, .required = true}),
    .only_moves = true,
    .infer = infer_constant,
};

tensor *add_constant(graph *g, const char *name, dtype dt, shape s, const void *data, place where)
{
    op *o = new_op(&op_constant, where);
    set_attr(o, "dtype")->dtype = dt;
    set_attr(o, "shape")->shape = s;
    set_attr(o, "values");
    add_result(g, o, name)->data = data;
    return add_op(g, o) ? result_of(o) : NULL;
}

/* The importer replaces a call with its function's ops, so it is never added to a graph. */
const op_def op_call = {
    .name = "call",
    .max_inputs = MAX_OPS,
    .results = MAX_OPS,
    .attributes =
        ATTRIBUTES({"function", FUNCTION_ATTR, .required = true}, {"args", .kind = BINDINGS_ATTR}),
};

static bool infer_read(graph *g, op *o)
{
    const tensor *t = input_of(o, 0);
    const shape *index = &attr(o, "index")->shape;
    (void)g;
    if (!is_integer(t->dtype))
        return error_at(o->where, "an expression reads only integers, but %s", describe_tensor(t));
    if (index->rank != t->shape.rank)
        return error_at(o->where, "%s, but it is given %d indices", describe_tensor(t),
                        index->rank);
    const char *problem =
        format("the index %s is outside %s", shape_text(index), shape_text(&t->shape));
    for (int k = 0; k < t->shape.rank; k++)
        if (!require_nonnegative(o, index->at[k], problem) ||
            !require_nonnegative(o, minus(minus(t->shape.at[k], constant(1)), index->at[k]),
                                 problem))
            return false;
    return true;
}

/* The value is checked to be small enough that no arithmetic on it overflows. */
static void emit_read(function *f, const op *o)
{
    const tensor *t = input_of(o, 0);
    const char *name = expr_code(o->element);
    const bool may_wrap = !is_signed(t->dtype) && dtype_bytes(t->dtype) == 8;
    line(f, "const int64_t %s = (int64_t)(%s)[%s];", name, address_code(t, NULL),
         expr_code(offset_in(t, &attr(o, "index")->shape)));
    line(f, "PTOGEN_REQUIRE(%sptogen_size(%s) < PTOGEN_MOST);",
         may_wrap ? format("%s >= 0 && ", name) : "", name);
}

/* A graph file cannot name this op; an expression such as t[i] adds it. */
static const op_def op_read = {
    .name = "read",
    .min_inputs = 1,
    .max_inputs = 1,
    .attributes = ATTRIBUTES({"index", SHAPE_ATTR, .required = true}),
    .infer = infer_read,
    .emit_calls = emit_read,
};

const expr *add_element_read(graph *g, const char *name, tensor *t, shape index, list after,
                             place where)
{
    op *o = new_op(&op_read, where);
    add_input(o, t);
    set_attr(o, "index")->shape = index;
    EACH (op, earlier, after)
        append(&o->after, earlier);
    if (!add_op(g, o))
        return NULL;
    o->element = named_atom(ELEMENT, name, false);
    atom_of(o->element)->read = o;
    return o->element;
}
