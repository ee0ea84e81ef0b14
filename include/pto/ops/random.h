/* pto_trandom: its checks and dispatch. */
#ifndef PTO_OPS_RANDOM_H_
#define PTO_OPS_RANDOM_H_

#include "../kernel/random.h"
#include "indices.h"

/* A pointer does not tell its length, but an array does. */
#define PTO_ASSERT_WORDS_(op, what, words, count)                                                  \
    PTO_ASSERT_((int)PTO_DTYPE_AT_(PTO_PRIVATE_, words) == pto_id_u32_ &&                          \
                    (!PTO_IS_ARRAY_(words) || sizeof(__typeof__(words)) / 4 >= (count)),           \
                op ": " #words " is no " what "; pass an array of " #count " uint32_t")

#define PTO_TRANDOM_(op, given, dst, key, counter, rounds, rows, cols, ...)                        \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_(PTO_HOLDS_32_BITS_(dst),                                                       \
                    op ": " #dst " cannot take random words; declare it i32 or u32");              \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_WORDS_(op, "key", key, 2);                                                      \
        PTO_ASSERT_WORDS_(op, "counter", counter, 4);                                              \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "number of rounds", rounds);                              \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_RUN_(pto_trandom_(PTO_SITE_(op), PTO_OPERAND_(dst), (const uint32_t *)(key),           \
                              (const uint32_t *)(counter), (int64_t)(rounds), (given) > 0,         \
                              (int64_t)(rows), (int64_t)(cols)));                                  \
    } while (0)

PTO_INLINE_ bool pto_check_philox_(pto_site_ site, const uint32_t *key, const uint32_t *counter,
                                   int64_t rounds)
{
    PTO_REQUIRE_(site, key && counter, "the key or the counter is a null pointer");
    PTO_REQUIRE_(site, rounds == 7 || rounds == 10, "Philox has 7 or 10 rounds, not %ld", rounds);
    return true;
}

PTO_INLINE_ bool pto_trandom_(pto_site_ site, pto_operand_ dst, const uint32_t *key,
                              const uint32_t *counter, int64_t rounds, bool given, int64_t rows,
                              int64_t cols)
{
    const bool ok = pto_check_philox_(site, key, counter, rounds) &&
                    pto_prepare_dst_extents_(site, &dst, given, rows, cols);
    if (ok) {
        const pto_philox_ philox = {counter[0] | (uint64_t)counter[1] << 32,
                                    counter[2] | (uint64_t)counter[3] << 32,
                                    {key[0], key[1]},
                                    (int)rounds};
        pto_fill_random_(&dst, &philox);
    }
    return pto_finish_(&dst, ok);
}

#endif
