/* The variants that `tools/dev tune` chose, if the build names its header in PTO_TUNING. */
#ifndef PTO_CORE_TUNING_H_
#define PTO_CORE_TUNING_H_

#include "tile.h"
#include "variant.h"

#if defined(PTO_TUNING) && !PTO_SIMT_
#include "user/pto_include_tuning_.h"
#if !defined(PTO_TUNING_FORMAT) || (PTO_TUNING_FORMAT != 1 && PTO_TUNING_FORMAT != 2)
#error "PTO_TUNING must name a header that this version's `tools/dev tune`, or an older one, wrote"
#endif

#define PTO_TUNED_STORAGE_fixed 0
#define PTO_TUNED_STORAGE_dynamic PTO_DYNAMIC
#define PTO_TUNED_STORAGE_view PTO_VIEW_KIND_
enum {
    pto_on_avx512_,
    pto_on_avx2_,
    pto_on_neon_,
    pto_on_sve_,
    pto_on_rvv_,
    pto_on_wasm_,
    pto_on_generic_
};

/* Format 2 adds a last extent to the rows of ops that have a K. */
#define PTO_TUNED_ROW_(...) PTO_TUNED_WHOLE_ROW_(__VA_ARGS__, 0, ~)
#define PTO_TUNED_WHOLE_ROW_(backend, dt, height, width, storage, variant, third, ...)             \
    if (pto_on_##backend##_ == PTO_TUNED_BACKEND_ && (variant) >> 8 == untuned >> 8 &&             \
        dtype == pto_id_##dt##_ && rows == (height) && cols == (width) && k == (third) &&          \
        (kind & (PTO_DYNAMIC | PTO_VIEW_KIND_)) == PTO_TUNED_STORAGE_##storage)                    \
        return variant;

/* Every argument is a constant, and so is the result. */
PTO_INLINE_ int pto_tuned_(int untuned, int dtype, int64_t rows, int64_t cols, int64_t k, int kind)
{
    (void)dtype, (void)rows, (void)cols, (void)k, (void)kind;
    PTO_TUNED(PTO_TUNED_ROW_)
    return untuned;
}

/* The variant for the capacity and kind of the tile t. */
#define PTO_TUNED_WITH_K_(untuned, dtype, t, k)                                                    \
    pto_tuned_(untuned, (int)(dtype), PTO_ROWS(t), PTO_COLS(t), k, PTO_KIND_(t))
#define PTO_IF_TUNED_(untuned, t, tuned, usual)                                                    \
    (PTO_TUNED_FOR_(untuned, t) != (untuned) ? (tuned) : (usual))
#else
#define PTO_TUNED_WITH_K_(untuned, dtype, t, k) untuned
#define PTO_IF_TUNED_(untuned, t, tuned, usual) usual
#endif

#define PTO_TUNED_FOR_(untuned, t) PTO_TUNED_WITH_K_(untuned, PTO_DTYPE_(t), t, 0)

#endif
