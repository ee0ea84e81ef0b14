/* Signals: counters in the heap, with which a rank tells another that its puts have arrived. */
#ifndef PTO_SHMEM_SIGNALS_H_
#define PTO_SHMEM_SIGNALS_H_

#include "copy.h"

/** An int32_t counter with a cache line to itself. Take them from pto_shmem_alloc. */
typedef struct pto_signal {
    int32_t value_;
} __attribute__((aligned(PTO_LINE_))) pto_signal;

/** pto_shmem_signal(w, rank, mode, signal, value): PTO_SET it or PTO_ADD to it, on one rank or on
 *  PTO_ALL_RANKS, this one included. A rank that sees the change also sees all that the
 *  caller put before it. */
#define pto_shmem_signal(...) pto_must_use_(pto_signal_(PTO_SITE_("pto_shmem_signal"), __VA_ARGS__))

/** pto_shmem_wait_until(w, signal, comparison, value): for this rank's signal to be PTO_EQ, PTO_NE,
 *  PTO_LT, PTO_LE, PTO_GT or PTO_GE the value. A time-out leaves the world usable. */
#define pto_shmem_wait_until(...)                                                                  \
    pto_must_use_(pto_wait_until_(PTO_SITE_("pto_shmem_wait_until"), false, __VA_ARGS__))

/** pto_shmem_wait_consume(w, signal, count): waits for at least `count`, and subtracts it. */
#define pto_shmem_wait_consume(w, signal, count)                                                   \
    pto_must_use_(                                                                                 \
        pto_wait_until_(PTO_SITE_("pto_shmem_wait_consume"), true, w, signal, PTO_GE, count))

/** pto_shmem_test(w, signal, comparison, value, &holds): looks once, and sets the bool `holds`. */
#define pto_shmem_test(...) pto_must_use_(pto_test_(PTO_SITE_("pto_shmem_test"), __VA_ARGS__))

/** pto_shmem_clear(w, signal): sets this rank's signal to 0. No peer may be signalling it
 * meanwhile. */
#define pto_shmem_clear(w, signal)                                                                 \
    pto_must_use_(pto_clear_(PTO_SITE_("pto_shmem_clear"), w, signal))

typedef struct {
    int comparison;
    int32_t value;
} pto_condition_;

PTO_INLINE_ bool pto_check_signal_(pto_site_ site, const pto_world *w, const pto_signal *signal)
{
    const void *address = signal;
    if (!pto_check_world_(site, w) ||
        !pto_check_remote_(site, w, address,
                           pto_element_range_((uintptr_t)address, sizeof *signal)))
        return false;
    PTO_REQUIRE_(site, (size_t)((const char *)address - w->heap_) % PTO_LINE_ == 0,
                 "the signal is not aligned to 64 bytes");
    return true;
}

PTO_INLINE_ bool pto_satisfies_(int32_t seen, pto_condition_ c)
{
    switch (c.comparison) {
    case PTO_EQ: return seen == c.value;
    case PTO_NE: return seen != c.value;
    case PTO_LT: return seen < c.value;
    case PTO_LE: return seen <= c.value;
    case PTO_GT: return seen > c.value;
    default: return seen >= c.value;
    }
}

PTO_NOINLINE_ pto_status pto_set_signal_error_(pto_world *w, pto_status status, int source,
                                               const char *name, const pto_signal *signal,
                                               pto_condition_ c)
{
    static const char signs[][3] = {"==", "!=", "<", "<=", ">", ">="};
    char what[PTO_ERROR_BYTES_ - 96];
    (void)snprintf(what, sizeof what, "%s at heap offset %td to be %s %d, and saw %d", name,
                   (const char *)signal - w->heap_, signs[(unsigned)(c.comparison - PTO_EQ) % 6],
                   (int)c.value, (int)__atomic_load_n(&signal->value_, __ATOMIC_RELAXED));
    return pto_set_wait_error_(w, status, source, what);
}

PTO_INLINE_ pto_status pto_await_signal_(pto_world *w, pto_waiter_ *waiter,
                                         const pto_signal *signal, pto_condition_ c)
{
    pto_status status = w->failure_;
    while (!status && !pto_satisfies_(__atomic_load_n(&signal->value_, __ATOMIC_ACQUIRE), c))
        status = pto_back_off_(w, waiter);
    return status;
}

PTO_INLINE_ pto_status pto_send_signal_(pto_world *w, int rank, int mode, pto_signal *signal,
                                        int32_t value)
{
    if (rank != PTO_ALL_RANKS)
        return w->transport_->signal(w, rank, mode, &signal->value_, value, true);
    PTO_EACH_PEER_ (w, peer)
        w->transport_->signal(w, peer, mode, &signal->value_, value, true);
    return w->transport_->signal(w, w->rank_, mode, &signal->value_, value, true);
}

/* Waits until earlier puts have landed. Those to the rank that gets the signal need no wait, as
 * the transport delivers them first. */
PTO_INLINE_ pto_status pto_order_puts_before_signal_(pto_world *w, int rank)
{
    return w->transport_->quiet(w, w->ranks_ == 2 ? 1 - w->rank_ : rank);
}

PTO_NOINLINE_ pto_status pto_signal_(pto_site_ site, pto_world *w, int rank, int mode,
                                     pto_signal *signal, int32_t value)
{
    if (!pto_check_peer_(site, w, rank, true) || !pto_check_mode_(site, mode) ||
        !pto_check_signal_(site, w, signal))
        return pto_bad_argument_(site, w);
    return pto_order_puts_before_signal_(w, rank) || pto_send_signal_(w, rank, mode, signal, value)
               ? w->failure_
               : w->transport_->flush(w);
}

PTO_NOINLINE_ pto_status pto_wait_until_(pto_site_ site, bool consume, pto_world *w,
                                         pto_signal *signal, int comparison, int32_t value)
{
    const pto_condition_ c = {comparison, value};
    pto_waiter_ waiter = pto_wait_for_(PTO_ALL_RANKS);
    if (!pto_check_signal_(site, w, signal) || !pto_check_comparison_(site, comparison))
        return pto_bad_argument_(site, w);
    const pto_status status = pto_await_signal_(w, &waiter, signal, c);
    if (status)
        return pto_set_signal_error_(w, status, PTO_ALL_RANKS, "the signal", signal, c);
    if (consume)
        __atomic_fetch_sub(&signal->value_, value, __ATOMIC_RELAXED);
    return PTO_OK;
}

PTO_INLINE_ bool pto_check_answer_(pto_site_ site, const bool *holds)
{
    PTO_REQUIRE_(site, holds, "the place for the answer is a null pointer");
    return true;
}

PTO_NOINLINE_ pto_status pto_test_(pto_site_ site, pto_world *w, const pto_signal *signal,
                                   int comparison, int32_t value, bool *holds)
{
    const pto_condition_ c = {comparison, value};
    if (!pto_check_signal_(site, w, signal) || !pto_check_comparison_(site, comparison) ||
        !pto_check_answer_(site, holds))
        return pto_bad_argument_(site, w);
    pto_progress_(w, pto_seconds_());
    *holds = pto_satisfies_(__atomic_load_n(&signal->value_, __ATOMIC_ACQUIRE), c);
    return w->failure_;
}

PTO_INLINE_ pto_status pto_clear_(pto_site_ site, pto_world *w, pto_signal *signal)
{
    if (!pto_check_signal_(site, w, signal))
        return pto_bad_argument_(site, w);
    __atomic_store_n(&signal->value_, 0, __ATOMIC_RELAXED);
    return w->failure_;
}

#endif
