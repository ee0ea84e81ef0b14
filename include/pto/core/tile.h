/* Tile and view types.
 *
 * Shape, dtype and kind (the flags) are encoded in the types of pointer members that overlay the
 * storage. Those are only ever given to sizeof, so they take no room and are constant expressions.
 */
#ifndef PTO_CORE_TILE_H_
#define PTO_CORE_TILE_H_

#include "half.h"
#include "narrow.h"

/** Flags for PTO_TILE_EX: PTO_DYNAMIC or not, at most one location, and at most one layout. */
#define PTO_DYNAMIC 0x1
#define PTO_VEC 0x2
#define PTO_MAT 0x4
#define PTO_LEFT 0x8
#define PTO_RIGHT 0x10
#define PTO_ACC 0x20
#define PTO_ROW_MAJOR 0x40
#define PTO_COL_MAJOR 0x80
#define PTO_BOXED 0x100

#define PTO_LOCATIONS_ (PTO_VEC | PTO_MAT | PTO_LEFT | PTO_RIGHT | PTO_ACC)
#define PTO_LAYOUTS_ (PTO_ROW_MAJOR | PTO_COL_MAJOR | PTO_BOXED)
#define PTO_VIEW_KIND_ 0x200
#define PTO_FRAGMENT_KIND_ 0x3f0000 /* see fragment.h */

/* A boxed tile that can be a right factor of bf16 or i8 is in k-groups (see panel.h), if its rows
 * fill them. */
#define PTO_IN_K_GROUPS_ 0x8000
#define PTO_K_GROUP_KIND_(id, R, flags)                                                            \
    (((flags)&PTO_BOXED) != 0 && ((flags)&PTO_LEFT) == 0 &&                                        \
             (((id) == pto_id_bf16_ && (int64_t)(R) % 2 == 0) ||                                   \
              ((id) == pto_id_i8_ && (int64_t)(R) % 4 == 0))                                       \
         ? PTO_IN_K_GROUPS_                                                                        \
         : 0)

/** A tile whose valid region is always R x C. */
#define PTO_TILE(dt, R, C)                                                                         \
    PTO_FIXED_TILE_(PTO_PASTE_(pto_, dt), PTO_DTYPE_ID(dt), R, C, 0,                               \
                    PTO_ASSERT_CAPACITY_("PTO_TILE", R, C);)

/** A tile whose valid region is a run-time prefix of R x C. */
#define PTO_TILE_DYN(dt, R, C)                                                                     \
    PTO_DYNAMIC_TILE_(PTO_PASTE_(pto_, dt), PTO_DTYPE_ID(dt), R, C, PTO_DYNAMIC,                   \
                      PTO_ASSERT_CAPACITY_("PTO_TILE_DYN", R, C);)

/** A tile with a location, a layout or PTO_DYNAMIC, joined by `|`. */
#define PTO_TILE_EX(dt, R, C, flags)                                                               \
    PTO_FLAGGED_TILE_(PTO_PASTE_(pto_, dt), PTO_DTYPE_ID(dt), R, C, flags)

/** Up to R x C elements of other memory, with a run-time row stride. pto_tview binds one. */
#define PTO_VIEW(dt, R, C) PTO_QUALIFIED_VIEW_("PTO_VIEW", , dt, R, C)
#define PTO_CONST_VIEW(dt, R, C) PTO_QUALIFIED_VIEW_("PTO_CONST_VIEW", const, dt, R, C)

/** The capacity of the tile or view that `t` points at, as constant expressions. */
#define PTO_ROWS(t) ((int)PTO_TAG_(t, rows_))
#define PTO_COLS(t) ((int)PTO_TAG_(t, cols_))

/* `data` comes first in both, so that an initialiser fills the elements. A dynamic tile is a
 * struct, so that the initialiser also zeroes its region. The last argument is the static checks.
 */
#define PTO_FIXED_TILE_(type, id, R, C, flags, ...)                                                \
    union {                                                                                        \
        PTO_DATA_(type, R, C, flags)                                                               \
        type element_[1][1];                                                                       \
        PTO_TYPE_TAGS_(id, R, C, flags)                                                            \
        __VA_ARGS__                                                                                \
    }
#define PTO_DYNAMIC_TILE_(type, id, R, C, flags, ...)                                              \
    struct {                                                                                       \
        PTO_DATA_(type, R, C, flags)                                                               \
        __extension__ union {                                                                      \
            int32_t region_[2] __attribute__((aligned(PTO_REGION_ALIGN_)));                        \
            type element_[1][1];                                                                   \
            PTO_TYPE_TAGS_(id, R, C, flags)                                                        \
        };                                                                                         \
        __VA_ARGS__                                                                                \
    }

#define PTO_DATA_(type, R, C, flags)                                                               \
    type data[PTO_EXTENT_((flags)&PTO_COL_MAJOR ? (C) + 0L : (R) + 0L)]                            \
             [PTO_EXTENT_((flags)&PTO_COL_MAJOR ? (R) + 0L : (C) + 0L)]                            \
        __attribute__((aligned(PTO_ALIGN)));

