#include "random_graph.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#define ONE_OF(...)                                                                                \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[below((int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))])

enum { STEPS = 14, MOST_ELEMENTS = 12000, MOST_TENSORS = 400 };

typedef struct {
    const char *text;
    int64_t most;
} extent;

/* Any dtype but f64 holds only integers up to `most`, which it holds exactly. */
typedef struct {
    int id;
    array value;
    extent shape[8];
    const char *dtype;
    double most;
    bool is_whole;
} tensor;

static struct {
    uint64_t state;
    FILE *text;
    tensor made[MOST_TENSORS];
    int count;
    size_t used;
    char strings[1 << 18];
} g;

static const extent one = {"1", 1};

static int below(int limit)
{
    g.state = g.state * 6364136223846793005U + 1442695040888963407U;
    return (int)((g.state >> 33) % (uint64_t)limit);
}

__attribute__((format(printf, 1, 2))) static const char *say(const char *format, ...)
{
    char *start = g.strings + g.used;
    va_list arguments;
    va_start(arguments, format);
    g.used += (size_t)vsnprintf(start, sizeof g.strings - g.used, format, arguments) + 1;
    va_end(arguments);
    return start;
}

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static const char *listed(const extent *shape, int rank)
{
    const char *all = "";
    for (int axis = 0; axis < rank; axis++)
        all = say("%s%s\"%s\"", all, axis ? ", " : "", shape[axis].text);
    return say("[%s]", all);
}

static const char *axes_in(unsigned axes, int rank)
{
    const char *all = "";
    for (int axis = 0; axis < rank; axis++)
        all = axes >> axis & 1 ? say("%s%s%d", all, *all ? ", " : "", below(2) ? axis : axis - rank)
                               : all;
    return say("axis: [%s]", all);
}

static double most_elements(const tensor *t, unsigned axes)
{
    double count = 1;
    for (int axis = 0; axis < t->value.rank; axis++)
        count *= axes >> axis & 1 ? (double)t->shape[axis].most : 1;
    return count;
}

static tensor define(tensor t, const char *op, const char *in, const char *keys)
{
    const char *scope = below(4) ? ""
                                 : ONE_OF("scope: a, ", "scope: {id: b, parallel_merge: true}, ",
                                          "scope: {id: c, cross_scope_merge: true}, ");
    const char *tile =
        below(8) ? "" : ONE_OF("tile: [1, 1], ", "tile: [3, 5], ", "tile: [4, 32], ");
    t.id = g.count;
    (void)fprintf(g.text, "  - {op: %s, in: [%s], %s%s%s%sout: t%d}\n", op, in, keys,
                  *keys ? ", " : "", scope, tile, t.id);
    return g.made[g.count++] = t;
}

static tensor from(tensor t, const char *op, const char *keys)
{
    return define(t, op, say("t%d", t.id), keys);
}

static tensor cast(tensor t, const char *dtype)
{
    const bool changes = !same(t.dtype, dtype);
    t.dtype = dtype;
    return changes ? from(t, "cast", say("dtype: %s", dtype)) : t;
}

/* In a dtype that holds a result of that size. */
static tensor widened(tensor t, double most)
{
    const double room = same(t.dtype, "i8")                            ? 127
                        : same(t.dtype, "bf16")                        ? 256
                        : same(t.dtype, "f16") || same(t.dtype, "i16") ? 2048
                                                                       : 1 << 24;
    return most <= room ? t : cast(t, "f64");
}

static double most_after(const char *op, double a, double b)
{
    return same(op, "mul") ? a * b : same(op, "max") || same(op, "min") ? fmax(a, b) : a + b;
}

static tensor with_number(const char *op, tensor t, int number, bool first)
{
    const double most = most_after(op, t.most, number < 0 ? -number : number);
    t = widened(t, fmax(most, t.most));
    t.most = most;
    t.value = naive_binary(op, first ? naive_number(number) : t.value,
                           first ? t.value : naive_number(number));
    return define(t, op, first ? say("%d, t%d", number, t.id) : say("t%d, %d", t.id, number), "");
}

