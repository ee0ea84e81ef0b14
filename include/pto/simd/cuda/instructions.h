/* The PTX instructions that CUDA C++ has no plain way to write. */
#ifndef PTO_SIMD_CUDA_INSTRUCTIONS_H_
#define PTO_SIMD_CUDA_INSTRUCTIONS_H_

#include "../../core/dtype.h"

#define PTO_ALL_LANES_ 0xffffffffU

/* cp.async, and mma.sync in the shapes and dtypes used here, came with sm_80. */
#define PTO_HAS_SM80_ (__CUDA_ARCH__ >= 800)

PTO_INLINE_ uint32_t pto_shared_address_(const void *pointer)
{
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

/* The worker's number in its warp, read again. What is computed from this stays where it is, and is
 * not moved out of the caller's loop to take up registers. */
PTO_INLINE_ uint32_t pto_fresh_lane_(void)
{
    uint32_t lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane % 32;
}

/* The value of the lane whose number differs by this exclusive or. All of the warp takes part. */
template <class T> PTO_INLINE_ T pto_shuffle_xor_(T value, uint32_t distance)
{
    return (T)__shfl_xor_sync(PTO_ALL_LANES_, value, distance);
}

PTO_INLINE_ float pto_shuffle_xor_(float value, uint32_t distance)
{
    float other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;"
                 : "=f"(other)
                 : "f"(value), "r"(distance));
    return other;
}

/* For a lane that takes part, the mask of those that do and have its value. All of the warp calls.
 */
PTO_INLINE_ uint32_t pto_lanes_with_(bool takes_part, uint64_t value)
{
    const uint32_t taking_part = __ballot_sync(PTO_ALL_LANES_, takes_part);
#if __CUDA_ARCH__ >= 700
    return takes_part ? __match_any_sync(taking_part, value) : 0;
#else
    uint32_t equal = 0;
    for (int lane = 0; lane < 32; lane++)
        equal |= (uint32_t)(__shfl_sync(PTO_ALL_LANES_, value, lane) == value) << lane;
    return equal & taking_part;
#endif
}

/* 2^x, within 2 ULP. */
PTO_INLINE_ float pto_approximate_exp2_(float x)
{
    asm("ex2.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

/* Starts a copy of 16 bytes from global to shared memory. */
PTO_INLINE_ void pto_start_chunk_copy_(void *to, const void *from)
{
#if PTO_HAS_SM80_
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(pto_shared_address_(to)),
                 "l"(__cvta_generic_to_global(from))
                 : "memory");
#else
    *(uint4 *)to = *(const uint4 *)from;
#endif
}

/* Makes one group of the copies that this worker has started since the last group. */
PTO_INLINE_ void pto_commit_copies_(void)
{
#if PTO_HAS_SM80_
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* Waits until at most `unfinished` of this worker's groups are, the newest. The instruction takes
 * only a constant, and to wait for more is never wrong. */
template <int most = 7> PTO_INLINE_ void pto_wait_for_copies_(int64_t unfinished)
{
#if PTO_HAS_SM80_
    if (most > 0 && unfinished < most)
        pto_wait_for_copies_<(most > 0 ? most - 1 : 0)>(unfinished);
    else
        asm volatile("cp.async.wait_group %0;" ::"n"(most) : "memory");
#else
    (void)unfinished;
#endif
}

#if PTO_HAS_SM80_

/* Loads four 8 x 8 matrices of 16-bit elements. Lane 8k + r gives row r of matrix k, and lane l
 * gets elements 2 * (l % 4) and the next of each one's row l / 4, or if `transposed` its column. */
PTO_INLINE_ void pto_load_matrices_(uint32_t *m, const void *row, bool transposed)
{
#define PTO_LDMATRIX_(modifier)                                                                    \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0, %1, %2, %3}, [%4];"    \
                 : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])                                  \
                 : "r"(pto_shared_address_(row))                                                   \
                 : "memory")
    if (transposed)
        PTO_LDMATRIX_(".trans");
    else
        PTO_LDMATRIX_("");
#undef PTO_LDMATRIX_
}

/* Adds the product of 16 rows and 8 columns, each 32 bytes deep, to a warp's 16 x 8 sums. A lane's
 * are two neighbours at `upper`, and two at `lower` that are 8 rows below. */
#define PTO_MMA_(shape_and_types, constraint)                                                      \
    asm volatile("mma.sync.aligned." shape_and_types                                               \
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                \
                 : constraint(upper[0]), constraint(upper[1]), constraint(lower[0]),               \
                   constraint(lower[1])                                                            \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

PTO_INLINE_ void pto_mma_(int dtype, float *upper, float *lower, const uint32_t *a, uint32_t b0,
                          uint32_t b1)
{
    if (dtype == pto_id_f16_)
        PTO_MMA_("m16n8k16.row.col.f32.f16.f16.f32", "+f");
    else
        PTO_MMA_("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
}

/* `dtype` is that of a, i8 or u8. */
PTO_INLINE_ void pto_mma_(int dtype, uint32_t *upper, uint32_t *lower, const uint32_t *a,
                          uint32_t b0, uint32_t b1)
{
    if (dtype == pto_id_i8_)
        PTO_MMA_("m16n8k32.row.col.s32.s8.s8.s32", "+r");
    else
        PTO_MMA_("m16n8k32.row.col.s32.u8.s8.s32", "+r");
}

#endif

#endif
