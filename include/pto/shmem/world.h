/* A rank's handle, its errors, and the interface of a transport. */
#ifndef PTO_SHMEM_WORLD_H_
#define PTO_SHMEM_WORLD_H_

#include "../core/check/fail.h"
#include "../core/modes.h"
#include "../core/status.h"
#include "call.h"
#include "transfer.h"

/** These two are read where a world is made, and may be run-time values. The first bounds the
 *  chunks that copies and collectives are staged in, and must be the same on every rank. */
#ifndef PTO_SHMEM_STAGING_BYTES
#define PTO_SHMEM_STAGING_BYTES 65536
#endif
#ifndef PTO_SHMEM_TIMEOUT
#define PTO_SHMEM_TIMEOUT 60
#endif

#define PTO_MAX_RANKS 1024

#define PTO_ERROR_BYTES_ 384
#define PTO_SPINS_ 256
#define PTO_SLOTS_ 2 /* messages that a channel holds */

/* In shared memory, chunks have the full staging size up to the first number of ranks. Up to the
 * second, collectives never relay: a message is a few stores, and each hop another wait. */
#define PTO_FULLY_STAGED_RANKS_ 8
#define PTO_DIRECT_RANKS_ 16

typedef struct pto_world pto_world;

/* A transport. A place on another rank is named by the caller's own address for it. What is sent to
 * one rank lands in the order in which it was sent. */
typedef struct {
    /* Unless `blocking`, the local side is in use until `quiet`. */
    pto_status (*put)(pto_world *, int rank, const pto_transfer_ *, bool blocking);
    pto_status (*get)(pto_world *, int rank, const pto_transfer_ *, bool blocking);
    /* A signal that is not `urgent` may be held back until the caller next waits. */
    pto_status (*signal)(pto_world *, int rank, int mode, int32_t *, int32_t value, bool urgent);
    /* Waits until what was sent will arrive with no further call by this rank. */
    pto_status (*flush)(pto_world *);
    /* Waits until a signal sent next could overtake nothing that was sent before. The rank `except`
     * is left out; PTO_ALL_RANKS leaves out none. */
    pto_status (*quiet)(pto_world *, int except);
    /* Serves peers and notices their failures. With `check_liveness`, which comes only now and
     * then, it may do slow checks too. True if data is moving. */
    bool (*poll)(pto_world *, bool check_liveness);
    bool (*has_left)(const pto_world *, int rank);
    /* The latest that is known of a rank's activity_, without waiting. All that the rank sent
     * before that moment has landed. Asking again later gives newer news, if the rank is waiting or
     * has left. */
    pto_activity_ (*activity_of)(pto_world *, int rank);
    /* The distance from this rank's region to another's. Null if peers' memory is not mapped. */
    ptrdiff_t (*region_offset)(const pto_world *, int rank);
    /* Passes this rank's failure_ and error_ on to the others. */
    void (*announce_failure)(pto_world *);
    void (*close)(pto_world *);
} pto_transport_;

typedef struct {
    size_t start, bytes;
} pto_heap_block_;

/* This rank's end of the channel to one peer. See channel.h. */
typedef struct {
    uint32_t sent, received; /* counts of messages, which wrap */
    uint32_t freed;          /* how many of those sent the peer is known to have read */
    const char *input;       /* the peer's data for the reduction or copy in hand */
    size_t src, dst;         /* the heap offsets of its buffers, for an all-reduce in the heaps */
    pto_call_ calls[PTO_SLOTS_]; /* what the message last sent to each slot was for */
} pto_channel_;

typedef struct {
    size_t heap_bytes, staging_bytes;
    size_t chunk_bytes; /* the most data in one message to a peer */
    double timeout;
} pto_settings_;

#define PTO_SETTINGS_(heap_bytes)                                                                  \
    pto_make_settings_((size_t)(heap_bytes), (size_t)(PTO_SHMEM_STAGING_BYTES), PTO_SHMEM_TIMEOUT)

PTO_INLINE_ pto_settings_ pto_make_settings_(size_t heap_bytes, size_t staging_bytes,
                                             double timeout)
{
    const pto_settings_ settings = {heap_bytes, staging_bytes, staging_bytes, timeout};
    return settings;
}

