/* The instructions that the lanes of a warp do together. The layouts of matrices in registers are
 * those of the PTX manual, where a lane's groupID is lane / 4 and its threadID_in_group lane % 4.
 */
#include "warp.h"

namespace ptx
{
namespace
{

void shuffle(Warp &w, const Instruction &x, u32 lanes)
{
    u64 values[32];
    bool in_range[32];
    const bool up = x.has("up"), down = x.has("down"), butterfly = x.has("bfly");
    for (const int lane : Lanes{lanes}) {
        const int b = static_cast<int>(w.read(x, 2, lane) & 31);
        const int c = static_cast<int>(w.read(x, 3, lane) & 0xffff), segment = c >> 8 & 31;
        const int limit = (lane & segment) | (c & 31 & ~segment);
        const int from = up          ? lane - b
                         : down      ? lane + b
                         : butterfly ? lane ^ b
                                     : (lane & segment) | (b & ~segment);
        in_range[lane] = up ? from >= limit : from <= limit;
        if (in_range[lane] && !((lanes & w.read(x, 4, lane)) >> from & 1))
            throw Fault{"a shuffle reads lane " + std::to_string(from) + ", which takes no part"};
        values[lane] = w.read(x, 1, in_range[lane] ? from : lane);
    }
    for (const int lane : Lanes{lanes}) {
        w.result(x, lane) = values[lane];
        if (x.operands[0].size() > 1)
            w.result(x, lane, 1) = in_range[lane];
    }
}

void vote(Warp &w, const Instruction &x, u32 lanes)
{
    u32 ayes = 0;
    for (const int lane : Lanes{lanes})
        ayes |= static_cast<u32>(w.read(x, 1, lane) & 1) << lane;
    for (const int lane : Lanes{lanes}) {
        const u32 members = lanes & static_cast<u32>(w.read(x, 2, lane)), ballot = ayes & members;
        w.result(x, lane) = x.has("ballot") ? ballot
                            : x.has("any")  ? ballot != 0
                                            : ballot == members || (x.has("uni") && !ballot);
    }
}

void match(Warp &w, const Instruction &x, u32 lanes)
{
    u32 equal[32] = {};
    for (const int lane : Lanes{lanes})
        for (const int other : Lanes{lanes & static_cast<u32>(w.read(x, 2, lane))})
            if (extend(w.read(x, 1, lane) ^ w.read(x, 1, other), x.type) == 0)
                equal[lane] |= 1U << other;
    for (const int lane : Lanes{lanes})
        w.result(x, lane) = equal[lane];
}

/* A barrier among only some of the live lanes is taken to order nothing. */
void warp_barrier(Warp &w, const Instruction &, u32 lanes)
{
    if (lanes == w.live)
        pass_warp_barrier(w.first_thread / 32);
}

/* Lane 8k + r gives the address of row r of matrix k. Each lane gets two neighbours of a row, or
 * with .trans of a column. */
void load_matrices(Warp &w, const Instruction &x, u32 lanes)
{
    const size_t matrices = x.operands[0].size();
    const u32 addressing = lanes & ~0U >> (32 - 8 * matrices);
    const bool transposes = x.has("trans");
    uint16_t rows[32][8] = {};
    u64 addresses[32];
    for (const int lane : Lanes{addressing}) {
        current_thread = w.first_thread + lane;
        addresses[lane] = w.read(x, 1, lane);
        std::memcpy(rows[lane],
                    access(x.space, addresses[lane], 16, 16, current_thread, Access::read), 16);
    }
    count_passes(addresses, addressing, 16);
    for (const int lane : Lanes{lanes})
        for (size_t k = 0; k < matrices; k++) {
            const auto *m = &rows[8 * k];
            const int group = lane / 4, pair = lane % 4 * 2;
            w.result(x, lane, k) = transposes ? m[pair][group] | u64{m[pair + 1][group]} << 16
                                              : m[group][pair] | u64{m[group][pair + 1]} << 16;
        }
}

/* Element i of a list of registers that each hold several. */
double element(const Warp &w, const std::vector<Operand> &list, int lane, int i, Type type)
{
    const int packed = 32 / type.bits;
    const u64 bits = w.read(list[static_cast<size_t>(i / packed)], lane) >> i % packed * type.bits;
    return type.is_float() ? decode_float(bits, type)
                           : static_cast<double>(static_cast<i64>(extend(bits, type)));
}

/* m16n8k16 of halves, or m16n8k32 of bytes. The sum is exact but for one rounding to nearest; the
 * manual leaves the tensor cores' own rounding open. */
void multiply_matrices(Warp &w, const Instruction &x, u32 lanes)
{
    const int packed = 32 / x.types[1].bits, depth = 8 * packed;
    double a[16][32] = {}, b[32][8] = {};
    for (const int lane : Lanes{lanes})
        for (int i = 0; i < 4 * packed; i++) {
            const int reg = i / packed, k = lane % 4 * packed + i % packed;
            a[lane / 4 + reg % 2 * 8][k + reg / 2 * depth / 2] =
                element(w, x.operands[1], lane, i, x.types[1]);
            if (reg < 2)
                b[k + reg * depth / 2][lane / 4] = element(w, x.operands[2], lane, i, x.types[2]);
        }
    for (const int lane : Lanes{lanes})
        for (int i = 0; i < 4; i++) {
            double sum = element(w, x.operands[3], lane, i, x.types[3]);
            for (int k = 0; k < depth; k++)
                sum += a[lane / 4 + i / 2 * 8][k] * b[k][lane % 4 * 2 + i % 2];
            w.result(x, lane, static_cast<size_t>(i)) =
                x.type.is_float() ? bit_cast<u64>(static_cast<float>(sum))
                                  : static_cast<u64>(static_cast<i64>(sum));
        }
    counts.products++;
}

const Opcode<Action> collective_opcodes[] = {
    {"shfl", "sync up down bfly idx", shuffle},
    {"vote", "sync ballot any all uni", vote},
    {"match", "sync any", match},
    {"ldmatrix", "sync aligned m8n8 x1 x2 x4 trans", load_matrices},
};

bool is_known_product(const Instruction &x)
{
    return x.types.size() == 4 && x.type.bits == 32 &&
           x.has_only(x.types[1].bits == 16 ? "sync aligned row col m16n8k16"
                                            : "sync aligned row col m16n8k32");
}

} // namespace

Action collective_action(const Instruction &x)
{
    if (x.opcode == "mma")
        return is_known_product(x) ? multiply_matrices : nullptr;
    return x.text == "bar.warp.sync" ? warp_barrier : look_up(collective_opcodes, x);
}

} // namespace ptx
