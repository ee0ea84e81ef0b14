/* Pipes, in one thread and between two. The ThreadSanitizer build runs this too. */
#define _POSIX_C_SOURCE 200809L
#include "../support/catch.h"

#include <pthread.h>
#include <pto/talloc.h>
#include <pto/texpands.h>
#include <pto/tfree.h>
#include <pto/tpop.h>
#include <pto/tpush.h>
#include <sched.h>

/* cr_assert would quote the expanded ops, at more length than a string may have. */
#define HOLDS(condition)                                                                           \
    do {                                                                                           \
        const bool holds = condition;                                                              \
        cr_assert(holds);                                                                          \
    } while (0)

typedef PTO_PIPE(i32, 3, 20, 3) ring;
typedef PTO_TILE_DYN(i32, 3, 20) message;
typedef PTO_VIEW(i32, 4, 24) writer;
typedef PTO_CONST_VIEW(i32, 3, 20) reader;

/* Message n has a region and elements that depend on n. Odd ones are written in their slot. */
static bool send(ring *pipe, int n)
{
    message copy;
    writer slot;
    if (n % 2 && !pto_talloc(pipe, &slot))
        return false;
    if (n % 2)
        pto_set_valid(&slot, n % 4, n % 21);
    else
        pto_set_valid(&copy, n % 4, n % 21);
    for (int r = 0; r < n % 4; r++)
        for (int c = 0; c < n % 21; c++)
            *(n % 2 ? &PTO_AT(&slot, r, c) : &PTO_AT(&copy, r, c)) = n * 64 + r * 20 + c;
    return n % 2 ? pto_tpush(pipe, &slot) : pto_tpush(pipe, &copy);
}

#define IS_MESSAGE(right, t, n)                                                                    \
    right = pto_valid_rows(t) == (n) % 4 && pto_valid_cols(t) == (n) % 21;                         \
    for (int k = 0; right && k < (n) % 4 * ((n) % 21); k++)                                        \
    right =                                                                                        \
        PTO_AT(t, k / ((n) % 21), k % ((n) % 21)) == (n)*64 + k / ((n) % 21) * 20 + k % ((n) % 21)

/* Two of each five are read in their slot. */
static bool receive(ring *pipe, int n)
{
    message copy;
    reader slot;
    bool right = false;
    if (!(n % 5 < 2 ? pto_tpop(pipe, &slot) : pto_tpop(pipe, &copy)))
        return false;
    if (n % 5 < 2) {
        IS_MESSAGE(right, &slot, n);
        pto_tfree(pipe, &slot);
    } else {
        IS_MESSAGE(right, &copy, n);
    }
    if (!right)
        cr_assert(false, "message %d is wrong", n);
    return true;
}

Test(pipe, keeps_the_order_and_reports_full_and_empty)
{
    ring pipe;
    memset(&pipe, 0x5a, sizeof pipe);
    pto_pipe_init(&pipe);
    for (int sent = 0, received = 0, turn = 0; turn < 300; turn++) {
        const bool sends = turn * turn % 17 < 9, can = sent - received != (sends ? 3 : 0);
        cr_assert((sends ? send(&pipe, sent) : receive(&pipe, received)) == can, "turn %d", turn);
        *(sends ? &sent : &received) += can;
    }
    cr_assert(failures == 0);
}

enum { MESSAGES = 20000 };

static void *produce(void *pipe)
{
    for (int n = 0; n < MESSAGES; n++)
        while (!send(pipe, n))
            sched_yield();
    return NULL;
}

Test(pipe, carries_tiles_between_two_threads)
{
    static ring pipe;
    pthread_t producer;
    cr_assert(pthread_create(&producer, NULL, produce, &pipe) == 0);
    for (int n = 0; n < MESSAGES; n++)
        while (!receive(&pipe, n))
            sched_yield();
    cr_assert(pthread_join(producer, NULL) == 0 && !receive(&pipe, 0) && failures == 0);
}

Test(pipe, of_one_slot_changes_layouts_and_evaluates_each_argument_once)
{
    PTO_PIPE(e5m2, 2, 3, 1) pipe = {0};
    const PTO_TILE_EX(e5m2, 2, 3, PTO_COL_MAJOR | PTO_LEFT)
        in = {{{{1}, {4}}, {{2}, {5}}, {{3}, {6}}}};
    PTO_TILE(e5m2, 2, 3) out;
    int evaluations = 0;
    HOLDS(pto_tpush((evaluations++, &pipe), (evaluations++, &in)) && !pto_tpush(&pipe, &in));
    HOLDS(pto_tpop((evaluations++, &pipe), (evaluations++, &out)) && !pto_tpop(&pipe, &out));
    cr_assert(evaluations == 4 && memcmp(out.data, "\1\2\3\4\5\6", 6) == 0);
}

Test(pipe, refuses_mistakes_and_loses_nothing)
{
    static ring pipe, other;
    static PTO_TILE_DYN(i32, 4, 20) tall;
    PTO_TILE(i32, 1, 1) one = {{{9}}};
    writer slot, stranger;
    pto_texpands(&tall, 1, 4, 20);
    EXPECT_REFUSED(pipe, "pto_tpush: the region 4x20 does not fit", (void)pto_tpush(&pipe, &tall));
    HOLDS(pto_talloc(&pipe, &slot) && pto_talloc(&other, &stranger));
    HOLDS(pto_valid_rows(&slot) == 3 && pto_valid_cols(&slot) == 20 && !pto_tpop(&pipe, &one));
    EXPECT_REFUSED(pipe, "the next slot is reserved", (void)pto_tpush(&pipe, &one));
    pto_texpands(&slot, 5);
    HOLDS(pto_tpush(&pipe, &slot));
    EXPECT_REFUSED(pipe, "a view is not bound", pto_texpands(&slot, 6));
    EXPECT_REFUSED(pipe, "pto_tpop: the result is 3x20", (void)pto_tpop(&pipe, &one));
    EXPECT_REFUSED(pipe, "does not have a slot of this pipe", pto_tfree(&pipe, &stranger));
    HOLDS(pto_tpop(&pipe, &slot) && PTO_AT(&slot, 2, 19) == 5 && one.data[0][0] == 9);
    EXPECT_REFUSED(pipe, "release it with pto_tfree", (void)pto_tpop(&pipe, &tall));
    EXPECT_REFUSED(pipe, "does not have a slot of this pipe", pto_tfree(&pipe, &stranger));
    pto_tfree(&pipe, &slot);
    EXPECT_REFUSED(pipe, "pto_tfree: a view is not bound", pto_tfree(&pipe, &slot));
    memset(&pipe, 0x5a, sizeof pipe);
    EXPECT_REFUSED(pipe, "call pto_pipe_init", (void)pto_tpush(&pipe, &one));
}
