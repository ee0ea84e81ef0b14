/* Flash attention: softmax(scale * q * k^T, masked) * v, without ever holding all the scores.
 *
 * A block of keys is transposed once for a group of queries. The queries of the group then go a few
 * at a time, each over only the keys that the last of them sees. */
#include "../ir/infer.h"
#include "../ir/loops.h"
#include "ops.h"
#include "product.h"

enum { QUERIES = 24, GROUP = 16 * QUERIES, KEYS = 192 };

enum { MASK_INPUT = 3 };

/* Between [..., heads, rows, width] and the order of the axes in memory, in either direction. */
static shape by_heads(const op *o, shape s)
{
    if (attr(o, "interleaved")->flag && s.rank > 2) {
        const expr *heads = s.at[s.rank - 2];
        s.at[s.rank - 2] = s.at[s.rank - 3];
        s.at[s.rank - 3] = heads;
    }
    return s;
}

static shape attention_domain(const op *o)
{
    return by_heads(o, result_of(o)->shape);
}

static const expr *extent_of(const op *o, int input, int axis_from_end)
{
    const shape s = by_heads(o, input_of(o, input)->shape);
    return extent_from_end(&s, axis_from_end);
}

static shape scores_of(const op *o)
{
    shape scores = attention_domain(o);
    scores.at[scores.rank - 1] = extent_of(o, 1, 1);
    return scores;
}

static bool check_mask(op *o)
{
    const tensor *mask = input_of(o, MASK_INPUT);
    const shape scores = scores_of(o);
    if (mask &&
        (mask->dtype != DT_f32 || !unify(o, extent_from_end(&mask->shape, 0), extent_of(o, 1, 1))))
        return error_at(o->where, "a mask is f32 and has a column for each key, but %s",
                        describe_tensor(mask));
    return !mask || check_broadcast(o, mask, &scores);
}

static bool infer_attention(graph *g, op *o)
{
    shape result = {0};
    bool fits = unify(o, extent_of(o, 0, 0), extent_of(o, 1, 0)) &&
                unify(o, extent_of(o, 1, 1), extent_of(o, 2, 1));
    (void)g;
    for (int k = 0; k < MASK_INPUT; k++) {
        const tensor *t = input_of(o, k);
        const shape so_far = result, batch = batch_of(by_heads(o, t->shape));
        if (t->dtype != DT_f32)
            return error_at(o->where, "attention takes f32, but %s; cast it", describe_tensor(t));
        fits = fits && t->shape.rank > 1 && broadcast(o, &so_far, &batch, &result);
    }
    if (!fits)
        return error_at(
            o->where, "attention takes [..., M, D], [..., N, D] and [..., N, E], but %s, %s and %s",
            describe_tensor(input_of(o, 0)), describe_tensor(input_of(o, 1)),
            describe_tensor(input_of(o, 2)));
    result.at[result.rank++] = extent_of(o, 0, 1);
    result.at[result.rank++] = extent_of(o, 2, 0);
    for (int k = 0; k < MASK_INPUT; k++)
        if (!require_nonnegative(o, minus(constant(INT32_MAX), extent_of(o, k, 0)),
                                 "attention takes heads of fewer than 2^31 elements"))
            return false;
    return check_scalar(o, &set_attr(o, "scale")->scalar, DT_f32) &&
           set_result(o, 0, DT_f32, by_heads(o, result)) && check_mask(o);
}

/* With few queries or little room, the keys are read where they lie. */
static void schedule_attention(const op *o, schedule *s, int64_t bytes)
{
    enum { FEWEST_KEYS = 8, COLUMNS_BYTES = 2048 };
    int64_t keys = KEYS;
    while (keys > FEWEST_KEYS && QUERIES * keys * 4 + COLUMNS_BYTES > bytes)
        keys /= 2;
    s->packs = !s->has_few_rows && bytes == INT64_MAX &&
               cap_extent(WIDEST_PACKED_HEAD + 1, depth_of(o)) <= WIDEST_PACKED_HEAD;
    s->rows = s->packs ? GROUP : QUERIES;
    s->columns = cap_extent(INT32_MAX, extent_of(o, 2, 0));
    add_outer_loops(s);
    add_loop(s, "first", extent_of(o, 0, 1), s->rows);
    s->independent_loops = s->loop_count;
    add_loop(s, "j", extent_of(o, 1, 1), keys);
}

/* The names of an attention's tiles, and their sizes. */
typedef struct {
    const char *maxima, *totals, *scores, *new_max, *shrink, *part, *packed_keys;
    long long keys, head, width;
} workings;

