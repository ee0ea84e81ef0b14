/* Making and closing a world on the MPI transport. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_WORLD_H_
#define PTO_SHMEM_TRANSPORT_MPI_WORLD_H_

#include "mpi_send.h"

/* How long a failed world waits for its peers to close too. */
#define PTO_CLOSE_SECONDS_ 2.0

PTO_NOINLINE_ bool pto_mpi_has_left_(const pto_world *w, int rank)
{
    return pto_mpi_of_(w)->peers[rank].has_left;
}

/* From a buffer of its own, as an outbox may be stuck. */
PTO_NOINLINE_ void pto_mpi_announce_failure_(pto_world *w)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    mpi->notice.record.kind = PTO_FAILURE_RECORD_;
    mpi->notice.record.value = (int32_t)w->failure_;
    memcpy(mpi->notice.message, w->error_, sizeof w->error_);
    PTO_EACH_PEER_ (w, rank) {
        if (mpi->peers[rank].sent_leave)
            continue;
        pto_post_outbox_(w, rank);
        pto_start_send_(w, rank, PTO_RECORDS_TAG_, &mpi->notice, sizeof mpi->notice,
                        &mpi->peers[rank].notice);
        pto_test_request_(w, &mpi->peers[rank].notice);
    }
}

/* Says goodbye once the outbox is free. True when nothing is left to do with this peer. */
PTO_INLINE_ bool pto_disconnect_peer_(pto_world *w, int rank)
{
    static const pto_record_ leave = {0, 0, PTO_LEAVE_RECORD_, 0, 0, 0};
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (!peer->sent_leave && peer->outbox_bytes == 0 && pto_test_request_(w, &peer->sending)) {
        pto_start_send_(w, rank, PTO_RECORDS_TAG_, &leave, sizeof leave, &peer->sending);
        peer->sent_leave = true;
    }
    bool done = peer->sent_leave && peer->has_left && pto_test_request_(w, &peer->sending) &&
                pto_test_request_(w, &peer->notice);
    for (int k = 0; k < PTO_IN_FLIGHT_; k++)
        done = done && pto_test_request_(w, &peer->requests[k]) &&
               pto_test_request_(w, &peer->replies[k]);
    return done;
}

PTO_INLINE_ void pto_free_mpi_(pto_mpi_ *mpi)
{
    if (mpi->comm != MPI_COMM_NULL)
        MPI_Comm_free(&mpi->comm);
    free(mpi->incoming);
    free(mpi->peers);
    free(mpi->memory);
    free(mpi);
}

/* Serves the others until all have left. If some never do, MPI may still use the buffers, so they
 * are not freed. */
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
            return;
        }
        if (busy || waited < PTO_YIELD_SECONDS_)
            sched_yield();
        else
            pto_sleep_(1e-4);
    }
    pto_free_mpi_(pto_mpi_of_(w));
}

/* False if there is no memory. */
PTO_INLINE_ bool pto_make_buffers_(pto_world *w, pto_mpi_ *mpi)
{
    const size_t ranks = (size_t)w->ranks_, message = pto_message_bytes_(w),
                 region = pto_region_bytes_(w->settings_, w->ranks_);
    char *next = pto_zeroed_pages_(region + 4 * ranks * message, &mpi->memory);
    mpi->peers = (pto_mpi_peer_ *)calloc(ranks, sizeof *mpi->peers);
    mpi->incoming = (MPI_Request *)calloc(ranks, sizeof(MPI_Request));
    if (!next || !mpi->peers || !mpi->incoming)
        return false;
    pto_place_region_(w, next);
    next += region;
    for (size_t rank = 0; rank < ranks; rank++, next += 4 * message) {
        pto_mpi_peer_ *peer = &mpi->peers[rank];
        peer->inbox = next;
        peer->outbox = next + message;
        peer->reply = next + 2 * message;
        peer->fetched = next + 3 * message;
        mpi->incoming[rank] = peer->sending = peer->notice = MPI_REQUEST_NULL;
        for (int k = 0; k < PTO_IN_FLIGHT_; k++)
            peer->requests[k] = peer->replies[k] = MPI_REQUEST_NULL;
    }
    return true;
}

