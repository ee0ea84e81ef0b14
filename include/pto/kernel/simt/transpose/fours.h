/* Transposes 32-bit elements in shared memory, in squares of 4 x 4 that go through registers.
 *
 * Accesses of 16 bytes are served eight workers at a time. Eight workers take a wrapped diagonal of
 * a patch of 8 x 8 squares, so that their reads, and their writes, are all in different banks.
 */
#ifndef PTO_KERNEL_SIMT_TRANSPOSE_FOURS_H_
#define PTO_KERNEL_SIMT_TRANSPOSE_FOURS_H_

#include "../../../core/compiler.h"

/* The addresses and strides are multiples of 16 bytes, and the extents of 4. */
PTO_INLINE_ void pto_transpose_by_fours_(PTO_LOCAL char *dst, int dst_stride_bytes,
                                         PTO_LOCAL const char *src, int src_stride_bytes,
                                         uint32_t rows, uint32_t cols)
{
    const uint32_t across = (cols + 31) / 32, squares = (rows + 31) / 32 * across * 64;
    PTO_NO_UNROLL_
    for (uint32_t k = (uint32_t)pto_worker(); k < squares; k += (uint32_t)pto_workers()) {
        const int top = (int)(k / 64 / across * 32 + k % 8 * 4);
        const int left = (int)(k / 64 % across * 32 + (k + k / 8) % 8 * 4);
        if (top >= (int)rows || left >= (int)cols)
            continue;
        uint4 in[4];
        PTO_UNROLL_ALL_
        for (int r = 0; r < 4; r++)
            in[r] = *(PTO_LOCAL const uint4 *)(src + ((top + r) * src_stride_bytes + 4 * left));
        const uint4 out[4] = {{in[0].x, in[1].x, in[2].x, in[3].x},
                              {in[0].y, in[1].y, in[2].y, in[3].y},
                              {in[0].z, in[1].z, in[2].z, in[3].z},
                              {in[0].w, in[1].w, in[2].w, in[3].w}};
        PTO_UNROLL_ALL_
        for (int c = 0; c < 4; c++)
            *(PTO_LOCAL uint4 *)(dst + ((left + c) * dst_stride_bytes + 4 * top)) = out[c];
    }
}

#endif