/* Where a dynamic tile's region starts, in words of 4 bytes. It shares its place with pointers. */
#define PTO_REGION_ALIGN_ (sizeof(char *) > 4 ? sizeof(char *) : 4)
#define PTO_DATA_WORDS_(size, rows, cols)                                                          \
    ((((size) * (size_t)(rows) * (size_t)(cols) + PTO_REGION_ALIGN_ - 1) &                         \
      ~(PTO_REGION_ALIGN_ - 1)) /                                                                  \
     4)

#define PTO_ASSERT_FLAGS_(R, C, flags)                                                             \
    PTO_ASSERT_CAPACITY_("PTO_TILE_EX", R, C);                                                     \
    PTO_ASSERT_(                                                                                   \
        PTO_ONE_OF_(flags, PTO_LOCATIONS_) && PTO_ONE_OF_(flags, PTO_LAYOUTS_) &&                  \
            !((flags) & ~(PTO_DYNAMIC | PTO_LOCATIONS_ | PTO_LAYOUTS_)),                           \
        "PTO_TILE_EX: the flags conflict; join at most one location, one layout and PTO_DYNAMIC")
#define PTO_ONE_OF_(flags, set) (((flags) & (set) & (((flags) & (set)) - 1)) == 0)

typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t row_stride_bytes;
    int32_t region[3]; /* rows, columns, and PTO_BOUND_ */
} pto_view_state_;

/* Tells a bound view from a zeroed one. An uninitialised view may hold an old binding, mark and
 * all. */
#define PTO_BOUND_ 0x70746f76

#define PTO_QUALIFIED_VIEW_(name, qualifier, dt, R, C)                                             \
    union {                                                                                        \
        pto_view_state_ state_;                                                                    \
        PTO_LOCAL qualifier PTO_PASTE_(pto_, dt) (*element_)[1];                                   \
        PTO_TYPE_TAGS_(PTO_DTYPE_ID(dt), R, C, PTO_VIEW_KIND_)                                     \
        PTO_ASSERT_CAPACITY_(name, R, C);                                                          \
    }

#define PTO_TYPE_TAGS_(id, R, C, kind)                                                             \
    char(*rows_)[PTO_EXTENT_(R)];                                                                  \
    char(*cols_)[PTO_EXTENT_(C)];                                                                  \
    char(*dtype_)[id];                                                                             \
    char(*kind_)[((kind) & (0x3ff | PTO_FRAGMENT_KIND_)) + PTO_K_GROUP_KIND_(id, R, kind) + 1];
#define PTO_ASSERT_CAPACITY_(name, R, C)                                                           \
    PTO_ASSERT_(PTO_IS_EXTENT_(R) && PTO_IS_EXTENT_(C),                                            \
                name ": " #R " x " #C " is no capacity; use constants from 1 to 2^31 - 1")

/* A bad extent becomes 1, so that the assertion is the only error. */
#define PTO_IS_EXTENT_(n) ((n) >= 1 && (n) <= 0x7fffffff)
#define PTO_EXTENT_(n) (PTO_IS_EXTENT_(n) ? (n) : 1)

/* PTO_TILE_EX is one of the two forms, by its flags. C++ cannot define a type in an expression. */
#ifdef __cplusplus
extern "C++" {
template <class T, int id, int64_t R, int64_t C, int flags, bool dynamic> struct pto_flagged_ {
    PTO_ASSERT_FLAGS_(R, C, flags);
    typedef PTO_FIXED_TILE_(T, id, R, C, flags, ) tile_;
};
template <class T, int id, int64_t R, int64_t C, int flags>
struct pto_flagged_<T, id, R, C, flags, true> {
    PTO_ASSERT_FLAGS_(R, C, flags);
    typedef PTO_DYNAMIC_TILE_(T, id, R, C, flags, ) tile_;
};
}
#define PTO_FLAGGED_TILE_(type, id, R, C, flags)                                                   \
    __typeof__(typename pto_flagged_<type, id, (int64_t)(R), (int64_t)(C), (int)(flags),           \
                                     ((flags)&PTO_DYNAMIC) != 0>::tile_)
#else
/* The comma drops the address space that OpenCL gives the pointers' targets. */
#define PTO_FLAGGED_TILE_(type, id, R, C, flags)                                                   \
    __typeof__((void)0,                                                                            \
               *__builtin_choose_expr(                                                             \
                   (flags)&PTO_DYNAMIC, (PTO_DYNAMIC_TILE_(type, id, R, C, flags, ) *)0,           \
                   (PTO_FIXED_TILE_(type, id, R, C, flags, PTO_ASSERT_FLAGS_(R, C, flags);) *)0))
#endif

/* Through __typeof__, as clang warns about `sizeof` of an argument with side effects. */
#define PTO_TAG_(t, tag) sizeof(__typeof__(*PTO_AS_POINTER_(t)->tag))
#define PTO_DTYPE_(t) PTO_TAG_(t, dtype_)
#define PTO_KIND_(t) ((int)PTO_TAG_(t, kind_) - 1)
#define PTO_ELEMENT_(t) PTO_AS_POINTER_(t)->element_[0][0]
#define PTO_SIZE_(t) sizeof(__typeof__(PTO_ELEMENT_(t)))
#define PTO_IS_CONST_OBJECT_(t)                                                                    \
    PTO_IS_CONST_(PTO_AS_POINTER_(t)->kind_) /* its region and binding */
#define PTO_IS_FIXED_(t) (!(PTO_KIND_(t) & (PTO_DYNAMIC | PTO_VIEW_KIND_)))

#endif
