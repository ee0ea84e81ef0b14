#include "../../ir/constant.h"
#include "build.h"

void refuse(onnx_node *n, const char *format, ...)
{
    text message = {0};
    va_list arguments;
    va_start(arguments, format);
    vappendf(&message, format, arguments);
    va_end(arguments);
    error_at(n->where, "%s", string_of(&message));
    longjmp(n->on_error, 1);
}

tensor *optional_input(const onnx_node *n, int which)
{
    return which < n->input_count ? n->inputs[which].tensor : NULL;
}

tensor *input(onnx_node *n, int which)
{
    tensor *t = optional_input(n, which);
    if (!t)
        refuse(n, "its input number %d is missing", which + 1);
    return t;
}

bool input_is_bool(const onnx_node *n, int which)
{
    return which < n->input_count && n->inputs[which].is_bool;
}

bool wants_output(const onnx_node *n, int which)
{
    return which < n->output_count && *(const char *)n->source->outputs.items[which];
}

void set_output(onnx_node *n, int which, tensor *t)
{
    if (wants_output(n, which))
        n->outputs[which] = t;
}

static const onnx_attribute *attribute_named(const onnx_node *n, const char *name)
{
    EACH (const onnx_attribute, a, n->source->attributes)
        if (equal(a->name, name))
            return a;
    return NULL;
}

bool has_attribute(const onnx_node *n, const char *name)
{
    return attribute_named(n, name);
}

static const onnx_attribute *attribute_of_kind(onnx_node *n, const char *name, onnx_kind kind,
                                               const char *noun)
{
    const onnx_attribute *a = attribute_named(n, name);
    if (a && a->kind != (int)kind)
        refuse(n, "the attribute '%s' must be %s", name, noun);
    return a;
}

int64_t int_attribute(onnx_node *n, const char *name, int64_t absent)
{
    const onnx_attribute *a = attribute_of_kind(n, name, INT_KIND, "an integer");
    return a ? a->ints.at[0] : absent;
}

int64_t required_int_attribute(onnx_node *n, const char *name)
{
    if (!has_attribute(n, name))
        refuse(n, "it needs the attribute '%s'", name);
    return int_attribute(n, name, 0);
}

float float_attribute(onnx_node *n, const char *name, float absent)
{
    const onnx_attribute *a = attribute_of_kind(n, name, FLOAT_KIND, "a float");
    return a ? a->floats[0] : absent;
}

const char *string_attribute(onnx_node *n, const char *name, const char *absent)
{
    const onnx_attribute *a = attribute_of_kind(n, name, STRING_KIND, "a string");
    return a ? a->string : absent;
}

integers ints_attribute(onnx_node *n, const char *name)
{
    const onnx_attribute *a = attribute_of_kind(n, name, INTS_KIND, "a list of integers");
    return a ? a->ints : (integers){0};
}

dtype dtype_attribute(onnx_node *n, const char *name, dtype absent)
{
    const int64_t type = int_attribute(n, name, 0);
    return type ? onnx_dtype(type) : absent;
}

tensor *tensor_attribute(onnx_node *n, const char *name)
{
    const onnx_attribute *a = attribute_named(n, name);
    if (!a)
        return NULL;
    const bool is_list = a->kind == INTS_KIND || a->kind == FLOATS_KIND;
    switch (a->kind) {
    case TENSOR_KIND:
        return constant_tensor(n, onnx_dtype(a->tensor->type), constant_shape(a->tensor->extents),
                               a->tensor->data);
    case INT_KIND:
    case INTS_KIND:
        return constant_tensor(n, DT_i64, (shape){is_list, {constant(a->ints.count)}}, a->ints.at);
    case FLOAT_KIND:
    case FLOATS_KIND:
        return constant_tensor(n, DT_f32, (shape){is_list, {constant(a->float_count)}}, a->floats);
    default: refuse(n, "the attribute '%s' must hold numbers", name);
    }
}

expressions known_integers(onnx_node *n, const tensor *t, const char *what)
{
    if (!is_integer(t->dtype))
        refuse(n, "%s must be integers, but %s", what, describe_tensor(t));
    if (!is_known(t))
        refuse(n,
               "%s must follow from constants and the inputs' shapes, but %s is known only at run "
               "time",
               what, quoted(t->name));
    const int64_t count = constant_value(element_count(&t->shape));
    if (count > MAX_OPS)
        refuse(n, "%s may have at most %d elements, but %s", what, MAX_OPS, describe_tensor(t));
    const expressions all = {(int)count, allocate((size_t)count * sizeof(void *))};
    for (int k = 0; k < all.count; k++)
        all.at[k] = element_expr(t, k);
    return all;
}

static integers as_constants(onnx_node *n, expressions known, const char *what)
{
    int64_t *at = allocate((size_t)known.count * sizeof *at);
    for (int k = 0; k < known.count; k++) {
        if (!is_constant(known.at[k]))
            refuse(n, "%s must be constant, not %s; --set gives a symbol a value", what,
                   quoted(expr_text(known.at[k])));
        at[k] = constant_value(known.at[k]);
    }
    return (integers){known.count, at};
}

integers constant_integers(onnx_node *n, const tensor *t, const char *what)
{
    return as_constants(n, known_integers(n, t, what), what);
}

expressions known_list(onnx_node *n, const char *name, int which)
{
    const tensor *t = has_attribute(n, name) ? tensor_attribute(n, name) : optional_input(n, which);
    return t ? known_integers(n, t, format("'%s'", name)) : (expressions){0};
}

integers constant_list(onnx_node *n, const char *name, int which)
{
    return as_constants(n, known_list(n, name, which), format("'%s'", name));
}

shape known_shape(onnx_node *n, const tensor *t)
{
    const expressions extents = known_integers(n, t, "the shape");
    shape s = {0};
    for (int k = 0; k < extents.count; k++)
        add_axis(n, &s, extents.at[k]);
    return s;
}

bool is_single_constant(const tensor *t, double *value)
{
    if (!t->data || !equals(element_count(&t->shape), 1))
        return false;
    *value = element_value(t, 0);
    return true;
}

int axis_in(onnx_node *n, int64_t axis, int rank)
{
    if (axis < -rank || axis >= rank)
        refuse(n, "there is no axis %lld among %d", (long long)axis, rank);
    return (int)(axis < 0 ? axis + rank : axis);
}

unsigned axes_in(onnx_node *n, integers axes, int rank)
{
    unsigned chosen = 0;
    for (int k = 0; k < axes.count; k++)
        chosen |= 1U << axis_in(n, axes.at[k], rank);
    return chosen;
}

void require_rank(onnx_node *n, const tensor *t, int least, int most)
{
    if (t->shape.rank < least || t->shape.rank > most)
        refuse(n, "it takes a tensor of %s %d axes, but %s",
               least == most           ? "exactly"
               : t->shape.rank < least ? "at least"
                                       : "at most",
               t->shape.rank < least ? least : most, describe_tensor(t));
}

void add_axis(onnx_node *n, shape *s, const expr *extent)
{
    if (s->rank == MAX_RANK)
        refuse(n, "it needs a tensor of more than the limit of %d axes", MAX_RANK);
    s->at[s->rank++] = extent;
}
