/* The instructions on integers, bits and predicates. */
#include "memory.h"

#include <algorithm>

namespace ptx
{
namespace
{

__extension__ using u128 = unsigned __int128;

u64 low_bits(u64 value, u64 count)
{
    return count < 64 ? value & ((u64{1} << count) - 1) : value;
}

u64 unsigned_of(const Instruction &x, u64 a)
{
    return low_bits(a, static_cast<u64>(x.type.bits));
}

bool is_negative(const Instruction &x, u64 a)
{
    return x.type.is_signed() && extend(a, x.type) >> 63;
}

bool is_less(const Instruction &x, u64 a, u64 b)
{
    const u64 flip = u64{x.type.is_signed()} << 63;
    return (extend(a, x.type) ^ flip) < (extend(b, x.type) ^ flip);
}

u64 magnitude(const Instruction &x, u64 a)
{
    return is_negative(x, a) ? 0 - extend(a, x.type) : extend(a, x.type);
}

u64 multiply(const Instruction &x, u64 a, u64 b)
{
    if (!x.high)
        return extend(a, x.type) * extend(b, x.type);
    const u128 size = u128{magnitude(x, a)} * magnitude(x, b);
    return static_cast<u64>((is_negative(x, a) != is_negative(x, b) ? 0 - size : size) >>
                            x.type.bits);
}

/* The manual leaves division by zero open. */
u64 divide(const Instruction &x, u64 a, u64 b)
{
    const u64 size = magnitude(x, b) ? magnitude(x, a) / magnitude(x, b) : ~u64{0};
    return is_negative(x, a) != is_negative(x, b) ? 0 - size : size;
}

u64 shift_right(const Instruction &x, u64 a, u32 count)
{
    const u64 sign = is_negative(x, a) ? ~u64{0} : 0;
    return (count < 64 ? (extend(a, x.type) ^ sign) >> count : 0) ^ sign;
}

u64 funnel_shift(const Instruction &x, u64 low, u64 high, u32 count)
{
    const u64 both = high << 32 | static_cast<u32>(low);
    count = x.has("wrap") ? count % 32 : std::min(count, 32U);
    return x.has("l") ? both << count >> 32 : both >> count;
}

u64 leading_zeros(const Instruction &x, u64 a)
{
    a = unsigned_of(x, a);
    return static_cast<u64>(x.type.bits - (a ? 64 - __builtin_clzll(a) : 0));
}

u64 find_top_bit(const Instruction &x, u64 a)
{
    const u64 zeros = leading_zeros(x, is_negative(x, a) ? ~a : a);
    const u64 bits = static_cast<u64>(x.type.bits);
    return zeros == bits ? ~u64{0} : x.has("shiftamt") ? zeros : bits - 1 - zeros;
}

u64 reverse_bits(const Instruction &x, u64 a)
{
    u64 result = 0;
    for (int k = 0; k < x.type.bits; k++)
        result = result << 1 | (a >> k & 1);
    return result;
}

u64 extract_field(const Instruction &x, u64 a, u32 start, u32 length)
{
    const Type field = {x.type.kind, static_cast<int>(std::min(length, 64U))};
    return length ? extend(shift_right(x, a, start), field) : 0;
}

u64 insert_field(u64 field, u64 into, u32 start, u32 length)
{
    const u64 mask = low_bits(~u64{0}, length);
    return start < 64 ? (into & ~(mask << start)) | (field & mask) << start : into;
}

u64 permute_bytes(u64 low, u64 high, u64 selectors)
{
    u64 result = 0;
    for (int k = 0; k < 4; k++, selectors >>= 4) {
        const u64 byte = (high << 32 | static_cast<u32>(low)) >> 8 * (selectors & 7) & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * k;
    }
    return result;
}

u64 three_input_logic(u64 a, u64 b, u64 c, u64 table)
{
    u64 result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

u64 dot_of_bytes(const Instruction &x, u64 a, u64 b, u64 sum)
{
    for (int k = 0; k < 32; k += 8)
        sum += extend(a >> k, {x.types[0].kind, 8}) * extend(b >> k, {x.types[1].kind, 8});
    return sum;
}

/* `relation` has a bit for each outcome that makes it true: less, equal and greater. */
u64 compare(const Instruction &x, u64 a, u64 b)
{
    return x.relation >> (is_less(x, a, b) ? 0 : is_less(x, b, a) ? 2 : 1) & 1;
}

const Opcode<Formula> integer_opcodes[] = {
    {"add", "", FORMULA(a + b)},
    {"sub", "", FORMULA(a - b)},
    {"neg", "", FORMULA(0 - a)},
    {"abs", "", FORMULA(magnitude(x, a))},
    {"mul", "lo hi wide", FORMULA(multiply(x, a, b))},
    {"mad", "lo hi wide", FORMULA(multiply(x, a, b) + c)},
    {"div", "", FORMULA(divide(x, a, b))},
    {"rem", "", FORMULA(a - divide(x, a, b) * b)},
    {"min", "", FORMULA(is_less(x, a, b) ? a : b)},
    {"max", "", FORMULA(is_less(x, a, b) ? b : a)},
    {"and", "", FORMULA(a &b)},
    {"or", "", FORMULA(a | b)},
    {"xor", "", FORMULA(a ^ b)},
    {"not", "", FORMULA(~a)},
    {"lop3", "", FORMULA(three_input_logic(a, b, c, d))},
    {"shl", "", FORMULA(static_cast<u32>(b) < 64 ? a << static_cast<u32>(b) : 0)},
    {"shr", "", FORMULA(shift_right(x, a, static_cast<u32>(b)))},
    {"shf", "l r wrap clamp", FORMULA(funnel_shift(x, a, b, static_cast<u32>(c)))},
    {"popc", "", FORMULA(static_cast<u64>(__builtin_popcountll(unsigned_of(x, a))))},
    {"clz", "", FORMULA(leading_zeros(x, a))},
    {"bfind", "shiftamt", FORMULA(find_top_bit(x, a))},
    {"brev", "", FORMULA(reverse_bits(x, a))},
    {"bfe", "", FORMULA(extract_field(x, a, b & 0xff, c & 0xff))},
    {"bfi", "", FORMULA(insert_field(a, b, c & 0xff, d & 0xff))},
    {"prmt", "", FORMULA(permute_bytes(a, b, c))},
    {"dp4a", "", FORMULA(dot_of_bytes(x, a, b, c))},
    {"setp", "eq ne lt le gt ge lo ls hi hs", FORMULA(compare(x, a, b))},
    {"cvt", "", FORMULA(extend(extend(a, x.types[1]), x.type))},
    {"cvta", "", FORMULA(a + window_of(x.space))},
    {"cvta", "to", FORMULA(a - window_of(x.space))},
    {"isspacep", "", FORMULA(space_of(a) == x.space)},
};

/* These only move bits, so they take floats too. */
const Opcode<Formula> moves[] = {
    {"mov", "", FORMULA(a)},
    {"selp", "", FORMULA(c & 1 ? a : b)},
};

} // namespace

Formula integer_formula(const Instruction &x)
{
    const bool has_floats =
        std::any_of(x.types.begin(), x.types.end(), [](Type t) { return t.is_float(); });
    const Formula move = look_up(moves, x);
    return move || has_floats ? move : look_up(integer_opcodes, x);
}

} // namespace ptx