static workings declare_workings(function *f, const op *o)
{
    const schedule *s = f->schedule;
    workings w = {.keys = s->loops[s->loop_count - 1].step,
                  .head = cap_extent(INT32_MAX, depth_of(o)),
                  .width = s->columns};
    w.maxima = declare_tiles(f, "maxima", DT_f32, s->rows, 1, NULL, 1);
    w.totals = declare_tiles(f, "totals", DT_f32, s->rows, 1, NULL, 1);
    w.scores = declare_tiles(f, "scores", DT_f32, QUERIES, w.keys, NULL, 1);
    w.new_max = declare_tiles(f, "new_max", DT_f32, QUERIES, 1, NULL, 1);
    w.shrink = declare_tiles(f, "shrink", DT_f32, QUERIES, 1, NULL, 1);
    w.part = declare_tiles(f, "part", DT_f32, QUERIES, 1, NULL, 1);
    if (s->packs)
        w.packed_keys = declare_tiles(f, "keys_t", DT_f32, w.head, w.keys, NULL, 1);
    return w;
}

static matrices heads_parameter(function *f, const op *o, const tensor *t, const expr *rows,
                                const expr *columns)
{
    tensor heads = *t;
    heads.shape = by_heads(o, t->shape);
    heads.strides = by_heads(o, t->strides);
    return matrices_parameter(f, o, &heads, rows, columns);
}

/* Declares a view of an input from that row. `rows` may be null, for all that it holds. */
static void view_rows(function *f, const op *o, int input, const char *name, long long capacity,
                      const char *first, const char *rows)
{
    const expr *width = input == 2 ? extent_of(o, 2, 0) : depth_of(o);
    const matrices m = heads_parameter(f, o, input_of(o, input), extent_of(o, input > 0, 1), width);
    line(f, "PTO_CONST_VIEW(f32, %lld, %lld) %s;", capacity,
         (long long)cap_extent(INT32_MAX, width), name);
    line(f, "pto_tview(&%s, %s, &%s, %s%s, 0);", name, m.pointer, m.layout,
         outer_coordinates(f->schedule), first);
    if (rows)
        line(f, "pto_set_valid(&%s, %s, %s);", name, rows, number_parameter(f, width));
}

static void emit_added_mask(function *f, const op *o, const workings *w, const char *scale)
{
    const matrices m =
        matrices_parameter(f, o, input_of(o, MASK_INPUT), extent_of(o, 0, 1), extent_of(o, 1, 1));
    line(f, "PTO_CONST_VIEW(f32, %d, %lld) mask;", QUERIES, w->keys);
    line(f, "pto_tview(&mask, %s, &%s, %si, j);", m.pointer, m.layout,
         outer_coordinates(f->schedule));
    line(f, "pto_set_valid(&mask, ptogen_min(end - i, %d), seen);", QUERIES);
    line(f, "pto_tmap(%s, (x0, %s), (x1, &mask), x0 * pto_vof(%s) + x1);", w->scores, w->scores,
         scale);
}

static void emit_scores(function *f, const op *o, const workings *w)
{
    const operand *scale = &attr(o, "scale")->scalar;
    view_rows(f, o, 0, "queries", QUERIES, "i", format("ptogen_min(end - i, %d)", QUERIES));
    if (w->packed_keys) {
        line(f, "PTO_CONST_VIEW(f32, %lld, %lld) seen_keys;", w->head, w->keys);
        line(f, "pto_tsubview(&seen_keys, %s, 0, 0, %s, seen);", w->packed_keys,
             number_parameter(f, depth_of(o)));
    } else {
        view_rows(f, o, 1, "seen_keys", w->keys, "j", "seen");
    }
    line(f, "pto_tmatmul%s(%s, &queries, &seen_keys);", w->packed_keys ? "" : "_nt", w->scores);
    if (input_of(o, MASK_INPUT))
        emit_added_mask(f, o, w, scalar_code(scale, DT_f32));
    else if (!equal(scale->number, "1"))
        line(f, "pto_tmuls(%s, %s, %s);", w->scores, w->scores, scalar_code(scale, DT_f32));
    if (!attr(o, "diagonal")->is_set)
        return;
    line(f, "if (i + diagonal - j + 1 < seen)");
    line(f, "    pto_tmask_tri(%s, %s, i + diagonal - j, false, -INFINITY);", w->scores, w->scores);
}

