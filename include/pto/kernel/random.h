/* Philox4x32, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (SC11). It turns a
 * counter of four words into a block of four random ones. */
#ifndef PTO_KERNEL_RANDOM_H_
#define PTO_KERNEL_RANDOM_H_

#include "../simd/resize.h"
#include "index/bytes.h"

typedef struct {
    uint64_t low, high; /* of the first counter */
    uint32_t key[2];
    int rounds;
} pto_philox_;

/* A block for each lane. A word is the low half of its 64-bit lane, where the multiplication reads
 * it, and the high half is ignored. */
typedef struct {
    pto_reg_u64_ word[4];
} pto_philox_blocks_;

/* The 64-bit products of b and the lanes' low halves. */
PTO_INLINE_ pto_reg_u64_ pto_widening_mul_(pto_reg_u64_ a, uint32_t b)
{
#ifdef PTO_NATIVE_WIDENING_MUL_
    PTO_NATIVE_WIDENING_MUL_(a, pto_splat_u64_(b));
    return a;
#else
    return (a & 0xffffffffU) * pto_splat_u64_(b);
#endif
}

PTO_INLINE_ void pto_philox_round_(pto_philox_blocks_ *x, pto_reg_u64_ key0, pto_reg_u64_ key1)
{
    const pto_reg_u64_ first = pto_widening_mul_(x->word[0], 0xd2511f53U),
                       second = pto_widening_mul_(x->word[2], 0xcd9e8d57U);
    x->word[0] = second >> 32 ^ (x->word[1] ^ key0);
    x->word[1] = second;
    x->word[2] = first >> 32 ^ (x->word[3] ^ key1);
    x->word[3] = first;
}

PTO_INLINE_ pto_reg_u64_ pto_round_key_(const pto_philox_ *philox, int which, int round)
{
    return pto_splat_u64_(philox->key[which] +
                          (uint32_t)round * (which ? 0xbb67ae85U : 0x9e3779b9U));
}

/* The counter of a block, in every lane. */
PTO_INLINE_ pto_philox_blocks_ pto_philox_counter_(const pto_philox_ *philox, int64_t block)
{
    const uint64_t low = philox->low + (uint64_t)block, high = philox->high + (low < philox->low);
    const pto_philox_blocks_ x = {{pto_splat_u64_(low), pto_splat_u64_(low >> 32),
                                   pto_splat_u64_(high), pto_splat_u64_(high >> 32)}};
    return x;
}

PTO_WARNINGS_OFF_

#if PTO_ONE_LANE_

/* Each worker takes whole blocks, which may straddle rows. */
PTO_NOINLINE_ON_CPU_ void pto_fill_random_(const pto_operand_ *dst, const pto_philox_ *philox)
{
    for (int64_t block = pto_worker(); 4 * block < dst->rows * dst->cols; block += pto_workers()) {
        pto_philox_blocks_ x = pto_philox_counter_(philox, block);
        for (int round = 0; round < philox->rounds; round++)
            pto_philox_round_(&x, pto_round_key_(philox, 0, round),
                              pto_round_key_(philox, 1, round));
        ptrdiff_t row = (ptrdiff_t)(4 * block / dst->cols),
                  col = (ptrdiff_t)(4 * block % dst->cols);
        for (int k = 0; k < 4 && row < dst->rows; k++) {
            pto_store_u32_(pto_address_(dst, row, col), (uint32_t)x.word[k], 1);
            col = col + 1 < dst->cols ? col + 1 : 0;
            row += col == 0;
        }
    }
}

#else

/* A batch is several registers of blocks, which hide one another's latency. */
enum { PTO_PHILOX_CHAINS_ = 4, PTO_PHILOX_BATCH_ = PTO_PHILOX_CHAINS_ * pto_lanes_u64_ };

/* Lane 2k holds block k, and lane 2k + 1 the block half a register later, so that no shuffle
 * crosses 16 bytes. */
