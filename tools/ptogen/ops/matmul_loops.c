/* The schedule and the code of a lowered matmul. A block of b is viewed where it lies, packed into
 * a boxed tile, or dequantised into a plain one. */
#include "../ir/loops.h"
#include "product.h"

enum {
    BLOCK_DEPTH = 256,  /* how much of K a packed block has */
    WHOLE = 1 << 16,    /* a view so large leaves the blocking to the library */
    LIBRARY_GROUP = 32, /* the scales of pto_tmatmul_block */
    TILE_PADDING = 128
};

static bool is_transposed(const op *o)
{
    return attr(o, "transpose_b")->flag;
}

static bool library_dequantises(const op *o)
{
    return scales_of(o) && is_transposed(o) && group_of(o) == LIBRARY_GROUP &&
           scales_of(o)->dtype != DT_bf16;
}

matrices matrices_parameter(function *f, const op *o, const tensor *t, const expr *rows,
                            const expr *columns)
{
    shape extents = domain_of(o);
    extents.at[extents.rank - 2] = rows;
    extents.at[extents.rank - 1] = columns;
    const shape strides = broadcast_strides(t, &extents);
    const char *pointer = pointer_parameter(f, t, NULL, t->producer == o);
    return (matrices){pointer, layout_parameter(f, &extents, &strides)};
}

static matrices left_parameter(function *f, const op *o)
{
    return matrices_parameter(f, o, input_of(o, 0), extent_from_end(&result_of(o)->shape, 1),
                              depth_of(o));
}

/* For b or its scales, as they are stored. */
static matrices right_parameter(function *f, const op *o, const tensor *t, const expr *depth)
{
    const expr *width = extent_from_end(&result_of(o)->shape, 0);
    return is_transposed(o) ? matrices_parameter(f, o, t, width, depth)
                            : matrices_parameter(f, o, t, depth, width);
}

static shape last_two_swapped(shape s)
{
    const expr *last = s.at[s.rank - 1];
    s.at[s.rank - 1] = s.at[s.rank - 2];
    s.at[s.rank - 2] = last;
    return s;
}

/* For b as K x N, however it is stored. */
static matrices upright_parameter(function *f, const op *o)
{
    tensor b = *input_of(o, 1);
    if (is_transposed(o)) {
        b.shape = last_two_swapped(b.shape);
        b.strides = last_two_swapped(b.strides);
    }
    return matrices_parameter(f, o, &b, depth_of(o), extent_from_end(&result_of(o)->shape, 0));
}

/* Two coordinates or extents, in the order of b's axes. */
static const char *as_stored(const op *o, const char *along_k, const char *along_n)
{
    return is_transposed(o) ? format("%s, %s", along_n, along_k)
                            : format("%s, %s", along_k, along_n);
}

static const char *number(int64_t n)
{
    return format("%lld", (long long)n);
}

/* Declares `name` as a view of b or its scales, from `at` along K and from the column j. */
static void view_right(function *f, const op *o, const char *name, const tensor *t,
                       const expr *extent, int64_t depth, const char *at)
{
    const matrices m = right_parameter(f, o, t, extent);
    line(f, "PTO_CONST_VIEW(%s, %s) %s;", dtype_name(t->dtype),
         as_stored(o, number(depth), number(f->schedule->columns)), name);
    line(f, "pto_tview(&%s, %s, &%s, %s%s);", name, m.pointer, m.layout,
         outer_coordinates(f->schedule), as_stored(o, at, "j"));
}

static void view_left(function *f, const op *o, int64_t depth)
{
    const matrices a = left_parameter(f, o);
    line(f, "PTO_CONST_VIEW(%s, %lld, %lld) left;", dtype_name(input_of(o, 0)->dtype),
         (long long)f->schedule->rows, (long long)depth);
    line(f, "pto_tview(&left, %s, &%s, %si, k);", a.pointer, a.layout,
         outer_coordinates(f->schedule));
}

/* In a nest, it sums over all of K into one tile. */
void emit_matmul_tile(nest *n, const op *o)
{
    const char *sums = result_value(n, o)->ref, *rows = valid_rows(n);
    line(n->f, "pto_texpands(%s, 0, %s, %s);", sums, rows, valid_columns(n));
    open_loop(n->f, (loop){.name = "k", .extent = depth_of(o), .step = BLOCK_DEPTH});
    view_left(n->f, o, BLOCK_DEPTH);
    view_right(n->f, o, "right", input_of(o, 1), depth_of(o), BLOCK_DEPTH, "k");
    line(n->f, "pto_tmatmul%s_acc(%s, %s, &left, &right);", is_transposed(o) ? "_nt" : "", sums,
         sums);
    line(n->f, "}");
}

