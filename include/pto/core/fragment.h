/* Fragments: fixed tiles that CUDA keeps in the registers of a work-group.
 *
 * The layout is that of the sums of mma.sync. The warps take blocks of 16 rows in turn. In each
 * 16 x 8 piece of a block, lane l holds the rows l / 4 and l / 4 + 8 of the columns 2 * (l % 4) and
 * 2 * (l % 4) + 1. So each worker holds a small matrix, and four neighbours hold a whole row.
 *
 * A fragment of one row is held as if it were repeated down the rows, and one of one column as if
 * across the columns. A broadcast then moves nothing.
 */
#ifndef PTO_CORE_FRAGMENT_H_
#define PTO_CORE_FRAGMENT_H_

#include "tile.h"

/** An R x C tile in the registers of a work-group of `workers`. It is declared without PTO_SHARED.
 */
#define PTO_FRAGMENT(dt, R, C, workers)                                                            \
    PTO_FRAGMENT_OF_(PTO_PASTE_(pto_, dt), PTO_DTYPE_ID(dt), R, C,                                 \
                     PTO_IS_WHOLE_WARPS_(workers) ? (workers) / PTO_WARP_ : 1,                     \
                     PTO_ASSERT_CAPACITY_("PTO_FRAGMENT", R, C);                                   \
                     PTO_ASSERT_(PTO_IS_WHOLE_WARPS_(workers),                                     \
                                 "PTO_FRAGMENT: " #workers " is no size of a work-group; use a "   \
                                 "multiple of 32, up to 1024");                                    \
                     PTO_ASSERT_(!PTO_IS_PAIR_ID_(PTO_DTYPE_ID(dt)),                               \
                                 "PTO_FRAGMENT: " #dt " has two values in an element; use a "      \
                                 "shared tile");)

#define PTO_WARP_ 32
#define PTO_IS_WHOLE_WARPS_(workers)                                                               \
    ((workers) >= PTO_WARP_ && (workers) <= 1024 && (workers) % PTO_WARP_ == 0)

/* A fragment's kind is its number of warps, in the bits of PTO_FRAGMENT_KIND_. */
#define PTO_KIND_OF_WARPS_(warps) ((warps) << 16)
#define PTO_WARPS_OF_(kind) (((kind)&PTO_FRAGMENT_KIND_) >> 16)

/* The extents of the matrix that one worker holds. */
#define PTO_HELD_ROWS_(rows, warps)                                                                \
    ((rows) == 1 ? 1 : ((rows) + 16 * (warps)-1) / (16 * (warps)) * 2)
#define PTO_HELD_COLS_(cols) ((cols) == 1 ? 1 : ((cols) + 7) / 8 * 2)

#if PTO_CUDA_
#define PTO_IN_REGISTERS_(kind) (((kind)&PTO_FRAGMENT_KIND_) != 0)
#define PTO_FRAGMENT_OF_(type, id, R, C, warps, ...)                                               \
    union {                                                                                        \
        type held_[PTO_HELD_ROWS_(PTO_EXTENT_(R), warps)][PTO_HELD_COLS_(PTO_EXTENT_(C))];         \
        type element_[1][1];                                                                       \
        PTO_TYPE_TAGS_(id, R, C, PTO_KIND_OF_WARPS_(warps))                                        \
        __VA_ARGS__                                                                                \
    }
#else /* It is a plain tile on a CPU, and a shared one in OpenCL. */
#define PTO_IN_REGISTERS_(kind) false
#define PTO_FRAGMENT_OF_(type, id, R, C, warps, ...)                                               \
    PTO_LOCAL PTO_FIXED_TILE_(type, id, R, C, PTO_KIND_OF_WARPS_(warps), __VA_ARGS__)
#endif

#endif
