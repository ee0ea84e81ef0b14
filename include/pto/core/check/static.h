/* Checks on what the types reveal. Each names the op, the arguments, the cause and the fix, and
 * covers all of an op's operands at once, so that one mistake gives one message. */
#ifndef PTO_CORE_CHECK_STATIC_H_
#define PTO_CORE_CHECK_STATIC_H_

#include "../fragment.h"
#include "../layout.h"

#define PTO_POINTER_MESSAGE_(op, t) op ": " #t " is not a pointer; pass tiles by address, as &" #t
#define PTO_ASSERT_POINTER_(op, t) PTO_ASSERT_(PTO_IS_POINTER_(t), PTO_POINTER_MESSAGE_(op, t))
#define PTO_ASSERT_POINTER_EXPR_(op, t)                                                            \
    PTO_ASSERT_IN_ARGUMENT_(PTO_IS_POINTER_(t), PTO_POINTER_MESSAGE_(op, t))

#define PTO_ASSERT_WRITABLE_(op, t)                                                                \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_NOT_CONST_(op, #t, t)
#define PTO_ASSERT_NOT_CONST_(op, text, t)                                                         \
    PTO_ASSERT_(!PTO_IS_CONST_(PTO_ELEMENT_(t)),                                                   \
                op ": the destination " text " is const; write to a non-const tile or a PTO_VIEW")

#define PTO_ASSERT_SAME_DTYPE_(op, names, same)                                                    \
    PTO_ASSERT_(same, op ": " names " differ in dtype; declare them with one dtype")
