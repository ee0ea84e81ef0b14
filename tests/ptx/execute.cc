/* Decodes instructions, and runs warps and blocks. */
#include "warp.h"

#include <algorithm>
#include <cfenv>
#include <climits>
#include <cstdlib>

namespace ptx
{

Counts counts;
int current_thread;

namespace
{

const Instruction *current;

void unknown(Warp &, const Instruction &x, u32)
{
    throw Fault{"the interpreter lacks '" + x.text + "'; add it to a table in tests/ptx"};
}

void compute(Warp &w, const Instruction &x, u32 lanes)
{
    if (x.rounding != FE_TONEAREST)
        std::fesetround(x.rounding);
    for (const int lane : Lanes{lanes})
        w.result(x, lane) = x.formula(x, w.read(x, 1, lane), w.read(x, 2, lane), w.read(x, 3, lane),
                                      w.read(x, 4, lane));
    if (x.rounding != FE_TONEAREST)
        std::fesetround(FE_TONEAREST);
}

/* A `mov` with a list on one side. */
void repack(Warp &w, const Instruction &x, u32 lanes)
{
    const std::vector<Operand> &to = x.operands[0], &from = x.operands[1];
    const size_t bits = static_cast<size_t>(x.type.bits);
    const Type piece = {Kind::bits, static_cast<int>(bits / from.size())};
    for (const int lane : Lanes{lanes}) {
        u64 whole = 0;
        for (size_t k = 0; k < from.size(); k++)
            whole |= extend(w.read(from[k], lane), piece) << k * bits / from.size();
        for (size_t k = 0; k < to.size(); k++)
            w.result(x, lane, k) = whole >> k * bits / to.size();
    }
}

char *in_frame(const Warp &w, int lane, u64 address)
{
    return access(Space::local, address, 0, 1, w.first_thread + lane, Access::read);
}

void branch(Warp &w, const Instruction &x, u32 lanes)
{
    for (const int lane : Lanes{lanes})
        w.pc[lane] = x.target;
}

/* The operands are the result if there is one, the function, and its arguments. */
const std::string &callee_of(const Instruction &call)
{
    return call.operands[call.operands.size() - 2][0].name;
}

void call(Warp &w, const Instruction &x, u32 lanes)
{
    const auto found = program.functions.find(callee_of(x));
    if (found == program.functions.end() || (found->second.entry < 0 && found->first != "vprintf"))
        throw Fault{"the interpreter cannot call '" + callee_of(x) + "', which has no body"};
    const Function &f = found->second;
    for (const int lane : Lanes{lanes}) {
        for (size_t k = 0; k < f.parameters.size(); k++)
            std::memcpy(in_frame(w, lane, f.parameters[k].address),
                        in_frame(w, lane, x.operands.back()[k].value), f.parameters[k].bytes);
        if (f.entry < 0) {
            u64 arguments[2];
            std::memcpy(arguments, in_frame(w, lane, f.parameters[0].address), sizeof arguments);
            print(host_pointer(arguments[0]), arguments[1], w.first_thread + lane);
        } else {
            w.registers[f.link][lane] = static_cast<u64>(w.pc[lane]);
            w.pc[lane] = f.entry;
        }
    }
}

/* A kernel's return address is 0. */
void return_to_caller(Warp &w, const Instruction &x, u32 lanes)
{
    for (const int lane : Lanes{lanes}) {
        const u64 address = w.registers[x.target][lane];
        if (address == 0) {
            w.live &= ~(1U << lane);
            continue;
        }
        w.pc[lane] = static_cast<int>(address);
        const Instruction &site = program.code[address - 1];
        if (site.operands.size() == 3) {
            const Variable result = program.functions.at(callee_of(site)).result;
            std::memcpy(in_frame(w, lane, site.operands[0][0].value),
                        in_frame(w, lane, result.address), result.bytes);
        }
    }
}

void exit_thread(Warp &w, const Instruction &, u32 lanes)
{
    w.live &= ~lanes;
}

void trap(Warp &, const Instruction &, u32 lanes)
{
    if (lanes)
        throw Fault{};
}

void arrive(Warp &w, const Instruction &, u32 lanes)
{
    w.at_barrier |= lanes;
}

void active_mask(Warp &w, const Instruction &x, u32 lanes)
{
    for (const int lane : Lanes{lanes})
        w.result(x, lane) = lanes;
}

const Opcode<Action> jumps[] = {
    {"bra", "uni", branch},
    {"call", "uni", call},
    {"ret", "uni", return_to_caller},
    {"exit", "", exit_thread},
    {"trap", "", trap},
    {"bar", "sync red popc and or", arrive},
    {"barrier", "sync aligned red popc and or", arrive},
};

void decode_modifiers(Instruction &x)
{
    /* The outcomes that satisfy a comparison: 1 is less, 2 equal, 4 greater and 8 unordered. */
    static const std::map<std::string, int> relations = {
        {"lt", 1},   {"eq", 2},   {"le", 3},  {"gt", 4},   {"ne", 5},   {"ge", 6},
        {"num", 7},  {"nan", 8},  {"ltu", 9}, {"equ", 10}, {"leu", 11}, {"gtu", 12},
        {"neu", 13}, {"geu", 14}, {"lo", 1},  {"ls", 3},   {"hi", 4},   {"hs", 6}};
    for (const std::string &modifier : x.modifiers)
        if (const auto found = relations.find(modifier); found != relations.end())
            x.relation = found->second;
    x.rounding = x.has("rz") || x.has("rzi")   ? FE_TOWARDZERO
                 : x.has("rm") || x.has("rmi") ? FE_DOWNWARD
                 : x.has("rp") || x.has("rpi") ? FE_UPWARD
                                               : FE_TONEAREST;
    x.to_whole = x.has("rni") || x.has("rzi") || x.has("rmi") || x.has("rpi");
    x.high = x.has("hi");
    x.saturates = x.has("sat");
    x.flushes = x.has("ftz");
    x.keeps_nan = x.has("NaN");
}

/* The lanes that must reach a collective instruction before any of `lanes` may run it. */
u32 members_of(const Warp &w, const Instruction &x, u32 lanes)
{
    if (x.has("aligned"))
        return ~0U;
    u32 members = 0;
    for (const int lane : Lanes{lanes})
        members |= static_cast<u32>(w.read(x.operands.back()[0], lane));
    return members & w.live;
}

void issue(Warp &w, const Instruction &x, u32 lanes)
{
    current = &x;
    current_thread = w.first_thread + *Lanes{lanes};
    if (x.guard.reg >= 0)
        for (const int lane : Lanes{lanes})
            if (!(w.read(x.guard, lane) & 1))
                lanes &= ~(1U << lane);
    counts.instructions++;
    x.action(w, x, lanes);
}

int lowest_pc(const Warp &w, u32 lanes)
{
    int lowest = INT_MAX;
    for (const int lane : Lanes{lanes})
        lowest = std::min(lowest, w.pc[lane]);
    return lowest;
}

/* Runs until every lane has ended or is at a barrier. The lanes that are furthest behind go first,
 * so that those which a branch has parted meet again. */
void run(Warp &w)
{
    u32 parked = 0; /* at a collective instruction, for the others */
    while (const u32 running = w.live & ~w.at_barrier) {
        if (running == parked) {
            current = &program.code[static_cast<size_t>(lowest_pc(w, parked))];
            throw Fault{"some lanes never reach an instruction that needs them all"};
        }
        int pc = lowest_pc(w, running & ~parked);
        u32 lanes = 0;
        for (const int lane : Lanes{running})
            lanes |= static_cast<u32>(w.pc[lane] == pc) << lane;
        const Instruction *x = &program.code[static_cast<size_t>(pc)];
        if (x->converges && members_of(w, *x, lanes) & ~lanes) {
            parked |= lanes;
            continue;
        }
        parked &= ~lanes;
        const int others = lowest_pc(w, running & ~lanes & ~parked);
        for (pc++; !x->jumps && !x[1].converges && pc != others; pc++)
            issue(w, *x++, lanes);
        for (const int lane : Lanes{lanes})
            w.pc[lane] = pc;
        issue(w, *x, lanes);
    }
}

/* Lets the block go on from a barrier. Returns false if its threads have all ended instead. */
bool release_barrier(std::vector<Warp> &warps, int threads)
{
    int waiting = 0, pc = 0, ayes = 0;
    for (const Warp &w : warps)
        for (const int lane : Lanes{w.at_barrier}) {
            if (waiting++ && pc != w.pc[lane])
                throw Fault{"threads wait at different barriers"};
            pc = w.pc[lane];
            current = &program.code[static_cast<size_t>(pc - 1)];
            ayes += static_cast<int>(w.read(current->operands.back()[0], lane) & 1);
        }
    if (waiting == 0)
        return false;
    if (waiting != threads)
        throw Fault{"some threads have ended, and others wait at a barrier"};
    const Instruction &x = *current;
    const int verdict = x.has("popc") ? ayes : x.has("or") ? ayes > 0 : ayes == threads;
    for (Warp &w : warps) {
        for (const int lane : Lanes{x.has("red") ? w.at_barrier : 0})
            w.result(x, lane) = static_cast<u64>(verdict);
        w.at_barrier = 0;
    }
    counts.barriers++;
    pass_barrier();
    return true;
}

void set_position(Warp &w, int lane, int index_register, int size_register, u64 index,
                  Dimensions size)
{
    for (const unsigned extent : {size.x, size.y, size.z}) {
        w.registers[index_register++][lane] = index % extent;
        w.registers[size_register++][lane] = extent;
        index /= extent;
    }
}

/* Each of a block's 32 possible warps keeps its registers from launch to launch. */
auto *registers_of(size_t warp)
{
    static u64(*files[32])[32];
    if (!files[warp])
        files[warp] = static_cast<u64(*)[32]>(
            std::calloc(static_cast<size_t>(program.registers), sizeof *files[warp]));
    return files[warp];
}

struct Launch {
    const Function &kernel;
    Dimensions grid, block;
    void **arguments;
    size_t dynamic_shared_bytes;
};

void start_thread(const Launch &l, u64 block, Warp &w, int lane)
{
    const int thread = w.first_thread + lane;
    set_position(w, lane, TID, NTID, static_cast<u64>(thread), l.block);
    set_position(w, lane, CTAID, NCTAID, block, l.grid);
    w.registers[LANEID][lane] = static_cast<u64>(lane);
    w.registers[LANEMASK_LT][lane] = (u64{1} << lane) - 1;
    w.registers[DYNAMIC_SMEM_SIZE][lane] = l.dynamic_shared_bytes;
    for (size_t k = 0; k < l.kernel.parameters.size(); k++)
        std::memcpy(in_frame(w, lane, l.kernel.parameters[k].address), l.arguments[k],
                    l.kernel.parameters[k].bytes);
    w.pc[lane] = l.kernel.entry;
    w.live |= 1U << lane;
}

void run_block(const Launch &l, u64 block)
{
    const int threads = static_cast<int>(l.block.count());
    std::vector<Warp> warps(static_cast<size_t>(threads + 31) / 32);
    begin_block();
    for (size_t k = 0; k < warps.size(); k++) {
        warps[k].first_thread = 32 * static_cast<int>(k);
        warps[k].registers = registers_of(k);
        for (int lane = 0; lane < std::min(32, threads - warps[k].first_thread); lane++)
            start_thread(l, block, warps[k], lane);
    }
    do
        std::for_each(warps.begin(), warps.end(), run);
    while (release_barrier(warps, threads));
    counts.shared_readers = counts.global_writers = 0;
    for (const Warp &w : warps) {
        counts.shared_readers += __builtin_popcount(w.read_shared);
        counts.global_writers += __builtin_popcount(w.wrote_global);
    }
}

} // namespace

void decode(Instruction &x)
{
    decode_modifiers(x);
    const bool has_lists = std::any_of(x.operands.begin(), x.operands.end(),
                                       [](const auto &list) { return list.size() != 1; });
    x.formula = integer_formula(x) ? integer_formula(x) : float_formula(x);
    x.converges = collective_action(x);
    x.jumps = look_up(jumps, x);
    x.action = x.formula && !has_lists    ? compute
               : x.opcode == "mov"        ? repack
               : x.opcode == "activemask" ? active_mask
               : x.converges              ? collective_action(x)
               : x.jumps                  ? look_up(jumps, x)
                                          : memory_action(x);

    /* A name that is left over is a special register that the parser does not know. */
    for (const std::vector<Operand> &list : x.operands)
        for (const Operand &operand : list)
            if (!operand.name.empty() && !x.jumps) {
                x.text += " " + operand.name;
                x.action = nullptr;
            }
    if (!x.action)
        x.action = unknown;
}

void launch(const std::string &name, Dimensions grid, Dimensions block, void **arguments,
            size_t dynamic_shared_bytes)
{
    const Launch l = {program.functions.at(name), grid, block, arguments, dynamic_shared_bytes};
    counts = {};
    begin_launch(static_cast<int>(block.count()), dynamic_shared_bytes);
    for (u64 index = 0; index < grid.count(); index++) {
        try {
            run_block(l, index);
        } catch (Fault &fault) {
            if (!fault.message.empty())
                fault.message += ", in " + name + " at PTX line " + std::to_string(current->line) +
                                 " (" + current->text + "), block " + std::to_string(index) +
                                 ", thread " + std::to_string(current_thread);
            throw;
        }
    }
}

} // namespace ptx
