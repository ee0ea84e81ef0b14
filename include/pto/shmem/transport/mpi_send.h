/* The sending side of the MPI transport. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_SEND_H_
#define PTO_SHMEM_TRANSPORT_MPI_SEND_H_

#include "mpi_bulk.h"
#include "mpi_receive.h"

/* Starts sending what the outbox holds. It is empty whenever a send is under way. */
PTO_INLINE_ void pto_post_outbox_(pto_world *w, int rank)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    const size_t bytes = peer->outbox_bytes;
    if (!bytes)
        return;
    const bool splits =
        pto_mpi_of_(w)->on_one_host && bytes < (size_t)PTO_MPI_MOST_PIECES_ * PTO_MPI_PIECE_BYTES_;
    const size_t piece = splits ? PTO_MPI_PIECE_BYTES_ : bytes;
    peer->outbox_bytes = 0;
    peer->urgent = false;
    for (size_t at = 0; at < bytes; at += piece)
        pto_start_send_(w, rank, PTO_RECORDS_TAG_, peer->outbox + at,
                        bytes - at < piece ? bytes - at : piece, &peer->sending[peer->unsent++]);
}

PTO_NOINLINE_ bool pto_mpi_poll_(pto_world *w, bool check_liveness)
{
    pto_mpi_peer_ *peers = pto_mpi_of_(w)->peers;
    bool busy = false;
    (void)check_liveness;
    for (int rank = 0; rank < w->ranks_; rank++) {
        pto_post_outbox_(w, rank);
        for (int k = 0; peers[rank].bulk_pending && k < PTO_IN_FLIGHT_; k++)
            if (peers[rank].bulk[k].state == PTO_AWAITING_READY_)
                pto_test_bulk_(w, rank, &peers[rank].bulk[k]);
        busy |= peers[rank].receiving_bulk || peers[rank].bulk_pending;
    }
    busy |= pto_serve_peers_(w);
    if (w->failure_)
        pto_cancel_all_bulk_(w);
    return busy;
}

/* One step of a wait for a request. That the peer has left does not end it, as a rank that has left
 * serves the others until they have too. */
PTO_INLINE_ pto_status pto_back_off_for_copy_(pto_world *w, pto_waiter_ *waiter, int rank)
{
    const pto_status status = pto_back_off_(w, waiter);
    return status
               ? pto_abort_wait_(w, status, rank,
                                 "a peer to serve a copy, which it does only inside a shmem call")
               : PTO_OK;
}

PTO_INLINE_ pto_status pto_await_outbox_(pto_world *w, int rank)
{
    pto_waiter_ waiter = pto_wait_for_(w->rank_);
    while (!pto_is_outbox_free_(w, &pto_mpi_of_(w)->peers[rank]))
        if (pto_back_off_for_copy_(w, &waiter, rank))
            break;
    return w->failure_;
}

PTO_INLINE_ pto_status pto_await_bulk_(pto_world *w, int rank, pto_bulk_ *bulk)
{
    pto_waiter_ waiter = pto_wait_for_(w->rank_);
    while (!pto_test_bulk_(w, rank, bulk))
        if (pto_back_off_for_copy_(w, &waiter, rank))
            break;
    return w->failure_;
}

/* Adds a record to the outbox, with room for `bytes` of data. Null if the world has failed. */
PTO_NOINLINE_ pto_record_ *pto_add_record_(pto_world *w, int rank, int kind, const void *place,
                                           int32_t value, size_t bytes)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    const size_t needed = sizeof(pto_record_) + pto_round_up_(bytes, 16);
    if (peer->outbox_bytes + needed > pto_message_bytes_(w))
        pto_post_outbox_(w, rank);
    if (pto_await_outbox_(w, rank))
        return NULL;
    pto_record_ *r = (pto_record_ *)(void *)(peer->outbox + peer->outbox_bytes);
    const pto_record_ record = {
        (uint64_t)((const char *)place - w->region_), value, (uint8_t)kind, 0, 0, 0};
    *r = record;
    peer->outbox_bytes += needed;
    peer->unconfirmed |= (const char *)place >= w->heap_ && kind != PTO_GET_RECORD_ &&
                         kind != PTO_STRIDED_GET_RECORD_;
    return r;
}

