/* What a rank is doing, in a form that its peers can compare with their own. That is how ranks that
 * disagree get PTO_MISMATCH, and not a wrong result or a time-out. */
#ifndef PTO_SHMEM_CALL_H_
#define PTO_SHMEM_CALL_H_

#include "../core/dtype.h"
#include "../core/modes.h"
#include "system.h"

/** Far from every real rank, so that a rank of -1 is refused, not taken for all. */
#define PTO_ALL_RANKS (-0x40000000)

/* clang-format off */
#define PTO_COLLECTIVES_(X)                                                                        \
    X(barrier) X(alloc) X(grid_alloc) X(free) X(broadcast) X(gather) X(scatter) X(allgather)       \
    X(alltoall) X(reduce) X(reduce_scatter) X(allreduce)
/* clang-format on */
#define PTO_COLLECTIVE_ID_(name) pto_call_##name##_,
#define PTO_COLLECTIVE_NAME_(name) "pto_shmem_" #name,
enum { PTO_COLLECTIVES_(PTO_COLLECTIVE_ID_) };

/* One call of a collective. Each of its messages carries this. It has no padding, so memcmp can
 * compare two. */
typedef struct {
    uint64_t number; /* counts this world's collectives from 1 */
    uint64_t count;  /* of elements; bytes for an allocation, and the offset for a free */
    int32_t root, combine;
    int32_t variant; /* 1 for two shots; for a grid, a hash of its shapes */
    int16_t kind, dtype;
} pto_call_;

/* What a rank tells a peer that has waited long for it. It may be out of date when it is read, and
 * all zeros says nothing. */
typedef struct {
    pto_call_ call; /* the last collective that the rank entered */
    /* Its last wait since then for one `peer`, which was either for that peer's part in the
     * collective with the number `collective`, or for the MoE flag at `flag_offset` in the region
     * to reach `round`. The other is 0. */
    uint64_t collective, flag_offset;
    uint32_t round;
    int32_t peer;
} pto_activity_;

PTO_INLINE_ pto_call_ pto_make_call_(int kind, int dtype, uint64_t count, int root, int combine)
{
    const pto_call_ call = {0, count, root, combine, 0, (int16_t)kind, (int16_t)dtype};
    return call;
}

#define PTO_NAME_IF_(wanted, dt, id, ...) (wanted) == (id) ? #dt:

PTO_NOINLINE_ const char *pto_name_of_dtype_(int dtype)
{
    return PTO_DTYPE_TABLE_(PTO_NAME_IF_, dtype) "an unknown dtype";
}

#define PTO_CALL_TEXT_BYTES_ 128

/* As in "pto_shmem_reduce of 8 f32, PTO_ADD, root 1 (collective 3)". */
PTO_NOINLINE_ void pto_describe_call_(char text[PTO_CALL_TEXT_BYTES_], const pto_call_ *call)
{
    static const char *const names[] = {PTO_COLLECTIVES_(PTO_COLLECTIVE_NAME_)};
    static const char *const combines[] = {"", ", PTO_ADD", ", PTO_MAX", ", PTO_MIN"};
    const unsigned long long count = call->count;
    char size[48] = "", detail[32] = "";
    if (call->kind == pto_call_free_)
        (void)snprintf(size, sizeof size, " at offset %llu", count);
    else if (call->kind != pto_call_barrier_)
        (void)snprintf(size, sizeof size, " of %llu %s", count,
                       call->dtype ? pto_name_of_dtype_(call->dtype) : "bytes");
    if (call->kind == pto_call_grid_alloc_)
        (void)snprintf(detail, sizeof detail, ", shapes hashed as %x", (unsigned)call->variant);
    else if (call->root != PTO_ALL_RANKS)
        (void)snprintf(detail, sizeof detail, ", root %d", call->root);
    else if (call->variant)
        (void)snprintf(detail, sizeof detail, ", in two shots");
    (void)snprintf(text, PTO_CALL_TEXT_BYTES_, "%.24s%.32s%.9s%.27s (collective %llu)",
                   names[call->kind], size, combines[call->combine - PTO_SET], detail,
                   (unsigned long long)call->number);
}

#endif
