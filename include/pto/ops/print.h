/* pto_tprint. */
#ifndef PTO_OPS_PRINT_H_
#define PTO_OPS_PRINT_H_

#include "../core/panel.h"

#ifdef __OPENCL_C_VERSION__
typedef long pto_longest_;
typedef unsigned long pto_longest_unsigned_;
#define PTO_LONGEST_ "%l"
#else
#include <stdio.h>
typedef long long pto_longest_;
typedef unsigned long long pto_longest_unsigned_;
#define PTO_LONGEST_ "%ll"
#endif

#if PTO_HAS_F64_
typedef double pto_printed_float_;
#else
typedef float pto_printed_float_;
#endif

#define PTO_PRINT_NAME_(unused, name, id, ...)                                                     \
    case id: printf(#name); break;

PTO_INLINE_ void pto_print_heading_(const pto_operand_ *t, int dtype)
{
    switch (dtype) {
        PTO_DTYPE_TABLE_(PTO_PRINT_NAME_, ~)
    }
    printf(" %dx%d, valid %dx%d\n", (int)t->max_rows, (int)t->max_cols, (int)t->rows, (int)t->cols);
}

PTO_INLINE_ void pto_print_signed_(pto_longest_ value)
{
    printf(PTO_LONGEST_ "d", value);
}

PTO_INLINE_ void pto_print_unsigned_(pto_longest_unsigned_ value)
{
    printf(PTO_LONGEST_ "u", value);
}

#if !PTO_HAS_F64_ /* printf then takes a float, which clang does not expect */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat"
#endif

PTO_INLINE_ void pto_print_element_(PTO_LOCAL const void *p, int dtype, int64_t size)
{
#define PTO_READ_(dt) (*(PTO_LOCAL const pto_##dt *)p)
    switch (dtype) {
    case pto_id_i8_: pto_print_signed_(PTO_READ_(i8)); break;
    case pto_id_u8_: pto_print_unsigned_(PTO_READ_(u8)); break;
    case pto_id_i16_: pto_print_signed_(PTO_READ_(i16)); break;
    case pto_id_u16_: pto_print_unsigned_(PTO_READ_(u16)); break;
    case pto_id_i32_: pto_print_signed_(PTO_READ_(i32)); break;
    case pto_id_u32_: pto_print_unsigned_(PTO_READ_(u32)); break;
    case pto_id_i64_: pto_print_signed_(PTO_READ_(i64)); break;
    case pto_id_u64_: pto_print_unsigned_(PTO_READ_(u64)); break;
    case pto_id_f16_: printf("%.5g", (pto_printed_float_)pto_f16_to_f32(PTO_READ_(f16))); break;
    case pto_id_bf16_: printf("%.4g", (pto_printed_float_)pto_bf16_to_f32(PTO_READ_(bf16))); break;
    case pto_id_f32_: printf("%.9g", (pto_printed_float_)PTO_READ_(f32)); break;
#if PTO_HAS_F64_
    case pto_id_f64_: printf("%.17g", PTO_READ_(f64)); break;
#endif
    case pto_id_e4m3_: printf("%g", (pto_printed_float_)pto_e4m3_to_f32(PTO_READ_(e4m3))); break;
    case pto_id_e5m2_: printf("%g", (pto_printed_float_)pto_e5m2_to_f32(PTO_READ_(e5m2))); break;
    case pto_id_e2m1x2_:
        printf("%g,%g", (pto_printed_float_)pto_e2m1x2_to_f32(PTO_READ_(e2m1x2), 0),
               (pto_printed_float_)pto_e2m1x2_to_f32(PTO_READ_(e2m1x2), 1));
        break;
    case pto_id_i4x2_:
        printf("%d,%d", (int)pto_i4x2_to_i32(PTO_READ_(i4x2), 0),
               (int)pto_i4x2_to_i32(PTO_READ_(i4x2), 1));
        break;
    default:
        for (int64_t k = size - 1; k >= 0; k--)
            printf("%02x", (unsigned)((PTO_LOCAL const uint8_t *)p)[k]);
    }
#undef PTO_READ_
}

#if !PTO_HAS_F64_
#pragma GCC diagnostic pop
#endif

PTO_NOINLINE_PRINTER_ void pto_print_tile_(pto_operand_ t, int dtype)
{
    pto_print_heading_(&t, dtype);
    for (int64_t row = 0; row < t.rows && t.cols > 0; row++) {
        for (int64_t col = 0; col < t.cols; col++) {
            pto_print_element_(pto_part_of_(t, row, col, 1, 1).data, dtype, t.size);
            printf("%c", col + 1 < t.cols ? ' ' : '\n');
        }
    }
}

PTO_INLINE_ bool pto_print_(pto_site_ site, pto_operand_ t, int dtype)
{
    const bool ok = pto_read_region_(site, &t);
    if (ok && pto_worker() == 0)
        pto_print_tile_(t, dtype);
    pto_sync();
    return ok;
}

#endif
