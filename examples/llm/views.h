/* Views of whole matrices. A view holds no elements, so its capacity can be any size. */
#ifndef LLM_VIEWS_H
#define LLM_VIEWS_H

#include "llm.h"

#include <pto/dispatch.h>
#include <pto/pto.h>

enum { ANY = 1 << 24 };

/* Defines the view type `name`, and name##_at, which views rows x cols with a row stride. */
#define DEFINE_VIEW(name, dt, most_rows)                                                           \
    typedef PTO_VIEW(dt, most_rows, ANY) name;                                                     \
    static inline name name##_at(void *data, int64_t rows, int64_t cols, int64_t stride)           \
    {                                                                                              \
        const pto_layout layout =                                                                  \
            pto_strided(2, (const int64_t[]){rows, cols}, (const int64_t[]){stride, 1});           \
        name view = {0};                                                                           \
        pto_tview(&view, (pto_##dt *)data, &layout, 0, 0);                                         \
        return view;                                                                               \
    }

DEFINE_VIEW(floats, f32, ANY)
DEFINE_VIEW(float_row, f32, 1) /* which a map repeats down the rows */
DEFINE_VIEW(halves, f16, ANY)
DEFINE_VIEW(bfloats, bf16, ANY)
DEFINE_VIEW(bytes, i8, ANY)
DEFINE_VIEW(nibbles, i4x2, ANY)

/* A row for each token. What meets quantised weights also has a quantised copy. */
typedef struct {
    float *values, *scales;
    pto_i8 *quantised;
    int64_t rows, cols;
} activations;

/* Rows or columns from `first`. */
typedef struct {
    int64_t first, count;
} range;

static inline floats part_of(activations x, range rows, range cols)
{
    return floats_at(x.values + rows.first * x.cols + cols.first, rows.count, cols.count, x.cols);
}

static inline range all(int64_t count)
{
    return (range){0, count};
}

static inline int64_t blocks_in(int64_t values)
{
    return (values + PTO_QUANT_BLOCK - 1) / PTO_QUANT_BLOCK;
}

/* In weights.c. Every file is built once for each kind of CPU, and calls its own build of these. */
#define read_rows PTO_PER_TARGET(read_rows)
#define quantise_rows PTO_PER_TARGET(quantise_rows)
#define multiply PTO_PER_TARGET(multiply)
void read_rows(floats *dst, const llm_matrix *w, range rows);
void quantise_rows(activations x, range rows);
void multiply(floats *dst, activations x, const llm_matrix *w, range outputs);

#endif
