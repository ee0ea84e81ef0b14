/* The library's conversions of f16 and bf16, on bare bits. They have a file of their own because
 * the library's parameter names shadow ptogen's types. */
#ifndef PTOGEN_HALF_H
#define PTOGEN_HALF_H

#include <stdint.h>

uint16_t f16_bits(float value);
uint16_t bf16_bits(float value);
float f16_value(uint16_t bits);
float bf16_value(uint16_t bits);

#endif