static tensor clamped(tensor t, int low, int high)
{
    t = with_number("max", with_number("min", t, high, false), low, true);
    t.most = high;
    return t;
}

static tensor earlier(void)
{
    const int reach = below(3) && g.count > 4 ? 4 : g.count;
    return g.made[g.count - 1 - below(reach)];
}

/* Stretches the first `rank` axes of `both` over those of b. False if they do not broadcast. */
static bool stretch(extent *both, int rank, const extent *b, int b_rank)
{
    bool fits = b_rank <= rank;
    for (int k = 1; fits && k <= b_rank; k++) {
        if (same(both[rank - k].text, "1"))
            both[rank - k] = b[b_rank - k];
        fits = same(b[b_rank - k].text, "1") || same(both[rank - k].text, b[b_rank - k].text);
    }
    return fits;
}

static void add_binary(tensor a)
{
    const char *op = ONE_OF("add", "sub", "mul", "max", "min", "div", "pow", "expdif");
    const bool exact = !same(op, "div") && !same(op, "pow") && !same(op, "expdif");
    tensor b = a, result = a;
    for (int tries = 0; tries < 9 && b.id == a.id; tries++) {
        b = earlier();
        if (!stretch(result.shape, a.value.rank, b.shape, b.value.rank) ||
            most_elements(&result, ~0U) > MOST_ELEMENTS)
            result = b = a;
    }
    if (!exact) {
        a = clamped(cast(a, "f64"), 1, 3);
        b = clamped(cast(b, "f64"), 1, 3);
    }
    result.most = exact ? most_after(op, a.most, b.most) : 27;
    result.is_whole = exact && a.is_whole && b.is_whole;
    a = widened(a, result.is_whole ? fmax(result.most, fmax(a.most, b.most)) : INFINITY);
    b = cast(b, result.dtype = a.dtype);
    const bool swaps = below(2);
    result.value = naive_binary(op, (swaps ? b : a).value, (swaps ? a : b).value);
    define(result, op, say("t%d, t%d", (swaps ? b : a).id, (swaps ? a : b).id), "");
}

static void add_unary(tensor t)
{
    const char *op =
        ONE_OF("abs", "neg", "relu", "exp", "log", "sqrt", "rsqrt", "recip", "abs", "neg", "relu",
               "tanh", "sigmoid", "erf", "sin", "cos", "gelu", "gelu_tanh", "silu");
    if (!same(op, "abs") && !same(op, "neg") && !same(op, "relu")) {
        t = clamped(cast(t, "f64"), 1, 5);
        t.is_whole = false;
        t.most = 150;
    }
    t.value = naive_unary(op, t.value);
    from(t, op, "");
}

static void add_with_number(tensor t)
{
    const char *op = ONE_OF("add", "sub", "mul", "max");
    const int number = below(7) - 3;
    with_number(op, t, number, below(2));
}

static void add_cast(tensor t)
{
    if (t.is_whole)
        cast(clamped(t, -5, 5), ONE_OF("i8", "i16", "i32", "i64", "f16", "bf16", "f32"));
}

/* The condition is whole, so that no rounding decides whether it is 0. */
static void add_where(tensor a)
{
    const tensor condition = earlier();
    tensor result = a;
    if (!condition.is_whole ||
        !stretch(result.shape, a.value.rank, condition.shape, condition.value.rank) ||
        most_elements(&result, ~0U) > MOST_ELEMENTS)
        return;
    const tensor b = with_number("sub", a, 1, true);
    a = cast(a, result.dtype = b.dtype);
    const int number = below(3); /* which choice, if any, is the number 1 */
    result.most = b.most;
    result.value = naive_where(condition.value, number == 1 ? naive_number(1) : a.value,
                               number == 2 ? naive_number(1) : b.value);
    define(result, "where",
           say("t%d, %s, %s", condition.id, number == 1 ? "1" : say("t%d", a.id),
               number == 2 ? "1" : say("t%d", b.id)),
           "");
}

