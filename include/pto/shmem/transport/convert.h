/* Converts rows between dtypes that are known only at run time, as pto_tcvt does by default. */
#ifndef PTO_SHMEM_TRANSPORT_CONVERT_H_
#define PTO_SHMEM_TRANSPORT_CONVERT_H_

#include "../../ops/convert.h"

PTO_NOINLINE_ void pto_convert_arithmetic_(int to, int from, int mode, char *dst,
                                           ptrdiff_t dst_stride_bytes, const char *src,
                                           ptrdiff_t src_stride_bytes, ptrdiff_t rows,
                                           ptrdiff_t cols)
{
    const pto_cast_ cast = pto_make_cast_(to, from, mode, false);
    PTO_BY_KIND_OF_ARITHMETIC_CAST_(
        pto_convert_any_, to, from,
        (&cast, dst, dst_stride_bytes, src, src_stride_bytes, rows, cols));
}

enum { PTO_FP8_RUN_ = 256 };

/* fp8 goes through f32, as loops for all its pairs of dtypes would add half to the compile time of
 * a program. Rounding to odd on the way makes the two steps as good as one. */
PTO_INLINE_ void pto_convert_fp8_run_(int to, int from, char *dst, const char *src, ptrdiff_t count)
{
    float values[PTO_FP8_RUN_];
    char *wide = (char *)values;
#define PTO_FP8_STEP_(kind, a, b, out, in)                                                         \
    pto_convert_rows_##kind(pto_make_cast_(a, b, PTO_CAST_RINT, false), out, 0, in, 0, 1, count)
    if (from == pto_id_e4m3_)
        PTO_FP8_STEP_(widening_, pto_id_f32_, pto_id_e4m3_, wide, src);
    else if (from == pto_id_e5m2_)
        PTO_FP8_STEP_(widening_, pto_id_f32_, pto_id_e5m2_, wide, src);
    else
        pto_convert_arithmetic_(pto_id_f32_, from, PTO_CAST_ODD, wide, 0, src, 0, 1, count);
    if (to == pto_id_e4m3_)
        PTO_FP8_STEP_(narrowing_, pto_id_e4m3_, pto_id_f32_, dst, wide);
    else if (to == pto_id_e5m2_)
        PTO_FP8_STEP_(narrowing_, pto_id_e5m2_, pto_id_f32_, dst, wide);
    else
        pto_convert_arithmetic_(to, pto_id_f32_, PTO_CAST_NONE, dst, 0, wide, 0, 1, count);
#undef PTO_FP8_STEP_
}

/* Neither dtype may be a 4-bit pair. */
PTO_INLINE_ void pto_convert_plane_(int to, int from, char *dst, ptrdiff_t dst_stride_bytes,
                                    const char *src, ptrdiff_t src_stride_bytes, ptrdiff_t rows,
                                    ptrdiff_t cols)
{
    if (!PTO_IS_STORAGE_ID_(to) && !PTO_IS_STORAGE_ID_(from)) {
        pto_convert_arithmetic_(to, from, PTO_CAST_NONE, dst, dst_stride_bytes, src,
                                src_stride_bytes, rows, cols);
        return;
    }
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t col = 0; col < cols; col += PTO_FP8_RUN_)
            pto_convert_fp8_run_(to, from, dst + (row * dst_stride_bytes + col * pto_size_of_(to)),
                                 src + (row * src_stride_bytes + col * pto_size_of_(from)),
                                 (ptrdiff_t)pto_min_(PTO_FP8_RUN_, cols - col));
}

#endif
