#include "evaluate.h"

#include "../ir/constant.h"
#include "formulas.h"
#include "ops.h"

#include <string.h>

enum {
    SMALL_BYTES = 1 << 16, /* a result may grow to this */
    MOST_EXPRESSIONS = 256,
    SPARE_BYTES = 1 << 26, /* all results together may take this, and a multiple of the weights */
    COPIES_OF_WEIGHTS = 4
};

/* The elements of a result that is being computed: as stored, or else as expressions. */
typedef struct {
    const op *o;
    bool is_symbolic;
    int64_t count;
    size_t width;
    char *elements;
} folding;

static int64_t count_of(const shape *s)
{
    return constant_value(element_count(s));
}

/* Steps through a tensor in the row-major order of a shape, with a stride for each axis of that. */
typedef struct {
    int rank;
    int64_t extents[MAX_RANK], strides[MAX_RANK], at[MAX_RANK], offset;
} cursor;

static cursor cursor_over(const shape *s, const shape *strides, int64_t offset)
{
    cursor c = {.rank = s->rank, .offset = offset};
    for (int k = 0; k < s->rank; k++) {
        c.extents[k] = constant_value(s->at[k]);
        c.strides[k] = constant_value(strides->at[k]);
    }
    return c;
}

/* Repeats the tensor over the shape. */
static cursor broadcasting(const shape *of, const shape *over)
{
    const shape dense = dense_strides(of);
    shape strides = *over;
    for (int k = 0; k < over->rank; k++)
        strides.at[over->rank - 1 - k] =
            equals(extent_from_end(of, k), 1) ? constant(0) : extent_from_end(&dense, k);
    return cursor_over(over, &strides, 0);
}

static int64_t next_offset(cursor *c)
{
    const int64_t offset = c->offset;
    for (int k = c->rank - 1; k >= 0; k--) {
        c->offset += c->strides[k];
        if (++c->at[k] < c->extents[k])
            break;
        c->offset -= c->strides[k] * c->extents[k];
        c->at[k] = 0;
    }
    return offset;
}

static void copy_elements(const folding *f, int64_t to, const tensor *t, int64_t from,
                          int64_t count)
{
    char *target = f->elements + (size_t)to * f->width;
    if (!f->is_symbolic)
        memcpy(target, (const char *)t->data + (size_t)from * f->width, (size_t)count * f->width);
    for (int64_t k = 0; f->is_symbolic && k < count; k++)
        ((const expr **)(void *)target)[k] = element_expr(t, from + k);
}

static bool copy_by(const folding *f, cursor c)
{
    for (int64_t k = 0; k < f->count; k++)
        copy_elements(f, k, input_of(f->o, 0), next_offset(&c), 1);
    return true;
}

static bool evaluate_copy(const folding *f)
{
    copy_elements(f, 0, input_of(f->o, 0), 0, f->count);
    return true;
}

static bool evaluate_expand(const folding *f)
{
    return copy_by(f, broadcasting(&input_of(f->o, 0)->shape, &result_of(f->o)->shape));
}

static bool evaluate_transpose(const folding *f)
{
    const shape dense = dense_strides(&input_of(f->o, 0)->shape);
    shape strides = dense;
    for (int k = 0; k < dense.rank; k++)
        strides.at[k] = dense.at[attr(f->o, "perm")->perm[k]];
    return copy_by(f, cursor_over(&result_of(f->o)->shape, &strides, 0));
}

static bool evaluate_view(const folding *f)
{
    const tensor dense = {.strides = dense_strides(&input_of(f->o, 0)->shape)};
    const expr *offset = offset_in(&dense, &attr(f->o, "offset")->shape);
    return is_constant(offset) &&
           copy_by(f, cursor_over(&result_of(f->o)->shape, &dense.strides, constant_value(offset)));
}

static int axis_of(const op *o)
{
    return attr(o, "axis")->is_set ? __builtin_ctz(attr(o, "axis")->axes) : 0;
}

