/* The types, ids and traits that the dtype table gives, and dispatch on them. */
#ifndef PTO_CORE_DTYPE_H_
#define PTO_CORE_DTYPE_H_

#include "compiler.h"
#include "dtype_table.h"
#include "instantiate/names.h"

/** X(name) for each dtype that has arithmetic. It cannot come from the table: X may call ops, which
 * expand the table, and a macro does not expand within itself. */
#define PTO_DTYPES(X)                                                                              \
    X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64) X(f16) X(bf16) X(f32) X(f64)

/** X(name) for each dtype that is only for storage. */
#define PTO_STORAGE_DTYPES(X) X(e4m3) X(e5m2) X(e2m1x2) X(i4x2)

/** pto_i8 to pto_i4x2, the C types of the elements. */
#define PTO_ELEMENT_TYPE_(unused, name, id, type, ...)                                             \
    typedef type pto_##name, pto_element_##name##_;
PTO_DTYPE_TABLE_(PTO_ELEMENT_TYPE_, ~)

/* Ops that only move data reach elements of any dtype through these. */
typedef uint8_t __attribute__((may_alias)) pto_word_8_, pto_element_8_;
typedef uint16_t __attribute__((may_alias)) pto_word_16_, pto_element_16_;
typedef uint32_t __attribute__((may_alias)) pto_word_32_, pto_element_32_;
typedef uint64_t __attribute__((may_alias)) pto_word_64_, pto_element_64_;

#define PTO_DTYPE_ID_(unused, name, id, ...) pto_id_##name##_ = (id),
enum { PTO_DTYPE_TABLE_(PTO_DTYPE_ID_, ~) pto_no_dtype_ = 31 };

/** A dtype as an int, for a setting that is chosen at run time: PTO_DTYPE_ID(bf16). */
#define PTO_DTYPE_ID(dt) ((int)PTO_PASTE_(PTO_PASTE_(pto_id_, dt), _))

/* Each trait is a set of ids, one bit each, so that it is a constant expression for a constant id.
 * A size is kept as the two bits of its logarithm. */

#define PTO_BIT_IF_CLASS_(wanted, name, id, type, bits, class, ...)                                \
    | (PTO_CLASS_##class##_ == (wanted)) << (id)
#define PTO_BIT_IF_BITS_(wanted, name, id, type, bits, ...) | (((bits) & (wanted)) != 0) << (id)
enum {
    PTO_SIGNED_IDS_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_CLASS_, PTO_CLASS_SIGNED_),
    PTO_UNSIGNED_IDS_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_CLASS_, PTO_CLASS_UNSIGNED_),
    PTO_REAL_IDS_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_CLASS_, PTO_CLASS_REAL_),
    PTO_HALF_IDS_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_CLASS_, PTO_CLASS_HALF_),
    PTO_FLOAT_IDS_ = PTO_REAL_IDS_ | PTO_HALF_IDS_,
    PTO_STORAGE_IDS_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_CLASS_, PTO_CLASS_STORAGE_),
    PTO_LOG_SIZE_LOW_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_BITS_, 16 | 64),
    PTO_LOG_SIZE_HIGH_ = 0 PTO_DTYPE_TABLE_(PTO_BIT_IF_BITS_, 32 | 64)
};
#define PTO_IS_IN_(set, id) ((int)(set) >> (id)&1)
#define PTO_IS_FLOAT_ID_(id) PTO_IS_IN_(PTO_FLOAT_IDS_, id)
#define PTO_IS_HALF_ID_(id) PTO_IS_IN_(PTO_HALF_IDS_, id)
#define PTO_IS_STORAGE_ID_(id) PTO_IS_IN_(PTO_STORAGE_IDS_, id)
#define PTO_IS_SIGNED_ID_(id) PTO_IS_IN_(PTO_SIGNED_IDS_, id)

/* Unlike `sizeof *pointer`, this is no second error for a void pointer. */
#define PTO_SIZE_OF_DTYPE_(id)                                                                     \
    ((size_t)1 << (PTO_IS_IN_(PTO_LOG_SIZE_LOW_, id) + 2 * PTO_IS_IN_(PTO_LOG_SIZE_HIGH_, id)))