#define PTO_ASSERT_SAME_DTYPE2_(op, a, b)                                                          \
    PTO_ASSERT_SAME_DTYPE_(op, #a " and " #b, PTO_DTYPE_(a) == PTO_DTYPE_(b))
#define PTO_ASSERT_SAME_DTYPE3_(op, a, b, c)                                                       \
    PTO_ASSERT_SAME_DTYPE_(op, #a ", " #b " and " #c,                                              \
                           PTO_DTYPE_(a) == PTO_DTYPE_(b) && PTO_DTYPE_(a) == PTO_DTYPE_(c))

#define PTO_ASSERT_SAME_OR_WIDER_(op, dst, a)                                                      \
    PTO_ASSERT_(PTO_DTYPE_(dst) == PTO_DTYPE_(a) ||                                                \
                    (PTO_IS_HALF_ID_(PTO_DTYPE_(a)) && (int)PTO_DTYPE_(dst) == pto_id_f32_),       \
                op ": " #dst " and " #a " differ in dtype; declare them with one dtype, or " #dst  \
                   " as f32 if " #a " is f16 or bf16")

#define PTO_ASSERT_ARITHMETIC_(op, t) PTO_ASSERT_ARITHMETIC_AS_(op, #t, t)
#define PTO_ASSERT_ARITHMETIC_AS_(op, text, t)                                                     \
    PTO_ASSERT_(!PTO_IS_STORAGE_ID_(PTO_DTYPE_(t)),                                                \
                op ": " text " has a dtype that is only for storage; widen it with pto_tcvt")

/* An op that computes takes ANY_, FLOAT_ or INTEGER_ dtypes. Its macro pastes that word to
 * PTO_ASSERT_ for the check, and to PTO_BY_ for the call. If only one of a and b is wrong, the
 * check that they share a dtype reports it. */
#define PTO_ASSERT_ANY_(op, a, b) PTO_ASSERT_ARITHMETIC_(op, b)
#define PTO_ASSERT_MOVED_(op, a, b) (void)0 /* for an op that only chooses among elements */
#define PTO_ASSERT_FLOAT_(op, a, b)                                                                \
    PTO_ASSERT_ARITHMETIC_(op, b);                                                                 \
    PTO_ASSERT_(PTO_IS_FLOAT_ID_(PTO_DTYPE_(a)) ||                                                 \
                    !PTO_IS_IN_(PTO_SIGNED_IDS_ | PTO_UNSIGNED_IDS_, PTO_DTYPE_(b)),               \
                op ": " #b " holds integers, but this op takes f16, bf16, f32 or f64; "            \
                   "convert it with pto_tcvt")
#define PTO_ASSERT_INTEGER_(op, a, b)                                                              \
    PTO_ASSERT_ARITHMETIC_(op, b);                                                                 \
    PTO_ASSERT_(!PTO_IS_FLOAT_ID_(PTO_DTYPE_(a)) || !PTO_IS_FLOAT_ID_(PTO_DTYPE_(b)),              \
                op ": " #b " holds floats, but this op takes integers; "                           \
                   "convert it with pto_tcvt, or take its bits with pto_treshape")

/* `kinds` is the union of the operands' kinds. A VECTOR check refuses fragments, and an op that has
 * code for them uses a VECTOR_OR_FRAGMENT one. */
#define PTO_ASSERT_NO_FRAGMENT_(op, names, kinds)                                                  \
    PTO_ASSERT_(!((kinds)&PTO_FRAGMENT_KIND_),                                                     \
                op ": one of " names                                                               \
                   " is a fragment, which this op does not take; pto_tmov it to a shared tile")
#define PTO_ASSERT_VECTOR_KINDS_(op, names, kinds)                                                 \
    PTO_ASSERT_NO_FRAGMENT_(op, names, kinds);                                                     \
    PTO_ASSERT_VECTOR_OR_FRAGMENT_(op, names, kinds)
#define PTO_ASSERT_VECTOR_OR_FRAGMENT_(op, names, kinds)                                           \
    PTO_ASSERT_(!((kinds) & (PTO_MAT | PTO_LEFT | PTO_RIGHT)),                                     \
                op ": one of " names " is not in a vector location; "                              \
                   "pto_tmov it to a PTO_VEC or PTO_ACC tile");                                    \
    PTO_ASSERT_(!((kinds) & (PTO_COL_MAJOR | PTO_BOXED)),                                          \
                op ": one of " names " is not row-major; pto_tmov it to a PTO_ROW_MAJOR tile")
#define PTO_ASSERT_ROW_MAJOR_(op, t) PTO_ASSERT_ROW_MAJOR_AS_(op, #t, t)
#define PTO_ASSERT_ROW_MAJOR_AS_(op, text, t)                                                      \
    PTO_ASSERT_NO_FRAGMENT_(op, text, PTO_KIND_(t));                                               \
    PTO_ASSERT_(!(PTO_KIND_(t) & (PTO_COL_MAJOR | PTO_BOXED)),                                     \
                op ": " text " is not row-major; pto_tmov it to a PTO_ROW_MAJOR tile")
#define PTO_ASSERT_VECTOR1_(op, a) PTO_ASSERT_VECTOR_KINDS_(op, #a, PTO_KIND_(a))
#define PTO_ASSERT_VECTOR2_(op, a, b)                                                              \
    PTO_ASSERT_VECTOR_KINDS_(op, #a " and " #b, PTO_KIND_(a) | PTO_KIND_(b))
#define PTO_ASSERT_VECTOR3_(op, a, b, c)                                                           \
    PTO_ASSERT_VECTOR_KINDS_(op, #a ", " #b " and " #c, PTO_KIND_(a) | PTO_KIND_(b) | PTO_KIND_(c))
#define PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, a) PTO_ASSERT_VECTOR_OR_FRAGMENT_(op, #a, PTO_KIND_(a))
#define PTO_ASSERT_VECTOR_OR_FRAGMENT2_(op, a, b)                                                  \
    PTO_ASSERT_VECTOR_OR_FRAGMENT_(op, #a " and " #b, PTO_KIND_(a) | PTO_KIND_(b))

/* Only one warp has a fragment's first row, and only some lanes its first column. */
#define PTO_ASSERT_CAN_BROADCAST_(op, t, extent, line)                                             \
    PTO_ASSERT_(!(PTO_KIND_(t) & PTO_FRAGMENT_KIND_) || PTO_TAG_(t, extent) == 1,                  \
                op ": " #t " is a fragment that is broadcast; declare it with one " line)

/* The checks that most ops start with: the dtypes, locations and layouts of their tiles. */
#define PTO_ASSERT_UNARY_TYPES_(op, dst, a)                                                        \
    PTO_ASSERT_POINTWISE1_TYPES_(op, dst, a);                                                      \
    PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #a, PTO_KIND_(dst) | PTO_KIND_(a))
#define PTO_ASSERT_POINTWISE1_TYPES_(op, dst, a)                                                   \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                           \
    PTO_ASSERT_VECTOR_OR_FRAGMENT2_(op, dst, a)

/* Whether two valid extents can be equal: each that is fixed must fit the other's capacity. */
#define PTO_CAN_MATCH_(a, a_extent, b, b_extent)                                                   \
    (PTO_IS_FIXED_(a) * PTO_TAG_(a, a_extent) < PTO_TAG_(b, b_extent) + 1 &&                       \
     PTO_IS_FIXED_(b) * PTO_TAG_(b, b_extent) < PTO_TAG_(a, a_extent) + 1)
#define PTO_SHAPES_MATCH_(a, b)                                                                    \
    (PTO_CAN_MATCH_(a, rows_, b, rows_) && PTO_CAN_MATCH_(a, cols_, b, cols_))

#define PTO_ASSERT_SAME_SHAPE_(op, names, same)                                                    \
    PTO_ASSERT_(same, op ": " names " differ in shape; give fixed tiles one shape, and the "       \
                         "others room for it")
#define PTO_ASSERT_SAME_SHAPE2_(op, a, b)                                                          \
    PTO_ASSERT_SAME_SHAPE_(op, #a " and " #b, PTO_SHAPES_MATCH_(a, b))
#define PTO_ASSERT_SAME_SHAPE3_(op, a, b, c)                                                       \
    PTO_ASSERT_SAME_SHAPE_(op, #a ", " #b " and " #c,                                              \
                           PTO_SHAPES_MATCH_(a, b) && PTO_SHAPES_MATCH_(a, c) &&                   \
                               PTO_SHAPES_MATCH_(b, c))

#define PTO_ASSERT_SAME_COLS_(op, a, b)                                                            \
    PTO_ASSERT_(PTO_CAN_MATCH_(a, cols_, b, cols_),                                                \
                op ": " #a " and " #b " differ in width; declare both with the same column count")

#define PTO_ASSERT_SAME_ROWS_(op, a, b)                                                            \
    PTO_ASSERT_(PTO_CAN_MATCH_(a, rows_, b, rows_),                                                \
                op ": " #a " and " #b " differ in height; declare both with the same row count")

#define PTO_ASSERT_FITS_IN_(op, part, whole)                                                       \
    PTO_ASSERT_(!PTO_IS_FIXED_(part) ||                                                            \
                    (PTO_ROWS(part) <= PTO_ROWS(whole) && PTO_COLS(part) <= PTO_COLS(whole)),      \
                op ": " #part " is larger than " #whole "; give " #whole " room for it")

/* Whether a tile can have this valid extent. */
#define PTO_CAN_HAVE_(t, extent, n)                                                                \
    (PTO_IS_FIXED_(t) ? PTO_TAG_(t, extent) == (size_t)(n) : PTO_TAG_(t, extent) + 1 > (size_t)(n))

/* `axis` is rows_ or cols_: each of those gives one result. */
#define PTO_ASSERT_REDUCED_SHAPE_(op, axis, dst, a)                                                \
    PTO_ASSERT_(PTO_CAN_MATCH_(dst, axis, a, axis) && PTO_CAN_HAVE_(dst, PTO_ACROSS_##axis, 1),    \
                op ": " #dst " is not the shape of the result; give it " PTO_RESULT_OF_##axis(a))
#define PTO_ACROSS_rows_ cols_
#define PTO_ACROSS_cols_ rows_
#define PTO_RESULT_OF_rows_(a) "one column, and the rows of " #a
#define PTO_RESULT_OF_cols_(a) "one row, and the columns of " #a

/* The message does not quote the value: a PTO_AT in it would have expanded to thousands of
 * characters. */
#define PTO_ASSERT_INTEGER_ARGUMENT_(op, what, value)                                              \
    PTO_ASSERT_(PTO_IS_INTEGER_(value), op ": the " what " is of the wrong type; pass an integer")

/* For an op whose sources do not imply the result's region. `given` counts the trailing arguments
 * that give it. */
#define PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols)                                            \
    PTO_ASSERT_((given) > 0 || !(PTO_KIND_(dst) & PTO_DYNAMIC),                                    \
                op ": " #dst " is dynamic, and nothing implies its region; "                       \
                   "pass rows and columns as the last arguments");                                 \
    PTO_ASSERT_TWO_EXTENTS_(op, dst, given, rows, cols)
#define PTO_ASSERT_TWO_EXTENTS_(op, dst, given, rows, cols)                                        \
    PTO_ASSERT_(((given) == 0 || (given) == 2) && PTO_IS_INTEGER_(rows) & PTO_IS_INTEGER_(cols),   \
                op ": the last arguments are no region for " #dst "; pass two integers, or none")

#define PTO_POINTEE_MESSAGE_(op, pointer, t)                                                       \
    op ": " #pointer " does not point at the dtype of " #t                                         \
       "; pass a pto_f32 * for f32 and so on, or x[0] for a 2-D array"
#define PTO_ASSERT_POINTS_AT_DTYPE_(op, space, pointer, t)                                         \
    PTO_ASSERT_(PTO_DTYPE_AT_(space, pointer) == PTO_DTYPE_(t),                                    \
                PTO_POINTEE_MESSAGE_(op, pointer, t))

#define PTO_ASSERT_WRITABLE_MEMORY_(op, pointer)                                                   \
    PTO_ASSERT_(!PTO_POINTS_AT_CONST_(PTO_GLOBAL, pointer),                                        \
                op ": the destination " #pointer " points at const; pass a non-const pointer")

/* `text` is the arguments as written: expanded, they can be longer than a string may be. The `+ 0`
 * makes an empty list an expression, so that the first assertion is the only error. */
#define PTO_ASSERT_COORDINATES_(op, text, ...)                                                     \
    PTO_ASSERT_(sizeof text > 1, op                                                                \
                ": the coordinates are missing; pass one integer per axis as the last arguments"); \
    PTO_ASSERT_(PTO_ARE_INDICES_(__VA_ARGS__ + 0),                                                 \
                op ": (" text ") are no coordinates; pass one integer per axis, at most 8")

#endif
