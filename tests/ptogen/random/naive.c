#include "naive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define IS(name) (strcmp(op, name) == 0)
#define EACH_INDEX(k, index, a)                                                                    \
    for (int64_t k = 0, index[8] = {0}; k < elements_of(a); k++, advance(index, a))

static double *blocks[4096];
static int block_count;

int64_t elements_of(array a)
{
    int64_t count = 1;
    for (int axis = 0; axis < a.rank; axis++)
        count *= a.shape[axis];
    return count;
}

array new_array(int rank, const int64_t *shape)
{
    array a = {rank, {0}, NULL};
    for (int axis = 0; axis < rank; axis++)
        a.shape[axis] = shape[axis];
    a.data = blocks[block_count++] = calloc((size_t)elements_of(a) + 1, sizeof(double));
    return a;
}

void free_arrays(void)
{
    while (block_count)
        free(blocks[--block_count]);
}

static void advance(int64_t *index, array a)
{
    for (int axis = a.rank - 1; axis >= 0 && ++index[axis] == a.shape[axis]; axis--)
        index[axis] = 0;
}

/* The last entries of an index of `rank` entries count, and an axis of one element stretches. */
static double *at(array a, const int64_t *index, int rank)
{
    int64_t place = 0;
    for (int axis = 0; axis < a.rank; axis++)
        place = place * a.shape[axis] + (a.shape[axis] == 1 ? 0 : index[rank - a.rank + axis]);
    return a.data + place;
}

static double formula(const char *op, double x, double y)
{
    if (IS("add") || IS("sum") || IS("mean"))
        return x + y;
    return IS("sub")         ? x - y
           : IS("mul")       ? x * y
           : IS("div")       ? x / y
           : IS("max")       ? fmax(x, y)
           : IS("min")       ? fmin(x, y)
           : IS("pow")       ? pow(x, y)
           : IS("expdif")    ? exp(x - y)
           : IS("abs")       ? fabs(x)
           : IS("neg")       ? -x
           : IS("relu")      ? fmax(x, 0)
           : IS("exp")       ? exp(x)
           : IS("log")       ? log(x)
           : IS("sqrt")      ? sqrt(x)
           : IS("rsqrt")     ? 1 / sqrt(x)
           : IS("recip")     ? 1 / x
           : IS("tanh")      ? tanh(x)
           : IS("sigmoid")   ? 1 / (1 + exp(-x))
           : IS("erf")       ? erf(x)
           : IS("sin")       ? sin(x)
           : IS("cos")       ? cos(x)
           : IS("gelu")      ? x * (1 + erf(x / sqrt(2))) / 2
           : IS("gelu_tanh") ? x * (1 + tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))) / 2
           : IS("silu")      ? x / (1 + exp(-x))
           : IS("if")        ? (x != 0 ? y : 0)
           : IS("unless")    ? (x != 0 ? 0 : y)
           : IS("set")       ? y
                             : NAN;
}

array naive_number(double value)
{
    const array a = new_array(0, NULL);
    *a.data = value;
    return a;
}

array naive_unary(const char *op, array a)
{
    return naive_binary(op, a, naive_number(0));
}

static array stretched(array a, array b)
{
    array both = a.rank > b.rank ? a : b;
    const array other = a.rank > b.rank ? b : a;
    for (int axis = 1; axis <= other.rank; axis++)
        if (both.shape[both.rank - axis] == 1)
            both.shape[both.rank - axis] = other.shape[other.rank - axis];
    return both;
}

array naive_binary(const char *op, array a, array b)
{
    const array both = stretched(a, b), result = new_array(both.rank, both.shape);
    EACH_INDEX (k, index, result)
        result.data[k] = formula(op, *at(a, index, result.rank), *at(b, index, result.rank));
    return result;
}