/* Several ops on a float that a map can hold. */
static void add_chain(tensor t)
{
    if (!t.is_whole)
        return;
    cast(clamped(t, -3, 3), ONE_OF("f16", "bf16", "f32", "f32"));
    for (int k = 0; k < 3 && g.made[g.count - 1].most < 100; k++)
        (below(2) ? add_with_number : below(2) ? add_binary : add_where)(g.made[g.count - 1]);
}

static void add_causal_mask(tensor t)
{
    if (t.value.rank < 2)
        return;
    t = widened(t, *t.dtype == 'i' ? INFINITY : 0);
    t.most = fmax(t.most, 3);
    t.value = naive_causal_mask(t.value, 3);
    from(t, "causal_mask", "value: 3");
}

static void add_cumsum(tensor t)
{
    const int axis = below(t.value.rank);
    const double most = t.most * most_elements(&t, 1U << axis);
    t = widened(t, *t.dtype == 'i' ? INFINITY : most);
    t.most = most;
    t.value = naive_cumsum(t.value, axis);
    from(t, "cumsum", say("axis: %d", axis));
}

static unsigned some_axes(int rank)
{
    return below(2) ? 1U << (rank - 1) : 1 + (unsigned)below((1 << rank) - 1);
}

static void add_reduction(tensor t)
{
    const int rank = t.value.rank;
    const unsigned axes = some_axes(rank);
    const bool keeps = below(3);
    const char *op = ONE_OF("sum", "sum", "max", "min");
    const double most = t.most * (same(op, "sum") ? most_elements(&t, axes) : 1);
    t = widened(t,
                same(op, "sum") ? fmax(most, t.most) : INFINITY); /* an empty maximum is infinite */
    t.most = most;
    t.value = naive_reduce(op, t.value, axes);
    t.value.rank = 0;
    for (int axis = 0; axis < rank; axis++)
        if (keeps || !(axes >> axis & 1)) {
            t.shape[t.value.rank] = axes >> axis & 1 ? one : t.shape[axis];
            t.value.shape[t.value.rank++] = t.value.shape[axis];
        }
    t = from(t, say("reduce_%s", op),
             say("%s, keepdims: %s", axes_in(axes, rank), keeps ? "true" : "false"));
    if (!same(op, "sum")) {
        t = clamped(t, -9, 9);
        g.made[t.id - 2] = g.made[t.id - 1] = t;
    }
}

static void add_normalisation(tensor t)
{
    const char *op = ONE_OF("softmax", "rmsnorm", "layernorm");
    const unsigned axes = some_axes(t.value.rank);
    t = cast(t, "f64");
    t.value = naive_normalise(op, t.value, axes);
    t.is_whole = false;
    t.most = 110;
    from(t, op, axes_in(axes, t.value.rank));
}

static tensor transposed(tensor t, const int *perm)
{
    const tensor source = t;
    extent entries[8] = {{0}};
    for (int axis = 0; axis < t.value.rank; axis++) {
        t.shape[axis] = source.shape[perm[axis]];
        entries[axis].text = say("%d", perm[axis]);
    }
    t.value = naive_transpose(t.value, perm);
    return from(t, "transpose", say("perm: %s", listed(entries, t.value.rank)));
}

static void add_transpose(tensor t)
{
    int perm[8] = {0};
    for (int axis = 0; axis < t.value.rank; axis++) {
        const int other = below(axis + 1);
        perm[axis] = perm[other];
        perm[other] = axis;
    }
    transposed(t, perm);
}

