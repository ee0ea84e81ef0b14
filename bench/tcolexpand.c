/* pto_tcolexpand on cache-hot tiles: each variant, a dynamic tile, libxsmm, a loop and the limit.
 */
#include "bare.h"
#include "tiles.h"
#include "xsmm.h"

#include <pto/tcolexpand.h>

#include <string.h>

// clang-format off
#define SHAPES(X, dt)                                                                              \
    X(dt, 16, 16) X(dt, 16, 17) X(dt, 16, 128) X(dt, 16, 255) X(dt, 31, 67) X(dt, 32, 32)          \
    X(dt, 37, 200) X(dt, 54, 63) X(dt, 64, 64) X(dt, 64, 129) X(dt, 64, 511) X(dt, 64, 512)
#define CASES(X) SHAPES(X, u8) SHAPES(X, u16) SHAPES(X, f32)
// clang-format on

static bool is_right(void *data)
{
    const buffers *b = data;
    const size_t row_bytes = (size_t)b->cols * (size_t)b->size;
    for (size_t r = 0; r < (size_t)b->rows; r++)
        if (memcmp((const char *)b->dst + r * row_bytes, b->src, row_bytes) != 0)
            return false;
    return true;
}

#define DEFINE_VARIANT(variant, dt, R, C)                                                          \
    CONTENDER(variant, dt, R, C)                                                                   \
    {                                                                                              \
        PTO_TILE(dt, R, C) *dst = b->dst;                                                          \
        PTO_TILE(dt, 1, C) *src = b->src;                                                          \
        pto_tcolexpand_with(variant, dst, src);                                                    \
    }

#define DEFINE(dt, R, C)                                                                           \
    CONTENDER(fixed, dt, R, C)                                                                     \
    {                                                                                              \
        PTO_TILE(dt, R, C) *dst = b->dst;                                                          \
        PTO_TILE(dt, 1, C) *src = b->src;                                                          \
        pto_tcolexpand(dst, src);                                                                  \
    }                                                                                              \
    PTO_TCOLEXPAND_VARIANTS(DEFINE_VARIANT, dt, R, C)                                              \
    CONTENDER(dynamic, dt, R, C)                                                                   \
    {                                                                                              \
        PTO_TILE_DYN(dt, R, C) *dst = b->dst;                                                      \
        PTO_TILE_DYN(dt, 1, C) *src = b->src;                                                      \
        pto_tcolexpand(dst, src, b->rows);                                                         \
    }                                                                                              \
    CONTENDER(plain, dt, R, C)                                                                     \
    {                                                                                              \
        pto_##dt *restrict dst = b->dst;                                                           \
        const pto_##dt *restrict src = b->src;                                                     \
        for (int r = 0; r < (R); r++)                                                              \
            memcpy(dst + (ptrdiff_t)r * (C), src, sizeof *src * (C));                              \
    }                                                                                              \
    CONTENDER(limit, dt, R, C)                                                                     \
    {                                                                                              \
        BARE_STORES(b->dst, b->src, sizeof(pto_##dt) * (R) * (C));                                 \
    }
CASES(DEFINE)

#define ADD_VARIANT(variant, dt, R, C)                                                             \
    bench_contender(&#variant[sizeof "PTO_TCOLEXPAND"], BENCH_OURS, NAME(variant, dt, R, C), b);

#define ADD(dt, R, C)                                                                              \
    {                                                                                              \
        buffers *b = tile_case(#dt " " #R "x" #C, sizeof(pto_##dt), 1, R, C, is_right);            \
        PTO_TILE_DYN(dt, 1, C) *src = b->src;                                                      \
        pto_set_valid(src, 1, C);                                                                  \
        bench_contender("pto", BENCH_OURS, NAME(fixed, dt, R, C), b);                              \
        PTO_TCOLEXPAND_VARIANTS(ADD_VARIANT, dt, R, C)                                             \
        if (sizeof(pto_##dt) * (R) * (C) >= 4096)                                                  \
            bench_contender("pto dynamic", BENCH_OURS, NAME(dynamic, dt, R, C), b);                \
        xsmm_contender(false, b->size, R, C, b->dst, b->src);                                      \
        bench_contender("memcpy of each row", BENCH_PLAIN, NAME(plain, dt, R, C), b);              \
        bench_contender("bare stores", BENCH_LIMIT, NAME(limit, dt, R, C), b);                     \
    }

int main(int argc, char **argv)
{
    bench_group("tcolexpand, " PTO_BACKEND_NAME);
    CASES(ADD)
    bench_compare("pto", "bare stores", 1 / 1.1, 1 / 1.1);
    bench_compare("pto", "libxsmm", 0.97, 0.85);
    bench_compare("pto dynamic", "pto", 0, 1 / 1.1);
    bench_compare("pto", "memcpy of each row", 0, 0);
    return bench_main(argc, argv);
}