/* The online softmax. What was summed so far shrinks by as much as the row's maximum has grown. */
static void emit_weighted_values(function *f, const op *o, const workings *w)
{
    view_rows(f, o, 2, "values", w->keys, "j", "seen");
    line(f, "PTO_VIEW(f32, %d, %lld) result;", QUERIES, w->width);
    line(f, "PTO_VIEW(f32, %d, 1) largest, total;", QUERIES);
    line(f, "pto_tsubview(&result, &results, i - first, 0);");
    line(f, "pto_tsubview(&largest, %s, i - first, 0);", w->maxima);
    line(f, "pto_tsubview(&total, %s, i - first, 0);", w->totals);
    line(f, "pto_trowmax(%s, %s);", w->new_max, w->scores);
    line(f, "pto_tmax(%s, %s, &largest);", w->new_max, w->new_max);
    line(f, "pto_tmap(%s, (x0, &largest), (x1, %s), pto_vexpdif(x0, x1));", w->shrink, w->new_max);
    line(f, "pto_tmap(%s, (x0, %s), (x1, %s), pto_vexpdif(x0, x1));", w->scores, w->scores,
         w->new_max);
    line(f, "pto_tmov(&largest, %s);", w->new_max);
    line(f, "pto_trowsum(%s, %s);", w->part, w->scores);
    line(f, "pto_tfusedmuladd(&total, %s, %s);", w->shrink, w->part);
    line(f, "pto_trowexpandmul(&result, &result, %s);", w->shrink);
    line(f, "pto_tmatmul_acc(&result, &result, %s, &values);", w->scores);
}

/* Query i sees the keys up to i + diagonal. One that sees any has a total of at least 1, so raising
 * the totals to 1 changes only those that see none, which give zeros as softmax does. */
static void emit_attention(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const expr *m = extent_of(o, 0, 1), *n = extent_of(o, 1, 1);
    const matrices out = heads_parameter(f, o, result_of(o), m, extent_of(o, 2, 0));
    const char *length = number_parameter(f, n);
    open_independent_loops(f);
    const int indent = f->indent;
    const workings w = declare_workings(f, o);
    line(f, "const int64_t diagonal = %s;",
         attr(o, "diagonal")->is_set ? number_parameter(f, attr(o, "diagonal")->expr) : length);
    line(f, "const int64_t end = ptogen_min(first + %lld, %s);", (long long)s->rows,
         number_parameter(f, m));
    line(f, "PTO_VIEW(f32, %lld, %lld) results;", (long long)s->rows, w.width);
    line(f, "pto_tview(&results, %s, &%s, %sfirst, 0);", out.pointer, out.layout,
         outer_coordinates(s));
    line(f, "pto_texpands(&results, 0);");
    line(f, "pto_texpands(%s, -INFINITY, end - first, 1);", w.maxima);
    line(f, "pto_texpands(%s, 0, end - first, 1);", w.totals);
    line(f, "for (int64_t j = 0; j < ptogen_min(end + diagonal, %s); j += %lld) {", length, w.keys);
    if (w.packed_keys) {
        view_rows(f, o, 1, "keys", w.keys, "j", NULL);
        line(f, "pto_ttrans(%s, &keys);", w.packed_keys);
        f->copies++;
    }
    line(f, "for (int64_t i = ptogen_max(first, j - diagonal); i < end; i += %d) {", QUERIES);
    line(f, "const int64_t reach = ptogen_min(ptogen_min(i + %d, end) + diagonal, %s);", QUERIES,
         length);
    line(f, "const int64_t seen = ptogen_min(reach - j, %lld);", w.keys);
    emit_scores(f, o, &w);
    emit_weighted_values(f, o, &w);
    close_loops(f, indent);
    line(f, "pto_tmaxs(%s, %s, 1);", w.totals, w.totals);
    line(f, "pto_trowexpanddiv(&results, &results, %s);", w.totals);
    close_loops(f, 1);
}

/* Those that a causal mask skips count too. */
static const expr *attention_multiply_adds(const op *o)
{
    const shape scores = scores_of(o);
    return times(element_count(&scores), plus(depth_of(o), extent_of(o, 2, 0)));
}

const op_def op_attention = {
    .name = "attention",
    .min_inputs = 3,
    .max_inputs = 4,
    .results = 1,
    .attributes = ATTRIBUTES({"scale", NUMBER_ATTR, .required = true},
                             {"diagonal", .kind = EXPR_ATTR}, {"interleaved", .kind = FLAG_ATTR}),
    .pattern = PRODUCT,
    .infer = infer_attention,
    .emit_loops = emit_attention,
    .domain = attention_domain,
    .schedule = schedule_attention,
    .multiply_adds = attention_multiply_adds,
};
