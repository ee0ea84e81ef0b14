/* A world of processes on one host, in a named segment of shared memory.
 *
 * File locks on single bytes of the segment order the start and show who is alive, as the system
 * drops a process's locks when it dies. Byte 0 is the setup lock: only its holder may make, join
 * or unlink the segment. Byte 1 + r is the member lock, which rank r holds until it leaves. The
 * last rank to join unlinks the name. */
#ifndef PTO_SHMEM_TRANSPORT_PROCESSES_H_
#define PTO_SHMEM_TRANSPORT_PROCESSES_H_

#include "mapping.h"

#include <sys/mman.h>
#include <sys/stat.h>

/** pto_world_attach(&w, name, rank, ranks, heap_bytes): join the world called `name`, and wait for
 *  the other ranks. A name is 1 to 200 bytes, with no slash. After an error w is closed, and
 *  pto_world_error(&w) says why.
 */
#define pto_world_attach(w, name, rank, ranks, heap_bytes)                                         \
    pto_must_use_(pto_world_attach_(PTO_SITE_("pto_world_attach"), w, name, rank, ranks,           \
                                    PTO_SETTINGS_(heap_bytes)))

/* On Linux the locks belong to an open file, not to a process, so one process can hold two ranks.
 * Strict C hides the names of these numbers. */
#ifdef __linux__
#define PTO_QUERY_LOCK_ 36 /* F_OFD_GETLK */
#define PTO_SET_LOCK_ 37   /* F_OFD_SETLK */
#define PTO_MADV_DONTFORK_ 10
#ifndef MADV_DONTFORK
int madvise(void *, size_t, int);
#endif
#else
#define PTO_QUERY_LOCK_ F_GETLK
#define PTO_SET_LOCK_ F_SETLK
#endif

#define PTO_PEERS_PER_CHECK_ 8

PTO_INLINE_ struct flock pto_lock_of_bytes_(short type, int first, int count)
{
    struct flock lock;
    memset(&lock, 0, sizeof lock);
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    lock.l_start = first;
    lock.l_len = count;
    return lock;
}

/* `type` is F_WRLCK or F_UNLCK. False if someone else holds the lock. */
PTO_NOINLINE_ bool pto_set_file_lock_(int descriptor, short type, int byte)
{
    struct flock lock = pto_lock_of_bytes_(type, byte, 1);
    return fcntl(descriptor, PTO_SET_LOCK_, &lock) == 0;
}

/* Whether the member lock of any of `count` ranks is held. In doubt, it is. */
PTO_NOINLINE_ bool pto_any_is_alive_(const pto_world *w, int first_rank, int count)
{
    struct flock lock = pto_lock_of_bytes_(F_WRLCK, 1 + first_rank, count);
    return fcntl(w->segment_.descriptor, PTO_QUERY_LOCK_, &lock) != 0 || lock.l_type != F_UNLCK;
}

/* A forked child shares its parent's open files, and would keep the member lock held after the
 * parent has died. So on Linux the lock is taken on a second open file, which is kept open only by
 * a mapping that children do not inherit. If that does not hold it, the first file does. */
PTO_INLINE_ bool pto_take_member_lock_(pto_world *w, const char *path)
{
#ifdef __linux__
    const int second = shm_open(path, O_RDWR, 0);
    if (second >= 0) {
        void *page = mmap(NULL, 1, PROT_NONE, MAP_SHARED, second, 0);
        if (page != MAP_FAILED) { // NOLINT(performance-no-int-to-ptr)
            w->segment_.lock_page = page;
            madvise(page, 1, PTO_MADV_DONTFORK_);
            pto_set_file_lock_(second, F_WRLCK, 1 + w->rank_);
        }
        close(second);
    }
#endif
    (void)path;
    return pto_any_is_alive_(w, w->rank_, 1) ||
           pto_set_file_lock_(w->segment_.descriptor, F_WRLCK, 1 + w->rank_);
}

/* Each check takes the next few peers in turn. If all ranks checked all peers every time, the
 * system calls would starve those that have work to do. */
PTO_NOINLINE_ bool pto_poll_processes_(pto_world *w, bool check_liveness)
{
    pto_mapped_poll_(w, check_liveness);
    for (int k = 0; check_liveness && k < PTO_PEERS_PER_CHECK_ && k < w->ranks_; k++) {
        const int rank = (w->segment_.last_checked_rank + 1) % w->ranks_;
        w->segment_.last_checked_rank = rank;
        /* The state is read again because the rank may have closed its world meanwhile. */
        if (rank != w->rank_ && pto_member_state_(w, rank) == PTO_PRESENT_ &&
            !pto_any_is_alive_(w, rank, 1) && pto_member_state_(w, rank) == PTO_PRESENT_)
            pto_world_abort(w, PTO_PEER_DIED, "rank %d died, or exited without pto_world_close",
                            rank);
    }
    return false;
}

