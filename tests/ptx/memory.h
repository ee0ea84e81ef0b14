/* The device's memory, which checks every access. */
#ifndef TESTS_PTX_MEMORY_H
#define TESTS_PTX_MEMORY_H

#include "program.h"

namespace ptx
{

/* Where a launch's dynamic shared memory starts. Static variables lie above it. */
constexpr u64 DYNAMIC_SHARED = 1024;

/* A global address is the host's. Generic addresses of the other spaces have a high bit set. */
constexpr int WINDOW_SHIFT = 52;

inline u64 window_of(Space space)
{
    return space == Space::global ? 0 : static_cast<u64>(space) << WINDOW_SHIFT;
}

inline Space space_of(u64 generic)
{
    return generic >> WINDOW_SHIFT ? static_cast<Space>(generic >> WINDOW_SHIFT) : Space::global;
}

inline char *host_pointer(u64 address)
{
    return bit_cast<char *>(address);
}

u64 allocate_global(size_t bytes, int fill);
void free_global(u64 address);
u64 allocate_shared(size_t bytes, size_t align);

/* The events that order accesses. */
void begin_launch(int threads, size_t dynamic_shared_bytes);
void begin_block();
void pass_barrier();
void pass_warp_barrier(int warp);

enum class Access { read, write, atomic, start_copy, finish_copy };

/* Where the bytes are. It faults if they are stray or misaligned, or if the access is a race. */
char *access(Space space, u64 address, size_t bytes, size_t align, int thread, Access how);

} // namespace ptx

#endif
