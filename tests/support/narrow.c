#include "narrow.h"

#include <math.h>

static const struct {
    int exponent_bits, mantissa_bits, bias;
    unsigned largest; /* the bits of the largest finite value */
} minifloats[DTYPE_COUNT] = {
    [DTYPE_e4m3] = {4, 3, 7, 0x7e}, [DTYPE_e5m2] = {5, 2, 15, 0x7b}, [DTYPE_e2m1x2] = {2, 1, 1, 7}};

bool is_minifloat(enum dtype dt)
{
    return minifloats[dt].bias > 0;
}

bool is_storage(enum dtype dt)
{
    return is_minifloat(dt) || dt == DTYPE_i4x2;
}

int values_per_element(enum dtype dt)
{
    return dt == DTYPE_e2m1x2 || dt == DTYPE_i4x2 ? 2 : 1;
}

int64_t values_in_row(const grid *g)
{
    return g->cols * values_per_element(g->dt);
}

static unsigned sign_bit(enum dtype dt)
{
    return 1U << (minifloats[dt].exponent_bits + minifloats[dt].mantissa_bits);
}

/* Of bits without a sign, as if there were no infinity or NaN. */
static double magnitude(enum dtype dt, unsigned bits)
{
    static _Thread_local double known[DTYPE_COUNT][129];
    const int width = minifloats[dt].mantissa_bits, exponent = (int)bits >> width;
    if (known[dt][bits] == 0)
        known[dt][bits] = ldexp((exponent > 0) + ldexp(bits % (1U << width), -width),
                                (exponent > 0 ? exponent : 1) - minifloats[dt].bias);
    return known[dt][bits];
}

any_number most_value(enum dtype dt)
{
    return is_minifloat(dt)   ? magnitude(dt, minifloats[dt].largest)
           : dt == DTYPE_i4x2 ? 7
                              : most_of(dt);
}

any_number least_value(enum dtype dt)
{
    return is_minifloat(dt) ? -most_value(dt) : dt == DTYPE_i4x2 ? -8 : least_of(dt);
}

any_number decode_narrow(enum dtype dt, unsigned bits)
{
    if (dt == DTYPE_i4x2)
        return bits < 8 ? (int)bits : (int)bits - 16;
    const unsigned size = bits % sign_bit(dt);
    const double value = size <= minifloats[dt].largest     ? magnitude(dt, size)
                         : dt == DTYPE_e5m2 && size == 0x7c ? INFINITY
                                                            : NAN;
    return bits < sign_bit(dt) ? value : -value;
}

/* The bits of the largest magnitude that is not above `size`, or of the one past the finite. */
static unsigned bits_below(enum dtype dt, any_number size)
{
    unsigned low = 0;
    for (unsigned step = 64; step > 0; step /= 2)
        if (low + step <= minifloats[dt].largest + 1 && magnitude(dt, low + step) <= size)
            low += step;
    return low;
}

unsigned encode_narrow(enum dtype dt, any_number exact)
{
    if (dt == DTYPE_i4x2)
        return (unsigned)(exact + 16) % 16;
    return (signbit(exact) ? sign_bit(dt) : 0) |
           (isnan(exact) ? sign_bit(dt) - 1 : bits_below(dt, fabsl(exact)));
}

any_number value_at(const grid *g, int64_t row, int64_t col)
{
    if (values_per_element(g->dt) == 2)
        return decode_narrow(g->dt, (unsigned)at(g, row, col / 2) >> col % 2 * 4 & 15);
    return is_minifloat(g->dt) ? decode_narrow(g->dt, (unsigned)at(g, row, col)) : at(g, row, col);
}

void set_value(const grid *g, int64_t row, int64_t col, any_number exact)
{
    if (values_per_element(g->dt) == 2) {
        const unsigned other = (unsigned)at(g, row, col / 2) & (col % 2 ? 0x0f : 0xf0);
        set(g, row, col / 2, other | encode_narrow(g->dt, exact) << col % 2 * 4);
    } else {
        set(g, row, col, is_minifloat(g->dt) ? encode_narrow(g->dt, exact) : exact);
    }
}