static bool evaluate_concat(const folding *f)
{
    const int axis = axis_of(f->o);
    for (int64_t row = 0, to = 0; to < f->count; row++)
        EACH (const operand, in, f->o->in) {
            const shape *part = &in->tensor->shape;
            const int64_t length = constant_value(count_between(part, axis, part->rank));
            copy_elements(f, to, in->tensor, row * length, length);
            to += length;
        }
    return true;
}

/* Inference has checked constant indices. */
static bool evaluate_gather(const folding *f)
{
    const tensor *table = input_of(f->o, 0), *indices = input_of(f->o, 1);
    const int axis = axis_of(f->o);
    const int64_t rows = constant_value(table->shape.at[axis]), picks = count_of(&indices->shape),
                  length =
                      constant_value(count_between(&table->shape, axis + 1, table->shape.rank));
    for (int64_t k = 0; indices->data && k * length < f->count; k++) {
        const int64_t index = (int64_t)element_value(indices, k % picks);
        copy_elements(f, k * length, table,
                      (k / picks * rows + index + (index < 0 ? rows : 0)) * length, length);
    }
    return indices->data;
}

static bool evaluate_iota(const folding *f)
{
    const expr *start = attr(f->o, "start")->expr;
    const int64_t first = constant_value(start);
    for (int64_t k = 0; k < f->count; k++)
        if (f->is_symbolic)
            ((const expr **)(void *)f->elements)[k] = plus(start, constant(k));
        else
            store_bits(f->elements, result_of(f->o)->dtype, k, (uint64_t)(first + k));
    return true;
}

/* A number becomes a tensor of one element, of the dtype that the op takes it as. */
static const tensor *operand_tensor(const op *o, const operand *in)
{
    if (in->tensor)
        return in->tensor;
    tensor *t = NEW(tensor);
    EACH (const operand, other, o->in)
        t->dtype = other->tensor ? other->tensor->dtype : t->dtype;
    if (in->value && !is_constant(in->value)) {
        t->elements = &in->value;
        return t;
    }
    void *data = allocate(sizeof(uint64_t));
    store_element(data, t->dtype, 0, in->number ? in->number : expr_text(in->value));
    t->data = data;
    return t;
}

static bool evaluate_elementwise(const folding *f)
{
    const formula *how = formula_for(f->o);
    const tensor *result = result_of(f->o);
    element_of arguments[MOST_ARGUMENTS] = {{0}};
    cursor cursors[MOST_ARGUMENTS];
    EACH (const operand, in, f->o->in) {
        arguments[in_index].tensor = operand_tensor(f->o, in);
        cursors[in_index] = broadcasting(&arguments[in_index].tensor->shape, &result->shape);
    }
    for (int64_t k = 0; k < f->count; k++) {
        for (int a = 0; a < f->o->in.count; a++)
            arguments[a].index = next_offset(&cursors[a]);
        if (f->is_symbolic ? !(((const expr **)(void *)f->elements)[k] =
                                   apply_to_expressions(how, arguments, result->dtype))
                           : !apply_formula(how, arguments, result->dtype, f->elements, k))
            return false;
    }
    return true;
}

/* Models reduce their shapes, to count elements or to find the longest. */
static bool evaluate_reduction(const folding *f)
{
    const tensor *x = input_of(f->o, 0);
    const formula *how = formula_for(f->o);
    const expr **total = (const expr **)(void *)f->elements;
    const tensor so_far = {.dtype = x->dtype, .elements = total};
    const int64_t count = count_of(&x->shape);
    if (!f->is_symbolic || f->count != 1 || !count || count > MOST_EXPRESSIONS)
        return false;
    *total = element_expr(x, 0);
    for (int64_t k = 1; *total && k < count; k++)
        *total =
            apply_to_expressions(how, (element_of[MOST_ARGUMENTS]){{&so_far, 0}, {x, k}}, x->dtype);
    return *total;
}