/* A forked child only drops its copy of the handle; its parent is still the rank. */
PTO_NOINLINE_ void pto_leave_processes_(pto_world *w)
{
    const bool is_member = getpid() == w->segment_.pid;
    if (is_member && w->region_)
        pto_leave_mapping_(w);
    if (is_member && w->segment_.lock_page)
        munmap(w->segment_.lock_page, 1);
    if (w->state_)
        munmap(w->state_,
               w->region_ ? pto_mapping_bytes_(w->settings_, w->ranks_) : PTO_HEADER_BYTES_);
    if (w->segment_.descriptor >= 0)
        close(w->segment_.descriptor);
}

PTO_NOINLINE_ pto_status pto_segment_error_(pto_world *w, const char *verb, const char *path,
                                            int error)
{
    const bool full = error == ENOSPC || error == ENOMEM || error == EFBIG;
    char needs[PTO_NEEDS_TEXT_BYTES_] = "";
    if (full)
        pto_describe_needs_(needs, w->settings_, w->ranks_, w->ranks_, w->ranks_);
    return pto_world_abort(w, full ? PTO_OVER_CAPACITY : PTO_SYSTEM_ERROR,
                           "cannot %s the shared memory /dev/shm%s, of %zu bytes: %s%s%s", verb,
                           path, pto_mapping_bytes_(w->settings_, w->ranks_), strerror(error),
                           full ? "; it is for " : "", needs);
}

/* One step of a wait at the start, or false if it has lasted `timeout`. Sleeps grow with the wait,
 * so that many waiting ranks do not starve the one that is reserving the segment. */
PTO_INLINE_ bool pto_sleep_during_setup_(double start, double timeout)
{
    const double waited = pto_seconds_() - start;
    if (!(waited < timeout))
        return false;
    pto_sleep_(waited < 0.16 ? 5e-5 + waited / 8 : 0.02);
    return true;
}

PTO_INLINE_ bool pto_take_setup_lock_(const pto_world *w, double start, double timeout)
{
    while (!pto_set_file_lock_(w->segment_.descriptor, F_WRLCK, 0))
        if (!pto_sleep_during_setup_(start, timeout))
            return false;
    return true;
}

PTO_INLINE_ bool pto_is_linked_(const pto_world *w)
{
    struct stat about;
    return fstat(w->segment_.descriptor, &about) == 0 && about.st_nlink > 0;
}

/* Opens the segment and takes its setup lock. If it was unlinked while this rank waited, the
 * name belongs to a new one, so this starts again. */
PTO_NOINLINE_ pto_status pto_open_segment_(pto_world *w, const char *path)
{
    const double start = pto_seconds_();
    for (;; close(w->segment_.descriptor)) {
        struct stat about;
        w->segment_.descriptor = shm_open(path, O_RDWR | O_CREAT, 0600);
        if (w->segment_.descriptor < 0 || fstat(w->segment_.descriptor, &about) != 0)
            return pto_segment_error_(w, "open", path, errno);
        if (about.st_uid != geteuid() || about.st_mode & 077)
            return pto_world_abort(w, PTO_SYSTEM_ERROR,
                                   "the shared memory /dev/shm%s is another user's, or open to "
                                   "others; remove it, or use another name",
                                   path);
        if (!pto_take_setup_lock_(w, start, w->settings_.timeout))
            return pto_world_abort(
                w, PTO_TIMED_OUT,
                "rank %d timed out after %g s waiting for a rank that is setting up /dev/shm%s",
                w->rank_, w->settings_.timeout, path);
        if (pto_is_linked_(w))
            return PTO_OK;
    }
}

PTO_INLINE_ char *pto_map_segment_(pto_world *w, const char *path, size_t bytes)
{
    void *mapping =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, w->segment_.descriptor, 0);
    if (mapping == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
        pto_segment_error_(w, "map", path, errno);
    return w->failure_ ? NULL : (char *)mapping;
}

/* A segment with no live member is new, or was left by a crash, so it is emptied. Its pages are
 * reserved now, as a full /dev/shm would otherwise be a SIGBUS later. */
PTO_INLINE_ pto_status pto_make_segment_(pto_world *w, const char *path)
{
    const size_t bytes = pto_mapping_bytes_(w->settings_, w->ranks_);
    int error = pto_ftruncate_(w->segment_.descriptor, 0) != 0 ? errno : EINTR;
    while (error == EINTR)
        error = pto_posix_fallocate_(w->segment_.descriptor, 0, (off_t)bytes);
    if (error)
        return pto_segment_error_(w, "reserve", path, error);
    pto_mapping_ *header = (pto_mapping_ *)(void *)pto_map_segment_(w, path, bytes);
    if (header) {
        header->format = PTO_MAPPING_FORMAT_;
        header->ranks = (uint64_t)w->ranks_;
        header->heap_bytes = w->settings_.heap_bytes;
        header->staging_bytes = w->settings_.staging_bytes;
        pto_enter_mapping_(w, (char *)header);
    }
    return w->failure_;
}

