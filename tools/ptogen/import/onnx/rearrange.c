/* ONNX's ops that pick elements by their coordinates, or move them between channels and pixels. */
#include "elementwise.h"
#include "families.h"

static tensor *import_gather_elements(onnx_node *n)
{
    tensor *x = input(n, 0);
    op *o = start_op(n, &op_gather_elements, x);
    add_input(o, input(n, 1));
    set_attr(o, "axis")->axes = 1U << axis_in(n, int_attribute(n, "axis", 0), x->shape.rank);
    set_attr(o, "from_end")->flag = true;
    return end_op(n, o);
}

/* Numbers the rows that tuples [batch, pick, coordinate] name, along the axes of a shape from
 * `first`. If any coordinate is out of range the number is too, so that the gather refuses it. */
static tensor *row_numbers(onnx_node *n, tensor *tuples, const shape *s, int first, int length)
{
    const expr *zero = constant(0), *one = constant(1), *batches = tuples->shape.at[0];
    tensor *row = reshape_to(n, counting(n, zero, batches), (shape){3, {batches, one, one}});
    tensor *are_inside = scalar_constant(n, DT_u8, 1);
    for (int k = 0; k < length; k++) {
        const expr *extent = s->at[first + k];
        tensor *given = slice_along(n, tuples, 2, constant(k), one);
        tensor *from_end = apply_expression(n, &op_add, given, extent);
        tensor *at = choose(n, apply_number(n, &op_less, given, 0), tensor_operand(from_end),
                            tensor_operand(given));
        tensor *is_inside = apply_expression(n, &op_less, cast_to(n, at, DT_u64), extent);
        are_inside = combine(n, &op_min, are_inside, is_inside);
        row = apply2(n, &op_add, apply_expression(n, &op_mul, row, extent), at);
    }
    return choose(n, are_inside, tensor_operand(row),
                  (operand){.value = count_between(s, 0, first + length)});
}

static tensor *import_gather_nd(onnx_node *n)
{
    tensor *x = input(n, 0), *indices = input(n, 1);
    const shape *from = &x->shape;
    const int64_t batch_axes = int_attribute(n, "batch_dims", 0);
    const expr *tuple = extent_from_end(&indices->shape, 0);
    if (!is_integer(indices->dtype) || batch_axes < 0 || batch_axes >= indices->shape.rank ||
        !is_constant(tuple) || equals(tuple, 0) || constant_value(tuple) > from->rank - batch_axes)
        refuse(n, "%s, which are not coordinates in %s after %lld batch axes",
               describe_tensor(indices), type_text(x), (long long)batch_axes);
    const int first = (int)batch_axes, length = (int)constant_value(tuple), end = first + length;
    shape result = indices->shape;
    result.rank--;
    const shape tuples = {
        3, {count_between(from, 0, first), count_between(&result, first, result.rank), tuple}};
    const shape table = {2, {count_between(from, 0, end), count_between(from, end, from->rank)}};
    for (int k = end; k < from->rank; k++)
        add_axis(n, &result, from->at[k]);
    tensor *rows =
        row_numbers(n, reshape_to(n, cast_to(n, indices, DT_i64), tuples), from, first, length);
    return reshape_to(n, take_along(n, reshape_to(n, x, table), rows, 0), result);
}

/* The axes of an image that is cut into blocks. */
enum { BATCH, CHANNEL, ROW, ROW_IN_BLOCK, COLUMN, COLUMN_IN_BLOCK, BLOCK_RANK };

static const int in_space[] = {BATCH, CHANNEL, ROW, ROW_IN_BLOCK, COLUMN, COLUMN_IN_BLOCK},
                 blocks_first[] = {BATCH, ROW_IN_BLOCK, COLUMN_IN_BLOCK, CHANNEL, ROW, COLUMN},
                 channels_first[] = {BATCH, CHANNEL, ROW_IN_BLOCK, COLUMN_IN_BLOCK, ROW, COLUMN};

static const int *in_depth(onnx_node *n)
{
    return equal(string_attribute(n, "mode", "DCR"), "DCR") ? blocks_first : channels_first;
}

static const expr *block_size(onnx_node *n)
{
    enum { LARGEST = 1 << 20 };
    const int64_t size = required_int_attribute(n, "blocksize");
    require_rank(n, input(n, 0), 4, 4);
    if (size < 1 || size > LARGEST)
        refuse(n, "'blocksize' must be from 1 to %d", LARGEST);
    return constant(size);
}

/* Splits the input into those axes, in the order `from`, and puts them in the order `to`. */
static tensor *reordered(onnx_node *n, const expr *const *extents, const int *from, const int *to)
{
    shape split = {.rank = BLOCK_RANK};
    int place_of[BLOCK_RANK], perm[BLOCK_RANK];
    for (int k = 0; k < BLOCK_RANK; k++) {
        split.at[k] = extents[from[k]];
        place_of[from[k]] = k;
    }
    for (int k = 0; k < BLOCK_RANK; k++)
        perm[k] = place_of[to[k]];
    return transpose_by(n, reshape_to(n, input(n, 0), split), perm);
}

static tensor *import_depth_to_space(onnx_node *n)
{
    const expr *size = block_size(n), *const *at = input(n, 0)->shape.at;
    const expr *channels = apply_function(QUOTIENT, at[1], times(size, size));
    const expr *const extents[] = {at[0], channels, at[2], size, at[3], size};
    const shape result = {4, {at[0], channels, times(at[2], size), times(at[3], size)}};
    return reshape_to(n, reordered(n, extents, in_depth(n), in_space), result);
}

static tensor *import_space_to_depth(onnx_node *n)
{
    const expr *size = block_size(n), *const *at = input(n, 0)->shape.at;
    const expr *rows = apply_function(QUOTIENT, at[2], size);
    const expr *columns = apply_function(QUOTIENT, at[3], size);
    const expr *const extents[] = {at[0], at[1], rows, size, columns, size};
    const shape result = {4, {at[0], times(at[1], times(size, size)), rows, columns}};
    return reshape_to(n, reordered(n, extents, in_space, in_depth(n)), result);
}

const onnx_op onnx_rearrange_ops[] = {
    {"GatherElements", import_gather_elements, "axis", NULL},
    {"GatherND", import_gather_nd, "batch_dims", NULL},
    {"DepthToSpace", import_depth_to_space, "blocksize mode=DCR|CRD", NULL},
    {"SpaceToDepth", import_space_to_depth, "blocksize mode=DCR|CRD", NULL},
    {0},
};
