/* The messages and the state of the MPI transport.
 *
 * Operations on one peer are gathered as records in an outbox, and sent as one message. The peer
 * carries them out, in order, whenever it is inside a shmem call. Bulk data (the answer to a get,
 * or a put that is larger than a chunk) goes in a message of its own, straight into place.
 */
#ifndef PTO_SHMEM_TRANSPORT_MPI_WIRE_H_
#define PTO_SHMEM_TRANSPORT_MPI_WIRE_H_

#include "apply.h"

#include <mpi.h>

enum {
    PTO_RECORDS_TAG_,
    PTO_READY_TAG_, /* empty: the receive for the next bulk put is posted */
    PTO_BULK_TAG_,  /* the data of a bulk put; empty if that was abandoned */
    PTO_REPLY_TAG_  /* the data of a get */
};

/* Each kind of record, and the data that follows it. */
enum {
    PTO_SIGNAL_RECORD_,
    PTO_EAGER_PUT_RECORD_, /* the bytes */
    PTO_BULK_PUT_RECORD_,
    PTO_GET_RECORD_,
    PTO_STRIDED_PUT_RECORD_, /* a pto_wire_layout_ and the packed elements */
    PTO_STRIDED_GET_RECORD_, /* a pto_wire_layout_ */
    PTO_QUERY_RECORD_,       /* none; it asks for the next kind */
    PTO_ACTIVITY_RECORD_,    /* a pto_activity_ */
    PTO_LEAVE_RECORD_,       /* a pto_activity_; no record follows this one */
    PTO_FAILURE_RECORD_      /* the error message */
};

/* As PTO_FULLY_STAGED_RANKS_ and PTO_DIRECT_RANKS_. Here a message costs more, and each rank's
 * buffers are in a process of its own. Up to three ranks, relaying saves no message of a barrier.
 */
#define PTO_MPI_FULLY_STAGED_RANKS_ 64
#define PTO_MPI_DIRECT_RANKS_ 3

#define PTO_IN_FLIGHT_ 8              /* bulk transfers, and replies, per peer */
#define PTO_MAX_BULK_BYTES_ (1 << 30) /* as MPI counts in int */

/* In shared memory, Open MPI sends a message at once only if it is under 4 KiB. A larger one costs
 * a handshake and a system call, so on one host an outbox of a few times that size goes in pieces.
 * Between hosts each piece would cost a system call itself. The size of a piece says that more
 * follows: an outbox holds a multiple of 16 bytes, and so never a whole number of pieces. */
#define PTO_MPI_PIECE_BYTES_ 4001
#define PTO_MPI_MOST_PIECES_ 5
PTO_ASSERT_(PTO_MPI_PIECE_BYTES_ % 2 && PTO_MPI_MOST_PIECES_ < 16,
            "the last piece must be a short one");

/* The data after a record is padded to 16 bytes. */
typedef struct {
    uint64_t offset; /* in the region */
    int32_t value;   /* a signal's value, a count of bytes, or a status */
    uint8_t kind, mode, dtype, rank;
} pto_record_;

typedef struct {
    int64_t shape[PTO_MAX_RANK], stride_bytes[PTO_MAX_RANK];
} pto_wire_layout_;

typedef struct {
    pto_record_ record;
    pto_activity_ activity;
} pto_activity_message_;

/* A get or a bulk put that this rank has started. See mpi_bulk.h. */
enum {
    PTO_IDLE_,
    PTO_RECEIVING_,      /* a get */
    PTO_CANCELLING_,     /* a get that was given up, and may or may not have begun */
    PTO_AWAITING_READY_, /* a put whose peer has not yet posted the receive */
    PTO_SENDING_,        /* a put */
    PTO_DRAINING_        /* either one was given up, and its last message is still to be received */
};
typedef struct {
    MPI_Request request;
    int state;
    char *local; /* the caller's buffer */
    size_t bytes;
    void *sink; /* from malloc, for the data of a cancelled get */
} pto_bulk_;

