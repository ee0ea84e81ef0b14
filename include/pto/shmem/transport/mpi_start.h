/* How a world on the MPI transport starts. */
#ifndef PTO_SHMEM_TRANSPORT_MPI_START_H_
#define PTO_SHMEM_TRANSPORT_MPI_START_H_

#include "../channel.h"
#include "mpi_close.h"

/* What the ranks compare, by one maximum. That of a complement gives the minimum. */
enum {
    PTO_MOST_HEAP_,
    PTO_NOT_LEAST_HEAP_,
    PTO_MOST_STAGING_,
    PTO_NOT_LEAST_STAGING_,
    PTO_MOST_HOST_, /* of the hashes of their hosts' names */
    PTO_NOT_LEAST_HOST_,
    PTO_FAILED_RANK_, /* plus 1, or 0 if every rank has its memory */
    PTO_TERMS_
};

/* The handshake duplicates the user's communicator, and then compares the settings on the
 * duplicate. MPI cannot cancel either collective, and Open MPI hangs if a second duplication starts
 * before the first ends. So a handshake that times out is kept as an attribute of the user's
 * communicator, and the next pto_world_from_mpi on it carries on from there. */
typedef struct {
    MPI_Comm comm;
    MPI_Request request;
    bool comparing;
    uint64_t mine[PTO_TERMS_], most[PTO_TERMS_];
} pto_handshake_;

/* The key of that attribute, or 0. It is weak so that all source files share it. */
extern int pto_handshake_key_;
__attribute__((weak)) int pto_handshake_key_; // NOLINT(misc-definitions-in-headers)

/* Takes the unfinished handshake off a communicator. Null if it has none. */
PTO_INLINE_ pto_handshake_ *pto_take_handshake_(MPI_Comm comm)
{
    const int key = __atomic_load_n(&pto_handshake_key_, __ATOMIC_ACQUIRE);
    void *handshake = NULL;
    int found = 0;
    if (key && MPI_Comm_get_attr(comm, key, (void *)&handshake, &found) == MPI_SUCCESS && found)
        MPI_Comm_delete_attr(comm, key);
    return found ? (pto_handshake_ *)handshake : NULL;
}

PTO_INLINE_ void pto_keep_handshake_(MPI_Comm comm, pto_handshake_ *handshake)
{
    int key = __atomic_load_n(&pto_handshake_key_, __ATOMIC_ACQUIRE), made = 0;
    while (!key) { /* a key of 0 is left unused, and so is one that loses a race */
        if (MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &made, NULL) !=
            MPI_SUCCESS)
            return;
        if (__atomic_compare_exchange_n(&pto_handshake_key_, &key, made, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            key = made;
    }
    MPI_Comm_set_attr(comm, key, handshake);
}

/* Returns PTO_OK when the request is done, whether or not the world has failed for another reason.
 */
PTO_NOINLINE_ pto_status pto_await_handshake_(pto_world *w, int code, pto_handshake_ *h)
{
    const double start = pto_seconds_();
    int done = 0;
    while (code == MPI_SUCCESS &&
           (code = MPI_Test(&h->request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS && !done) {
        const double waited = pto_seconds_() - start;
        if (!(waited < w->settings_.timeout)) {
            pto_world_abort(
                w, PTO_TIMED_OUT,
                "rank %d timed out after %g s waiting for the others to call pto_world_from_mpi",
                w->rank_, w->settings_.timeout);
            return PTO_TIMED_OUT;
        }
        if (waited < PTO_YIELD_SECONDS_)
            sched_yield();
        else
            pto_sleep_(1e-4);
    }
    pto_mpi_check_(w, code);
    return code == MPI_SUCCESS ? PTO_OK : PTO_SYSTEM_ERROR;
}

/* Ends the world if any rank has failed or has other settings. True if every rank does so. */
PTO_INLINE_ bool pto_all_reject_settings_(pto_world *w, const uint64_t *most)
{
    const uint64_t least_heap = ~most[PTO_NOT_LEAST_HEAP_],
                   least_staging = ~most[PTO_NOT_LEAST_STAGING_];
    const bool differ =
        most[PTO_MOST_HEAP_] != least_heap || most[PTO_MOST_STAGING_] != least_staging;
    if (most[PTO_FAILED_RANK_])
        pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory for its heap or its staging",
                        (int)most[PTO_FAILED_RANK_] - 1);
    else if (differ)
        pto_world_abort(w, PTO_MISMATCH,
                        "the ranks ask for heaps of %zu to %zu bytes, and %zu to %zu of staging",
                        (size_t)least_heap, (size_t)most[PTO_MOST_HEAP_], (size_t)least_staging,
                        (size_t)most[PTO_MOST_STAGING_]);
    else if (least_heap != w->settings_.heap_bytes || least_staging != w->settings_.staging_bytes)
        pto_world_abort(w, PTO_MISMATCH,
                        "rank %d asks for a heap of %zu bytes and %zu of staging, but the others "
                        "took the %zu and %zu "
                        "of its call that timed out",
                        w->rank_, w->settings_.heap_bytes, w->settings_.staging_bytes,
                        (size_t)least_heap, (size_t)least_staging);
    return most[PTO_FAILED_RANK_] || differ;
}

PTO_NOINLINE_ uint64_t pto_hash_host_(void)
{
    char name[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    uint64_t hash = 0;
    MPI_Get_processor_name(name, &length);
    for (int k = 0; k < length; k++)
        hash = pto_mix_hash_(hash, (unsigned char)name[k]);
    return hash;
}

/* Returns the world's communicator, unless the world has failed. A rank that has no memory for its
 * heap takes part too, so that the others are told. */
PTO_NOINLINE_ MPI_Comm pto_mpi_handshake_(pto_world *w, MPI_Comm comm, bool *on_one_host)
{
    const uint64_t heap = w->settings_.heap_bytes, staging = w->settings_.staging_bytes,
                   host = pto_hash_host_();
    const uint64_t mine[PTO_TERMS_] = {
        heap, ~heap, staging, ~staging, host, ~host, w->failure_ ? (uint64_t)w->rank_ + 1 : 0};
    pto_handshake_ *h = pto_take_handshake_(comm);
    int code = MPI_SUCCESS;
    if (!h) {
        h = (pto_handshake_ *)calloc(1, sizeof *h);
        if (!h) {
            pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory", w->rank_);
            return MPI_COMM_NULL;
        }
        code = MPI_Comm_idup(comm, &h->comm, &h->request);
    }
    pto_status status = pto_await_handshake_(w, code, h);
    if (!status && !h->comparing) {
        h->comparing = true;
        memcpy(h->mine, mine, sizeof mine);
        MPI_Comm_set_errhandler(h->comm, MPI_ERRORS_RETURN);
        code = MPI_Iallreduce(h->mine, h->most, PTO_TERMS_, MPI_UINT64_T, MPI_MAX, h->comm,
                              &h->request);
        status = pto_await_handshake_(w, code, h);
    }
    if (status == PTO_TIMED_OUT) {
        pto_keep_handshake_(comm, h);
        return MPI_COMM_NULL;
    }
    if (!status && pto_all_reject_settings_(w, h->most))
        MPI_Comm_free(&h->comm);
    MPI_Comm made = h->comm;
    *on_one_host = h->most[PTO_MOST_HOST_] == ~h->most[PTO_NOT_LEAST_HOST_];
    free(h);
    return made;
}

/* Allocates the region and, after it, four buffers for each peer. False if there is no memory. */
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
        mpi->incoming[rank] = peer->query = peer->answer = peer->failure = MPI_REQUEST_NULL;
        for (int k = 0; k < PTO_MPI_MOST_PIECES_; k++)
            peer->sending[k] = MPI_REQUEST_NULL;
        for (int k = 0; k < PTO_IN_FLIGHT_; k++)
            peer->bulk[k].request = peer->replies[k] = MPI_REQUEST_NULL;
    }
    return true;
}

/* Whether only the thread that started MPI may call it. */
PTO_INLINE_ bool pto_mpi_needs_main_thread_(void)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level < MPI_THREAD_SERIALIZED;
}

