/* What the programs in this folder share. It compiles as C and as C++. */
#ifndef RELEASED_CHECK_H
#define RELEASED_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_that(condition, __FILE__, __LINE__, #condition)

/* For a call that gives a pto_status. */
#define SUCCEEDS(call) check_that((call) == 0, __FILE__, __LINE__, #call)

/* Row `r` of a tile of i32 must start with the values that follow. */
#define ROW_IS(tile, r, ...)                                                                       \
    CHECK(memcmp((tile).data[r], (const int32_t[]){__VA_ARGS__},                                   \
                 sizeof((const int32_t[]){__VA_ARGS__})) == 0)

#define EACH(rows, cols)                                                                           \
    for (int r = 0; r < (rows); r++)                                                               \
        for (int c = 0; c < (cols); c++)

static inline void check_that(bool holds, const char *file, int line, const char *text)
{
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        exit(1);
    }
}

/* As near as a few f32 operations on numbers of about 1 leave a result. */
static inline bool near(double got, double want)
{
    return fabs(got - want) <= 1e-5 * (1 + fabs(want));
}

/* An untidy number from -2 to 2, never nearer to 0 than 0.01. */
static inline float sample(int seed, int r, int c)
{
    return ((float)((seed * 59 + r * 37 + c * 101 + r * c * 7) % 194) - 96.5F) / 48.7F;
}

#endif