/* Maps only the header at first, as the rest has another size if the ranks disagree. */
PTO_INLINE_ pto_status pto_join_segment_(pto_world *w, const char *path)
{
    w->state_ = pto_map_segment_(w, path, PTO_HEADER_BYTES_);
    const pto_mapping_ *header = pto_mapping_of_(w);
    if (!header)
        return w->failure_;
    if (header->format != PTO_MAPPING_FORMAT_)
        return pto_world_abort(w, PTO_MISMATCH, "/dev/shm%s is in use by another version of pto",
                               path);
    if (header->ranks != (uint64_t)w->ranks_ || header->heap_bytes != w->settings_.heap_bytes ||
        header->staging_bytes != w->settings_.staging_bytes)
        pto_world_abort(w, PTO_MISMATCH,
                        "rank %d asks for %d ranks, a heap of %zu bytes and %zu of staging, but "
                        "the others for %d, %zu and %zu",
                        w->rank_, w->ranks_, w->settings_.heap_bytes, w->settings_.staging_bytes,
                        (int)header->ranks, (size_t)header->heap_bytes,
                        (size_t)header->staging_bytes);
    else if (pto_any_is_alive_(w, w->rank_, 1))
        pto_world_abort(w, PTO_MISMATCH, "two processes attach to /dev/shm%s as rank %d", path,
                        w->rank_);
    char *mapping =
        w->failure_ ? NULL : pto_map_segment_(w, path, pto_mapping_bytes_(w->settings_, w->ranks_));
    if (!mapping) {
        pto_write_failure_(w);
        return w->failure_;
    }
    munmap(w->state_, PTO_HEADER_BYTES_);
    pto_enter_mapping_(w, mapping);
    return PTO_OK;
}

/* The first other rank that has not attached, or the number of ranks if all have. */
PTO_INLINE_ int pto_first_absent_(const pto_world *w)
{
    int rank = 0;
    while (rank < w->ranks_ && (rank == w->rank_ || pto_member_state_(w, rank) != PTO_ABSENT_))
        rank++;
    return rank;
}

/* Makes or joins the segment, and releases the setup lock. The last rank unlinks the name before it
 * shows itself, so that no rank can go on to attach to the same segment again. */
PTO_NOINLINE_ pto_status pto_enter_segment_(pto_world *w, const char *path)
{
    const bool in_use = pto_any_is_alive_(w, 0, PTO_MAX_RANKS);
    if (!(in_use ? pto_join_segment_(w, path) : pto_make_segment_(w, path)) &&
        !pto_take_member_lock_(w, path))
        pto_segment_error_(w, "lock", path, errno);
    if (w->failure_ || pto_first_absent_(w) == w->ranks_)
        shm_unlink(path);
    if (!w->failure_)
        pto_set_member_state_(w, PTO_PRESENT_);
    pto_set_file_lock_(w->segment_.descriptor, F_UNLCK, 0);
    return w->failure_;
}

/* Waits for the other ranks. If they do not all come, it unlinks the name. */
PTO_NOINLINE_ void pto_await_members_(pto_world *w, const char *path)
{
    const double start = pto_seconds_();
    for (int late; !w->failure_ && (late = pto_first_absent_(w)) < w->ranks_;) {
        if (!pto_sleep_during_setup_(start, w->settings_.timeout))
            pto_abort_wait_(w, PTO_TIMED_OUT, late, "the others to attach");
        else if (pto_first_absent_(w) < w->ranks_)
            pto_progress_(w, pto_seconds_());
    }
    if (!w->failure_ || !pto_take_setup_lock_(w, pto_seconds_(), 1))
        return;
    if (pto_is_linked_(w))
        shm_unlink(path);
    pto_set_file_lock_(w->segment_.descriptor, F_UNLCK, 0);
}

PTO_INLINE_ bool pto_check_attach_(pto_site_ site, const pto_world *w, const char *name)
{
    PTO_REQUIRE_(site, w && name, "the world or the name is a null pointer");
    PTO_REQUIRE_(site, *name && strlen(name) <= 200 && !strchr(name, '/'),
                 "a name is 1 to 200 bytes, with no slash");
    return true;
}

PTO_NOINLINE_ pto_status pto_world_attach_(pto_site_ site, pto_world *w, const char *name, int rank,
                                           int ranks, pto_settings_ settings)
{
    static const pto_transport_ transport =
        PTO_MAPPED_TRANSPORT_(pto_poll_processes_, pto_leave_processes_);
    char path[208];
    if (w)
        memset(w, 0, sizeof *w);
    if (!pto_check_attach_(site, w, name) || !pto_check_settings_(site, rank, ranks, settings))
        return pto_bad_argument_(site, w);
    (void)snprintf(path, sizeof path, "/pto-%s", name);
    pto_start_world_(w, rank, ranks, ranks,
                     pto_share_staging_(settings, ranks, PTO_FULLY_STAGED_RANKS_));
    w->segment_.descriptor = -1;
    w->segment_.last_checked_rank = rank;
    w->segment_.pid = getpid();
    if (!w->failure_ && !pto_open_segment_(w, path) && !pto_enter_segment_(w, path)) {
        w->transport_ = &transport;
        pto_await_members_(w, path);
    }
    if (w->failure_) {
        pto_leave_processes_(w);
        pto_free_private_(w);
    }
    return w->failure_;
}

#endif