/* Joins the last two axes, or adds one of one element and perhaps stretches it. */
static void add_reshape(tensor t)
{
    const int last = t.value.rank - 1, axis = below(last + 2);
    if (last > 0 && (last > 2 || below(2))) {
        const extent a = t.shape[last - 1], b = t.shape[last];
        t.shape[last - 1] = (extent){say("(%s) * (%s)", a.text, b.text), a.most * b.most};
        t.value.shape[--t.value.rank - 1] *= t.value.shape[last];
        from(t, "reshape", say("shape: %s", listed(t.shape, last)));
        return;
    }
    for (int k = t.value.rank++; k >= axis; k--) {
        t.shape[k] = k > axis ? t.shape[k - 1] : one;
        t.value.shape[k] = k > axis ? t.value.shape[k - 1] : 1;
    }
    t = from(t, "reshape", say("shape: %s", listed(t.shape, t.value.rank)));
    if (below(2) && most_elements(&t, ~0U) < MOST_ELEMENTS / 3.0) {
        t.shape[axis] = (extent){"3", 3};
        array wider = t.value;
        wider.shape[axis] = 3;
        t.value = naive_binary("add", t.value, new_array(wider.rank, wider.shape));
        from(t, "expand", say("shape: %s", listed(t.shape, t.value.rank)));
    }
}

