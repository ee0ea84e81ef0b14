/* One spelling for each thing that C11, C++ and their compilers spell differently. */
#ifndef PTO_CORE_COMPILER_H_
#define PTO_CORE_COMPILER_H_

#include "target.h"

#define PTO_PRAGMA_(text) _Pragma(#text)

/* With a check at every access, clang takes minutes over an inlined and unrolled transpose. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer) ||             \
    __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define PTO_SANITIZED_
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PTO_SANITIZED_
#endif

/* Shapes reach the loops as constants by inlining. Without the optimiser nothing would fold, and
 * every call site would carry every branch. */
#if (defined(__OPTIMIZE__) && !defined(PTO_SANITIZED_)) || PTO_SIMT_
#define PTO_INLINE_ static inline __attribute__((always_inline, unused)) PTO_CALLABLE_
#else
#define PTO_INLINE_ static inline __attribute__((unused)) PTO_CALLABLE_
#endif

/* One copy that all call sites of a file share. At -O0 gcc would emit the unused ones too. */
#if defined(__OPTIMIZE__) && defined(__wasm_simd128__)
/* Without bulk memory, which every engine with SIMD has, copying a struct calls memcpy. */
#define PTO_NOINLINE_ static __attribute__((noinline, unused, target("bulk-memory")))
#elif defined(__OPTIMIZE__) || PTO_SIMT_
#define PTO_NOINLINE_ static __attribute__((noinline, unused)) PTO_CALLABLE_
#else
#define PTO_NOINLINE_ PTO_INLINE_
#endif

/* The same for a function that may print. PoCL loses what a function prints unless it is inlined.
 */
#ifdef __OPENCL_C_VERSION__
#define PTO_NOINLINE_PRINTER_ PTO_INLINE_
#else
#define PTO_NOINLINE_PRINTER_ PTO_NOINLINE_
#endif

/* The same for a loop over tiles. A GPU inlines it, as its compiler must see which address space
 * each pointer is in. */
#if PTO_SIMT_
#define PTO_NOINLINE_ON_CPU_ PTO_INLINE_
#else
#define PTO_NOINLINE_ON_CPU_ PTO_NOINLINE_
#endif

#define PTO_ASSUME_(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define PTO_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)

/* Whether a CPU is to trade code size for speed. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !PTO_SIMT_
#define PTO_FOR_SPEED_ 1
#else
#define PTO_FOR_SPEED_ 0
#endif

/* Whether to inline a loop for the constants of a call, rather than call one that all share.
 *
 * gcc's -Og cannot be told from -O1 by any macro, but it keeps structs in memory and so makes an
 * inlined loop ten times the size. It is also the only level without bit-level constant
 * propagation, which this asks for. */
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__NVCC__) && !PTO_SIMT_
static inline __attribute__((always_inline, unused)) bool pto_inlines_loops_(void)
{
    unsigned any;
    __asm__("" : "=r"(any));
    const unsigned multiple_of_4 = any << 2, product = multiple_of_4 * any, next = product + 1;
    return __builtin_constant_p(next & 3);
}
#define PTO_INLINES_LOOPS_ pto_inlines_loops_()
#else
#define PTO_INLINES_LOOPS_ true
#endif

/* Whether a value is a constant after inlining. nvcc would answer before it inlines. */
#if defined(__OPTIMIZE__) && !PTO_SIMT_ && !defined(__NVCC__)
#define PTO_KNOWN_(value) (PTO_INLINES_LOOPS_ && __builtin_constant_p(value))
#else
#define PTO_KNOWN_(value) ((void)(value), false)
#endif

