/* The instructions that access memory, and the count of their bank conflicts. */
#include "warp.h"

#include <algorithm>
#include <cstdio>

namespace ptx
{
namespace
{

char *access_as(Warp &w, int lane, Space space, u64 address, size_t bytes, Access how)
{
    current_thread = w.first_thread + lane;
    const Space actual = space == Space::generic ? space_of(address) : space;
    w.read_shared |= u32{how == Access::read && actual == Space::shared} << lane;
    w.wrote_global |= u32{how != Access::read && actual == Space::global} << lane;
    return access(space, address, bytes, bytes, current_thread, how);
}

void transfer(Warp &w, const Instruction &x, u32 lanes)
{
    const bool stores = x.opcode[0] == 's';
    const std::vector<Operand> &values = x.operands[stores ? 1 : 0];
    const size_t size = static_cast<size_t>(x.type.bits / 8), bytes = size * values.size();
    u64 addresses[32];
    u32 in_shared = 0;
    for (const int lane : Lanes{lanes}) {
        const u64 address = addresses[lane] = w.read(x, stores ? 0 : 1, lane);
        if ((x.space == Space::generic ? space_of(address) : x.space) == Space::shared)
            in_shared |= 1U << lane;
        char *place =
            access_as(w, lane, x.space, address, bytes, stores ? Access::write : Access::read);
        for (const Operand &operand : values) {
            u64 value = stores ? w.read(operand, lane) : 0;
            if (stores) {
                std::memcpy(place, &value, size);
            } else {
                std::memcpy(&value, place, size);
                w.registers[operand.reg][lane] = extend(value, x.type);
            }
            place += size;
        }
    }
    count_passes(addresses, in_shared, bytes);
}

/* `atom` gives the old value, and `red` does not. */
void atomic(Warp &w, const Instruction &x, u32 lanes)
{
    const size_t first = x.opcode == "atom", size = static_cast<size_t>(x.type.bits / 8);
    Instruction update;
    update.types = x.types;
    update.type = x.type;
    for (const char *name : {"add", "min", "max", "and", "or", "xor"})
        if (x.has(name))
            update.opcode = name;
    const Formula formula = x.type.is_float() ? float_formula(update) : integer_formula(update);
    for (const int lane : Lanes{lanes}) {
        char *place = access_as(w, lane, x.space, w.read(x, first, lane), size, Access::atomic);
        u64 old = 0, value = w.read(x, first + 1, lane);
        std::memcpy(&old, place, size);
        if (formula)
            value = formula(update, old, value, 0, 0);
        else if (x.has("cas"))
            value = extend(value, x.type) == old ? w.read(x, first + 2, lane) : old;
        std::memcpy(place, &value, size);
        if (first)
            w.result(x, lane) = old;
    }
}

void start_copy(Warp &w, const Instruction &x, u32 lanes)
{
    u64 addresses[32];
    const size_t bytes = x.operands[2][0].value;
    for (const int lane : Lanes{lanes}) {
        const Copy copy = {w.read(x, 0, lane), w.read(x, 1, lane), bytes,
                           x.operands.size() > 3 ? static_cast<u32>(w.read(x, 3, lane)) : bytes,
                           w.groups_committed[lane]};
        access_as(w, lane, Space::shared, addresses[lane] = copy.to, bytes, Access::start_copy);
        if (copy.bytes_read)
            access(Space::global, copy.from, copy.bytes_read, bytes, current_thread, Access::read);
        w.copies[lane].push_back(copy);
    }
    counts.async_copies += lanes != 0;
    count_passes(addresses, lanes, bytes);
}

void commit_copies(Warp &w, const Instruction &, u32 lanes)
{
    for (const int lane : Lanes{lanes})
        w.groups_committed[lane]++;
}

void wait_for_copies(Warp &w, const Instruction &x, u32 lanes)
{
    if (x.has("wait_all"))
        commit_copies(w, x, lanes);
    for (const int lane : Lanes{lanes}) {
        std::deque<Copy> &queue = w.copies[lane];
        for (; !queue.empty() && queue[0].group + w.read(x, 0, lane) < w.groups_committed[lane];
             queue.pop_front()) {
            const Copy &copy = queue[0];
            char *to = access_as(w, lane, Space::shared, copy.to, copy.bytes, Access::finish_copy);
            std::memset(to, 0, copy.bytes);
            if (copy.bytes_read)
                std::memcpy(to,
                            access(Space::global, copy.from, copy.bytes_read, copy.bytes,
                                   current_thread, Access::read),
                            copy.bytes_read);
        }
    }
}

/* A prefetch has no visible effect, and may name any address. */
void prefetch(Warp &, const Instruction &, u32) {}

#define ATOMIC_MODIFIERS "relaxed cta gpu sys add min max and or xor exch cas"

const Opcode<Action> memory_opcodes[] = {
    {"ld", "v2 v4 volatile nc ca cg cs lu cv", transfer},
    {"st", "v2 v4 volatile wb cg cs wt", transfer},
    {"prefetch", "L2", prefetch},
    {"atom", ATOMIC_MODIFIERS, atomic},
    {"red", ATOMIC_MODIFIERS, atomic},
    {"cp", "async ca cg L2::128B", start_copy},
    {"cp", "async commit_group", commit_copies},
    {"cp", "async wait_group wait_all", wait_for_copies},
};

} // namespace

Action memory_action(const Instruction &x)
{
    return look_up(memory_opcodes, x);
}

/* There are 32 banks of 4-byte words. Lanes are served in phases of 128 bytes, and a phase takes a
 * pass for each different word in its busiest bank. */
void count_passes(const u64 (&addresses)[32], u32 lanes, size_t bytes)
{
    const int together = bytes <= 4 ? 32 : static_cast<int>(128 / bytes);
    for (int first = 0; first < 32; first += together) {
        u32 words[32];
        int count = 0, in_bank[32] = {};
        for (const int lane : Lanes{lanes & (~0U >> (32 - together)) << first})
            for (size_t at = 0; at < bytes; at += 4)
                words[count++] = static_cast<u32>(addresses[lane] + at) / 4;
        if (count == 0)
            continue;
        std::sort(words, words + count);
        std::for_each(words, std::unique(words, words + count),
                      [&](u32 word) { in_bank[word % 32]++; });
        counts.passes += static_cast<u64>(*std::max_element(in_bank, in_bank + 32));
        counts.least_passes++;
    }
}

void print(const char *format, u64 arguments, int thread)
{
    while (*format) {
        if (*format != '%' || *++format == '%') {
            (void)std::putchar(*format++);
            continue;
        }
        const size_t length = std::strcspn(format, "diuxXcsfgeap") + 1;
        const std::string conversion = "%" + std::string(format, length);
        format += length;
        const bool is_float = std::strchr("fgea", conversion.back());
        const size_t size =
            is_float || conversion.find_first_of("lsp") != std::string::npos ? 8 : 4;
        u64 value = 0;
        arguments = (arguments + size - 1) / size * size;
        std::memcpy(&value, access(Space::generic, arguments, size, size, thread, Access::read),
                    size);
        arguments += size;
        if (is_float)
            std::printf(conversion.c_str(), bit_cast<double>(value));
        else if (size == 8)
            std::printf(conversion.c_str(), value);
        else
            std::printf(conversion.c_str(), static_cast<u32>(value));
    }
}

} // namespace ptx