/* A rank has buffers for every peer. Past `full_ranks` they shrink, so that their sum does not grow
 * and the world's memory is linear in its ranks. */
PTO_INLINE_ pto_settings_ pto_share_staging_(pto_settings_ s, int ranks, int full_ranks)
{
    if (ranks > full_ranks) {
        const size_t lines = s.staging_bytes / (size_t)ranks * (size_t)full_ranks / PTO_LINE_;
        s.chunk_bytes = (lines ? lines : 1) * PTO_LINE_;
    }
    return s;
}

/** One rank's handle. Its members are private, and one thread at a time may use it. */
struct pto_world {
    const pto_transport_ *transport_; /* null when closed */
    void *state_;                     /* the transport's own */
    int rank_, ranks_;
    pto_settings_ settings_;
    char *region_, *heap_; /* the memory that peers can reach, and the heap at its end */
    char *staging_;
    char *relay_;             /* behind staging_, and half as large again; see collective/relay.h */
    bool relays_;             /* whether barriers, broadcasts and small collectives do */
    uint64_t history_;        /* a hash of all the collectives that this rank has entered */
    pto_channel_ *channels_;  /* one per rank */
    pto_heap_block_ *blocks_; /* in order of address */
    size_t block_count_;
    pto_activity_ activity_;
    unsigned spins_;     /* how often a wait spins before it yields */
    double sleep_scale_; /* above 1 if ranks far outnumber cores */
    double last_liveness_check_;
    struct { /* only for a world of processes */
        int descriptor, last_checked_rank;
        pid_t pid;
        void *lock_page;
    } segment_;
    bool one_thread_only_; /* as MPI may require; that thread is thread_ */
    pthread_t thread_;
    pto_status failure_;
    char error_[PTO_ERROR_BYTES_];
};

/* Every other rank, starting with the next, so that the ranks do not all begin with the same one.
 */
#define PTO_EACH_PEER_(w, peer)                                                                    \
    for (int peer = ((w)->rank_ + 1) % (w)->ranks_; peer != (w)->rank_;                            \
         peer = peer + 1 == (w)->ranks_ ? 0 : peer + 1)

/* A region holds, in order: the locks of adds, a line each; a line where the rank may publish
 * its activity; a channel for each rank, which is a line of credit and then the slots; and the
 * heap. A slot is a line of header and then the data. */
#define PTO_LOCKS_ 32
#define PTO_ACTIVITY_START_ ((size_t)PTO_LOCKS_ * PTO_LINE_)
#define PTO_CHANNELS_START_ (PTO_ACTIVITY_START_ + PTO_LINE_)

PTO_INLINE_ size_t pto_channel_bytes_(pto_settings_ s)
{
    return PTO_LINE_ + PTO_SLOTS_ * (PTO_LINE_ + pto_round_up_(s.chunk_bytes, PTO_LINE_));
}

PTO_INLINE_ size_t pto_heap_start_(pto_settings_ s, int ranks)
{
    return pto_round_up_(PTO_CHANNELS_START_ + (size_t)ranks * pto_channel_bytes_(s), 4096);
}

PTO_INLINE_ size_t pto_region_bytes_(pto_settings_ s, int ranks)
{
    return pto_heap_start_(s, ranks) + pto_round_up_(s.heap_bytes, 4096);
}

/* The bytes of channels in so many regions. They can exceed a 32-bit size_t. */
PTO_INLINE_ uint64_t pto_all_channel_bytes_(pto_settings_ s, int ranks, int regions)
{
    return (uint64_t)regions * (uint64_t)ranks * pto_channel_bytes_(s);
}

/* Whether the sizes above can be added up without wrapping. */
PTO_INLINE_ bool pto_fits_address_space_(pto_settings_ s, int ranks, int regions)
{
    return s.heap_bytes <= SIZE_MAX / 4 / (size_t)ranks &&
           pto_all_channel_bytes_(s, ranks, regions) <= SIZE_MAX / 4;
}

#define PTO_NEEDS_TEXT_BYTES_ 160

