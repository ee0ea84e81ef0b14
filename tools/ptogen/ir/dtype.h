/* The dtypes of tensors: the library's arithmetic ones, and two that hold no numbers. */
#ifndef PTOGEN_DTYPE_H
#define PTOGEN_DTYPE_H

#include "../support/base.h"

#include <pto/core/dtype_table.h>

#define DTYPE_ENUMERATOR(unused, name, ...) DT_##name,
#define DTYPE_WORD(unused, name, ...) #name " "

/* clang-format off */
typedef enum {
    DT_none, /* of a result that is only a name for `after`, and of an absent attribute */
    PTO_ARITHMETIC_TABLE_(DTYPE_ENUMERATOR, ~)
    DT_signal,
    DTYPE_COUNT
} dtype;
/* clang-format on */

#define DTYPE_WORDS PTO_ARITHMETIC_TABLE_(DTYPE_WORD, ~) "signal"

const char *dtype_name(dtype dt);
/* Takes pto's names and NumPy's, in any letter case. Returns DT_none for any other. */
dtype dtype_named(const char *name);
int dtype_bytes(dtype dt);

bool is_integer(dtype dt);
bool is_signed(dtype dt); /* a signed integer */
bool is_float(dtype dt);
bool is_half(dtype dt); /* a float that C lacks, such as f16 */
/* The dtype that arithmetic on it is done in: f32 for a half, and otherwise itself. */
dtype compute_dtype(dtype dt);

#endif