static void add_matmul(tensor a)
{
    const int last = a.value.rank - 1;
    int perm[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (last < 1 || most_elements(&a, ~0U) * (double)a.shape[last - 1].most > 4 * MOST_ELEMENTS)
        return;
    const double most = a.most * fmax(a.most, 4) * (double)a.shape[last].most;
    a = *a.dtype == 'i' && !same(a.dtype, "i8")
            ? cast(a, "f64")
            : widened(a, same(a.dtype, "i8") ? 0 : fmax(most, a.most));
    perm[last] = last - 1;
    perm[last - 1] = last;
    const tensor b = same(a.shape[last].text, "N") ? cast(g.made[2], a.dtype) : transposed(a, perm);
    a.shape[last] = b.shape[b.value.rank - 1];
    a.value = naive_matmul(a.value, b.value);
    a.dtype = same(a.dtype, "i8") ? "i32" : a.dtype;
    a.most = most;
    a = define(a, "matmul", say("t%d, t%d", a.id, b.id), "");
    a.value = naive_unary("relu", a.value);
    if (below(2))
        from(a, "relu", "");
}

/* An offset that is read from a tensor must lie inside, so it is bounded. */
static tensor viewed(tensor t, extent *places, int64_t *offset)
{
    extent asked[8] = {{0}};
    int64_t shape[8] = {0};
    for (int axis = 0; axis < t.value.rank; axis++) {
        const char *whole = t.shape[axis].text;
        const int kind = below(4), step = below(3), size = 2 + below(6);
        offset[axis] = kind < 2 ? 0 : step < t.value.shape[axis] ? step : t.value.shape[axis];
        places[axis].text =
            kind < 2 ? "0" : say(kind == 2 ? "min(%d, %s)" : "min(steps[%d], %s)", step, whole);
        shape[axis] = kind < 2 ? t.value.shape[axis] : size;
        asked[axis].text = kind < 2 ? whole : say("%d", size);
        if (kind >= 2)
            t.shape[axis] =
                (extent){say("min(%d, max((%s) - %s, 0))", size, whole, places[axis].text), size};
    }
    t.value = naive_view(t.value, offset, shape);
    return from(
        t, "view",
        say("offset: %s, shape: %s", listed(places, t.value.rank), listed(asked, t.value.rank)));
}

static void add_view(tensor t)
{
    extent places[8] = {{0}};
    int64_t offset[8] = {0};
    const char *mode = ONE_OF("", "", "assemble", "set", "add", "max", "min");
    t = widened(t, 4 * t.most + 4);
    tensor part = viewed(t, places, offset);
    const char *where = listed(places, t.value.rank), *shape = listed(t.shape, t.value.rank);
    if (!*mode)
        return;
    part = with_number("sub", part, 2, true);
    t.most = 2 * part.most;
    if (!same(mode, "assemble")) {
        t.value = naive_insert(mode, t.value, part.value, offset);
        define(t, "atomic_rmw", say("t%d, t%d", t.id, part.id),
               say("mode: %s, offset: %s", mode, where));
        return;
    }
    t.value = naive_insert("set", new_array(t.value.rank, t.value.shape), part.value, offset);
    define(t, "assemble", say("t%d", part.id), say("shape: %s, offsets: [%s]", shape, where));
}

static void add_move(tensor t)
{
    const char *op = ONE_OF("copy", "convert", "nop", "print");
    from(t, op, *op == 'c' ? say("to: %s", ONE_OF("memory", "vec", "mat", "acc", "left")) : "");
}

static array add_input(int rank, const extent *shape, const int64_t *sizes)
{
    tensor t = {g.count, new_array(rank, sizes), {{0}}, "f64", 4, true};
    memcpy(t.shape, shape, (size_t)rank * sizeof *shape);
    for (int64_t k = 0; k < elements_of(t.value); k++)
        t.value.data[k] = (double)((k * k / 3 + 5 * k + t.id) % 9 - 4);
    (void)fprintf(g.text, "  - {name: t%d, dtype: f64, shape: %s}\n", t.id, listed(shape, rank));
    return (g.made[g.count++] = t).value;
}

/* With steps of so many sizes, ptogen writes generic code for the whole graph. */
static tensor after_many_sizes(tensor t)
{
    const char *names = "";
    for (int k = 0; k < 50; k++) {
        (void)fprintf(g.text, "  - {op: expand, in: steps, out: e%d, shape: [%d, 3]}\n", k, k + 2);
        names = say("%se%d, ", names, k);
    }
    return from(t, "nop", say("after: [%s]", names));
}

example random_graph(int seed, int64_t m, int64_t n, FILE *text)
{
    static void (*const steps[])(tensor) = {
        add_unary,     add_with_number, add_cast,      add_move,       add_reshape,
        add_binary,    add_binary,      add_binary,    add_where,      add_chain,
        add_chain,     add_cumsum,      add_reduction, add_reduction,  add_normalisation,
        add_transpose, add_matmul,      add_view,      add_causal_mask};
    enum { FOR_ANY_RANK = 11 };
    const extent rows = {"M", LARGEST_SYMBOL}, cols = {"N", LARGEST_SYMBOL}, five = {"5", 5},
                 wide = {"37", 37};
    example e;
    g.state = (uint64_t)seed * 0x9e3779b97f4a7c15U;
    g.text = text;
    g.used = 0;
    g.count = 0;
    (void)fprintf(text, "name: graph%d\n%sinputs:\n", seed,
                  ONE_OF("", "", "tile: [2, 8]\n", "tile: [16, 64]\n"));
    e.inputs[0] = add_input(2, (extent[]){rows, cols}, (int64_t[]){m, n});
    e.inputs[1] = add_input(3, (extent[]){five, rows, wide}, (int64_t[]){5, m, 37});
    e.inputs[2] = add_input(2, (extent[]){cols, wide}, (int64_t[]){n, 37});
    (void)fprintf(text, "  - {name: steps, dtype: i32, shape: [3]}\nops:\n");
    for (int k = 0; k < STEPS; k++) {
        const tensor t = earlier();
        steps[below(t.value.rank ? (int)(sizeof steps / sizeof *steps) : FOR_ANY_RANK)](
            t.most > 1e4 ? clamped(t, -9, 9) : t);
    }
    tensor results[GRAPH_OUTPUTS] = {g.made[g.count - 1], g.made[g.count * 2 / 3]};
    results[2] = earlier();
    if (seed % 3 == 0)
        results[0] = after_many_sizes(results[0]);
    const char *names = "";
    for (int k = 0; k < GRAPH_OUTPUTS; k++) {
        const tensor t =
            same(results[k].dtype, "f64") ? from(results[k], "nop", "") : cast(results[k], "f64");
        e.outputs[k] = t.value;
        names = say("%st%d, ", names, t.id);
    }
    (void)fprintf(text, "outputs: [%s]\n", names);
    return e;
}
