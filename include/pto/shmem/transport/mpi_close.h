/* How a world on the MPI transport ends: by failure, and by pto_world_close. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_CLOSE_H_
#define PTO_SHMEM_TRANSPORT_MPI_CLOSE_H_

#include "mpi_send.h"

/* How long a failed world waits for its peers to close too. */
#define PTO_CLOSE_SECONDS_ 2.0

PTO_NOINLINE_ bool pto_mpi_has_left_(const pto_world *w, int rank)
{
    return pto_mpi_of_(w)->peers[rank].has_left;
}

PTO_NOINLINE_ void pto_mpi_announce_failure_(pto_world *w)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    mpi->failure.record.kind = PTO_FAILURE_RECORD_;
    mpi->failure.record.value = (int32_t)w->failure_;
    memcpy(mpi->failure.message, w->error_, sizeof w->error_);
    pto_cancel_all_bulk_(w);
    PTO_EACH_PEER_ (w, rank) {
        if (mpi->peers[rank].sent_leave)
            continue;
        pto_post_outbox_(w, rank);
        pto_start_send_(w, rank, PTO_RECORDS_TAG_, &mpi->failure, sizeof mpi->failure,
                        &mpi->peers[rank].failure);
        pto_test_request_(w, &mpi->peers[rank].failure);
    }
}

/* Sends the leave record once the outbox is empty. True when both ranks have left, and no request
 * between them is open. */
PTO_INLINE_ bool pto_disconnect_peer_(pto_world *w, int rank)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (!peer->sent_leave && peer->outbox_bytes == 0)
        peer->sent_leave = pto_send_activity_(w, rank, PTO_LEAVE_RECORD_);
    bool done = peer->sent_leave && peer->has_left && pto_is_outbox_free_(w, peer) &&
                pto_test_request_(w, &peer->query) && pto_test_request_(w, &peer->answer) &&
                pto_test_request_(w, &peer->failure);
    for (int k = 0; k < PTO_IN_FLIGHT_; k++)
        done = done && pto_test_bulk_(w, rank, &peer->bulk[k]) &&
               pto_test_request_(w, &peer->replies[k]);
    return done;
}

PTO_INLINE_ void pto_free_mpi_(pto_mpi_ *mpi)
{
    free(mpi->incoming);
    free(mpi->peers);
    free(mpi->memory);
    free(mpi);
}

PTO_INLINE_ bool pto_check_released_(const pto_bulk_ *held, int rank)
{
    PTO_REQUIRE_(PTO_SITE_("pto_world_close"), !held,
                 "timed out waiting for rank %ld to finish a copy of %ld bytes, so MPI may still "
                 "use its buffer",
                 (int64_t)rank, (int64_t)held->bytes);
    return true;
}

/* To return while MPI holds a buffer would let it read or write memory that the program has put to
 * another use. So that is a failed check, and a timeout that was shortened does not hasten it. */
PTO_NOINLINE_ void pto_abandon_peers_(pto_world *w)
{
    const double first = pto_mpi_of_(w)->first_timeout, now = w->settings_.timeout;
    const double longer = first > now ? first : now;
    int late = 0;
    const pto_bulk_ *held = pto_release_user_memory_(
        w, longer > PTO_CLOSE_SECONDS_ ? longer : PTO_CLOSE_SECONDS_, &late);
    if (held) {
        w->failure_ = PTO_TIMED_OUT;
        (void)snprintf(
            w->error_, sizeof w->error_,
            "rank %d closed the world while MPI still holds its %zu bytes at %p; rank %d "
            "is late",
            w->rank_, held->bytes, (void *)held->local, late);
    }
    pto_check_released_(held, late);
}

/* Serves the others until all have left. If some do not in time, MPI may still use the communicator
 * and the transport's buffers, so those are never freed. */
PTO_NOINLINE_ void pto_mpi_close_(pto_world *w)
{
    const double start = pto_seconds_();
    for (;;) {
        int late = PTO_ALL_RANKS;
        const bool busy = pto_mpi_poll_(w, false);
        PTO_EACH_PEER_ (w, rank)
            late = pto_disconnect_peer_(w, rank) ? late : rank;
        const double waited = pto_seconds_() - start;
        if (late == PTO_ALL_RANKS)
            break;
        if (!(waited < w->settings_.timeout) || (w->failure_ && waited > PTO_CLOSE_SECONDS_)) {
            pto_set_wait_error_(w, PTO_TIMED_OUT, late, "the others to close");
            pto_abandon_peers_(w);
            return;
        }
        if (busy || waited < PTO_YIELD_SECONDS_)
            sched_yield();
        else
            pto_sleep_(1e-4);
    }
    MPI_Comm_free(&pto_mpi_of_(w)->comm);
    pto_free_mpi_(pto_mpi_of_(w));
}

#endif