/* PTO_UNROLL_ALL_ is for loops whose count is a constant once inlined, PTO_UNROLL_SOME_ for any. */
#if PTO_SIMT_
#define PTO_UNROLL_ALL_ PTO_PRAGMA_(unroll)
#define PTO_NO_UNROLL_ PTO_PRAGMA_(unroll 1)
#elif !defined(__OPTIMIZE__) || defined(PTO_SANITIZED_)
#define PTO_UNROLL_ALL_
#elif defined(__clang__)
#define PTO_UNROLL_ALL_ PTO_PRAGMA_(clang loop unroll(full))
#else
#define PTO_UNROLL_ALL_ PTO_PRAGMA_(GCC unroll 256)
#endif
#define PTO_UNROLL_NONE_
#if PTO_FOR_SPEED_ && !defined(__clang__)
#define PTO_UNROLL_SOME_ PTO_PRAGMA_(GCC unroll 4)
#else
#define PTO_UNROLL_SOME_
#endif

/* gcc warns about whole-vector accesses to small arrays on paths that the checks exclude. */
#if defined(__clang__) || PTO_SIMT_
#define PTO_WARNINGS_OFF_                                                                          \
    PTO_PRAGMA_(GCC diagnostic push)                                                               \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wcast-qual")                                              \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wcast-align")
#else
#define PTO_WARNINGS_OFF_                                                                          \
    PTO_PRAGMA_(GCC diagnostic push)                                                               \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wcast-qual")                                              \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wcast-align")                                             \
    PTO_PRAGMA_(GCC diagnostic ignored "-Warray-bounds")                                           \
    PTO_PRAGMA_(GCC diagnostic ignored "-Waggressive-loop-optimizations")                          \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wstringop-overflow")                                      \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wmaybe-uninitialized")
#endif
#define PTO_WARNINGS_ON_ PTO_PRAGMA_(GCC diagnostic pop)

/* Casts const away; the static checks have already refused a const destination. The attribute and
 * the comma keep gcc and clang from warning that an uninitialised tile is being read. */
#define PTO_IN_LOCAL_(pointer) pto_unconst_local_(((void)0, (pointer)))
#define PTO_IN_GLOBAL_(pointer) pto_unconst_global_(((void)0, (pointer)))

#if defined(__clang__) || defined(__CUDACC__) || __GNUC__ < 11
#define PTO_UNREAD_
#else
#define PTO_UNREAD_ __attribute__((access(none, 1)))
#endif

PTO_WARNINGS_OFF_

PTO_INLINE_ PTO_UNREAD_ PTO_LOCAL void *pto_unconst_local_(PTO_LOCAL const void *pointer)
{
    return (PTO_LOCAL void *)pointer;
}

PTO_INLINE_ PTO_UNREAD_ PTO_GLOBAL void *pto_unconst_global_(PTO_GLOBAL const void *pointer)
{
    return (PTO_GLOBAL void *)pointer;
}

PTO_WARNINGS_ON_

#ifdef __cplusplus
#define PTO_ASSERT_(condition, message) static_assert(condition, message)
#define PTO_ASSERT_EXPR_(condition, message) ((void)[] { static_assert(condition, message); })
/* For an expression that may be an op's argument, as C++17 allows no lambda in __typeof__. nvcc
 * crashes on a statement expression there, so it gets one message for all. */
#ifdef __NVCC__
template <bool holds> struct pto_assertion_ {
    static_assert(
        holds,
        "PTO_AT, pto_valid_rows or pto_valid_cols: bad arguments; pass a tile by "
        "address, and for PTO_AT one that is neither boxed nor a fragment, and two integers");
};
#define PTO_ASSERT_IN_ARGUMENT_(condition, message) ((void)sizeof(pto_assertion_<!!(condition)>))
#else
#define PTO_ASSERT_IN_ARGUMENT_(condition, message)                                                \
    (__extension__({ static_assert(condition, message); }))
#endif
#else
#define PTO_ASSERT_IN_ARGUMENT_ PTO_ASSERT_EXPR_
#define PTO_ASSERT_(condition, message) _Static_assert(condition, message)
#define PTO_ASSERT_EXPR_(condition, message)                                                       \
    ((void)sizeof(struct {                                                                         \
        _Static_assert(condition, message);                                                        \
        char unused_;                                                                              \
    }))