/* A boxed tile keeps up to four neighbours along K together, so its depth is a multiple of that. */
static void add_depth_loop(const op *o, schedule *s, int64_t most)
{
    const int64_t depth = tile_extent(s, most, depth_of(o));
    add_loop(s, "k", depth_of(o), s->packs ? (depth + 3) / 4 * 4 : depth);
    s->loops[s->loop_count - 1].runs_once = true; /* so that an empty product gives zeros */
}

/* The user's tile comes before `rows` and `columns`. */
static void choose_tile(const op *o, schedule *s, int64_t rows, int64_t columns)
{
    s->rows = tile_extent(s, o->tile[0] ? o->tile[0] : rows, extent_from_end(&s->domain, 1));
    s->columns = tile_extent(s, o->tile[1] ? o->tile[1] : columns, extent_from_end(&s->domain, 0));
}

static void add_block_loops(const op *o, schedule *s, int64_t depth)
{
    add_outer_loops(s);
    add_axis_loop(s, s->domain.rank - 1);
    s->independent_loops = s->loop_count;
    add_depth_loop(o, s, depth);
    add_axis_loop(s, s->row_axis);
}

/* The library reads b once, and fastest in long runs. The columns are split only for threads. */
static void schedule_views(const op *o, schedule *s)
{
    s->packs = false;
    choose_tile(o, s, WHOLE, is_transposed(o) || !s->has_few_rows ? 256 : 1024);
    add_block_loops(o, s, WHOLE);
}

/* The block stays in the first-level cache. For few rows it lies along b's own rows, as reading b
 * is most of the work. For more it is deep, so that the sums are seldom stored. */
static void schedule_dequantising(const op *o, schedule *s, int64_t bytes)
{
    enum { MOST = 4096, LEAST = 64 };
    int64_t elements = MOST;
    while (elements > LEAST && 4 * elements + TILE_PADDING > bytes)
        elements /= 2;
    const int64_t depth = !s->has_few_rows || is_transposed(o) ? elements / 32 : 8;
    s->packs = true;
    s->rows = tile_extent(s, WHOLE, extent_from_end(&s->domain, 1));
    s->columns = tile_extent(s, elements / (depth < 8 ? 8 : depth), extent_from_end(&s->domain, 0));
    add_block_loops(o, s, depth < 8 ? 8 : depth);
}

/* With little room, the packed block is a narrow panel. The rows of a are then taken a band at a
 * time, which stays in the second-level cache while the panels pass. */
static void schedule_panels(const op *o, schedule *s, int64_t bytes)
{
    enum { PANEL_BYTES = 128, SHALLOWEST = 32, BAND_TILES = 32 };
    const int element = dtype_bytes(input_of(o, 1)->dtype);
    const int64_t depth = (bytes - TILE_PADDING) / PANEL_BYTES / SHALLOWEST * SHALLOWEST;
    if (depth <= 0 || element < 4) {
        schedule_views(o, s);
        return;
    }
    s->columns = tile_extent(s, PANEL_BYTES / element, extent_from_end(&s->domain, 0));
    add_outer_loops(s);
    add_loop(s, "band", s->domain.at[s->row_axis], BAND_TILES * s->rows);
    s->independent_loops = s->loop_count;
    add_depth_loop(o, s, depth < BLOCK_DEPTH ? depth : BLOCK_DEPTH);
    add_axis_loop(s, s->domain.rank - 1);
    add_axis_loop(s, s->row_axis);
    s->loops[s->loop_count - 1].outer_name = "band";
    s->loops[s->loop_count - 1].outer_step = BAND_TILES * s->rows;
}

/* A block of b is packed once, and stays in the cache while the rows of a stream past. For a narrow
 * b the library's own blocking of the rows is faster than code for a constant shape. */
void schedule_matmul(const op *o, schedule *s, int64_t bytes)
{
    const int element = dtype_bytes(input_of(o, 1)->dtype);
    if (scales_of(o) && !library_dequantises(o)) {
        schedule_dequantising(o, s, bytes);
        return;
    }
    if (s->has_few_rows || scales_of(o)) {
        schedule_views(o, s);
        return;
    }
    s->packs = true;
    choose_tile(o, s, 6, element == 8 ? 128 : 256);
    if (element < 4 && !o->tile[0])
        s->rows = WHOLE;
    if (bytes < INT64_MAX)
        schedule_panels(o, s, bytes);
    else
        add_block_loops(o, s, s->columns > 256 ? MAX_TILE_ELEMENTS / s->columns : BLOCK_DEPTH);
}

static const char *emit_packing(function *f, const op *o, int64_t depth)
{
    const matrices b = upright_parameter(f, o);
    const char *block = declare_tiles(f, "right", input_of(o, 1)->dtype, depth,
                                      f->schedule->columns, "PTO_RIGHT | PTO_BOXED", 1);
    line(f, "pto_tload(%s, %s, &%s, %sk, j);", block, b.pointer, b.layout,
         outer_coordinates(f->schedule));
    f->copies++;
    return block;
}

