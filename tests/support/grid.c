#include "grid.h"

#include <math.h>
#include <string.h>

static const struct {
    int size, digits, top; /* for a float, the digits of the mantissa and the largest exponent */
} formats[] = {{1, 7, 0},  {1, 8, 0},  {2, 15, 0},  {2, 16, 0},  {4, 31, 0},   {4, 32, 0},
               {8, 63, 0}, {8, 64, 0}, {2, 11, 15}, {2, 8, 127}, {4, 24, 127}, {8, 53, 1023}};

int size_of(enum dtype dt)
{
    return formats[dt].size;
}

bool is_float(enum dtype dt)
{
    return dt >= f16;
}

any_number most_of(enum dtype dt)
{
    const any_number all_ones = (any_number)(UINT64_MAX >> (64 - formats[dt].digits));
    return is_float(dt) ? ldexpl(all_ones, formats[dt].top + 1 - formats[dt].digits) : all_ones;
}

any_number least_of(enum dtype dt)
{
    return is_float(dt) ? -most_of(dt) : dt % 2 ? 0 : -most_of(dt) - 1;
}

any_number wrapped(enum dtype dt, any_integer value)
{
    const int unused = 64 - 8 * size_of(dt);
    const uint64_t top = (uint64_t)value << unused;
    return dt % 2 ? (any_number)(top >> unused) : (any_number)((int64_t)top >> unused);
}

any_number spacing_at(enum dtype dt, any_number value)
{
    const int lowest = 1 - formats[dt].top, exponent = value == 0 ? lowest : ilogbl(value);
    return ldexpl(1, (exponent < lowest            ? lowest
                      : exponent > formats[dt].top ? formats[dt].top
                                                   : exponent) +
                         1 - formats[dt].digits);
}

double ulps_between(enum dtype dt, any_number got, any_number exact)
{
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (got == exact || isinf(exact))
        return got == exact ? 0 : INFINITY;
    const any_number beyond = ldexpl(1, formats[dt].top + 1);
    got = isinf(got) ? copysignl(beyond, got) : got;
    exact = fabsl(exact) > beyond ? copysignl(beyond, exact) : exact;
    return (double)(fabsl(got - exact) / spacing_at(dt, exact));
}

char *place_in(const grid *g, int64_t row, int64_t col)
{
    return g->data + row * g->step + col * size_of(g->dt);
}

/* The tests run on little-endian CPUs. */
typedef union {
    uint64_t bits;
    float single;
    double twice;
} element;

any_number at(const grid *g, int64_t row, int64_t col)
{
    element e = {0};
    memcpy(&e, place_in(g, row, col), (size_t)size_of(g->dt));
    switch (g->dt) {
    case f16: return decode_half((uint16_t)e.bits, 10);
    case bf16: return decode_half((uint16_t)e.bits, 7);
    case f32: return e.single;
    case f64: return e.twice;
    default: return wrapped(g->dt, e.bits);
    }
}

void set(const grid *g, int64_t row, int64_t col, any_number value)
{
    element e = {0};
    if (g->dt == f32)
        e.single = (float)value;
    else if (g->dt == f64)
        e.twice = (double)value;
    else if (is_float(g->dt))
        e.bits = encode_half((double)value, g->dt == f16 ? 10 : 7);
    else
        e.bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(place_in(g, row, col), &e, (size_t)size_of(g->dt));
}

static any_number edge_case(enum dtype dt)
{
    const int sign = least_of(dt) < 0 && random_bits() % 2 ? -1 : 1;
    if (!is_float(dt)) {
        const any_number edges[] = {0,
                                    sign,
                                    least_of(dt),
                                    least_of(dt) + 1,
                                    most_of(dt),
                                    8 * size_of(dt),
                                    8 * size_of(dt) - 1};
        return edges[random_between(0, 6)];
    }
    const any_number edges[] = {0,
                                1,
                                0.5,
                                INFINITY,
                                NAN,
                                most_of(dt),
                                spacing_at(dt, 0),
                                ldexpl(1, 1 - formats[dt].top),
                                1 + spacing_at(dt, 1)};
    return sign * edges[random_between(0, 8)];
}

any_number random_number(enum dtype dt)
{
    element e = {random_bits()};
    const grid one = {.dt = dt, .rows = 1, .cols = 1, .data = (char *)&e};
    const int64_t small = random_between(least_of(dt) < 0 ? -9 : 0, 9);
    switch (random_between(0, 4)) {
    case 0: return edge_case(dt);
    case 1: return (any_number)small;
    case 2:
    case 3:
        set(&one, 0, 0,
            is_float(dt)
                ? (any_number)small * (any_number)e.bits / (any_number)UINT64_MAX
                : wrapped(dt, (int64_t)e.bits >> random_between(64 - 8 * size_of(dt), 63)));
        return at(&one, 0, 0);
    default: return at(&one, 0, 0);
    }
}

static grid blank_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style)
{
    const int64_t bytes = cols * size_of(dt);
    const bool adjacent = style % 3 == 2 && rows * bytes < 3900;
    const fenced f =
        adjacent ? fence(slot, 1, rows * bytes, true) : fence(slot, rows, bytes, style % 3 != 1);
    return (grid){dt, rows, cols, adjacent ? bytes : f.step, f.data, f};
}

grid random_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style)
{
    const grid g = blank_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, random_number(dt));
    return g;
}

grid grid_between(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, int low, int high)
{
    const grid g = blank_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, (any_number)random_between(low < 0 && least_of(dt) == 0 ? 0 : low, high));
    return g;
}

grid real_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, double low,
               double high)
{
    const grid g = blank_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, (random_bits() % 2 ? -1 : 1) * (low + (high - low) * random_fraction()));
    return g;
}

grid copy_of(int slot, const grid *g)
{
    const grid copy = blank_grid(slot, g->dt, g->rows, g->cols, 0);
    for (int64_t r = 0; r < g->rows; r++)
        memcpy(place_in(&copy, r, 0), place_in(g, r, 0), (size_t)(g->cols * size_of(g->dt)));
    return copy;
}

bool is_intact(const grid *g)
{
    return canaries_hold(&g->fence);
}

bool same_bits(const grid *a, int64_t a_row, int64_t a_col, const grid *b, int64_t b_row,
               int64_t b_col)
{
    return memcmp(place_in(a, a_row, a_col), place_in(b, b_row, b_col), (size_t)size_of(a->dt)) ==
           0;
}

bool same_number(any_number a, any_number b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}