#endif

#ifdef __cplusplus
extern "C++" {
template <class T> char (&pto_constness_(T *))[1];
template <class T> char (&pto_constness_(const T *))[2];
}
#define PTO_IS_CONST_(lvalue) (sizeof(__typeof__(pto_constness_(&(lvalue)))) == 2)
#else
#define PTO_IS_CONST_(lvalue)                                                                      \
    __builtin_types_compatible_p(__typeof__(lvalue) *, const __typeof__(lvalue) *)
#endif

/* PTO_AS_POINTER_ gives a pointer even for a tile passed without `&`, so that the assertion about
 * the missing `&` is the only error. */
#ifdef __cplusplus
extern "C++" {
template <class T> PTO_INLINE_ T *pto_as_pointer_(T *pointer)
{
    return pointer;
}
template <class T> PTO_INLINE_ T *pto_as_pointer_(T &tile, decltype(&T::kind_) = nullptr)
{
    return &tile;
}
char (&pto_pointerness_(const void *))[1];
char (&pto_pointerness_(...))[2];
char (&pto_intness_(const int *))[1];
char (&pto_intness_(...))[2];
template <class T> struct pto_is_array_ {
    static constexpr bool value_ = false;
};
template <class T, size_t length> struct pto_is_array_<T[length]> {
    static constexpr bool value_ = true;
};
}
#define PTO_IS_POINTER_(value) (sizeof(__typeof__(pto_pointerness_(value))) == 1)
#define PTO_AS_POINTER_(value) pto_as_pointer_(value)
#define PTO_POINTS_AT_INT_(value) (sizeof(__typeof__(pto_intness_(value))) == 1)
#define PTO_IS_ARRAY_(value) pto_is_array_<__typeof__(value)>::value_
#else
#define PTO_IS_POINTER_(value) (__builtin_classify_type(value) == 5)
#define PTO_AS_POINTER_(value)                                                                     \
    __builtin_choose_expr(PTO_IS_POINTER_(value), value, (__typeof__(value) *)0)
#define PTO_POINTS_AT_INT_(value) __builtin_types_compatible_p(__typeof__(*(value)), int)
#define PTO_IS_ARRAY_(value)                                                                       \
    (!__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, (value))))
#endif

/* PTO_CHOOSE_ is a or b, with its own type. The checks use it to put a harmless stand-in in the
 * place of a wrong argument, so that their assertion is the only error. */
#ifdef __cplusplus
extern "C++" {
/* Private to a file, or the linker could give it a copy that was built for another CPU. */
namespace
{
template <bool first> struct pto_choose_ {
    template <class A> PTO_INLINE_ A of_(A a, ...) { return a; }
};
template <> struct pto_choose_<false> {
    template <class A, class B> PTO_INLINE_ B of_(A, B b) { return b; }
};
} // namespace
}
#define PTO_CHOOSE_(first, a, b) pto_choose_<!!(first)>::of_(a, b)
#else
#define PTO_CHOOSE_(first, a, b) __builtin_choose_expr(first, a, b)
#endif

#define PTO_IS_INTEGER_(value) (__builtin_classify_type((__typeof__((value) + 0))0) == 1)

#define PTO_PASTE_(a, b) PTO_PASTE_NOW_(a, b)
#define PTO_PASTE_NOW_(a, b) a##b
#define PTO_APPLY_(macro, ...) macro(__VA_ARGS__)

/* The number of arguments, from 1 to 16. */
#define PTO_COUNT_(...)                                                                            \
    PTO_SEVENTEENTH_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define PTO_SEVENTEENTH_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q

PTO_INLINE_ int64_t pto_min_(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

PTO_INLINE_ int64_t pto_clamp_(int64_t low, int64_t value, int64_t high)
{
    return value < low ? low : pto_min_(value, high);
}

PTO_INLINE_ uint64_t pto_magnitude_(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

#endif