/* Starts a get or a bulk put, as `kind` says, of at most PTO_MAX_BULK_BYTES_. */
PTO_NOINLINE_ void pto_start_bulk_(pto_world *w, int rank, int kind, const char *remote,
                                   char *local, size_t bytes)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (pto_await_bulk_(w, rank, &peer->bulk[peer->bulk_count % PTO_IN_FLIGHT_]) ||
        !pto_add_record_(w, rank, kind, remote, (int32_t)bytes, 0))
        return;
    pto_post_outbox_(w, rank);
    pto_post_bulk_(w, rank, kind == PTO_BULK_PUT_RECORD_, local, bytes);
}

PTO_NOINLINE_ pto_status pto_await_all_bulk_(pto_world *w, int rank)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    for (int k = 0; k < PTO_IN_FLIGHT_; k++)
        if (peer->bulk[k].state != PTO_IDLE_)
            pto_await_bulk_(w, rank, &peer->bulk[k]);
    peer->bulk_pending = false;
    return w->failure_;
}

PTO_INLINE_ pto_status pto_finish_bulk_(pto_world *w, int rank)
{
    return pto_mpi_of_(w)->peers[rank].bulk_pending ? pto_await_all_bulk_(w, rank) : w->failure_;
}

PTO_INLINE_ pto_status pto_move_bulk_(pto_world *w, int rank, int kind, const char *remote,
                                      char *local, size_t bytes, bool blocking)
{
    for (size_t at = 0; at < bytes && !w->failure_; at += PTO_MAX_BULK_BYTES_)
        pto_start_bulk_(w, rank, kind, remote + at, local + at,
                        bytes - at < PTO_MAX_BULK_BYTES_ ? bytes - at : PTO_MAX_BULK_BYTES_);
    return blocking ? pto_finish_bulk_(w, rank) : w->failure_;
}

/* Adds the record of a strided chunk, and returns where its packed elements go. */
PTO_INLINE_ char *pto_add_strided_record_(pto_world *w, int rank, bool puts, const pto_transfer_ *t,
                                          size_t bytes)
{
    pto_record_ *r =
        pto_add_record_(w, rank, puts ? PTO_STRIDED_PUT_RECORD_ : PTO_STRIDED_GET_RECORD_,
                        puts ? t->dst : t->src, 0, sizeof(pto_wire_layout_) + bytes);
    if (!r)
        return NULL;
    pto_wire_layout_ *layout = (pto_wire_layout_ *)(void *)(r + 1);
    r->mode = t->mode == PTO_ADD;
    r->dtype = (uint8_t)(puts ? t->to : t->from);
    r->rank = (uint8_t)t->rank;
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        layout->shape[k] = k >= t->rank ? 0 : t->shape[k];
        layout->stride_bytes[k] = k >= t->rank ? 0
                                  : puts       ? t->dst_stride_bytes[k]
                                               : t->src_stride_bytes[k];
    }
    return (char *)(layout + 1);
}

PTO_NOINLINE_ pto_status pto_mpi_put_(pto_world *w, int rank, const pto_transfer_ *t, bool blocking)
{
    const size_t contiguous = pto_contiguous_bytes_(t), most = w->settings_.chunk_bytes;
    if (w->failure_ || rank == w->rank_)
        return w->failure_ ? w->failure_ : pto_apply_(w, NULL, t);
    if (contiguous > most)
        return pto_move_bulk_(w, rank, PTO_BULK_PUT_RECORD_, t->dst, (char *)PTO_IN_GLOBAL_(t->src),
                              contiguous, blocking);
    if (contiguous) {
        pto_record_ *r = pto_add_record_(w, rank, PTO_EAGER_PUT_RECORD_, t->dst,
                                         (int32_t)contiguous, contiguous);
        if (r)
            memcpy(r + 1, t->src, contiguous);
        return w->failure_;
    }
    pto_transfer_ chunk;
    for (int64_t done = 0, count = pto_count_of_(t); done < count;) {
        const int64_t taken =
            pto_next_chunk_(&chunk, t, done, (int64_t)most / pto_size_of_(t->to), PTO_MAX_RANK);
        chunk.dst =
            pto_add_strided_record_(w, rank, true, &chunk, (size_t)(taken * pto_size_of_(t->to)));
        if (!chunk.dst)
            break;
        chunk.mode = PTO_SET;
        pto_set_packed_strides_(&chunk, chunk.dst_stride_bytes, chunk.to);
        pto_apply_(w, NULL, &chunk);
        done += taken;
    }
    return w->failure_;
}

