/* Block-scaled products, against plain loops. */
#include "../support/products.h"

DEFINE_VIEW(f32, large, LARGE, LARGE)
DEFINE_VIEW(f16, large, LARGE, LARGE)
DEFINE_VIEW(i8, large, LARGE, LARGE)
DEFINE_VIEW(i4x2, large, LARGE, LARGE)
#define OF(dt, name) VIEW_AS(large, dt, &p->name)

typedef struct {
    void (*multiply)(const product *);
    enum dtype a, a_scales, b, b_scales;
    enum addend addend;
} form;

static product make_scaled(form f, int64_t m, int64_t n, int64_t k, int run)
{
    k -= f.b == DTYPE_i4x2 ? k % 2 : 0;
    product p = make_product(f32, f.a, f.b, (const int64_t[]){m, n, k}, true, f.addend, run);
    p.b_scales = operand(4, f.b_scales, n, (k + 31) / 32, run, false);
    if (f.a == i8)
        p.a_scales = operand(5, f.a_scales, m, (k + 31) / 32, run, false);
    return p;
}

static void check_form(form f, const product *p)
{
    f.multiply(p);
    check_product(p);
}

/* Up to 20 x 70 x 200. A third of the runs end in a short block. */
static void check_small_shapes(form f, int64_t most_rows)
{
    for (int run = 0; run < 60; run++) {
        const int64_t rows = run % 2 ? random_between(1, 4) : run / 3;
        const product p =
            make_scaled(f, rows < most_rows ? rows : most_rows, random_between(0, 70),
                        run % 3 == 1 ? random_between(1, 200) : (int64_t)(run % 7) * 32, run / 3);
        check_form(f, &p);
    }
}

static void check_all_shapes(form f)
{
    check_small_shapes(f, 20);
    for (int run = 0; run < LARGE_SHAPES; run++) {
        const int64_t *mnk = large_shapes[run];
        const product p = make_scaled(f, mnk[0], mnk[1], mnk[2], run);
        check_form(f, &p);
    }
    /* The most negative and most positive bytes, whose sums are the first to overflow. */
    for (int run = 0; f.a == i8 && run < 8; run++) {
        const product p = make_scaled(f, run / 4 ? 9 : 1, 5, 128, run);
        const int least = f.b == i8 ? -128 : 0x88, most = f.b == i8 ? 127 : 0x77;
        EACH_PLACE (p.a, r, c)
            set(&p.a, r, c, run % 2 ? -128 : 127);
        EACH_PLACE (p.b, r, c)
            set(&p.b, r, c, run / 2 % 2 ? least : most);
        check_form(f, &p);
    }
}

#define TEST_INTEGERS(of_a_scales, of_b, of_b_scales)                                              \
    static void i8_by_##of_b##_##of_b_scales(const product *p)                                     \
    {                                                                                              \
        pto_tmatmul_block_acc(OF(f32, dst), OF(f32, dst), OF(i8, a), OF(of_a_scales, a_scales),    \
                              OF(of_b, b), OF(of_b_scales, b_scales));                             \
    }                                                                                              \
    Test(tmatmul_block_acc, multiplies_i8_by_##of_b##_with_##of_b_scales##_scales)                 \
    {                                                                                              \
        check_all_shapes((form){i8_by_##of_b##_##of_b_scales, i8, of_a_scales, DTYPE_##of_b,       \
                                of_b_scales, ITSELF});                                             \
    }
TEST_INTEGERS(f32, i8, f16)
TEST_INTEGERS(f16, i8, f32)
TEST_INTEGERS(f32, i4x2, f16)
TEST_INTEGERS(f16, i4x2, f32)

#define TEST_FLOATS(of_b, of_scales)                                                               \
    static void f32_by_##of_b(const product *p)                                                    \
    {                                                                                              \
        pto_tmatmul_block(OF(f32, dst), OF(f32, a), OF(of_b, b), OF(of_scales, b_scales));         \
    }                                                                                              \
    Test(tmatmul_block, multiplies_f32_by_##of_b)                                                  \
    {                                                                                              \
        check_all_shapes((form){f32_by_##of_b, f32, f32, DTYPE_##of_b, of_scales, NOTHING});       \
    }
TEST_FLOATS(i8, f32)
TEST_FLOATS(i4x2, f16)

static void one_row(const product *p)
{
    pto_tgemv_block(OF(f32, dst), OF(i8, a), OF(f32, a_scales), OF(i4x2, b), OF(f16, b_scales));
}

Test(tgemv_block, multiplies)
{
    check_small_shapes((form){one_row, i8, f32, DTYPE_i4x2, f16, NOTHING}, 1);
}

#define TEST_LAYOUTS(of_a, left, of_b, right, ...)                                                 \
    static void left##_##of_a##_by_##right##_##of_b(const product *p)                              \
    {                                                                                              \
        static PTO_TILE_EX(of_a, 20, 200, PTO_DYNAMIC | PTO_LEFT | PTO_##left) a;                  \
        static PTO_TILE_EX(of_b, 72, 200, PTO_DYNAMIC | PTO_RIGHT | PTO_##right) b;                \
        pto_tmov(&a, OF(of_a, a));                                                                 \
        pto_tmov(&b, OF(of_b, b));                                                                 \
        pto_tmatmul_block(OF(f32, dst), __VA_ARGS__, OF(f16, b_scales));                           \
    }                                                                                              \
    Test(tmatmul_block, multiplies_##left##_##of_a##_by_##right##_##of_b)                          \
    {                                                                                              \
        check_small_shapes(                                                                        \
            (form){left##_##of_a##_by_##right##_##of_b, of_a, f32, DTYPE_##of_b, f16, NOTHING},    \
            20);                                                                                   \
    }
TEST_LAYOUTS(i8, BOXED, i8, BOXED, &a, OF(f32, a_scales), &b)
TEST_LAYOUTS(i8, COL_MAJOR, i4x2, BOXED, &a, OF(f32, a_scales), &b)
TEST_LAYOUTS(i8, ROW_MAJOR, i4x2, COL_MAJOR, &a, OF(f32, a_scales), &b)
TEST_LAYOUTS(f32, COL_MAJOR, i4x2, COL_MAJOR, &a, &b)
TEST_LAYOUTS(f32, ROW_MAJOR, i8, BOXED, &a, &b)
