#include "constant.h"

#include "../support/half.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *canonical_number(const char *written)
{
    const char *bare = written + (*written == '-' || *written == '+');
    char *end = NULL;
    if (equal_ignoring_case(bare, ".inf") || equal_ignoring_case(bare, ".nan"))
        return equal_ignoring_case(bare, ".nan") ? "nan" : *written == '-' ? "-inf" : "inf";
    const long double value = strtold(written, &end);
    if (end == written || *end || strpbrk(written, "xX( \t\n"))
        return NULL;
    if (!isfinite(value) || (value == floorl(value) && fabsl(value) < 0x1p64L))
        return isnan(value) ? "nan" : format("%.0Lf", value);
    const double near = strtod(written, NULL);
    const char *shortest = format("%.15g", near);
    return strtod(shortest, NULL) == near ? shortest : format("%.17g", near);
}

/* Any element. Each member starts at the first byte, whatever the byte order. */
typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} element;

static element element_with_bits(uint64_t bits, int bytes)
{
    switch (bytes) {
    case 1: return (element){.u8 = (uint8_t)bits};
    case 2: return (element){.u16 = (uint16_t)bits};
    case 4: return (element){.u32 = (uint32_t)bits};
    default: return (element){.u64 = bits};
    }
}

void store_element(void *data, dtype dt, int64_t index, const char *number)
{
    element e = {0};
    switch (dt) {
    case DT_f16: e.u16 = f16_bits(strtof(number, NULL)); break;
    case DT_bf16: e.u16 = bf16_bits(strtof(number, NULL)); break;
    case DT_f32: e.f32 = strtof(number, NULL); break;
    case DT_f64: e.f64 = strtod(number, NULL); break;
    default:
        if (!is_integer(dt))
            internal_error(expr_place, format("there are no constants of %s", dtype_name(dt)));
        e = element_with_bits(strtoull(number, NULL, 10), dtype_bytes(dt));
    }
    memcpy((char *)data + index * dtype_bytes(dt), &e, (size_t)dtype_bytes(dt));
}

static element load_element(const tensor *t, int64_t index)
{
    element e = {.u64 = 0};
    memcpy(&e, (const char *)t->data + index * dtype_bytes(t->dtype),
           (size_t)dtype_bytes(t->dtype));
    return e;
}

uint64_t element_bits(const tensor *t, int64_t index)
{
    const element e = load_element(t, index);
    const int bytes = dtype_bytes(t->dtype);
    return bytes == 1 ? e.u8 : bytes == 2 ? e.u16 : bytes == 4 ? e.u32 : e.u64;
}

static const char *float_number(double value, int digits)
{
    return isnan(value) ? "nan" : format("%.*g", digits, value);
}

const char *element_number(const tensor *t, int64_t index)
{
    const element e = load_element(t, index);
    const uint64_t bits = element_bits(t, index),
                   sign = (uint64_t)1 << (8 * dtype_bytes(t->dtype) - 1);
    switch (t->dtype) {
    case DT_f16: return float_number(f16_value(e.u16), 9);
    case DT_bf16: return float_number(bf16_value(e.u16), 9);
    case DT_f32: return float_number(e.f32, 9);
    case DT_f64: return float_number(e.f64, 17);
    default:
        return is_signed(t->dtype) && bits & sign
                   ? format("-%llu", (unsigned long long)(2 * sign - bits))
                   : format("%llu", (unsigned long long)bits);
    }
}

uint64_t widened_bits(const tensor *t, int64_t index)
{
    const uint64_t sign = is_signed(t->dtype) ? (uint64_t)1 << (8 * dtype_bytes(t->dtype) - 1) : 0;
    return (element_bits(t, index) ^ sign) - sign;
}

double element_value(const tensor *t, int64_t index)
{
    const element e = load_element(t, index);
    switch (t->dtype) {
    case DT_f16: return f16_value(e.u16);
    case DT_bf16: return bf16_value(e.u16);
    case DT_f32: return e.f32;
    case DT_f64: return e.f64;
    default:
        return is_signed(t->dtype) ? (double)(int64_t)widened_bits(t, index)
                                   : (double)element_bits(t, index);
    }
}

uint64_t float_bits(double value, dtype dt)
{
    switch (dt) {
    case DT_f16: return f16_bits((float)value);
    case DT_bf16: return bf16_bits((float)value);
    case DT_f32: return (element){.f32 = (float)value}.u32;
    default: return (element){.f64 = value}.u64;
    }
}

void store_bits(void *data, dtype dt, int64_t index, uint64_t bits)
{
    const element e = element_with_bits(bits, dtype_bytes(dt));
    memcpy((char *)data + index * dtype_bytes(dt), &e, (size_t)dtype_bytes(dt));
}

bool is_known(const tensor *t)
{
    return t->data || t->elements;
}

#define LARGEST_ELEMENT ((int64_t)1 << 60)

const expr *element_expr(const tensor *t, int64_t index)
{
    if (!t->data)
        return t->elements[index];
    const double value = element_value(t, index);
    return constant(fabs(value) < (double)LARGEST_ELEMENT ? (int64_t)widened_bits(t, index)
                    : value < 0                           ? -LARGEST_ELEMENT
                                                          : LARGEST_ELEMENT);
}

bool is_exact_constant(const expr *e)
{
    return is_constant(e) && llabs(constant_value(e)) < LARGEST_ELEMENT;
}