/* Only a contiguous get can be left under way. A strided one comes a chunk at a time through one
 * buffer. */
PTO_NOINLINE_ pto_status pto_mpi_get_(pto_world *w, int rank, const pto_transfer_ *t, bool blocking)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (w->failure_ || rank == w->rank_)
        return w->failure_ ? w->failure_ : pto_apply_(w, NULL, t);
    if (pto_contiguous_bytes_(t))
        return pto_move_bulk_(w, rank, PTO_GET_RECORD_, t->src, t->dst, pto_contiguous_bytes_(t),
                              blocking);
    pto_transfer_ chunk;
    for (int64_t done = 0, count = pto_count_of_(t); done < count;) {
        done += pto_next_chunk_(&chunk, t, done,
                                (int64_t)w->settings_.chunk_bytes / pto_size_of_(t->from),
                                PTO_MAX_RANK);
        if (pto_finish_bulk_(w, rank) || !pto_add_strided_record_(w, rank, false, &chunk, 0))
            break;
        chunk.src = peer->fetched;
        pto_post_bulk_(w, rank, false, peer->fetched,
                       pto_set_packed_strides_(&chunk, chunk.src_stride_bytes, chunk.from));
        if (pto_finish_bulk_(w, rank))
            break;
        pto_apply_(w, NULL, &chunk);
    }
    return w->failure_;
}

PTO_NOINLINE_ pto_status pto_mpi_signal_(pto_world *w, int rank, int mode, int32_t *signal,
                                         int32_t value, bool urgent)
{
    if (rank == w->rank_) {
        if (!w->failure_)
            pto_apply_signal_(mode, signal, value);
        return w->failure_;
    }
    pto_record_ *r = pto_add_record_(w, rank, PTO_SIGNAL_RECORD_, signal, value, 0);
    if (r) {
        r->mode = mode == PTO_ADD;
        pto_mpi_of_(w)->peers[rank].urgent |= urgent;
    }
    return w->failure_;
}

PTO_NOINLINE_ pto_status pto_mpi_flush_(pto_world *w)
{
    pto_mpi_peer_ *peers = pto_mpi_of_(w)->peers;
    for (int rank = 0; rank < w->ranks_; rank++)
        if (peers[rank].urgent)
            pto_post_outbox_(w, rank);
    for (int rank = 0; rank < w->ranks_; rank++)
        if (!pto_await_outbox_(w, rank))
            pto_finish_bulk_(w, rank);
    return w->failure_;
}

/* A peer carries out records in order, so its reply to an empty get shows that all before it
 * landed. */
PTO_NOINLINE_ pto_status pto_mpi_quiet_(pto_world *w, int except)
{
    pto_mpi_peer_ *peers = pto_mpi_of_(w)->peers;
    for (int rank = 0; rank < w->ranks_; rank++)
        if (rank != except && peers[rank].unconfirmed) {
            peers[rank].unconfirmed = false;
            pto_start_bulk_(w, rank, PTO_GET_RECORD_, w->region_, peers[rank].fetched, 0);
        }
    for (int rank = 0; rank < w->ranks_; rank++)
        pto_finish_bulk_(w, rank);
    return w->failure_;
}

/* Returns the peer's last answer, and asks for a new one unless one is on its way. */
PTO_NOINLINE_ pto_activity_ pto_mpi_activity_of_(pto_world *w, int rank)
{
    static const pto_record_ query = {0, 0, PTO_QUERY_RECORD_, 0, 0, 0};
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (!peer->awaits_answer && !peer->has_left && pto_test_request_(w, &peer->query)) {
        peer->awaits_answer = true;
        pto_start_send_(w, rank, PTO_RECORDS_TAG_, &query, sizeof query, &peer->query);
    }
    return peer->activity;
}

#endif
