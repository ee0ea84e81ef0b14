/* The ops of pipes: their checks, and the ring.
 *
 * Each end reads the other's position with acquire, and advances its own with release, so a slot
 * belongs to one thread at a time. On a GPU one work-group is both ends, and barriers order them.
 */
#ifndef PTO_OPS_PIPE_H_
#define PTO_OPS_PIPE_H_

#include "../core/pipe.h"
#include "../kernel/copy_part.h"
#include "view.h"

/* An expression, whose value is whether there was a slot. `checks` is a macro of more static
 * checks, and `function` takes a pto_pipe_call_. */
#define PTO_PIPE_OP_(op, checks, function, end, pipe, t)                                           \
    (__extension__({                                                                               \
        PTO_ASSERT_PIPE_(op, pipe);                                                                \
        checks(op, t, &PTO_AS_POINTER_(pipe)->slots_[0]);                                          \
        PTO_ASSERT_SAME_DTYPE_(op, #pipe " and " #t,                                               \
                               PTO_DTYPE_(t) == PTO_DTYPE_(&PTO_AS_POINTER_(pipe)->slots_[0]));    \
        PTO_LOCAL void *const pto_tile_ = PTO_IN_LOCAL_(PTO_AS_POINTER_(t));                       \
        __typeof__(&*PTO_AS_POINTER_(pipe)) pto_pipe_ = PTO_AS_POINTER_(pipe);                     \
        pto_pipe_call_ pto_op_ = {PTO_SITE_(op),                                                   \
                                  pto_pipe_->ends_,                                                \
                                  end,                                                             \
                                  sizeof pto_pipe_->slots_ / sizeof pto_pipe_->slots_[0],          \
                                  sizeof pto_pipe_->slots_[0],                                     \
                                  PTO_OPERAND_(&pto_pipe_->slots_[0]),                             \
                                  pto_tile_,                                                       \
                                  pto_make_operand_(pto_tile_, PTO_ROWS(t), PTO_COLS(t),           \
                                                    (int)PTO_SIZE_(t), PTO_KIND_(t)),              \
                                  false};                                                          \
        PTO_RUN_(function(&pto_op_));                                                              \
        pto_op_.has_slot;                                                                          \
    }))