typedef bool evaluator(const folding *f);

static evaluator *evaluator_for(const op *o)
{
    static const struct {
        const op_def *def;
        evaluator *evaluate;
    } moves[] = {{&op_reshape, evaluate_copy},  {&op_nop, evaluate_copy},
                 {&op_expand, evaluate_expand}, {&op_transpose, evaluate_transpose},
                 {&op_view, evaluate_view},     {&op_concat, evaluate_concat},
                 {&op_gather, evaluate_gather}, {&op_iota, evaluate_iota}};
    for (int k = 0; k < COUNT_OF(moves); k++)
        if (o->def == moves[k].def)
            return moves[k].evaluate;
    return !formula_for(o)           ? NULL
           : has_attr(o, "keepdims") ? evaluate_reduction
                                     : evaluate_elementwise;
}

static void become_constant(op *o, const void *data)
{
    tensor *t = result_of(o);
    const op *fresh = new_op(&op_constant, o->where);
    o->def = fresh->def;
    o->attributes = fresh->attributes;
    o->in = (list){0};
    set_attr(o, "dtype")->dtype = t->dtype;
    set_attr(o, "shape")->shape = t->shape;
    set_attr(o, "values");
    t->data = data;
    give_own_buffer(t);
}

/* If no symbol is left, it is a plain constant. */
static bool keep_expressions(op *o, const expr *const *elements, int64_t count)
{
    tensor *t = result_of(o);
    void *data = allocate((size_t)count * sizeof(uint64_t));
    for (int64_t k = 0; k < count; k++) {
        if (!is_exact_constant(elements[k])) {
            t->elements = elements;
            return false;
        }
        store_bits(data, t->dtype, k, (uint64_t)constant_value(elements[k]));
    }
    become_constant(o, data);
    return true;
}

static bool has_constant_shape(const tensor *t)
{
    bool is = true;
    for (int k = 0; k < t->shape.rank; k++)
        is &= is_constant(t->shape.at[k]);
    return is;
}

bool fold_constant(graph *g, op *o)
{
    const tensor *t = result_of(o);
    int64_t input_bytes = 0;
    bool is_symbolic = o->def == &op_iota && !is_constant(attr(o, "start")->expr);
    if (o->out.count != 1 || o->after.count || !has_constant_shape(t))
        return false;
    EACH (const operand, in, o->in) {
        if (in->tensor ? !is_known(in->tensor) : in->value && in->value->reads)
            return false;
        is_symbolic |= in->tensor ? !in->tensor->data : in->value && !is_constant(in->value);
        input_bytes +=
            in->tensor ? count_of(&in->tensor->shape) * dtype_bytes(in->tensor->dtype) : 0;
    }
    evaluator *evaluate = evaluator_for(o);
    if (evaluate == evaluate_copy && !is_symbolic) {
        become_constant(o, input_of(o, 0)->data);
        return true;
    }
    folding f = {o, is_symbolic || evaluate == evaluate_reduction, count_of(&t->shape), 0, NULL};
    f.width = f.is_symbolic ? sizeof(void *) : (size_t)dtype_bytes(t->dtype);
    const int64_t bytes = f.count * (int64_t)f.width;
    if (!evaluate || (f.is_symbolic && (!is_integer(t->dtype) || f.count > MOST_EXPRESSIONS)) ||
        (bytes > SMALL_BYTES && bytes > input_bytes) ||
        g->folded_bytes + bytes > SPARE_BYTES + COPIES_OF_WEIGHTS * g->given_constant_bytes)
        return false;
    g->folded_bytes += bytes;
    f.elements = allocate((size_t)bytes);
    if (!evaluate(&f))
        return false;
    if (f.is_symbolic)
        return keep_expressions(o, (const expr **)(void *)f.elements, f.count);
    become_constant(o, f.elements);
    return true;
}