/* False if the request is still under way. */
PTO_INLINE_ bool pto_await_setup_(pto_world *w, int code, MPI_Request *request)
{
    const double start = pto_seconds_();
    int done = 0;
    while (code == MPI_SUCCESS &&
           (code = MPI_Test(request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS && !done) {
        if (!(pto_seconds_() - start < w->settings_.timeout)) {
            pto_world_abort(
                w, PTO_TIMED_OUT,
                "rank %d timed out after %g s waiting for the others to call pto_world_from_mpi",
                w->rank_, w->settings_.timeout);
            break;
        }
        sched_yield();
    }
    pto_mpi_check_(w, code);
    return done;
}

/* One maximum gives the largest and, by complements, the smallest of each setting. */
PTO_INLINE_ bool pto_mpi_handshake_(pto_world *w, pto_mpi_ *mpi, MPI_Comm comm)
{
    const uint64_t heap = w->settings_.heap_bytes, staging = w->settings_.staging_bytes;
    const uint64_t mine[] = {heap, ~heap, staging, ~staging,
                             w->failure_ ? (uint64_t)w->rank_ + 1 : 0},
                   *most = mpi->most;
    MPI_Request request = MPI_REQUEST_NULL;
    memcpy(mpi->mine, mine, sizeof mine);
    if (!pto_await_setup_(w, MPI_Comm_idup(comm, &mpi->comm, &request), &request))
        return false;
    MPI_Comm_set_errhandler(mpi->comm, MPI_ERRORS_RETURN);
    if (!pto_await_setup_(
            w, MPI_Iallreduce(mpi->mine, mpi->most, 5, MPI_UINT64_T, MPI_MAX, mpi->comm, &request),
            &request))
        return false;
    if (most[4])
        pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory for its heap",
                        (int)most[4] - 1);
    if (most[0] != ~most[1] || most[2] != ~most[3])
        pto_world_abort(w, PTO_MISMATCH,
                        "the ranks ask for heaps of %zu to %zu bytes, and %zu to %zu of staging",
                        (size_t)~most[1], (size_t)most[0], (size_t)~most[3], (size_t)most[2]);
    return true;
}

PTO_INLINE_ bool pto_check_comm_(pto_site_ site, const pto_world *w, MPI_Comm comm, int *rank,
                                 int *ranks)
{
    int started = 0, ended = 0, between_groups = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    PTO_REQUIRE_(site, w, "the world is a null pointer");
    PTO_REQUIRE_(site, started && !ended, "MPI is not running; call MPI_Init first");
    PTO_REQUIRE_(site,
                 comm != MPI_COMM_NULL &&
                     MPI_Comm_test_inter(comm, &between_groups) == MPI_SUCCESS && !between_groups,
                 "the communicator is null, or joins two groups");
    MPI_Comm_rank(comm, rank);
    MPI_Comm_size(comm, ranks);
    return true;
}

PTO_NOINLINE_ pto_status pto_world_from_mpi_(pto_site_ site, pto_world *w, MPI_Comm comm,
                                             pto_settings_ settings)
{
    static const pto_transport_ transport = {
        pto_mpi_put_,      pto_mpi_get_,   pto_mpi_signal_,
        pto_mpi_flush_,    pto_mpi_quiet_, pto_mpi_poll_,
        pto_mpi_has_left_, NULL,           pto_mpi_announce_failure_,
        pto_mpi_close_};
    int rank = 0, ranks = 0;
    if (w)
        memset(w, 0, sizeof *w);
    if (!pto_check_comm_(site, w, comm, &rank, &ranks) ||
        !pto_check_settings_(site, rank, ranks, settings))
        return pto_bad_argument_(site, w);
    pto_mpi_ *mpi = (pto_mpi_ *)calloc(1, sizeof *mpi);
    if (!pto_start_world_(w, rank, ranks, 3, settings) && (!mpi || !pto_make_buffers_(w, mpi)))
        pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory for a heap of %zu bytes", rank,
                        settings.heap_bytes);
    w->state_ = mpi;
    if (mpi && pto_mpi_handshake_(w, mpi, comm) && w->failure_)
        pto_free_mpi_(mpi);
    if (w->failure_) {
        pto_free_private_(w);
        return w->failure_;
    }
    w->spins_ =
        256; /* it knows nothing of cores on other hosts, and MPI yields when they are short */
    w->transport_ = &transport;
    PTO_EACH_PEER_ (w, peer)
        pto_serve_peer_(w, peer);
    return w->failure_;
}

#endif
