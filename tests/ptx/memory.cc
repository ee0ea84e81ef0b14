/* Each byte remembers who last wrote and read it, and when. Two accesses race if one is a write and
 * no barrier lies between them, so the verdict does not depend on the order in which threads run.
 */
#include "memory.h"

#include <algorithm>

namespace ptx
{
namespace
{

/* Flags beside a thread's number. */
enum : uint16_t {
    THREAD = 1023,
    OTHERS_OF_ITS_WARP = 1 << 10,
    OTHER_WARPS = 1 << 11,
    IN_FLIGHT = 1 << 12,
    ATOMIC = 1 << 13
};

struct History {
    u32 written_at, read_at;
    uint16_t writer, reader;
};

struct Allocation {
    std::vector<char> storage;
    char *data;
    size_t bytes;
    std::vector<History> history;
    u32 cleared_at;
};

constexpr size_t GLOBAL_ALIGN = 256, GAP = 1024;
constexpr int GARBAGE = 0xff; /* a NaN in every float format */

std::map<u64, Allocation> global_memory, shared_memory;
std::vector<char> local_memory;
size_t local_stride;
u64 shared_top = 1 << 20;

/* The clock ticks at each event. */
u32 now = 1, launch_start, block_start, last_barrier, last_warp_barrier[32];

Allocation allocate(size_t bytes)
{
    std::vector<char> storage(bytes + GLOBAL_ALIGN);
    char *data = storage.data() + (0 - bit_cast<u64>(storage.data())) % GLOBAL_ALIGN;
    return {std::move(storage), data, bytes, std::vector<History>(bytes), 0};
}

bool happened_before(int who, u32 when, int me)
{
    if (when < launch_start)
        return true;
    if (when < block_start || who & IN_FLIGHT)
        return false;
    const bool same_warp = !(who & OTHER_WARPS) && (who & THREAD) / 32 == me / 32;
    return when < last_barrier || (who & ~ATOMIC) == me ||
           (same_warp && when < last_warp_barrier[me / 32]);
}

[[noreturn]] void race(const char *with, int who, u32 when)
{
    throw Fault{std::string("a race with ") + with + " by thread " + std::to_string(who & THREAD) +
                (when < block_start ? " of an earlier block" : "")};
}

void record(History &h, int me, Access how)
{
    if (how == Access::finish_copy)
        h.writer = static_cast<uint16_t>(me);
    if (!happened_before(h.writer, h.written_at, me) &&
        !(how == Access::atomic && h.writer & ATOMIC))
        race(h.writer & IN_FLIGHT ? "an unfinished cp.async" : "a write", h.writer, h.written_at);
    const bool after_reads = happened_before(h.reader, h.read_at, me);
    if (how != Access::read) {
        if (!after_reads)
            race("a read", h.reader, h.read_at);
        const int flag = how == Access::start_copy ? IN_FLIGHT : how == Access::atomic ? ATOMIC : 0;
        h.writer = static_cast<uint16_t>(me | flag);
        h.written_at = now;
    } else if (after_reads) {
        h.reader = static_cast<uint16_t>(me);
        h.read_at = now;
    } else {
        h.reader |= (h.reader & THREAD) / 32 == me / 32 ? OTHERS_OF_ITS_WARP : OTHER_WARPS;
        if (h.read_at >= block_start) /* nothing orders a write after an earlier block's read */
            h.read_at = now;
    }
}

} // namespace

u64 allocate_global(size_t bytes, int fill)
{
    Allocation a = allocate(bytes);
    const u64 address = bit_cast<u64>(std::memset(a.data, fill, bytes));
    global_memory.emplace(address, std::move(a));
    return address;
}

void free_global(u64 address)
{
    global_memory.erase(address);
}

/* A variable has a gap after it, and no more alignment than it asks for. */
u64 allocate_shared(size_t bytes, size_t align)
{
    const u64 address = shared_top + align;
    shared_top = (address + bytes) / GAP * GAP + 2 * GAP;
    shared_memory.emplace(address, allocate(bytes));
    return address;
}

void begin_launch(int threads, size_t dynamic_shared_bytes)
{
    launch_start = ++now;
    local_stride = program.local_bytes;
    local_memory.resize(std::max(local_memory.size(), static_cast<size_t>(threads) * local_stride));
    shared_memory.insert_or_assign(DYNAMIC_SHARED, allocate(dynamic_shared_bytes));
}

void begin_block()
{
    block_start = last_barrier = ++now;
}

void pass_barrier()
{
    last_barrier = ++now;
}

void pass_warp_barrier(int warp)
{
    last_warp_barrier[warp] = ++now;
}

char *access(Space space, u64 address, size_t bytes, size_t align, int thread, Access how)
{
    if (space == Space::generic) {
        space = space_of(address);
        address -= window_of(space);
    } else if (space == Space::shared) {
        address = static_cast<u32>(address);
    }
    if (address % align)
        throw Fault{"a misaligned access"};
    if (space == Space::local) {
        if (address + bytes > local_stride)
            throw Fault{"a stray access to local memory"};
        return &local_memory[static_cast<size_t>(thread) * local_stride + address];
    }

    auto &memory = space == Space::shared ? shared_memory : global_memory;
    auto found = memory.upper_bound(address);
    if (found == memory.begin() || address - (--found)->first + bytes > found->second.bytes)
        throw Fault{std::string("a stray access to ") +
                    (space == Space::shared ? "shared" : "global") + " memory"};
    Allocation &a = found->second;
    if (space == Space::shared && a.cleared_at != block_start) {
        std::memset(a.data, GARBAGE, a.bytes);
        a.history.assign(a.bytes, {});
        a.cleared_at = block_start;
    }
    const size_t offset = address - found->first;
    for (size_t k = offset; k < offset + bytes; k++)
        record(a.history[k], thread, how);
    return a.data + offset;
}

} // namespace ptx
