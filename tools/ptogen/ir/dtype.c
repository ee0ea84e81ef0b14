#include "dtype.h"

typedef enum { NOT_A_NUMBER, SIGNED, UNSIGNED, REAL, HALF } dtype_class;

#define ROW(unused, name, id, type, bits, class, compute, ...)                                     \
    [DT_##name] = {#name, FIRST(__VA_ARGS__, ~), (bits) / 8, class, DT_##compute},
#define FIRST(first, ...) first

static const struct {
    const char *name, *numpy_name;
    int bytes;
    dtype_class class;
    dtype compute;
} traits[DTYPE_COUNT] = {[DT_none] = {"nothing", "", 0, NOT_A_NUMBER, DT_none},
                         [DT_signal] = {"signal", "signal", 64, NOT_A_NUMBER, DT_signal},
                         PTO_ARITHMETIC_TABLE_(ROW, ~)};

const char *dtype_name(dtype dt)
{
    return traits[dt].name;
}

dtype dtype_named(const char *name)
{
    for (int dt = DT_none + 1; dt < DTYPE_COUNT; dt++)
        if (equal_ignoring_case(name, traits[dt].name) ||
            equal_ignoring_case(name, traits[dt].numpy_name))
            return (dtype)dt;
    return DT_none;
}

int dtype_bytes(dtype dt)
{
    return traits[dt].bytes;
}

bool is_integer(dtype dt)
{
    return traits[dt].class == SIGNED || traits[dt].class == UNSIGNED;
}

bool is_signed(dtype dt)
{
    return traits[dt].class == SIGNED;
}

bool is_float(dtype dt)
{
    return traits[dt].class == REAL || traits[dt].class == HALF;
}

bool is_half(dtype dt)
{
    return traits[dt].class == HALF;
}

dtype compute_dtype(dtype dt)
{
    return traits[dt].compute;
}
