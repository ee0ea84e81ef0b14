/* The messages of the MPI transport, and their receiving side.
 *
 * Ops on one peer are gathered as records in one message, and the peer carries them out whenever it
 * is inside a shmem call. A long run of bytes follows in a message of its own, straight into place.
 * Nothing here waits, so serving a peer never nests. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_RECEIVE_H_
#define PTO_SHMEM_TRANSPORT_MPI_RECEIVE_H_

#include "apply.h"

#include <mpi.h>

enum { PTO_RECORDS_TAG_, PTO_BULK_TAG_, PTO_REPLY_TAG_ };
enum {
    PTO_SIGNAL_RECORD_,
    PTO_EAGER_PUT_RECORD_,
    PTO_BULK_PUT_RECORD_,
    PTO_GET_RECORD_,
    PTO_STRIDED_PUT_RECORD_,
    PTO_STRIDED_GET_RECORD_,
    PTO_LEAVE_RECORD_,
    PTO_FAILURE_RECORD_
};

#define PTO_IN_FLIGHT_ 8              /* long runs and replies, per peer */
#define PTO_MAX_BULK_BYTES_ (1 << 30) /* as MPI counts in int */

/* Data follows, padded to 16 bytes. That of a piece starts with a pto_wire_layout_. */
typedef struct {
    uint64_t offset; /* in the region */
    int32_t value;   /* a signal's, or a count of bytes */
    uint8_t kind, mode, dtype, rank;
} pto_record_;

typedef struct {
    int64_t shape[PTO_MAX_RANK], step[PTO_MAX_RANK];
} pto_wire_layout_;

typedef struct {
    char *inbox, *outbox, *reply, *fetched;
    size_t inbox_bytes, inbox_read, outbox_bytes;
    MPI_Request sending, notice, requests[PTO_IN_FLIGHT_], replies[PTO_IN_FLIGHT_];
    unsigned request_count, reply_count;
    bool urgent, unconfirmed, bulk_pending;    /* the outbox; what was put; what is in `own` */
    bool receiving_bulk, has_left, sent_leave; /* it has said goodbye; this rank has */
} pto_mpi_peer_;

typedef struct {
    MPI_Comm comm;
    MPI_Request *incoming; /* per peer, as a receive from any source hangs on some MPIs */
    pto_mpi_peer_ *peers;
    void *memory;
    int stalled;               /* peers whose records wait for a reply to go out */
    uint64_t mine[5], most[5]; /* for the agreement at the start */
    struct {
        pto_record_ record;
        char message[PTO_ERROR_BYTES_];
    } notice;
} pto_mpi_;

PTO_INLINE_ pto_mpi_ *pto_mpi_of_(const pto_world *w)
{
    return (pto_mpi_ *)w->state_;
}

PTO_INLINE_ size_t pto_message_bytes_(const pto_world *w)
{
    return pto_round_up_(w->settings_.staging_bytes, PTO_LINE_) + 512;
}

PTO_NOINLINE_ void pto_mpi_failed_(pto_world *w, int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    pto_world_abort(w, PTO_SYSTEM_ERROR, "MPI failed on rank %d: %s", w->rank_, text);
}

PTO_INLINE_ void pto_mpi_check_(pto_world *w, int code)
{
    if (PTO_UNLIKELY_(code != MPI_SUCCESS))
        pto_mpi_failed_(w, code);
}

PTO_INLINE_ bool pto_test_request_(pto_world *w, MPI_Request *request)
{
    int done = *request == MPI_REQUEST_NULL;
    if (!done)
        pto_mpi_check_(w, MPI_Test(request, &done, MPI_STATUS_IGNORE));
    return done;
}

PTO_INLINE_ void pto_start_send_(pto_world *w, int rank, int tag, const void *data, size_t bytes,
                                 MPI_Request *request)
{
    pto_mpi_check_(w,
                   MPI_Isend(data, (int)bytes, MPI_BYTE, rank, tag, pto_mpi_of_(w)->comm, request));
}

PTO_INLINE_ void pto_start_receive_(pto_world *w, int rank, int tag, void *data, size_t bytes,
                                    MPI_Request *request)
{
    pto_mpi_check_(w,
                   MPI_Irecv(data, (int)bytes, MPI_BYTE, rank, tag, pto_mpi_of_(w)->comm, request));
}

/* A piece's record as a transfer between the region and `packed`. Returns the packed bytes. */
PTO_INLINE_ size_t pto_decode_strided_(const pto_world *w, pto_transfer_ *t, const pto_record_ *r,
                                       char *packed)
{
    const pto_wire_layout_ *chunk = (const pto_wire_layout_ *)(const void *)(r + 1);
    const bool puts = r->kind == PTO_STRIDED_PUT_RECORD_;
    char *place = w->region_ + r->offset;
    pto_start_transfer_(t, puts && r->mode ? PTO_ADD : PTO_SET, puts ? place : packed, r->dtype,
                        puts ? packed : place, r->dtype);
    t->rank = r->rank;
    for (int k = 0; k < t->rank; k++) {
        t->shape[k] = chunk->shape[k];
        (puts ? t->dst_stride_bytes : t->src_stride_bytes)[k] = (ptrdiff_t)chunk->step[k];
    }
    return pto_set_packed_strides_(t, puts ? t->src_stride_bytes : t->dst_stride_bytes, r->dtype);
}

/* A peer asks for a piece only once it has the last one, so one buffer is enough. */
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
    default: peer->has_left = true; break;
    }
    return sizeof *r + pto_round_up_(bytes, 16);
}

/* Goes on with a peer's records, and listens again once they are done. */
PTO_NOINLINE_ void pto_serve_peer_(pto_world *w, int rank)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    pto_mpi_peer_ *peer = &mpi->peers[rank];
    while (peer->inbox_read < peer->inbox_bytes && !peer->receiving_bulk) {
        const size_t used = pto_serve_record_(w, rank, peer->inbox + peer->inbox_read);
        if (!used) {
            mpi->stalled++;
            return;
        }
        peer->inbox_read += used;
    }
    if (!peer->receiving_bulk && !peer->has_left)
        pto_start_receive_(w, rank, PTO_RECORDS_TAG_, peer->inbox, pto_message_bytes_(w),
                           &mpi->incoming[rank]);
}

/* True if anything came. */
PTO_NOINLINE_ bool pto_serve_peers_(pto_world *w)
{
    pto_mpi_ *mpi = pto_mpi_of_(w);
    MPI_Status status;
    int rank = MPI_UNDEFINED, came = 0, bytes = 0;
    if (mpi->stalled) {
        mpi->stalled = 0;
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
        peer->inbox_bytes = (size_t)bytes;
        peer->inbox_read = 0;
    }
    peer->receiving_bulk = false;
    pto_serve_peer_(w, rank);
    return true;
}

#endif