/* For a message about memory: what so many heaps and regions of channels take, the larger first. */
PTO_NOINLINE_ void pto_describe_needs_(char text[PTO_NEEDS_TEXT_BYTES_], pto_settings_ s, int ranks,
                                       int heaps, int regions)
{
    const unsigned long long staging = pto_all_channel_bytes_(s, ranks, regions);
    char heap[64];
    (void)snprintf(heap, sizeof heap, "%d heap%s of %zu bytes", heaps, heaps > 1 ? "s" : "",
                   s.heap_bytes);
    if (staging / (unsigned)heaps > s.heap_bytes)
        (void)snprintf(text, PTO_NEEDS_TEXT_BYTES_,
                       "%llu bytes of staging (lower PTO_SHMEM_STAGING_BYTES), beside %s", staging,
                       heap);
    else
        (void)snprintf(text, PTO_NEEDS_TEXT_BYTES_, "%s, beside %llu bytes of staging", heap,
                       staging);
}

PTO_INLINE_ int pto_rank(const pto_world *w)
{
    return w->rank_;
}

PTO_INLINE_ int pto_ranks(const pto_world *w)
{
    return w->ranks_;
}

/** How long any one wait may last. 0 gives up at once, and INFINITY never. */
PTO_INLINE_ void pto_world_set_timeout(pto_world *w, double seconds)
{
    w->settings_.timeout = seconds;
}

/** PTO_OK, or the failure that has ended this world and that every call now returns. */
PTO_INLINE_ pto_status pto_world_status(const pto_world *w)
{
    return w->failure_;
}

/* For pto_world_run, whose worlds are gone when it returns. */
static __thread char pto_run_error_[PTO_ERROR_BYTES_] __attribute__((unused));

/** The message for the last error. With NULL, that of this thread's last pto_world_run in this
 *  source file. */
PTO_INLINE_ const char *pto_world_error(const pto_world *w)
{
    return w ? w->error_ : pto_run_error_;
}

#define PTO_PRINTF_LIKE_ static __attribute__((unused, cold, format(printf, 3, 4)))

/* Records an error that leaves the world usable. A failure that has ended it takes precedence. */
PTO_PRINTF_LIKE_ pto_status pto_set_error_(pto_world *w, pto_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!w->failure_)
        (void)vsnprintf(w->error_, sizeof w->error_, format, arguments);
    va_end(arguments);
    return w->failure_ ? w->failure_ : status;
}

/** Ends the world: from now on, calls on every rank return an error with this message. Returns
 *  `status`, or the failure that came first. */
PTO_PRINTF_LIKE_ pto_status pto_world_abort(pto_world *w, pto_status status, const char *format,
                                            ...)
{
    char message[PTO_ERROR_BYTES_]; /* an argument may point at w->error_ */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (w->failure_)
        return w->failure_;
    memcpy(w->error_, message, sizeof message);
    w->failure_ = status ? status : PTO_ABORTED;
    if (w->transport_)
        w->transport_->announce_failure(w);
    return w->failure_;
}

/* Ends the world on this rank because of a peer's failure, which that peer announces itself. */
PTO_NOINLINE_ void pto_record_peer_failure_(pto_world *w, int rank, pto_status status,
                                            const char *message)
{
    if (w->failure_)
        return;
    (void)snprintf(w->error_, sizeof w->error_, "rank %d ended the world: %.340s", rank, message);
    w->failure_ = status == PTO_PEER_DIED || status == PTO_MISMATCH ? status : PTO_ABORTED;
}

/* What a call returns if its check failed and PTO_FAIL returned. */
PTO_NOINLINE_ pto_status pto_bad_argument_(pto_site_ site, pto_world *w)
{
    return w ? pto_set_error_(w, PTO_BAD_ARGUMENT, "%s:%d: %s was given a bad argument", site.file,
                              site.line, site.op)
             : PTO_BAD_ARGUMENT;
}

/* Macros pass their value through this, so that ignoring it draws a warning. */
PTO_INLINE_ PTO_MUST_USE pto_status pto_must_use_(pto_status status)
{
    return status;
}
#define PTO_CHECKED_CALL_(...) pto_must_use_(__extension__({ __VA_ARGS__; }))

#define PTO_WRONG_THREAD_                                                                          \
    "only the thread that started MPI may call it; start MPI with MPI_Init_thread and "            \
    "MPI_THREAD_SERIALIZED or more"

