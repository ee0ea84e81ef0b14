/* A PTX program, as the parser leaves it for the interpreter. README.md gives the overview. */
#ifndef TESTS_PTX_PROGRAM_H
#define TESTS_PTX_PROGRAM_H

#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace ptx
{

using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;

/* Ends a launch. A `trap` has no message, as the kernel has printed its own. */
struct Fault {
    std::string message;
};

enum class Kind { bits, unsigned_int, signed_int, ieee_float, bfloat };

struct Type {
    Kind kind = Kind::bits;
    int bits = 32;
    bool pair = false; /* f16x2 or bf16x2 */

    bool is_float() const { return kind == Kind::ieee_float || kind == Kind::bfloat; }
    bool is_signed() const { return kind == Kind::signed_int; }
};

/* Parameters are kept in local memory, and constants in global memory. */
enum class Space { generic, shared, local, global };

/* A register plus an offset, a constant, or the name of a label or a function. */
struct Operand {
    int reg = -1;
    u64 value = 0;
    bool negated = false;
    std::string name;
};

struct Instruction;
struct Warp;

/* What one lane computes from its operands. */
using Formula = u64 (*)(const Instruction &x, u64 a, u64 b, u64 c, u64 d);
using Action = void (*)(Warp &warp, const Instruction &x, u32 lanes);

struct Instruction {
    std::string text; /* as in "add.s32" */
    std::string opcode;
    std::vector<std::string> modifiers; /* without the types and the space */
    std::vector<Type> types;
    Space space = Space::generic;
    int line = 0;
    Operand guard;
    std::vector<std::vector<Operand>> operands; /* each is one value or a list */

    /* The rest is worked out once, from the above. */
    Action action = nullptr;
    Formula formula = nullptr;
    Type type;
    int target = 0;   /* where a branch goes; for `ret`, the register with the return address */
    int relation = 0; /* of a comparison */
    int rounding = 0; /* one of <cfenv>'s */
    bool high = false, saturates = false, flushes = false, to_whole = false, keeps_nan = false;
    bool converges = false; /* it waits for other lanes of the warp */
    bool jumps = false;     /* its lanes may not go on to the next instruction */

    bool has(const char *modifier) const;
    bool has_only(const char *known) const; /* `known` is a list with spaces between */
};

struct Variable {
    u64 address = 0;
    size_t bytes = 0;
};

/* No function may recurse, so each has one place for its registers and its frame. */
struct Function {
    int entry = -1; /* -1 if it is only declared */
    int link = 0;   /* the register with the return address */
    std::vector<Variable> parameters;
    Variable result;
    u64 most_threads = 1024;
};

/* The special registers come first. Those up to nctaid have an x, a y and a z. */
enum {
    TID = 0,
    NTID = 3,
    CTAID = 6,
    NCTAID = 9,
    LANEID = 12,
    LANEMASK_LT,
    DYNAMIC_SMEM_SIZE,
    SINK
};

struct Program {
    std::vector<Instruction> code;
    std::map<std::string, Function> functions;
    int registers = SINK + 1;
    size_t local_bytes = 0;
};

extern Program program;

/* Adds a module to the program. */
void parse(const char *text);

/* Sets an instruction's action. One that is unknown faults only if it is reached. */
void decode(Instruction &x);

template <class To, class From> To bit_cast(From from)
{
    To to = 0;
    std::memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

/* A register's low bits as a number of the type. Its other bits mean nothing. */
inline u64 extend(u64 value, Type type)
{
    const int unused = 64 - type.bits;
    value <<= unused;
    return type.is_signed() ? static_cast<u64>(static_cast<i64>(value) >> unused) : value >> unused;
}

double decode_float(u64 bits, Type type);

/* These give null for an instruction that is not of their kind, or not known. */
Formula integer_formula(const Instruction &x);
Formula float_formula(const Instruction &x);

/* A Formula, from an expression of x, a, b, c and d. */
#define FORMULA(...)                                                                               \
    []([[maybe_unused]] const Instruction &x, [[maybe_unused]] u64 a, [[maybe_unused]] u64 b,      \
       [[maybe_unused]] u64 c, [[maybe_unused]] u64 d) -> u64 { return __VA_ARGS__; }

/* A row of an opcode table. */
template <class Meaning> struct Opcode {
    const char *name;
    const char *modifiers;
    Meaning meaning;
};

template <class Meaning, size_t count>
Meaning look_up(const Opcode<Meaning> (&table)[count], const Instruction &x)
{
    for (const Opcode<Meaning> &row : table)
        if (x.opcode == row.name && x.has_only(row.modifiers))
            return row.meaning;
    return nullptr;
}

} // namespace ptx

#endif