PTO_INLINE_ ptrdiff_t pto_size_of_(int dtype)
{
    return (ptrdiff_t)PTO_SIZE_OF_DTYPE_(dtype);
}

/* PTO_POINTEE_ is the id of the dtype that a pointer into `space` points at, plus
 * PTO_CONST_POINTEE_ if that is const. Any other pointer gives pto_no_dtype_. */
#define PTO_CONST_POINTEE_ 32
#ifdef __cplusplus
#define PTO_POINTEE_ARM_(unused, name, id, storage, ...)                                           \
    char(&pto_pointee_(storage *))[id];                                                            \
    char(&pto_pointee_(const storage *))[(id) + PTO_CONST_POINTEE_];
extern "C++" {
PTO_DTYPE_TABLE_(PTO_POINTEE_ARM_, ~)
char (&pto_pointee_(...))[pto_no_dtype_];
}
#define PTO_POINTEE_(space, pointer) sizeof(__typeof__(pto_pointee_(pointer)))
#else
#define PTO_POINTEE_ARM_(space, name, id, storage, ...)                                            \
    space storage * : (id), space const storage * : (id) + PTO_CONST_POINTEE_,
#define PTO_POINTEE_(space, pointer)                                                               \
    ((size_t) _Generic((__typeof__((void)0, (pointer)))0,                                          \
                       PTO_DTYPE_TABLE_(PTO_POINTEE_ARM_, space) default                           \
                       : pto_no_dtype_))
#endif
#define PTO_DTYPE_AT_(space, pointer) (PTO_POINTEE_(space, pointer) % PTO_CONST_POINTEE_)
#define PTO_POINTS_AT_CONST_(space, pointer) (PTO_POINTEE_(space, pointer) > PTO_CONST_POINTEE_)

/* Call <family><dtype>_ or <family><bits>_ with the parenthesised `arguments`. The
 * selector is a constant. Where there is no _Generic or no function pointer, each arm is a call. */
#if defined(__cplusplus) || defined(__OPENCL_C_VERSION__)
#define PTO_DTYPE_ARM_(call, name, id, ...) PTO_APPLY_(PTO_ARM_, name, id, PTO_OPEN_ call)
#define PTO_OPEN_(...) __VA_ARGS__
#define PTO_ARM_(name, id, family, selector, arguments)                                            \
    (selector) == (id) ? family##name##_ arguments:
#define PTO_BY_TABLE_(table, fallback, family, id, arguments)                                      \
    (table(PTO_DTYPE_ARM_, (family, id, arguments)) false)
#define PTO_BY_WIDTH_ PTO_BY_SIZE_
#else
#define PTO_DTYPE_ARM_(family, name, id, ...) , char(*)[id] : family##name##_
#define PTO_BY_TABLE_(table, fallback, family, id, arguments)                                      \
    _Generic((char(*)[id])0 table(PTO_DTYPE_ARM_, family), default : family##fallback) arguments
#define PTO_BY_WIDTH_(family, size, arguments)                                                     \
    _Generic((char(*)[size])0, char(*)[1]                                                          \
             : family##8_, char(*)[2]                                                              \
             : family##16_, char(*)[4]                                                             \
             : family##32_, default                                                                \
             : family##64_) arguments
#endif

/* As PTO_BY_WIDTH_, for a size that is no constant expression. */
#define PTO_BY_SIZE_(family, size, arguments)                                                      \
    ((size) == 1   ? family##8_ arguments                                                          \
     : (size) == 2 ? family##16_ arguments                                                         \
     : (size) == 4 ? family##32_ arguments                                                         \
                   : family##64_ arguments)

/* A dtype outside the set has failed a static check, and must give no second error. */
#define PTO_BY_DTYPE_(...) PTO_BY_TABLE_(PTO_ARITHMETIC_TABLE_, i8_, __VA_ARGS__)
#define PTO_BY_ANY_ PTO_BY_DTYPE_
#define PTO_BY_INTEGER_(...) PTO_BY_TABLE_(PTO_INTEGER_TABLE_, i8_, __VA_ARGS__)
#define PTO_BY_FLOAT_(...) PTO_BY_TABLE_(PTO_FLOAT_TABLE_, f32_, __VA_ARGS__)

#endif