/* A world that has failed is refused with no report. The call then returns that failure, which
 * may be the very reason for a bad argument, such as a null block. */
PTO_INLINE_ bool pto_check_world_(pto_site_ site, const pto_world *w)
{
    PTO_REQUIRE_(site, w && w->transport_, "the world is a null pointer, or is not open");
    PTO_REQUIRE_(site, !w->one_thread_only_ || pthread_equal(w->thread_, pthread_self()),
                 PTO_WRONG_THREAD_);
    return !w->failure_;
}

PTO_INLINE_ bool pto_check_peer_(pto_site_ site, const pto_world *w, int rank, bool may_be_all)
{
    if (!pto_check_world_(site, w))
        return false;
    PTO_REQUIRE_(site, (rank >= 0 && rank < w->ranks_) || (may_be_all && rank == PTO_ALL_RANKS),
                 "there is no rank %ld in a world of %ld", (int64_t)rank, (int64_t)w->ranks_);
    return true;
}

PTO_INLINE_ bool pto_check_settings_(pto_site_ site, int rank, int ranks, pto_settings_ s)
{
    PTO_REQUIRE_(site, ranks >= 1 && ranks <= PTO_MAX_RANKS, "a world has 1 to 1024 ranks, not %ld",
                 (int64_t)ranks);
    PTO_REQUIRE_(site, rank >= 0 && rank < ranks, "there is no rank %ld in a world of %ld",
                 (int64_t)rank, (int64_t)ranks);
    PTO_REQUIRE_(site, s.staging_bytes >= 64 && s.staging_bytes <= 1 << 28,
                 "PTO_SHMEM_STAGING_BYTES is %ld, not from 64 to 2^28", (int64_t)s.staging_bytes);
    return true;
}

PTO_INLINE_ void pto_free_private_(pto_world *w)
{
    free(w->staging_);
    free(w->channels_);
    free(w->blocks_);
    w->staging_ = w->relay_ = NULL;
    w->channels_ = NULL;
    w->blocks_ = NULL;
    w->transport_ = NULL;
}

/* Sets up all but the region and the transport. This process will hold `regions` regions' worth of
 * channels. */
PTO_NOINLINE_ pto_status pto_start_world_(pto_world *w, int rank, int ranks, int regions,
                                          pto_settings_ s)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    memset(w, 0, sizeof *w);
    w->rank_ = rank;
    w->ranks_ = ranks;
    w->settings_ = s;
    w->relays_ = ranks > PTO_DIRECT_RANKS_;
    w->spins_ = ranks > cores ? 4 : PTO_SPINS_;
    w->sleep_scale_ = cores > 0 ? (double)pto_clamp_(1, ranks / cores / 4, 16) : 1;
    if (!pto_fits_address_space_(s, ranks, regions)) {
        char needs[PTO_NEEDS_TEXT_BYTES_];
        pto_describe_needs_(needs, s, ranks, ranks, regions);
        return pto_world_abort(w, PTO_OVER_CAPACITY, "the address space has no room for %s", needs);
    }
    const size_t staging = pto_round_up_(s.staging_bytes, (size_t)2 * PTO_LINE_);
    w->staging_ = (char *)aligned_alloc(PTO_LINE_, staging / 2 * 5);
    w->channels_ = (pto_channel_ *)calloc((size_t)ranks, sizeof *w->channels_);
    if (!w->staging_ || !w->channels_)
        return pto_world_abort(w, PTO_OVER_CAPACITY,
                               "rank %d has no memory for %zu bytes of staging (lower "
                               "PTO_SHMEM_STAGING_BYTES)",
                               rank, staging / 2 * 5);
    w->relay_ = w->staging_ + staging;
    return PTO_OK;
}

PTO_INLINE_ void pto_place_region_(pto_world *w, char *region)
{
    w->region_ = region;
    w->heap_ = region + pto_heap_start_(w->settings_, w->ranks_);
}

/** Leaves a world made by pto_world_attach or pto_world_from_mpi, even one that has failed. */
PTO_INLINE_ void pto_world_close(pto_world *w)
{
    if (w->transport_)
        w->transport_->close(w);
    pto_free_private_(w);
}

#endif
