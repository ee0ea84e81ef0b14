/* Pipes: rings of tiles between one producer and one consumer. */
#ifndef PTO_CORE_PIPE_H_
#define PTO_CORE_PIPE_H_

#include "operand.h"

/** A first-in, first-out queue of up to `slots` tiles, each of up to R x C elements. A static one,
 *  or one with `= {0}`, is empty; any other needs pto_pipe_init. */
#define PTO_PIPE(dt, R, C, slots)                                                                  \
    struct {                                                                                       \
        pto_pipe_end_ ends_[2];                                                                    \
        PTO_TILE_DYN(dt, R, C) slots_[PTO_EXTENT_(slots)];                                         \
        PTO_ASSERT_(PTO_IS_EXTENT_(slots),                                                         \
                    "PTO_PIPE: " #slots                                                            \
                    " is no number of slots; use a constant from 1 to 2^31 - 1");                  \
    }

/** Empty a pipe. No other thread may be using it. */
#define pto_pipe_init(pipe)                                                                        \
    do {                                                                                           \
        PTO_ASSERT_PIPE_("pto_pipe_init", pipe);                                                   \
        PTO_RUN_(pto_pipe_init_(PTO_SITE_("pto_pipe_init"), PTO_AS_POINTER_(pipe)->ends_));        \
    } while (0)

/* Lets PTO_AS_POINTER_ take a pipe. */
#ifdef __cplusplus
extern "C++" {
template <class T> PTO_INLINE_ T *pto_as_pointer_(T &pipe, decltype(&T::ends_) = nullptr)
{
    return &pipe;
}
}
#endif
#define PTO_ASSERT_PIPE_(op, pipe)                                                                 \
    PTO_ASSERT_(PTO_IS_POINTER_(pipe), op ": " #pipe " is not a pointer; pass the pipe as "        \
                                          "&" #pipe)

enum { PTO_PRODUCER_, PTO_CONSUMER_ };

/* Only its own thread writes an end, and each has a line of the cache to itself. A position counts
 * twice round the ring, so that a full ring differs from an empty one. */
typedef struct __attribute__((aligned(PTO_ALIGN))) {
    uint32_t position;
    uint32_t lent; /* whether a view has the slot at that position */
} pto_pipe_end_;

PTO_INLINE_ bool pto_pipe_init_(pto_site_ site, PTO_LOCAL pto_pipe_end_ *ends)
{
    const bool ok = pto_check_shared_(site, ends);
    for (int k = 0; ok && pto_worker() == 0 && k < 2; k++)
        ends[k].position = ends[k].lent = 0;
    pto_sync();
    return ok;
}

#endif
