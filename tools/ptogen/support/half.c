#include "half.h"

#include <pto/core.h>

uint16_t f16_bits(float value)
{
    return pto_f16_from_f32(value).bits;
}

uint16_t bf16_bits(float value)
{
    return pto_bf16_from_f32(value).bits;
}

float f16_value(uint16_t bits)
{
    return pto_f16_to_f32((pto_f16){bits});
}

float bf16_value(uint16_t bits)
{
    return pto_bf16_to_f32((pto_bf16){bits});
}
