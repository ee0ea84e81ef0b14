/* A world of processes on one host, in a named segment of shared memory.
 *
 * Each member holds a lock on a byte of the segment, which the system drops if it dies. Byte 0 is
 * the door: only its holder makes, joins or unlinks the segment. The last rank in unlinks it. */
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

/* Linux's locks of an open file, which also tell two ranks in one process apart. */
#ifdef __linux__
#define PTO_QUERY_LOCK_ 36
#define PTO_SET_LOCK_ 37
#else
#define PTO_QUERY_LOCK_ F_GETLK
#define PTO_SET_LOCK_ F_SETLK
#endif

/* For a query, whether another holds any of the bytes. Otherwise, whether it worked. */
PTO_NOINLINE_ bool pto_file_lock_(const pto_world *w, int command, short type, int first, int count)
{
    struct flock lock;
    memset(&lock, 0, sizeof lock);
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    lock.l_start = first;
    lock.l_len = count;
    const bool worked = fcntl(w->descriptor_, command, &lock) == 0;
    return command == PTO_QUERY_LOCK_ ? !worked || lock.l_type != F_UNLCK : worked;
}

PTO_NOINLINE_ bool pto_poll_processes_(pto_world *w, bool check_liveness)
{
    pto_mapped_poll_(w, check_liveness);
    for (int rank = 0; check_liveness && rank < w->ranks_;
         rank++) /* it may leave between the two looks */
        if (rank != w->rank_ && pto_member_state_(w, rank) == PTO_PRESENT_ &&
            !pto_file_lock_(w, PTO_QUERY_LOCK_, F_WRLCK, 1 + rank, 1) &&
            pto_member_state_(w, rank) == PTO_PRESENT_)
            pto_world_abort(w, PTO_PEER_DIED, "rank %d died, or exited without pto_world_close",
                            rank);
    return false;
}

PTO_NOINLINE_ void pto_leave_processes_(pto_world *w)
{
    if (w->region_)
        pto_set_member_state_(w, PTO_LEFT_);
    if (w->state_)
        munmap(w->state_,
               w->region_ ? pto_mapping_bytes_(w->settings_, w->ranks_) : PTO_HEADER_BYTES_);
    if (w->descriptor_ >= 0)
        close(w->descriptor_);
}

PTO_NOINLINE_ pto_status pto_segment_error_(pto_world *w, const char *verb, const char *path,
                                            int error)
{
    const bool full = error == ENOSPC || error == ENOMEM || error == EFBIG;
    return pto_world_abort(w, full ? PTO_OVER_CAPACITY : PTO_SYSTEM_ERROR,
                           "cannot %s the shared memory /dev/shm%s, of %zu bytes: %s", verb, path,
                           pto_mapping_bytes_(w->settings_, w->ranks_), strerror(error));
}

/* False if the deadline passes. */
PTO_INLINE_ bool pto_take_setup_lock_(const pto_world *w, double deadline)
{
    while (!pto_file_lock_(w, PTO_SET_LOCK_, F_WRLCK, 0, 1)) {
        if (!(pto_seconds_() < deadline))
            return false;
        pto_sleep_(1e-4);
    }
    return true;
}

PTO_INLINE_ bool pto_is_linked_(const pto_world *w)
{
    struct stat about;
    return fstat(w->descriptor_, &about) == 0 && about.st_nlink > 0;
}

/* Opens the segment that has the name now, and takes its door. */
PTO_NOINLINE_ pto_status pto_open_segment_(pto_world *w, const char *path)
{
    const double deadline = pto_seconds_() + w->settings_.timeout;
    for (;; close(w->descriptor_)) {
        struct stat about;
        w->descriptor_ = shm_open(path, O_RDWR | O_CREAT, 0600);
        if (w->descriptor_ < 0 || fstat(w->descriptor_, &about) != 0)
            return pto_segment_error_(w, "open", path, errno);
        if (about.st_uid != geteuid() || about.st_mode & 077)
            return pto_world_abort(w, PTO_SYSTEM_ERROR,
                                   "the shared memory /dev/shm%s is another user's, or open to "
                                   "others; remove it, or use another name",
                                   path);
        if (!pto_take_setup_lock_(w, deadline))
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
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, w->descriptor_, 0);
    if (mapping == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
        pto_segment_error_(w, "map", path, errno);
    return w->failure_ ? NULL : (char *)mapping;
}

/* With no live member the segment is new, or a crashed run's. Its pages are reserved, or a full
 * /dev/shm would be a SIGBUS later. */
PTO_INLINE_ pto_status pto_make_segment_(pto_world *w, const char *path)
{
    const size_t bytes = pto_mapping_bytes_(w->settings_, w->ranks_);
    int error = ftruncate(w->descriptor_, 0) != 0 ? errno : EINTR;
    while (error == EINTR)
        error = posix_fallocate(w->descriptor_, 0, (off_t)bytes);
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
    else if (pto_file_lock_(w, PTO_QUERY_LOCK_, F_WRLCK, 1 + w->rank_, 1))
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

PTO_INLINE_ int pto_first_absent_(const pto_world *w)
{
    int rank = 0;
    while (rank < w->ranks_ && pto_member_state_(w, rank) != PTO_ABSENT_)
        rank++;
    return rank;
}

/* The caller holds the door, and this gives it up. */
PTO_NOINLINE_ pto_status pto_enter_segment_(pto_world *w, const char *path)
{
    const bool in_use = pto_file_lock_(w, PTO_QUERY_LOCK_, F_WRLCK, 1, PTO_MAX_RANKS);
    if (!(in_use ? pto_join_segment_(w, path) : pto_make_segment_(w, path)) &&
        !pto_file_lock_(w, PTO_SET_LOCK_, F_WRLCK, 1 + w->rank_, 1))
        pto_segment_error_(w, "lock", path, errno);
    if (!w->failure_)
        pto_set_member_state_(w, PTO_PRESENT_);
    if (w->failure_ || pto_first_absent_(w) == w->ranks_)
        shm_unlink(path);
    pto_file_lock_(w, PTO_SET_LOCK_, F_UNLCK, 0, 1);
    return w->failure_;
}

PTO_NOINLINE_ void pto_await_members_(pto_world *w, const char *path)
{
    pto_waiter_ waiter = pto_wait_for_(w->rank_);
    while (pto_first_absent_(w) < w->ranks_ && !w->failure_) {
        const int late = pto_first_absent_(w);
        const pto_status status = pto_back_off_(w, &waiter);
        if (status)
            pto_abort_wait_(w, status, late, "the others to attach");
    }
    /* The door also keeps this rank until the last one in has unlinked the name. */
    if (pto_take_setup_lock_(w, pto_seconds_() + 1) && pto_is_linked_(w))
        shm_unlink(path);
    pto_file_lock_(w, PTO_SET_LOCK_, F_UNLCK, 0, 1);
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
    pto_start_world_(w, rank, ranks, settings);
    w->descriptor_ = -1;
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
