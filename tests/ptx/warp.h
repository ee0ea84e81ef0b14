/* A warp, and the instructions that act on one. */
#ifndef TESTS_PTX_WARP_H
#define TESTS_PTX_WARP_H

#include "counts.h"
#include "memory.h"

#include <deque>

namespace ptx
{

/* The numbers of a mask's set bits, for a range-based loop. */
struct Lanes {
    u32 mask;

    Lanes begin() const { return *this; }
    static Lanes end() { return {0}; }
    int operator*() const { return __builtin_ctz(mask); }
    void operator++() { mask &= mask - 1; }
    bool operator!=(Lanes other) const { return mask != other.mask; }
};

/* A cp.async, which takes effect only when it is waited for. */
struct Copy {
    u64 to, from;
    size_t bytes, bytes_read;
    u64 group;
};

struct Warp {
    int first_thread = 0;
    u32 live = 0;
    u32 at_barrier = 0;
    u32 read_shared = 0, wrote_global = 0;
    int pc[32] = {};
    u64 (*registers)[32] = nullptr;
    std::deque<Copy> copies[32];
    u64 groups_committed[32] = {};

    u64 read(const Operand &operand, int lane) const
    {
        const u64 base = operand.reg < 0 ? 0 : registers[operand.reg][lane];
        return (base + operand.value) ^ u64 { operand.negated };
    }

    /* Operand k of an instruction, or 0 if it has fewer. */
    u64 read(const Instruction &x, size_t k, int lane) const
    {
        return k < x.operands.size() ? read(x.operands[k][0], lane) : 0;
    }

    /* Item k of an instruction's destination. */
    u64 &result(const Instruction &x, int lane, size_t k = 0) const
    {
        return registers[x.operands[0][k].reg][lane];
    }
};

/* The thread that a fault is blamed on. */
extern int current_thread;

/* These give null for an instruction that is not of their kind, or not known. */
Action memory_action(const Instruction &x);
Action collective_action(const Instruction &x);

/* Adds one instruction's accesses of `bytes` each to the counts of bank conflicts. */
void count_passes(const u64 (&addresses)[32], u32 lanes, size_t bytes);

/* The device's printf. `arguments` is a generic address. */
void print(const char *format, u64 arguments, int thread);

struct Dimensions {
    unsigned x, y, z;

    u64 count() const { return u64{x} * y * z; }
};

/* Runs a kernel to its end, one block after another. It throws a Fault that says where. */
void launch(const std::string &name, Dimensions grid, Dimensions block, void **arguments,
            size_t dynamic_shared_bytes);

} // namespace ptx

#endif
