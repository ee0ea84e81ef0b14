/* The dtype table. The library, ptogen, the bench tool and the tests take their lists from it, so
 * it includes nothing and needs only the preprocessor.
 *
 *   id       what PTO_DTYPE_ID gives; a released id never changes, and ids are from 1 to 30
 *   type     the C type of an element
 *   bits     the size of an element
 *   class    SIGNED or UNSIGNED integer, REAL (a float that C has), HALF (one that it lacks),
 *            or STORAGE (one that can be moved, but has no arithmetic)
 *   compute  the dtype whose registers hold it during arithmetic
 *   numpy    its name in NumPy or ml_dtypes; neither has packed pairs, so those are bytes
 */
#ifndef PTO_CORE_DTYPE_TABLE_H_
#define PTO_CORE_DTYPE_TABLE_H_

#define PTO_CLASS_SIGNED_ 1
#define PTO_CLASS_UNSIGNED_ 2
#define PTO_CLASS_REAL_ 3
#define PTO_CLASS_HALF_ 4
#define PTO_CLASS_STORAGE_ 5

/* clang-format off */
/*                                     name  id  type             bits  class   compute  numpy */
#define PTO_DTYPE_i8_(X, arg)   X(arg, i8,    1, int8_t,           8, SIGNED,   i8,  "int8")
#define PTO_DTYPE_u8_(X, arg)   X(arg, u8,    2, uint8_t,          8, UNSIGNED, u8,  "uint8")
#define PTO_DTYPE_i16_(X, arg)  X(arg, i16,   3, int16_t,         16, SIGNED,   i16, "int16")
#define PTO_DTYPE_u16_(X, arg)  X(arg, u16,   4, uint16_t,        16, UNSIGNED, u16, "uint16")
#define PTO_DTYPE_i32_(X, arg)  X(arg, i32,   5, int32_t,         32, SIGNED,   i32, "int32")
#define PTO_DTYPE_u32_(X, arg)  X(arg, u32,   6, uint32_t,        32, UNSIGNED, u32, "uint32")
#define PTO_DTYPE_i64_(X, arg)  X(arg, i64,   7, int64_t,         64, SIGNED,   i64, "int64")
#define PTO_DTYPE_u64_(X, arg)  X(arg, u64,   8, uint64_t,        64, UNSIGNED, u64, "uint64")
#define PTO_DTYPE_f16_(X, arg)  X(arg, f16,   9, struct pto_f16,  16, HALF,     f32, "float16")
#define PTO_DTYPE_bf16_(X, arg) X(arg, bf16, 10, struct pto_bf16, 16, HALF,     f32, "bfloat16")
#define PTO_DTYPE_f32_(X, arg)  X(arg, f32,  11, float,           32, REAL,     f32, "float32")
#define PTO_DTYPE_f64_(X, arg)  X(arg, f64,  12, double,          64, REAL,     f64, "float64")
#define PTO_DTYPE_e4m3_(X, arg) X(arg, e4m3, 13, struct pto_e4m3,  8, STORAGE,  f32, "float8_e4m3fn")
#define PTO_DTYPE_e5m2_(X, arg) X(arg, e5m2, 14, struct pto_e5m2,  8, STORAGE,  f32, "float8_e5m2")
#define PTO_DTYPE_e2m1x2_(X, arg) X(arg, e2m1x2, 15, struct pto_e2m1x2, 8, STORAGE, f32, "uint8")
#define PTO_DTYPE_i4x2_(X, arg) X(arg, i4x2, 16, struct pto_i4x2,  8, STORAGE,  i8,  "uint8")

/* Each list expands X(arg, name, id, type, bits, class, compute, numpy) for its rows. An X should
 * end in `...`, so that a new column breaks nothing. */
#define PTO_INTEGER_TABLE_(X, arg)                                                                 \
    PTO_DTYPE_i8_(X, arg)  PTO_DTYPE_u8_(X, arg)  PTO_DTYPE_i16_(X, arg) PTO_DTYPE_u16_(X, arg)    \
    PTO_DTYPE_i32_(X, arg) PTO_DTYPE_u32_(X, arg) PTO_DTYPE_i64_(X, arg) PTO_DTYPE_u64_(X, arg)
#define PTO_FLOAT_TABLE_(X, arg)                                                                   \
    PTO_DTYPE_f16_(X, arg) PTO_DTYPE_bf16_(X, arg) PTO_DTYPE_f32_(X, arg)                          \
    PTO_IF_F64_(PTO_DTYPE_f64_(X, arg))
#define PTO_ARITHMETIC_TABLE_(X, arg) PTO_INTEGER_TABLE_(X, arg) PTO_FLOAT_TABLE_(X, arg)
#define PTO_STORAGE_TABLE_(X, arg)                                                                 \
    PTO_DTYPE_e4m3_(X, arg) PTO_DTYPE_e5m2_(X, arg)                                                \
    PTO_DTYPE_e2m1x2_(X, arg) PTO_DTYPE_i4x2_(X, arg)
#define PTO_DTYPE_TABLE_(X, arg) PTO_ARITHMETIC_TABLE_(X, arg) PTO_STORAGE_TABLE_(X, arg)
/* clang-format on */

/* An OpenCL device may have no doubles. */
#if defined(__OPENCL_C_VERSION__) && !defined(cl_khr_fp64) && !defined(__opencl_c_fp64)
#define PTO_IF_F64_(...)
#else
#define PTO_IF_F64_(...) __VA_ARGS__
#endif

#endif
