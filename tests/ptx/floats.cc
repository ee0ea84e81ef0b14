/* The instructions on floats. They compute in double and round once, in the mode that the caller
 * has set. An `approx` instruction gives the rounded exact value, which a GPU may miss by a little.
 */
#include "program.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace ptx
{
namespace
{

int fraction_bits(Type half)
{
    return half.kind == Kind::bfloat ? 7 : 10;
}

int bias(Type half)
{
    return half.kind == Kind::bfloat ? 127 : 15;
}

double decode_half(u64 bits, Type half)
{
    const int fraction = fraction_bits(half),
              exponent = static_cast<int>(bits & 0x7fff) >> fraction;
    const int digits = static_cast<int>(bits) & ((1 << fraction) - 1);
    const double size = exponent > 2 * bias(half)
                            ? (digits ? NAN : INFINITY)
                            : std::ldexp(digits + (exponent ? 1 << fraction : 0),
                                         std::max(exponent, 1) - bias(half) - fraction);
    return bits & 0x8000 ? -size : size;
}

u64 encode_half(double value, Type half)
{
    const int fraction = fraction_bits(half), mode = std::fegetround();
    const u64 sign = std::signbit(value) ? 0x8000 : 0;
    const u64 infinity = static_cast<u64>(2 * bias(half) + 1) << fraction;
    if (!std::isfinite(value))
        return std::isnan(value) ? 0x7fff : sign | infinity;
    const int exponent = std::max(std::ilogb(value), 1 - bias(half));
    const double digits = std::fabs(std::nearbyint(std::ldexp(value, fraction - exponent)));
    const u64 size =
        (static_cast<u64>(exponent + bias(half) - 1) << fraction) + static_cast<u64>(digits);
    const bool may_overflow = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | std::min(size, may_overflow ? infinity : infinity - 1);
}

double flushed(const Instruction &x, double value, Type type)
{
    const bool flush = x.flushes && type.bits == 32 && std::fabs(value) < 0x1p-126;
    return flush ? std::copysign(0.0, value) : value;
}

double in(const Instruction &x, u64 bits)
{
    return flushed(x, decode_float(bits, x.types.back()), x.types.back());
}

/* A NaN that is computed loses its payload, as on a GPU. */
u64 out(const Instruction &x, double value)
{
    if (x.saturates)
        value = value > 0 ? std::min(value, 1.0) : 0;
    if (x.type.bits == 64)
        return bit_cast<u64>(value);
    if (x.type.bits == 16)
        return encode_half(value, x.type);
    return std::isnan(value) ? 0x7fffffff
                             : bit_cast<u64>(static_cast<float>(flushed(x, value, x.type)));
}

double fused(const Instruction &x, double a, double b, double c)
{
    if (x.type.bits != 32)
        return std::fma(a, b, c);
    return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

/* -0 counts as less than +0. */
double extreme(const Instruction &x, bool larger, double a, double b)
{
    if (std::isnan(a) || std::isnan(b))
        return x.keeps_nan ? NAN : std::isnan(a) ? b : a;
    return (a < b || (a == b && std::signbit(a))) == larger ? b : a;
}

/* `relation` has a bit for each outcome that makes it true: less, equal, greater and unordered. */
u64 compare(const Instruction &x, double a, double b)
{
    return x.relation >> (a < b ? 0 : a == b ? 1 : a > b ? 2 : 3) & 1;
}

u64 sign_bit(const Instruction &x)
{
    return u64{1} << (x.type.bits - 1);
}

u64 from_integer(const Instruction &x, u64 a)
{
    a = extend(a, x.types[1]);
    const long double exact = x.types[1].is_signed() ? static_cast<long double>(static_cast<i64>(a))
                                                     : static_cast<long double>(a);
    return out(x, x.type.bits == 32 ? static_cast<float>(exact) : static_cast<double>(exact));
}

/* It saturates. A NaN gives 0, but only the top bit if either type has 64 bits. */
u64 to_integer(const Instruction &x, double whole)
{
    if (std::isnan(whole))
        return x.type.bits == 64 || x.types[1].bits == 64 ? sign_bit(x) : 0;
    const int digits = x.type.bits - x.type.is_signed();
    const double limit = std::ldexp(1, digits);
    if (whole >= limit)
        return ~u64{0} >> (64 - digits);
    if (whole >= 0)
        return static_cast<u64>(whole);
    return x.type.is_signed() ? static_cast<u64>(static_cast<i64>(std::max(whole, -limit))) : 0;
}

u64 convert(const Instruction &x, u64 a, u64 b)
{
    if (!x.types[1].is_float())
        return from_integer(x, a);
    if (x.type.pair)
        return out(x, in(x, a)) << 16 | out(x, in(x, b));
    const double value = x.to_whole ? std::nearbyint(in(x, a)) : in(x, a);
    return x.type.is_float() ? out(x, value) : to_integer(x, value);
}

#define ROUNDED "rn rz rm rp ftz sat "

const Opcode<Formula> float_opcodes[] = {
    {"add", ROUNDED, FORMULA(out(x, in(x, a) + in(x, b)))},
    {"sub", ROUNDED, FORMULA(out(x, in(x, a) - in(x, b)))},
    {"mul", ROUNDED, FORMULA(out(x, in(x, a) * in(x, b)))},
    {"fma", ROUNDED, FORMULA(out(x, fused(x, in(x, a), in(x, b), in(x, c))))},
    {"mad", ROUNDED, FORMULA(out(x, fused(x, in(x, a), in(x, b), in(x, c))))},
    {"div", ROUNDED "approx full", FORMULA(out(x, in(x, a) / in(x, b)))},
    {"rcp", ROUNDED "approx", FORMULA(out(x, 1 / in(x, a)))},
    {"sqrt", ROUNDED "approx", FORMULA(out(x, std::sqrt(in(x, a))))},
    {"rsqrt", "ftz approx", FORMULA(out(x, 1 / std::sqrt(in(x, a))))},
    {"ex2", "ftz approx", FORMULA(out(x, std::exp2(in(x, a))))},
    {"lg2", "ftz approx", FORMULA(out(x, std::log2(in(x, a))))},
    {"sin", "ftz approx", FORMULA(out(x, std::sin(in(x, a))))},
    {"cos", "ftz approx", FORMULA(out(x, std::cos(in(x, a))))},
    {"tanh", "approx", FORMULA(out(x, std::tanh(in(x, a))))},
    {"neg", "ftz", FORMULA(out(x, -in(x, a)))},
    {"abs", "ftz", FORMULA(out(x, std::fabs(in(x, a))))},
    {"copysign", "", FORMULA((a & sign_bit(x)) | (b & ~sign_bit(x)))},
    {"min", "ftz NaN", FORMULA(out(x, extreme(x, false, in(x, a), in(x, b))))},
    {"max", "ftz NaN", FORMULA(out(x, extreme(x, true, in(x, a), in(x, b))))},
    {"setp", "ftz eq ne lt le gt ge equ neu ltu leu gtu geu num nan",
     FORMULA(compare(x, in(x, a), in(x, b)))},
    {"testp", "finite", FORMULA(std::isfinite(in(x, a)))},
    {"testp", "infinite", FORMULA(std::isinf(in(x, a)))},
    {"testp", "notanumber", FORMULA(std::isnan(in(x, a)))},
    {"cvt", ROUNDED "rni rzi rmi rpi", FORMULA(convert(x, a, b))},
};

} // namespace

double decode_float(u64 bits, Type type)
{
    return type.bits == 32   ? bit_cast<float>(bits)
           : type.bits == 64 ? bit_cast<double>(bits)
                             : decode_half(bits, type);
}

/* Of the instructions on pairs, there is only the conversion to one. */
Formula float_formula(const Instruction &x)
{
    const bool has_floats = x.type.is_float() || (x.types.size() == 2 && x.types[1].is_float());
    return has_floats && !x.types.back().pair ? look_up(float_opcodes, x) : nullptr;
}

} // namespace ptx