/* Whether x, whose magnitude is from `low` up to `high`, goes to the second. */
static bool rounds_outwards(enum rounding mode, any_number x, any_number low, any_number high,
                            bool low_is_odd)
{
    const any_number size = fabsl(x), middle = (low + high) / 2;
    if (size == low)
        return false;
    switch (mode) {
    case TIES_TO_EVEN: return size > middle || (size == middle && low_is_odd);
    case TIES_AWAY: return size >= middle;
    case DOWNWARDS: return x < 0;
    case UPWARDS: return x > 0;
    case TO_ODD: return !low_is_odd;
    default: return false;
    }
}

static any_number rounded_to_minifloat(enum dtype dt, any_number x, enum rounding mode,
                                       bool saturate)
{
    const any_number most = most_value(dt);
    const any_number overflow = saturate || dt == DTYPE_e2m1x2 ? most
                                : dt == DTYPE_e5m2             ? INFINITY
                                                               : NAN;
    if (isnan(x))
        return dt == DTYPE_e2m1x2 ? copysignl(0, x) : x;
    if (fabsl(x) > most && isfinite(x) &&
        (mode == TOWARDS_ZERO || mode == TO_ODD || mode == (x > 0 ? DOWNWARDS : UPWARDS)))
        return copysignl(most, x);
    unsigned bits = bits_below(dt, fabsl(x));
    if (bits <= minifloats[dt].largest)
        bits += rounds_outwards(mode, x, magnitude(dt, bits), magnitude(dt, bits + 1), bits % 2);
    return copysignl(bits > minifloats[dt].largest ? overflow : magnitude(dt, bits), x);
}

any_number rounded_to(enum dtype dt, any_number x, enum rounding mode, bool saturate)
{
    if (is_minifloat(dt))
        return rounded_to_minifloat(dt, x, mode, saturate);
    if (isnan(x))
        return 0;
    x = fminl(fmaxl(x, least_value(dt)), most_value(dt));
    const any_number low = floorl(fabsl(x));
    return copysignl(low + rounds_outwards(mode, x, low, low + 1, fmodl(low, 2) != 0), x) + 0;
}

any_number block_extreme(const grid *g, int64_t row, int64_t col)
{
    any_number extreme = 0;
    for (int64_t k = col / 32 * 32; k < col / 32 * 32 + 32 && k < g->cols; k++) {
        const any_number x = at(g, row, k);
        if (!isfinite(x))
            return NAN;
        if (fabsl(x) > fabsl(extreme) || x == -fabsl(extreme))
            extreme = x;
    }
    return extreme;
}

int mx_scale(enum dtype dt, any_number extreme, bool nv_rule)
{
    if (isnan(extreme) || extreme == 0)
        return extreme == 0 ? 0 : 255;
    int exponent = ilogbl(extreme) - ilogbl(most_value(dt));
    exponent += nv_rule && fabsl(extreme) > ldexpl(most_value(dt), exponent);
    return exponent < -127 ? 0 : exponent + 127;
}

any_number decode_e8m0(any_number scale)
{
    return scale == 255 ? NAN : ldexp(1, (int)scale - 127);
}

mx_sum mx_product_at(const grid *a, const grid *sa, const grid *b, const grid *sb, bool transposed,
                     int64_t row, int64_t col)
{
    mx_sum total = {0, 0};
    any_number scale = 0;
    for (int64_t k = 0; k < values_in_row(a); k++) {
        if (k % 32 == 0)
            scale = decode_e8m0(at(sa, row, k / 32)) *
                    decode_e8m0(transposed ? at(sb, col, k / 32) : at(sb, k / 32, col));
        const any_number term =
            scale * value_at(a, row, k) * (transposed ? value_at(b, col, k) : value_at(b, k, col));
        total.sum += term;
        total.size += fabsl(term);
    }
    return total;
}

any_number block_product_at(const grid *a, const grid *sa, const grid *b, const grid *sb,
                            int64_t row, int64_t col)
{
    any_number sum = 0;
    for (int64_t k = 0; k < a->cols; k++)
        sum += at(a, row, k) * at(sa, row, k / 32) * value_at(b, col, k) * at(sb, col, k / 32);
    return sum;
}

any_number packed_product_at(const grid *a, const grid *b, int64_t row, int64_t col)
{
    any_number sum = 0;
    for (int64_t k = 0; k < a->cols; k++)
        sum += at(a, row, k) * at(b, col / 16, k / 4 * 64 + col % 16 * 4 + k % 4);
    return sum;
}