static const expr *groups_of(const op *o)
{
    return extent_from_end(&scales_of(o)->shape, !is_transposed(o));
}

/* Each piece of the block lies within one group, so its scales are a row or a column. */
static const char *emit_dequantising(function *f, const op *o, int64_t depth)
{
    const int64_t group = group_of(o), columns = f->schedule->columns;
    const char *all = number_parameter(f, depth_of(o));
    const char *width =
        format("ptogen_min(%s - j, %lld)",
               number_parameter(f, extent_from_end(&result_of(o)->shape, 0)), (long long)columns);
    const char *end = format("ptogen_min(%s - k, %lld)", all, (long long)depth);
    int64_t piece = depth;
    while (group % piece || depth % piece)
        piece--;
    const char *block = declare_tiles(f, "right", DT_f32, is_transposed(o) ? columns : depth,
                                      is_transposed(o) ? depth : columns, NULL, 1);
    line(f, "pto_set_valid(%s, %s);", block, as_stored(o, end, width));
    line(f, "for (int64_t at = 0; at < %s; at += %lld) {", end, (long long)piece);
    view_right(f, o, "weights", input_of(o, 1), depth_of(o), piece, "k + at");
    view_right(f, o, "scales", scales_of(o), groups_of(o), 1,
               group ? format("(k + at) / %lld", (long long)group) : "0");
    line(f, "PTO_VIEW(f32, %s) piece;", as_stored(o, number(piece), number(columns)));
    line(f, "pto_tsubview(&piece, %s, %s);", block, as_stored(o, "at", "0"));
    line(f, "pto_tmap(&piece, (x0, &weights), (x1, &scales), x0 * x1);");
    line(f, "}");
    return block;
}

/* Returns the arguments that stand for b in a call of the library. */
static const char *emit_right(function *f, const op *o, int64_t depth)
{
    if (f->schedule->packs)
        return scales_of(o) ? emit_dequantising(f, o, depth) : emit_packing(f, o, depth);
    view_right(f, o, "right", input_of(o, 1), depth_of(o), depth, "k");
    if (!scales_of(o))
        return "&right";
    view_right(f, o, "scales", scales_of(o), groups_of(o), depth / LIBRARY_GROUP,
               format("k / %d", LIBRARY_GROUP));
    return "&right, &scales";
}

static const char *library_product(const op *o, const schedule *s)
{
    if (library_dequantises(o))
        return "pto_tmatmul_block";
    return is_transposed(o) && (!s->packs || scales_of(o)) ? "pto_tmatmul_nt" : "pto_tmatmul";
}

matrices like_result(function *f, const op *o, const tensor *t)
{
    const shape *whole = &result_of(o)->shape;
    return matrices_parameter(f, o, t, extent_from_end(whole, 1), extent_from_end(whole, 0));
}

void emit_bias_and_activation(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const char *sum = bias_of(o) ? "x0 + x1" : "x0";
    if (bias_of(o)) {
        const matrices bias = like_result(f, o, bias_of(o));
        line(f, "PTO_CONST_VIEW(f32, %lld, %lld) bias;", (long long)s->rows, (long long)s->columns);
        line(f, "pto_tview(&bias, %s, &%s, %si, j);", bias.pointer, bias.layout,
             outer_coordinates(s));
    }
    line(f, "pto_tmap(&sums, (x0, &sums), %s%s);", bias_of(o) ? "(x1, &bias), " : "",
         activation_code(o, sum));
}

/* The bias and the activation take the finished sums while those are in the cache. */
static void emit_ending(function *f, const op *o, int64_t depth)
{
    line(f, "if (k + %lld >= %s) {", (long long)depth, number_parameter(f, depth_of(o)));
    emit_bias_and_activation(f, o);
    line(f, "}");
}

/* The loop over K is the first that is not independent, and that over the rows is the last. */
void emit_matmul_loops(function *f, const op *o)
{
    const schedule *s = f->schedule;
    const int64_t depth = s->loops[s->independent_loops].step;
    const matrices sums = like_result(f, o, result_of(o));
    open_independent_loops(f);
    open_loops(f, s->independent_loops, s->loop_count - 1);
    const char *right = emit_right(f, o, depth);
    open_loops(f, s->loop_count - 1, s->loop_count);
    view_left(f, o, depth);
    line(f, "PTO_VIEW(%s, %lld, %lld) sums;", dtype_name(result_of(o)->dtype), (long long)s->rows,
         (long long)s->columns);
    line(f, "pto_tview(&sums, %s, &%s, %si, j);", sums.pointer, sums.layout, outer_coordinates(s));
    line(f, "if (k == 0)");
    line(f, "    %s(&sums, &left, %s);", library_product(o, s), right);
    line(f, "else");
    line(f, "    %s_acc(&sums, &sums, &left, %s);", library_product(o, s), right);
    if (bias_of(o) || activation_of(o))
        emit_ending(f, o, depth);
    close_loops(f, 1);
}
