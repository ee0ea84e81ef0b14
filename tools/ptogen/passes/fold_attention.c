/* Makes one attention op of a softmax between two matmuls, with its scales, its masks, and the
 * transposes that split its heads and join them. */
#include "../ir/bounds.h"
#include "../ir/constant.h"
#include "../ops/product.h"
#include "matching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What has been found on the way up from the second matmul. */
typedef struct {
    op *last;
    list pieces;
    double scale;
    tensor *mask;     /* which is added */
    const op *hiding; /* a where that replaces some scores */
} attention_parts;

static const op *sole_piece(attention_parts *found, const op_def *def, const tensor *t)
{
    const op *o = made_only_for(def, t, found->last);
    if (o)
        append(&found->pieces, o);
    return o;
}

static tensor *without_scale(attention_parts *found, tensor *t)
{
    tensor *unscaled = NULL;
    double factor = 0;
    const op *o = made_by_scaling(t, found->last, &unscaled, &factor);
    if (!o || !isnormal((float)(found->scale * factor)) || !sole_piece(found, o->def, t))
        return t;
    found->scale *= factor;
    return unscaled;
}

static bool is_plain_f32(const op *product)
{
    bool is = !bias_of(product) && !activation_of(product) && !product->scope &&
              result_of(product)->dtype == DT_f32;
    EACH (operand, in, product->in)
        is &= in->tensor->dtype == DT_f32 && in->tensor->shape.rank > 1;
    return is;
}

/* A mask's extent may also be one that `meeting` compares with the scores' on each call, as long as
 * that does not change the shape of the attention. */
static bool suits_as_mask(tensor mask, const tensor *scores, const op *meeting)
{
    for (int k = 0; k < mask.shape.rank; k++) {
        const expr **own = &mask.shape.at[mask.shape.rank - 1 - k];
        const expr *wanted = extent_from_end(&scores->shape, k);
        if (!has_only_strict_symbols(wanted) && !is_repeated(*own, wanted) &&
            !is_repeated(wanted, *own) &&
            (k == 0 || extent_from_end(&result_of(meeting)->shape, k) == wanted))
            *own = wanted;
    }
    return suits_as_bias(&mask, scores);
}

/* A where's condition, before it was repeated for each head and query. */
static tensor *condition_of(const attention_parts *found, const op *where)
{
    const op *repeat = made_by(&op_expand, input_of(where, 0), found->last);
    return input_of(repeat ? repeat : where, 0);
}

/* To replace a score by a number so low is the same as to add that number to it. */
static tensor *without_hiding(attention_parts *found, tensor *t)
{
    const op *where = made_only_for(&op_where, t, found->last);
    if (!where)
        return t;
    const int kept = input_of(where, 1) ? 1 : 2;
    const char *number = ((const operand *)where->in.items[3 - kept])->number;
    const tensor mask = {.dtype = DT_f32, .shape = condition_of(found, where)->shape};
    if (!number || !(strtod(number, NULL) <= -1e30) ||
        !suits_as_mask(mask, input_of(where, kept), where))
        return t;
    if (condition_of(found, where) != input_of(where, 0))
        append(&found->pieces, input_of(where, 0)->producer);
    found->hiding = sole_piece(found, &op_where, t);
    return input_of(where, kept);
}

/* All that is added to the scores, or null. */
static tensor *whole_mask(graph *g, const attention_parts *found)
{
    static const float zero = 0;
    const lowering l = {g, found->last};
    if (!found->hiding)
        return found->mask;
    op *where = derive(&l, &op_where, condition_of(found, found->hiding));
    for (int k = 1; k < 3; k++)
        if (input_of(found->hiding, k))
            add_input(where, new_constant(&l, DT_f32, (shape){0}, &zero));
        else
            add_operand(where, *(const operand *)found->hiding->in.items[k]);
    tensor *hidden = finish(&l, where);
    return found->mask ? binary(&l, &op_add, hidden, found->mask) : hidden;
}

/* The matmul that gives the scores. An added mask that met no scale has become its bias. */
static const op *find_scores(attention_parts *found, tensor *t)
{
    const op *sum = sole_piece(found, &op_add, t);
    for (int side = 0; side < (sum ? 2 : 1); side++) {
        attention_parts tried = *found;
        tensor *scores = sum ? input_of(sum, side) : t;
        const op *product =
            sole_piece(&tried, &op_matmul, without_scale(&tried, without_hiding(&tried, scores)));
        if (!product || (bias_of(product) && (sum || tried.scale != 1)))
            continue;
        op bare = *product;
        bare.in.count = 2;
        tried.mask = sum ? input_of(sum, !side) : bias_of(product);
        if (is_plain_f32(&bare) &&
            (!sum || (tried.mask && suits_as_mask(*tried.mask, scores, sum)))) {
            *found = tried;
            return product;
        }
    }
    return NULL;
}