#define PTO_ASSERT_PUSHED_(op, t, slot)                                                            \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_NO_FRAGMENT_(op, #t, PTO_KIND_(t));                                                 \
    PTO_ASSERT_(!PTO_IS_FIXED_(t) ||                                                               \
                    (PTO_ROWS(t) <= PTO_ROWS(slot) && PTO_COLS(t) <= PTO_COLS(slot)),              \
                op ": " #t " is larger than a slot; give the pipe room for it")
#define PTO_ASSERT_POPPED_(op, t, slot)                                                            \
    PTO_ASSERT_PUSHED_(op, t, slot);                                                               \
    PTO_ASSERT_(!PTO_IS_CONST_OBJECT_(t), op ": " #t " is const; pass a non-const tile or view")
#define PTO_ASSERT_BINDABLE_(op, t, slot)                                                          \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_(PTO_KIND_(t) & PTO_VIEW_KIND_ && !PTO_IS_CONST_OBJECT_(t),                         \
                op ": " #t " cannot be bound to a slot; declare it as a PTO_VIEW, and not const")

typedef struct {
    pto_site_ site;
    PTO_LOCAL pto_pipe_end_ *ends;
    int end; /* the caller's */
    uint32_t slots;
    size_t slot_bytes;
    pto_operand_ slot; /* the first, until pto_find_slot_ moves it to the caller's */
    PTO_LOCAL void *object;
    pto_operand_ tile; /* the operand of `object` */
    bool has_slot;     /* false if the pipe is full, or for the consumer empty */
} pto_pipe_call_;

#if PTO_SIMT_
#define pto_load_acquire_(pointer) (*(pointer))
#define pto_store_release_(pointer, value) (*(pointer) = (value))
#else
#define pto_load_acquire_(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define pto_store_release_(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#endif

PTO_WARNINGS_OFF_

PTO_INLINE_ bool pto_find_slot_(pto_pipe_call_ *call)
{
    if (!pto_check_shared_(call->site, call->ends))
        return false;
    const uint32_t own = call->ends[call->end].position, lap = 2 * call->slots,
                   other = pto_load_acquire_(&call->ends[!call->end].position);
    const uint32_t front = call->end == PTO_PRODUCER_ ? own : other, back = own ^ other ^ front;
    const uint32_t filled = front >= back ? front - back : lap - (back - front);
    PTO_REQUIRE_(call->site, own < lap && other < lap && filled <= call->slots,
                 "the pipe is not initialised; call pto_pipe_init");
    const size_t offset = (own < call->slots ? own : own - call->slots) * call->slot_bytes;
    call->slot.data += offset;
    call->slot.region += offset / sizeof(int32_t);
    call->has_slot = filled != (call->end == PTO_PRODUCER_ ? call->slots : 0);
    return true;
}

PTO_INLINE_ bool pto_is_lent_(const pto_pipe_call_ *call)
{
    return call->ends[call->end].lent;
}

/* Whether the call's tile is the view that has this end's slot. */
PTO_INLINE_ bool pto_holds_slot_(const pto_pipe_call_ *call)
{
    return pto_is_lent_(call) && call->tile.kind & PTO_VIEW_KIND_ &&
           call->tile.data == call->slot.data &&
           call->tile.row_stride_bytes == call->slot.row_stride_bytes;
}

/* Ends a call that passes its slot to the other end. A view that had the slot is unbound. */
PTO_INLINE_ bool pto_pass_slot_(pto_pipe_call_ *call, bool ok)
{
    PTO_LOCAL pto_pipe_end_ *end = &call->ends[call->end];
    call->has_slot &= ok;
    pto_sync();
    if (call->has_slot && pto_worker() == 0) {
        if (call->tile.kind & PTO_VIEW_KIND_ && end->lent)
            call->tile.region[2] = 0;
        end->lent = false;
        pto_store_release_(&end->position,
                           end->position + 1 < 2 * call->slots ? end->position + 1 : 0);
    }
    pto_sync();
    return ok;
}

/* Ends a call that binds its view to the slot. */
PTO_INLINE_ bool pto_lend_slot_(pto_pipe_call_ *call, bool ok, int64_t rows, int64_t cols)
{
    call->has_slot &= ok;
    pto_record_view_(call->has_slot, call->object, call->slot.data, call->slot.row_stride_bytes,
                     rows, cols);
    if (call->has_slot && pto_worker() == 0)
        call->ends[call->end].lent = true;
    pto_sync();
    return ok;
}

PTO_INLINE_ void pto_copy_whole_(const pto_operand_ *dst, const pto_operand_ *src)
{
    const pto_position_ origin = {0, 0};
    PTO_BY_SIZE_(pto_copy_part_, dst->size, (dst, origin, src, origin, dst));
}

PTO_INLINE_ bool pto_check_push_(pto_pipe_call_ *call)
{
    if (!pto_find_slot_(call) || !pto_read_region_(call->site, &call->tile))
        return false;
    PTO_REQUIRE_(call->site, !pto_is_lent_(call) || pto_holds_slot_(call),
                 "the next slot is reserved; first push the view that pto_talloc bound");
    return pto_resize_dst_(call->site, &call->slot, call->tile.rows, call->tile.cols);
}

PTO_INLINE_ bool pto_tpush_(pto_pipe_call_ *call)
{
    const bool ok = pto_check_push_(call);
    if (ok && call->has_slot && !pto_is_lent_(call))
        pto_copy_whole_(&call->slot, &call->tile);
    pto_finish_(&call->slot, ok && call->has_slot);
    return pto_pass_slot_(call, ok);
}

PTO_INLINE_ bool pto_talloc_(pto_pipe_call_ *call)
{
    return pto_lend_slot_(call, pto_check_shared_(call->site, call->object) && pto_find_slot_(call),
                          pto_min_(call->slot.max_rows, call->tile.max_rows),
                          pto_min_(call->slot.max_cols, call->tile.max_cols));
}

PTO_INLINE_ bool pto_check_pop_(pto_pipe_call_ *call)
{
    if (!pto_check_shared_(call->site, call->object) || !pto_find_slot_(call))
        return false;
    PTO_REQUIRE_(call->site, !pto_is_lent_(call),
                 "a view still has the oldest slot; release it with pto_tfree");
    return !call->has_slot ||
           (pto_read_region_(call->site, &call->slot) &&
            pto_resize_dst_(call->site, &call->tile, call->slot.rows, call->slot.cols));
}

PTO_INLINE_ bool pto_pop_copy_(pto_pipe_call_ *call)
{
    const bool ok = pto_check_pop_(call);
    if (ok && call->has_slot)
        pto_copy_whole_(&call->tile, &call->slot);
    pto_finish_(&call->tile, ok && call->has_slot);
    return pto_pass_slot_(call, ok);
}

PTO_INLINE_ bool pto_pop_view_(pto_pipe_call_ *call)
{
    call->tile.kind = PTO_DYNAMIC; /* as it takes any region within its capacity */
    const bool ok = pto_check_pop_(call);
    return pto_lend_slot_(call, ok, call->slot.rows, call->slot.cols);
}

PTO_INLINE_ bool pto_check_free_(pto_pipe_call_ *call)
{
    if (!pto_find_slot_(call) || !pto_read_region_(call->site, &call->tile))
        return false;
    PTO_REQUIRE_(call->site, pto_holds_slot_(call),
                 "the view does not have a slot of this pipe; pass the one that pto_tpop bound");
    return true;
}

PTO_INLINE_ bool pto_tfree_(pto_pipe_call_ *call)
{
    return pto_pass_slot_(call, pto_check_free_(call));
}

#define pto_tpop_(call)                                                                            \
    ((call)->tile.kind & PTO_VIEW_KIND_ ? pto_pop_view_(call) : pto_pop_copy_(call))

PTO_WARNINGS_ON_

#endif