PTO_INLINE_ bool pto_check_comm_(pto_site_ site, const pto_world *w, MPI_Comm comm, int *rank,
                                 int *ranks)
{
    int started = 0, ended = 0, between_groups = 0, on_main_thread = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    PTO_REQUIRE_(site, w, "the world is a null pointer");
    PTO_REQUIRE_(site, started && !ended, "MPI is not running; call MPI_Init first");
    MPI_Is_thread_main(&on_main_thread);
    PTO_REQUIRE_(site, on_main_thread || !pto_mpi_needs_main_thread_(), PTO_WRONG_THREAD_);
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
    static const pto_transport_ transport = {pto_mpi_put_,
                                             pto_mpi_get_,
                                             pto_mpi_signal_,
                                             pto_mpi_flush_,
                                             pto_mpi_quiet_,
                                             pto_mpi_poll_,
                                             pto_mpi_has_left_,
                                             pto_mpi_activity_of_,
                                             NULL,
                                             pto_mpi_announce_failure_,
                                             pto_mpi_close_};
    int rank = 0, ranks = 0;
    if (w)
        memset(w, 0, sizeof *w);
    if (!pto_check_comm_(site, w, comm, &rank, &ranks) ||
        !pto_check_settings_(site, rank, ranks, settings))
        return pto_bad_argument_(site, w);
    pto_mpi_ *mpi = (pto_mpi_ *)calloc(1, sizeof *mpi);
    settings = pto_share_staging_(settings, ranks, PTO_MPI_FULLY_STAGED_RANKS_);
    /* The channels and the buffers together take about three times the room of the channels. */
    if (!pto_start_world_(w, rank, ranks, 3, settings) && (!mpi || !pto_make_buffers_(w, mpi))) {
        char needs[PTO_NEEDS_TEXT_BYTES_];
        pto_describe_needs_(needs, settings, ranks, 1, 3);
        pto_world_abort(w, PTO_OVER_CAPACITY, "rank %d has no memory for %s", rank, needs);
    }
    bool on_one_host = false;
    MPI_Comm own_comm = pto_mpi_handshake_(w, comm, &on_one_host);
    if (w->failure_) {
        if (mpi)
            pto_free_mpi_(mpi);
        pto_free_private_(w);
        return w->failure_;
    }
    mpi->comm = own_comm;
    mpi->on_one_host = on_one_host;
    mpi->first_timeout = settings.timeout;
    w->state_ = mpi;
    /* The ranks may be on other hosts' cores, and MPI itself yields where cores are short. */
    w->spins_ = PTO_SPINS_;
    w->sleep_scale_ = 1;
    w->relays_ = ranks > PTO_MPI_DIRECT_RANKS_;
    w->one_thread_only_ = pto_mpi_needs_main_thread_();
    w->thread_ = pthread_self();
    w->transport_ = &transport;
    PTO_EACH_PEER_ (w, peer)
        pto_serve_peer_(w, peer);
    return w->failure_;
}

#endif