/* The keys as rows, given the transpose that made them columns. */
static tensor *keys_before(graph *g, const op *attention, const op *transpose)
{
    const lowering l = {g, attention};
    const int last = result_of(transpose)->shape.rank - 1;
    op *o = derive(&l, &op_transpose, input_of(transpose, 0));
    int *perm = set_attr(o, "perm")->perm;
    bool moves = false;
    for (int k = 0; k <= last; k++) {
        perm[k] = attr(transpose, "perm")->perm[k < last - 1 ? k : 2 * last - 1 - k];
        moves |= perm[k] != k;
    }
    return moves ? finish(&l, o) : input_of(transpose, 0);
}

/* With wider heads and nothing to skip, two matmuls are faster. */
static bool has_narrow_heads(const op *scores, const op *last)
{
    return cap_extent(WIDEST_PACKED_HEAD + 1, depth_of(scores)) <= WIDEST_PACKED_HEAD &&
           cap_extent(WIDEST_PACKED_HEAD + 1, extent_from_end(&result_of(last)->shape, 0)) <=
               WIDEST_PACKED_HEAD;
}

void fold_attention(graph *g, op *o)
{
    attention_parts found = {.last = o, .scale = 1};
    const op *softmax = sole_piece(&found, &op_softmax, input_of(o, 0));
    if (!softmax || !is_plain_f32(o) || attr(o, "transpose_b")->flag ||
        attr(softmax, "axis")->axes != 1U << (input_of(o, 0)->shape.rank - 1))
        return;
    const op *causal = sole_piece(&found, &op_causal_mask, input_of(softmax, 0));
    const op *scores = find_scores(&found, input_of(causal ? causal : softmax, 0));
    if (!scores || (causal ? !equal(attr(causal, "value")->scalar.number, "-inf")
                           : !has_narrow_heads(scores, o)))
        return;
    tensor *queries = without_scale(&found, input_of(scores, 0)), *values = input_of(o, 1);
    tensor *keys = without_scale(&found, input_of(scores, 1));
    if (!attr(scores, "transpose_b")->flag) {
        const op *transpose = made_by(&op_transpose, keys, o);
        if (!transpose)
            return;
        take_over(o, transpose);
        keys = keys_before(g, o, transpose);
    }
    EACH (op, piece, found.pieces)
        take_over(o, piece);
    tensor *mask = whole_mask(g, &found);
    turn_into(o, &op_attention);
    add_input(o, queries);
    add_input(o, keys);
    add_input(o, values);
    if (mask)
        add_input(o, mask);
    set_attr(o, "scale")->scalar.number = canonical_number(format("%.9g", found.scale));
    if (causal)
        set_attr(o, "diagonal")->expr = attr(causal, "diagonal")->expr;
}

/* Whether a transpose swaps just the two axes before the last. */
static bool swaps_heads(const op *o)
{
    const int rank = o ? result_of(o)->shape.rank : 0;
    bool does = rank > 2;
    for (int k = 0; k < rank; k++)
        does &= attr(o, "perm")->perm[k] == (k == rank - 3 ? k + 1 : k == rank - 2 ? k - 1 : k);
    return does;
}

void fold_heads(op *o)
{
    const op *attention = made_only_for(&op_attention, input_of(o, 0), o), *splits[3];
    if (!attention || o->scope || !swaps_heads(o) || attr(attention, "interleaved")->flag)
        return;
    for (int k = 0; k < COUNT_OF(splits); k++)
        if (!swaps_heads(splits[k] = made_by(&op_transpose, input_of(attention, k), o)))
            return;
    turn_into(o, &op_attention);
    for (int k = 0; k < COUNT_OF(splits); k++) {
        add_input(o, input_of(splits[k], 0));
        take_over(o, splits[k]);
    }
    if (input_of(attention, 3))
        add_input(o, input_of(attention, 3));
    memcpy(o->attributes, attention->attributes,
           (size_t)attribute_count(o->def) * sizeof(attribute));
    set_attr(o, "interleaved")->flag = true;
    o->where = attention->where;
    take_over(o, attention);
}
