/* Copies one row to several places. They take turns in short steps, which keeps more cache misses
 * under way than one copy after another does, and lets cached and streaming stores overlap. */
#ifndef PTO_MOE_FAN_OUT_H_
#define PTO_MOE_FAN_OUT_H_

#include "../shmem/system.h"

enum { PTO_FAN_WIDTH_ = 8, PTO_FAN_STEP_ = 256, PTO_FAN_AHEAD_ = 1024 };

typedef struct {
    const char *src, *next_src; /* the second is only prefetched */
    size_t bytes;
    bool misses; /* whether the cached places are unlikely to be in the cache yet */
    int count;
    char *dst[PTO_FAN_WIDTH_];
    bool streams[PTO_FAN_WIDTH_];
} pto_fan_;

PTO_INLINE_ void pto_prefetch_fan_step_(const char *first)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_FAN_STEP_; at += PTO_LINE_)
        __builtin_prefetch(first + at);
}

/* dst is the start of a cache line. */
PTO_INLINE_ void pto_copy_fan_step_(char *dst, const char *src, bool streams)
{
#if PTO_STREAMS_
    if (streams) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t at = 0; at < PTO_FAN_STEP_; at += PTO_LINE_BYTES_)
            pto_stream_line_(dst + at, src + at);
        return;
    }
#endif
    (void)streams;
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_FAN_STEP_; at += PTO_VEC_BYTES_)
        pto_store_vec_(dst + at, pto_load_vec_(src + at));
}

/* pto_finish_streaming_ must follow. Each place's steps start at its first whole line. */
PTO_NOINLINE_ void pto_fan_out_(const pto_fan_ *given)
{
    const pto_fan_ f = *given; /* which the stores cannot alias */
    const size_t body =
        f.bytes < PTO_LINE_ ? 0 : (f.bytes - PTO_LINE_) / PTO_FAN_STEP_ * PTO_FAN_STEP_;
    size_t heads[PTO_FAN_WIDTH_];
    for (int k = 0; k < f.count; k++) {
        heads[k] = body ? (0 - (uintptr_t)f.dst[k]) % PTO_LINE_ : 0;
        memcpy(f.dst[k], f.src, heads[k]);
    }
    for (size_t at = 0; at < body; at += PTO_FAN_STEP_) {
        pto_prefetch_fan_step_(f.next_src + at);
        for (int k = 0; k < f.count; k++) {
            char *dst = f.dst[k] + heads[k] + at;
            if (f.misses && !f.streams[k] && at + PTO_FAN_AHEAD_ < body)
                pto_prefetch_fan_step_(dst + PTO_FAN_AHEAD_);
            pto_copy_fan_step_(dst, f.src + heads[k] + at, f.streams[k]);
        }
    }
    for (int k = 0; k < f.count; k++) {
        const size_t done = heads[k] + body;
        pto_copy_streaming_(f.dst[k] + done, f.src + done, f.bytes - done, f.streams[k]);
    }
}

#endif