typedef struct {
    /* Sending records. */
    char *outbox;
    size_t outbox_bytes;
    MPI_Request sending[PTO_MPI_MOST_PIECES_];
    int unsent;       /* how many of those are under way */
    bool urgent;      /* a flush must send the outbox */
    bool unconfirmed; /* something was put that is not known to have landed */

    /* This rank's bulk transfers, in a ring. A strided get arrives in `fetched`. */
    pto_bulk_ bulk[PTO_IN_FLIGHT_];
    unsigned bulk_count;
    bool bulk_pending;
    char *fetched;

    /* Serving the peer. A strided get is packed in `reply`. */
    char *inbox, *reply;
    size_t inbox_bytes, inbox_read;
    size_t piece_bytes; /* of a message whose last piece is still to come */
    MPI_Request replies[PTO_IN_FLIGHT_];
    unsigned reply_count;
    bool receiving_bulk; /* the rest of the inbox waits for the data of a bulk put */

    /* Records that go outside the outbox, as that may be stuck. */
    MPI_Request query, answer, failure;
    pto_activity_message_ own_activity; /* the buffer of `answer` */
    pto_activity_ activity;             /* the peer's last answer */
    bool awaits_answer, has_left, sent_leave;
} pto_mpi_peer_;

typedef struct {
    MPI_Comm comm;
    MPI_Request *incoming; /* per peer, as a receive from any source hangs on some MPIs */
    pto_mpi_peer_ *peers;
    void *memory;         /* the region, and the buffers of all peers */
    double first_timeout; /* which the world was made with */
    bool on_one_host;
    bool cancelled; /* the bulk transfers have been, after a failure */
    bool stalled;   /* some peer's records wait for an earlier reply to go out */
    struct {
        pto_record_ record;
        char message[PTO_ERROR_BYTES_];
    } failure;
} pto_mpi_;

PTO_INLINE_ pto_mpi_ *pto_mpi_of_(const pto_world *w)
{
    return (pto_mpi_ *)w->state_;
}

/* The size of an outbox or an inbox: the largest data, and room for a few records. */
PTO_INLINE_ size_t pto_message_bytes_(const pto_world *w)
{
    return pto_round_up_(w->settings_.chunk_bytes, PTO_LINE_) + 512;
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

/* Whether a request is done. */
PTO_INLINE_ bool pto_test_request_(pto_world *w, MPI_Request *request)
{
    int done = *request == MPI_REQUEST_NULL;
    if (!done)
        pto_mpi_check_(w, MPI_Test(request, &done, MPI_STATUS_IGNORE));
    return done;
}

PTO_INLINE_ bool pto_is_outbox_free_(pto_world *w, pto_mpi_peer_ *peer)
{
    while (peer->unsent > 0 && pto_test_request_(w, &peer->sending[peer->unsent - 1]))
        peer->unsent--;
    return peer->unsent == 0;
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

/* Sends an empty message. It has no buffer to keep, so nothing waits for it. */
PTO_INLINE_ void pto_send_empty_(pto_world *w, int rank, int tag)
{
    MPI_Request request = MPI_REQUEST_NULL;
    pto_start_send_(w, rank, tag, w->region_, 0, &request);
    if (request != MPI_REQUEST_NULL)
        MPI_Request_free(&request);
}

/* Sends this rank's activity as a record of `kind`. False if the last one is still going out. */
PTO_INLINE_ bool pto_send_activity_(pto_world *w, int rank, int kind)
{
    pto_mpi_peer_ *peer = &pto_mpi_of_(w)->peers[rank];
    if (!pto_test_request_(w, &peer->answer))
        return false;
    peer->own_activity.record.kind = (uint8_t)kind;
    peer->own_activity.activity = w->activity_;
    pto_start_send_(w, rank, PTO_RECORDS_TAG_, &peer->own_activity, sizeof peer->own_activity,
                    &peer->answer);
    return true;
}

#endif
