/* A world of threads in one process. */
#ifndef PTO_SHMEM_TRANSPORT_THREADS_H_
#define PTO_SHMEM_TRANSPORT_THREADS_H_

#include "../channel.h"
#include "mapping.h"

/** pto_world_run(ranks, heap_bytes, fn, arg): call `pto_status fn(pto_world *, void *arg)` once per
 *  rank, rank 0 on this thread. A rank that returns an error ends the world. The result is the
 *  first error, and pto_world_error(NULL) its message.
 */
#define pto_world_run(ranks, heap_bytes, fn, ...)                                                  \
    pto_must_use_(pto_world_run_(PTO_SITE_("pto_world_run"), ranks, PTO_SETTINGS_(heap_bytes), fn, \
                                 __VA_ARGS__))

#define PTO_THREAD_STACK_BYTES_ ((size_t)8 << 20)

typedef pto_status pto_rank_function_(pto_world *, void *);

typedef struct {
    pto_world world;
    pto_rank_function_ *function;
    void *argument;
    pthread_t thread;
} __attribute__((aligned(PTO_LINE_))) pto_thread_;

PTO_NOINLINE_ void pto_call_rank_function_(pto_thread_ *self)
{
    pto_world *w = &self->world;
    const pto_status status = self->function(w, self->argument);
    if (status && w->transport_)
        pto_world_abort(w, status, "rank %d returned \"%s\"%s%s", w->rank_, pto_status_text(status),
                        *w->error_ ? ": " : "", w->error_);
}

PTO_NOINLINE_ void pto_end_thread_(void *self)
{
    pto_leave_mapping_(&((pto_thread_ *)self)->world);
}

/* The cleanup handler also marks a rank as gone if its thread exits or is cancelled. */
PTO_NOINLINE_ void *pto_run_rank_(void *self)
{
    pthread_cleanup_push(pto_end_thread_, self);
    pto_call_rank_function_((pto_thread_ *)self);
    pthread_cleanup_pop(1);
    return NULL;
}

/* Tiles live on the stack, and some C libraries give a thread as little as 128 KiB. A default that
 * is larger than ours is kept. Returns an error number. */
PTO_INLINE_ int pto_start_thread_(pto_thread_ *thread)
{
    pthread_attr_t attributes;
    size_t bytes = 0;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    if (pthread_attr_getstacksize(&attributes, &bytes) != 0 || bytes < PTO_THREAD_STACK_BYTES_)
        error = pthread_attr_setstacksize(&attributes, PTO_THREAD_STACK_BYTES_);
    if (!error)
        error = pthread_create(&thread->thread, &attributes, pto_run_rank_, thread);
    pthread_attr_destroy(&attributes);
    return error;
}

PTO_INLINE_ void pto_run_threads_(pto_thread_ *threads, int ranks)
{
    int started = 1, error = 0;
    for (; started < ranks && !error; started += !error)
        error = pto_start_thread_(&threads[started]);
    if (error)
        pto_world_abort(&threads->world, PTO_SYSTEM_ERROR,
                        "the thread of rank %d did not start: %s%s", started, strerror(error),
                        error == EAGAIN ? "; there are too many threads, or no room for a stack"
                                        : "");
    else
        pto_run_rank_(threads);
    while (--started > 0)
        pthread_join(threads[started].thread, NULL);
}

/* A rank that only sends does not wait, so it cannot notice that the receiver disagrees. Its
 * message is then still unread when all the ranks have returned. */
PTO_INLINE_ void pto_find_unread_message_(pto_thread_ *threads, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        pto_world *w = &threads[rank].world;
        PTO_EACH_PEER_ (w, peer)
            if (threads[peer].world.channels_[rank].sent != w->channels_[peer].received) {
                pto_abort_skipped_call_(w, rank, peer,
                                        &pto_slot_(w, peer, w->channels_[peer].received)->call);
                return;
            }
    }
}

PTO_NOINLINE_ pto_status pto_run_in_(char *mapping, pto_thread_ *threads, int ranks,
                                     pto_settings_ settings)
{
    static const pto_transport_ transport =
        PTO_MAPPED_TRANSPORT_(pto_mapped_poll_, pto_leave_mapping_);
    const pto_mapping_ *header = (const pto_mapping_ *)(void *)mapping;
    pto_status status = PTO_OK;
    int made = 0;
    for (; made < ranks && !status; made++) {
        pto_world *w = &threads[made].world;
        status = pto_start_world_(w, made, ranks, ranks, settings);
        memcpy(pto_run_error_, w->error_, sizeof w->error_);
        pto_enter_mapping_(w, mapping);
        w->transport_ = &transport;
    }
    if (!status) {
        pto_run_threads_(threads, ranks);
        if (!header->failure)
            pto_find_unread_message_(threads, ranks);
        status = (pto_status)header->failure;
        memcpy(pto_run_error_, header->message, sizeof header->message);
    }
    while (made-- > 0)
        pto_free_private_(&threads[made].world);
    return status;
}

PTO_INLINE_ bool pto_check_run_(pto_site_ site, int ranks, pto_settings_ settings,
                                pto_rank_function_ *function)
{
    PTO_REQUIRE_(site, function, "the function is a null pointer");
    return pto_check_settings_(site, 0, ranks, settings);
}

PTO_NOINLINE_ pto_status pto_world_run_(pto_site_ site, int ranks, pto_settings_ settings,
                                        pto_rank_function_ *function, void *argument)
{
    void *block = NULL;
    char needs[PTO_NEEDS_TEXT_BYTES_];
    (void)snprintf(pto_run_error_, sizeof pto_run_error_, "pto_world_run was given a bad argument");
    if (!pto_check_run_(site, ranks, settings, function))
        return PTO_BAD_ARGUMENT;
    settings = pto_share_staging_(settings, ranks, PTO_FULLY_STAGED_RANKS_);
    pto_describe_needs_(needs, settings, ranks, ranks, ranks);
    (void)snprintf(pto_run_error_, sizeof pto_run_error_, "there is no memory for %s", needs);
    if (!pto_fits_address_space_(settings, ranks, ranks))
        return PTO_OVER_CAPACITY;
    char *mapping = pto_zeroed_pages_(pto_mapping_bytes_(settings, ranks), &block);
    pto_thread_ *threads = (pto_thread_ *)aligned_alloc(PTO_LINE_, (size_t)ranks * sizeof *threads);
    for (int rank = 0; threads && rank < ranks; rank++) {
        threads[rank].function = function;
        threads[rank].argument = argument;
    }
    const pto_status status =
        mapping && threads ? pto_run_in_(mapping, threads, ranks, settings) : PTO_OVER_CAPACITY;
    free(threads);
    free(block);
    return status;
}

#endif
