/* The receiving side of the MPI transport: carrying out a peer's records. Nothing here waits, so
 * serving one record never leads to serving another inside it. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_RECEIVE_H_
#define PTO_SHMEM_TRANSPORT_MPI_RECEIVE_H_

#include "mpi_wire.h"

/* Turns a strided record into a transfer between the region and the dense buffer `packed`.
 * Returns the size of that buffer. */
PTO_INLINE_ size_t pto_decode_strided_(const pto_world *w, pto_transfer_ *t, const pto_record_ *r,
                                       char *packed)
{
    const pto_wire_layout_ *layout = (const pto_wire_layout_ *)(const void *)(r + 1);
    const bool puts = r->kind == PTO_STRIDED_PUT_RECORD_;
    char *place = w->region_ + r->offset;
    pto_start_transfer_(t, puts && r->mode ? PTO_ADD : PTO_SET, puts ? place : packed, r->dtype,
                        puts ? packed : place, r->dtype);
    t->rank = r->rank;
    for (int k = 0; k < t->rank; k++) {
        t->shape[k] = layout->shape[k];
        (puts ? t->dst_stride_bytes : t->src_stride_bytes)[k] = (ptrdiff_t)layout->stride_bytes[k];
    }
    return pto_set_packed_strides_(t, puts ? t->src_stride_bytes : t->dst_stride_bytes, r->dtype);
}

/* Starts the reply to a get, or returns false if it must wait for an earlier one. A peer asks
 * for a strided chunk only once it has the last, so one buffer is enough for those. */
PTO_INLINE_ bool pto_serve_get_(pto_world *w, int rank, const pto_record_ *r)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    MPI_Request *request = &peer->replies[peer->reply_count % PTO_IN_FLIGHT_];
    pto_transfer_ t;
    if (!pto_test_request_(w, request))
        return false;
    if (r->kind == PTO_GET_RECORD_) {
        pto_start_send_(w, rank, PTO_REPLY_TAG_, w->region_ + r->offset, (size_t)r->value, request);
    } else {
        if (!pto_test_request_(w, &peer->replies[(peer->reply_count - 1) % PTO_IN_FLIGHT_]))
            return false;
        const size_t bytes = pto_decode_strided_(w, &t, r, peer->reply);
        pto_apply_(w, NULL, &t);
        pto_start_send_(w, rank, PTO_REPLY_TAG_, peer->reply, bytes, request);
    }
    peer->reply_count++;
    return true;
}

/* Returns the bytes of the record and its data, or 0 if it must be tried again. */
PTO_INLINE_ size_t pto_serve_record_(pto_world *w, int rank, char *at)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    const pto_record_ *r = (const pto_record_ *)(void *)at;
    char *place = w->region_ + r->offset, *data = at + sizeof *r;
    size_t bytes = 0;
    pto_transfer_ t;
    switch (r->kind) {
    case PTO_SIGNAL_RECORD_:
        pto_apply_signal_(r->mode ? PTO_ADD : PTO_SET, (int32_t *)(void *)place, r->value);
        break;
    case PTO_EAGER_PUT_RECORD_: memcpy(place, data, bytes = (size_t)r->value); break;
    case PTO_BULK_PUT_RECORD_:
        pto_start_receive_(w, rank, PTO_BULK_TAG_, place, (size_t)r->value,
                           &pto_mpi_of_(w)->incoming[rank]);
        pto_send_empty_(w, rank, PTO_READY_TAG_);
        peer->receiving_bulk = true;
        break;
    case PTO_STRIDED_PUT_RECORD_:
        bytes = sizeof(pto_wire_layout_) +
                pto_decode_strided_(w, &t, r, data + sizeof(pto_wire_layout_));
        pto_apply_(w, NULL, &t);
        break;
    case PTO_GET_RECORD_:
    case PTO_STRIDED_GET_RECORD_:
        if (!pto_serve_get_(w, rank, r))
            return 0;
        bytes = r->kind == PTO_STRIDED_GET_RECORD_ ? sizeof(pto_wire_layout_) : 0;
        break;
    case PTO_FAILURE_RECORD_:
        pto_record_peer_failure_(w, rank, (pto_status)r->value, data);
        bytes = PTO_ERROR_BYTES_;
        break;
    case PTO_QUERY_RECORD_: /* the poll has sent the outbox, so the answer overtakes nothing */
        if (!peer->sent_leave && !pto_send_activity_(w, rank, PTO_ACTIVITY_RECORD_))
            return 0;
        break;
    case PTO_ACTIVITY_RECORD_:
    case PTO_LEAVE_RECORD_:
        memcpy(&peer->activity, data, bytes = sizeof peer->activity);
        peer->awaits_answer = false;
        peer->has_left = r->kind == PTO_LEAVE_RECORD_;
        break;
    default: break;
    }
    return sizeof *r + pto_round_up_(bytes, 16);
}

/* Carries out as many of a peer's records as it can. After the last, it posts the next receive. */
PTO_NOINLINE_ void pto_serve_peer_(pto_world *w, int rank)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    pto_mpi_peer_ *peer = &mpi->peers[rank];
    while (peer->inbox_read < peer->inbox_bytes && !peer->receiving_bulk) {
        const size_t used = pto_serve_record_(w, rank, peer->inbox + peer->inbox_read);
        if (!used) {
            mpi->stalled = true;
            return;
        }
        peer->inbox_read += used;
    }
    if (!peer->receiving_bulk && !peer->has_left)
        pto_start_receive_(w, rank, PTO_RECORDS_TAG_, peer->inbox + peer->piece_bytes,
                           pto_message_bytes_(w) - peer->piece_bytes, &mpi->incoming[rank]);
}

/* Takes in at most one message. True if there was one. */
PTO_NOINLINE_ bool pto_serve_peers_(pto_world *w)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    MPI_Status status;
    int rank = MPI_UNDEFINED, came = 0, bytes = 0;
    if (mpi->stalled) {
        mpi->stalled = false;
        for (int other = 0; other < w->ranks_; other++)
            if (other != w->rank_ && mpi->incoming[other] == MPI_REQUEST_NULL)
                pto_serve_peer_(w, other);
    }
    const int code = MPI_Testany(w->ranks_, mpi->incoming, &rank, &came, &status);
    pto_mpi_check_(w, code);
    if (code != MPI_SUCCESS || !came || rank == MPI_UNDEFINED)
        return false;
    pto_mpi_peer_ *peer = &mpi->peers[rank];
    if (!peer->receiving_bulk) {
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        const size_t all = peer->piece_bytes + (size_t)bytes;
        peer->piece_bytes = bytes == PTO_MPI_PIECE_BYTES_ ? all : 0;
        peer->inbox_bytes = all - peer->piece_bytes;
        peer->inbox_read = 0;
    }
    peer->receiving_bulk = false;
    pto_serve_peer_(w, rank);
    return true;
}

#endif
