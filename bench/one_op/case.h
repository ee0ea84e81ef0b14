/* A case as tools/micro writes it: one op at one shape, in a shared object that harness.c loads. */
#ifndef BENCH_ONE_OP_CASE_H
#define BENCH_ONE_OP_CASE_H

#include "../../tests/support/formulas.h"
#include "../../tests/support/narrow.h"

enum { MOST_OPERANDS = 6, MOST_CONTENDERS = 10, SCALAR = 3 };

typedef enum {
    RESULT, /* starts as ones, and is checked */
    NUMBERS,
    FACTORS, /* whose products stay small */
    SCALARS,
    EXPONENTS, /* E8M0 scales near 1 */
    MASK,
    INDICES, /* each pair of places names one another, so a scatter gives what a gather does */
    OFFSETS, /* of blocks of 32 bytes in the second operand */
    COLUMNS, /* each element is its column */
    ZEROS,
    RUNS, /* of 32 sorted records, whose indices are 0 */
    LIST, /* one such run */
    LENGTHS
} content;

typedef struct {
    enum dtype dt;
    content content;
    int64_t rows, cols;                /* the valid region */
    int64_t most_rows, stride, offset; /* the last two in elements */
    int64_t index_stride;              /* what a row counts as, in INDICES and OFFSETS */
} operand;

/* What a contender is given. Each operand is a tile, a view or plain memory. */
typedef struct {
    void *operands[MOST_OPERANDS];
    grid grids[MOST_OPERANDS];
    int scalar;
    const struct op_case *of;
} job;

typedef struct {
    const char *name;
    int role;
    void (*run)(void *job);
} contender;

typedef struct op_case {
    const char *name, *op;
    double flops;
    operand operands[MOST_OPERANDS]; /* until one has no rows */
    void (*bind)(job *);
    any_number (*expected)(const grid *g, int result, int64_t r, int64_t c);
    contender contenders[MOST_CONTENDERS];
} op_case;

/* Parts of what ops should give. An operand of one row or column stretches. */
any_number stretched_at(const grid *g, int64_t r, int64_t c);
any_number by_formula(const char *op, const grid *g, int64_t r, int64_t c);
any_number folded(const char *op, const grid *a, int64_t r, int64_t c);
int64_t best_place(const char *op, const grid *a, int64_t r, int64_t c);
any_number softmax_at(const grid *a, int64_t r, int64_t c);
any_number running_sum_at(const grid *a, int64_t r, int64_t c);
any_number product_at(const grid *a, const grid *b, bool turned, int64_t r, int64_t c);
/* Of a < b, as a byte of a mask; and as the c-th column that passes, or with c < 0 their count. */
any_number mask_byte(const grid *a, const grid *b, int64_t r, int64_t c);
int64_t passing(const grid *a, const grid *b, int64_t r, int64_t c);
any_number padded_at(const grid *a, int64_t r, int64_t c); /* 0 outside */
int64_t count_up_to(const grid *a, int64_t r, int64_t most);
/* These need their places to come in order. They give the column that is `rank`th largest in a row,
 * an element of pto_tsort32's result, and one of a merge of each `span` columns of the lists. */
int64_t ranked(const grid *a, int64_t r, int64_t rank);
any_number sorted_at(const grid *a, int64_t r, int64_t c);
any_number merged_at(const grid *lists, int ways, int64_t span, int64_t r, int64_t c);
bool mask_bit(const grid *mask, int64_t r, int64_t c);
any_number flat_at(const grid *a, int64_t stride, any_number index);
/* Of an image with `height` lines and a padded 3x3 window. The weights are depthwise, or else in
 * panels of 32. The last takes one panel. */
any_number convolved_at(const grid *a, const grid *w, int64_t height, int64_t r, int64_t c);
any_number pooled_at(const char *op, const grid *a, int64_t height, int64_t r, int64_t c);
any_number winograd_weight_at(const grid *w, int64_t r, int64_t c);
/* An element of a conversion, of quantising or dequantising, or of an _fp move. */
any_number quantised_at(const char *op, const grid *g, int result, int64_t r, int64_t c);

#endif
