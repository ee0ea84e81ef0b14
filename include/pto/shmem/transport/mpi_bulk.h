/* Bulk transfers of the MPI transport: gets, and large puts. These are the only ones that hand the
 * caller's memory to MPI, so they must let go of it when the world fails.
 *
 * A receive can be cancelled, but a send cannot. So a put starts sending only once the peer has
 * posted the receive and said that it is ready. What both sides have begun cannot be stopped, but
 * it finishes as soon as both call MPI at all. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_BULK_H_
#define PTO_SHMEM_TRANSPORT_MPI_BULK_H_

#include "mpi_wire.h"

/* Posts the receive that a transfer starts with: of a get's data, or of the peer's readiness for a
 * put. The next place in the ring must be free. */
PTO_INLINE_ void pto_post_bulk_(pto_world *w, int rank, bool puts, char *local, size_t bytes)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    pto_bulk_ *bulk = &peer->bulk[peer->bulk_count++ % PTO_IN_FLIGHT_];
    bulk->state = puts ? PTO_AWAITING_READY_ : PTO_RECEIVING_;
    bulk->local = local;
    bulk->bytes = bytes;
    peer->bulk_pending = true;
    if (puts)
        pto_start_receive_(w, rank, PTO_READY_TAG_, peer->fetched, 0, &bulk->request);
    else
        pto_start_receive_(w, rank, PTO_REPLY_TAG_, local, bytes, &bulk->request);
}

/* The peer will still send the data of a cancelled get. Left unreceived, that would keep the peer
 * from closing, or reach a later communicator. Without memory for it, the close times out. */
PTO_INLINE_ void pto_test_cancellation_(pto_world *w, int rank, pto_bulk_ *bulk)
{
    MPI_Status status;
    int done = 0, cancelled = 0;
    if (bulk->request == MPI_REQUEST_NULL)
        return;
    pto_mpi_check_(w, MPI_Test(&bulk->request, &done, &status));
    if (!done)
        return;
    MPI_Test_cancelled(&status, &cancelled);
    if (!cancelled) {
        bulk->state = PTO_IDLE_;
    } else if ((bulk->sink = malloc(bulk->bytes + 1)) != NULL) {
        bulk->state = PTO_DRAINING_;
        pto_start_receive_(w, rank, PTO_REPLY_TAG_, bulk->sink, bulk->bytes, &bulk->request);
    }
}

/* Moves a transfer on, and returns whether it is done. The peer gets ready for one put at a time,
 * so puts start sending in order. */
PTO_NOINLINE_ bool pto_test_bulk_(pto_world *w, int rank, pto_bulk_ *bulk)
{
    if (bulk->state == PTO_CANCELLING_) {
        pto_test_cancellation_(w, rank, bulk);
    } else if (bulk->state != PTO_IDLE_ && pto_test_request_(w, &bulk->request)) {
        bulk->state = bulk->state == PTO_AWAITING_READY_ ? PTO_SENDING_ : PTO_IDLE_;
        if (bulk->state == PTO_SENDING_)
            pto_start_send_(w, rank, PTO_BULK_TAG_, bulk->local, bulk->bytes, &bulk->request);
        free(bulk->sink);
        bulk->sink = NULL;
    }
    return bulk->state == PTO_IDLE_;
}

/* Gives up what has not begun. Gets are cancelled newest first, so that no reply lands in another's
 * buffer. The peer reads no further record until it has a put's data, so it gets an empty message.
 */
PTO_INLINE_ void pto_cancel_bulk_(pto_world *w, int rank)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    for (unsigned age = 1; age <= PTO_IN_FLIGHT_; age++) {
        pto_bulk_ *bulk = &peer->bulk[(peer->bulk_count - age) % PTO_IN_FLIGHT_];
        if (bulk->state == PTO_RECEIVING_ && bulk->request != MPI_REQUEST_NULL) {
            bulk->state = PTO_CANCELLING_;
            MPI_Cancel(&bulk->request);
        } else if (bulk->state == PTO_AWAITING_READY_) {
            bulk->state = PTO_DRAINING_;
            pto_send_empty_(w, rank, PTO_BULK_TAG_);
        }
    }
    for (unsigned age = PTO_IN_FLIGHT_; age >= 1; age--)
        pto_test_bulk_(w, rank, &peer->bulk[(peer->bulk_count - age) % PTO_IN_FLIGHT_]);
}

PTO_NOINLINE_ void pto_cancel_all_bulk_(pto_world *w)
{
    if (pto_mpi_of_(w)->cancelled)
        return;
    pto_mpi_of_(w)->cancelled = true;
    PTO_EACH_PEER_ (w, rank)
        pto_cancel_bulk_(w, rank);
}

/* Whether MPI is using memory of the caller's. The heap and the transport's buffers, which follow
 * it, do not count, as a close that times out never frees them. */
PTO_INLINE_ bool pto_holds_user_memory_(const pto_world *w, const pto_bulk_ *bulk)
{
    const size_t own_bytes =
        pto_region_bytes_(w->settings_, w->ranks_) + 4 * (size_t)w->ranks_ * pto_message_bytes_(w);
    return (bulk->state == PTO_SENDING_ || bulk->state == PTO_CANCELLING_) &&
           bulk->request != MPI_REQUEST_NULL &&
           (uintptr_t)bulk->local - (uintptr_t)w->region_ >= own_bytes;
}

/* Waits until MPI will never touch the caller's memory again. Returns the transfer that still holds
 * some after `seconds`, with its peer, or null. */
PTO_NOINLINE_ const pto_bulk_ *pto_release_user_memory_(pto_world *w, double seconds, int *late)
{
    const double start = pto_seconds_();
    pto_cancel_all_bulk_(w);
    PTO_EACH_PEER_ (w, rank)
        for (int k = 0; k < PTO_IN_FLIGHT_; k++) {
            pto_bulk_ *bulk = &pto_mpi_of_(w)->peers[rank].bulk[k];
            while (pto_holds_user_memory_(w, bulk) && !pto_test_bulk_(w, rank, bulk)) {
                *late = rank;
                if (!(pto_seconds_() - start < seconds) && pto_holds_user_memory_(w, bulk))
                    return bulk;
                pto_sleep_(1e-4);
            }
        }
    return NULL;
}

#endif