array naive_reduce(const char *op, array a, unsigned axes)
{
    array result = a;
    double count = 1;
    for (int axis = 0; axis < a.rank; axis++)
        if (axes >> axis & 1) {
            count *= (double)a.shape[axis];
            result.shape[axis] = 1;
        }
    result = new_array(a.rank, result.shape);
    for (int64_t k = 0; k < elements_of(result); k++)
        result.data[k] = IS("max") ? -INFINITY : IS("min") ? INFINITY : 0;
    EACH_INDEX (k, index, a)
        *at(result, index, a.rank) = formula(op, *at(result, index, a.rank), a.data[k]);
    return IS("mean") ? naive_binary("div", result, naive_number(count)) : result;
}

array naive_normalise(const char *op, array a, unsigned axes)
{
    if (IS("softmax")) {
        a = naive_binary("expdif", a, naive_reduce("max", a, axes));
        return naive_binary("div", a, naive_reduce("sum", a, axes));
    }
    if (IS("layernorm"))
        a = naive_binary("sub", a, naive_reduce("mean", a, axes));
    const array spread = naive_reduce("mean", naive_binary("mul", a, a), axes);
    return naive_binary("div", a,
                        naive_unary("sqrt", naive_binary("add", spread, naive_number(1e-5))));
}

array naive_where(array condition, array a, array b)
{
    return naive_binary("add", naive_binary("if", condition, a),
                        naive_binary("unless", condition, b));
}

array naive_causal_mask(array a, double value)
{
    const array result = naive_unary("add", a);
    const int last = a.rank - 1;
    EACH_INDEX (k, index, result)
        if (a.shape[last] - index[last] < a.shape[last - 1] - index[last - 1])
            result.data[k] = value;
    return result;
}

array naive_cumsum(array a, int axis)
{
    const array result = naive_unary("add", a);
    EACH_INDEX (k, index, result)
        if (index[axis]) {
            index[axis]--;
            result.data[k] += *at(result, index, a.rank);
            index[axis]++;
        }
    return result;
}

array naive_transpose(array a, const int *perm)
{
    int64_t turned[8] = {0};
    for (int axis = 0; axis < a.rank; axis++)
        turned[axis] = a.shape[perm[axis]];
    const array result = new_array(a.rank, turned);
    EACH_INDEX (k, index, a) {
        for (int axis = 0; axis < a.rank; axis++)
            turned[axis] = index[perm[axis]];
        *at(result, turned, a.rank) = a.data[k];
    }
    return result;
}

/* a[..., m, k, 1] times b[..., 1, k, n], summed over k. */
array naive_matmul(array a, array b)
{
    a.shape[a.rank++] = 1;
    memmove(b.shape + b.rank - 1, b.shape + b.rank - 2, 2 * sizeof *b.shape);
    b.shape[b.rank++ - 2] = 1;
    array result = naive_binary("mul", a, b);
    result = naive_reduce("sum", result, 1U << (result.rank - 2));
    result.rank--;
    result.shape[result.rank - 1] = result.shape[result.rank];
    return result;
}

static double *shifted(array a, const int64_t *index, const int64_t *offset)
{
    int64_t sum[8] = {0};
    for (int axis = 0; axis < a.rank; axis++)
        sum[axis] = index[axis] + offset[axis];
    return at(a, sum, a.rank);
}

array naive_view(array a, const int64_t *offset, const int64_t *shape)
{
    int64_t valid[8] = {0};
    for (int axis = 0; axis < a.rank; axis++)
        while (valid[axis] < shape[axis] && offset[axis] + valid[axis] < a.shape[axis])
            valid[axis]++;
    const array result = new_array(a.rank, valid);
    EACH_INDEX (k, index, result)
        result.data[k] = *shifted(a, index, offset);
    return result;
}

array naive_insert(const char *op, array whole, array part, const int64_t *offset)
{
    const array result = naive_unary("add", whole);
    EACH_INDEX (k, index, part)
        *shifted(result, index, offset) =
            formula(op, *shifted(result, index, offset), part.data[k]);
    return result;
}
