/* Inputs and expected values for the float products of compute.h. */
#include "../support/support.h"
#include "names.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A float format is named by the bits of its mantissa. */
enum { BF16 = 7, F16 = 10, F32 = 23, F64 = 52 };
enum { SQUARE = SIDE * SIDE, ADDEND_OFFSET = sizeof(double) * 2 * SQUARE };

static double float_at(const void *array, int format, int index)
{
    union {
        double f64;
        float f32;
        uint16_t half;
    } x = {0};
    const size_t size = format == F64 ? 8 : format == F32 ? 4 : 2;
    memcpy(&x, (const char *)array + (size_t)index * size, size);
    return format == F64 ? x.f64 : format == F32 ? (double)x.f32 : decode_half(x.half, format);
}

/* The floats use every bit of the mantissa, so that a product that loses precision shows it. */
static void fill_floats(void *array, int format, int count)
{
    for (int k = 0; k < count; k++) {
        const double value = 4 * random_fraction() - 2;
        const float single = (float)value;
        const uint16_t half = format < F32 ? encode_half(value, format) : 0;
        if (format == F64)
            memcpy((double *)array + k, &value, sizeof value);
        else if (format == F32)
            memcpy((float *)array + k, &single, sizeof single);
        else
            memcpy((uint16_t *)array + k, &half, sizeof half);
    }
}

/* In the kernel's order. */
static const struct {
    int rows;
    bool transposed;
    enum { NO_ADDEND, ADDS_TILE, ADDS_ROW } addend;
} product_forms[PRODUCT_FORMS] = {{SIDE, false, NO_ADDEND}, {SIDE, false, ADDS_TILE},
                                  {SIDE, false, ADDS_ROW},  {SIDE, true, NO_ADDEND},
                                  {SIDE, true, ADDS_TILE},  {1, false, NO_ADDEND},
                                  {1, false, ADDS_TILE},    {1, false, ADDS_ROW}};

/* Whether each element of a form's result is within K * epsilon times the sum of its terms' sizes.
 */
static bool product_is_precise(const uint8_t *output, const uint8_t *input, int format, int form)
{
    const int sum_format = format == F64 ? F64 : F32;
    const double epsilon = format == F64 ? DBL_EPSILON : (double)FLT_EPSILON;
    for (int at = 0; at < product_forms[form].rows * SIDE; at++) {
        const int r = at / SIDE, c = at % SIDE, addend = (int)product_forms[form].addend;
        double sum = addend == NO_ADDEND
                         ? 0
                         : float_at(input + ADDEND_OFFSET, sum_format, addend == ADDS_ROW ? c : at);
        double sizes = fabs(sum);
        for (int k = 0; k < SIDE; k++) {
            const int in_b = product_forms[form].transposed ? c * SIDE + k : k * SIDE + c;
            const double term =
                float_at(input, format, r * SIDE + k) * float_at(input, format, SQUARE + in_b);
            sum += term;
            sizes += fabs(term);
        }
        const double error = fabs(float_at(output, sum_format, form * SQUARE + at) - sum);
        if (isnan(error) || error > (SIDE + 1) * epsilon * sizes)
            return false;
    }
    return true;
}