PTO_INLINE_ void pto_store_philox_blocks_(char *dst, const pto_philox_blocks_ *x)
{
    const pto_reg_u32_ front = pto_unzip_fast_32_(0, PTO_LOW_PART_IS_ODD_, (pto_reg_u32_)x->word[0],
                                                  (pto_reg_u32_)x->word[1]),
                       back = pto_unzip_fast_32_(0, PTO_LOW_PART_IS_ODD_, (pto_reg_u32_)x->word[2],
                                                 (pto_reg_u32_)x->word[3]);
    pto_store_vec_(dst, (pto_vec_)pto_unzip_fast_32_(0, false, front, back));
    pto_store_vec_(dst + PTO_VEC_BYTES_, (pto_vec_)pto_unzip_fast_32_(0, true, front, back));
}

/* The counters may differ only in their first word, which takes part of the first rounds out of the
 * loop. */
PTO_INLINE_ void pto_philox_batches_(int rounds, char *dst, const pto_philox_ *philox,
                                     int64_t block, int64_t batches)
{
    const pto_reg_u64_ offsets = {PTO_EACH_LANE_(64, PTO_ZIP_LOW_, pto_lanes_u64_ / 2)};
    pto_philox_blocks_ counter = pto_philox_counter_(philox, block);
    pto_reg_u64_ keys[10][2];
    counter.word[0] += offsets;
    PTO_UNROLL_ALL_
    for (int k = 0; k < 2 * 10; k++)
        keys[k / 2][k % 2] = pto_round_key_(philox, k % 2, k / 2);
    for (; batches > 0; batches--) {
        pto_philox_blocks_ x[PTO_PHILOX_CHAINS_];
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_PHILOX_CHAINS_; k++, counter.word[0] += (uint64_t)pto_lanes_u64_)
            x[k] = counter;
        PTO_UNROLL_ALL_
        for (int round = 0; round < 10; round++) {
            PTO_UNROLL_ALL_
            for (int k = 0; k < PTO_PHILOX_CHAINS_; k++)
                if (round < rounds)
                    pto_philox_round_(&x[k], keys[round][0], keys[round][1]);
        }
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_PHILOX_CHAINS_; k++, dst += (ptrdiff_t)2 * PTO_VEC_BYTES_)
            pto_store_philox_blocks_(dst, &x[k]);
    }
}

/* Writes `count` words of the stream, from word `first`. A part of a batch goes through a buffer.
 */
PTO_NOINLINE_ void pto_random_run_(char *dst, const pto_philox_ *philox, int64_t first,
                                   int64_t count)
{
    char buffer[16 * PTO_PHILOX_BATCH_];
    while (count > 0) {
        const int64_t block = first / 4, skipped = first % 4;
        const int64_t before_carry = (int64_t)(uint32_t) ~(philox->low + (uint64_t)block) + 1;
        const int64_t batches = skipped ? 0 : pto_min_(count / 4, before_carry) / PTO_PHILOX_BATCH_;
        int64_t done = batches * 4 * PTO_PHILOX_BATCH_;
        if (philox->rounds == 7)
            pto_philox_batches_(7, batches ? dst : buffer, philox, block, batches ? batches : 1);
        else
            pto_philox_batches_(10, batches ? dst : buffer, philox, block, batches ? batches : 1);
        if (!batches) {
            done = pto_min_(count, 4 * pto_min_(PTO_PHILOX_BATCH_, before_carry) - skipped);
            pto_copy_run_(dst, buffer + 4 * skipped, 4 * done);
        }
        dst += 4 * done;
        first += done;
        count -= done;
    }
}

PTO_INLINE_ void pto_fill_random_(const pto_operand_ *dst, const pto_philox_ *philox)
{
    const bool flat = dst->row_stride_bytes == 4 * dst->cols;
    for (ptrdiff_t row = 0; !pto_is_empty_(dst) && row < (flat ? 1 : dst->rows); row++)
        pto_random_run_(pto_address_(dst, row, 0), philox, row * dst->cols,
                        dst->cols * (flat ? dst->rows : 1));
}

#endif

PTO_WARNINGS_ON_

#endif
