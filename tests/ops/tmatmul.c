/* Matrix products, against plain loops. */
#include "../support/products.h"

/* a * b, a * transpose(b), and those where a has one row. */
enum kind { PLAIN, TRANSPOSED, VECTOR, VECTOR_TRANSPOSED };

typedef void multiply_function(const product *);

static void check_shape(multiply_function *multiply, enum dtype of_a, enum dtype of_b,
                        const int64_t *mnk, enum kind kind, enum addend addend, int run)
{
    const product p = make_product(is_float(of_b) ? compute_dtype(of_b) : i32, of_a, of_b, mnk,
                                   kind == TRANSPOSED || kind == VECTOR_TRANSPOSED, addend, run);
    multiply(&p);
    check_product(&p);
}

enum { SIDE = 140 };

/* The first 20 runs and the last 20 both take K from 0 to 19, apart from a few that are deep. */
static void check_shapes(multiply_function *multiply, enum dtype of_a, enum dtype of_b,
                         enum kind kind, enum addend addend)
{
    for (int run = 0; run < 40; run++) {
        const int64_t mnk[] = {kind >= VECTOR ? 1 : run,
                               run < 39 ? random_between(0, run % 2 ? 70 : SIDE) : SIDE,
                               run % 8 == 7 || run == 2 ? random_between(128, SIDE) : run % 20};
        check_shape(multiply, of_a, of_b, mnk, kind, addend, run);
    }
}

static void check_large_shapes(multiply_function *multiply, enum dtype of_a, enum dtype of_b,
                               enum kind kind, enum addend addend)
{
    for (int run = 0; run < LARGE_SHAPES; run++)
        check_shape(multiply, of_a, of_b, large_shapes[run], kind, addend, run);
}

#define FACTORS(X, ...) X(i8, __VA_ARGS__) EVERY_FLOAT(X, __VA_ARGS__)

EVERY_ARITHMETIC(DEFINE_VIEW, square, LARGE, LARGE)

/* The sums of i8 are i32, and those of a float have its compute dtype. */
#define DEFINE_SUMS(dt, to)                                                                        \
    typedef square_##to square_sums_##dt;                                                          \
    static square_##to *(*const bind_square_sums_##dt)(square_##to *, const grid *) =              \
        bind_square_##to;
#define DEFINE_FLOAT_SUMS(unused, name, id, type, bits, class, compute, ...)                       \
    DEFINE_SUMS(name, compute)
DEFINE_SUMS(i8, i32)
PTO_FLOAT_TABLE_(DEFINE_FLOAT_SUMS, ~)

/* Declares the views dst, a, b and c of the product p. */
#define VIEWS(dt)                                                                                  \
    square_##dt *const a = VIEW_AS(square, dt, &p->a), *const b = VIEW_AS(square, dt, &p->b);      \
    square_sums_##dt *const dst = VIEW_AS(square_sums, dt, &p->dst), *const c = VIEW_AS(           \
                                                                         square_sums, dt, &p->c);  \
    (void)c

#define MULTIPLY(dt, op, arguments, ...)                                                           \
    VIEWS(dt);                                                                                     \
    pto_##op arguments

#define TEST_FORM(op, name, arguments, kind, addend)                                               \
    PER_DTYPE(op, FACTORS, (const product *p), MULTIPLY, op, arguments);                           \
    DTYPE_TEST(op, name, FACTORS)                                                                  \
    {                                                                                              \
        check_shapes(op[dt], dt, dt, kind, addend);                                                \
        if ((addend) != NOTHING && (kind) < VECTOR)                                                \
            check_large_shapes(op[dt], dt, dt, kind, addend);                                      \
    }
TEST_FORM(tmatmul, multiplies, (dst, a, b), PLAIN, NOTHING)
TEST_FORM(tmatmul_acc, adds_in_place, (dst, dst, a, b), PLAIN, ITSELF)
TEST_FORM(tmatmul_bias, adds_a_row, (dst, a, b, c), PLAIN, ROW)
TEST_FORM(tmatmul_nt, multiplies, (dst, a, b), TRANSPOSED, NOTHING)
TEST_FORM(tmatmul_nt_acc, adds_a_tile, (dst, c, a, b), TRANSPOSED, TILE)
TEST_FORM(tgemv, multiplies, (dst, a, b), VECTOR, NOTHING)
TEST_FORM(tgemv_nt, multiplies, (dst, a, b), VECTOR_TRANSPOSED, NOTHING)
TEST_FORM(tgemv_acc, adds_a_tile, (dst, c, a, b), VECTOR, TILE)
TEST_FORM(tgemv_bias, adds_a_row, (dst, a, b, c), VECTOR, ROW)

/* The f32 values of a use every bit, so rounding them to b's dtype would show. */
#define TEST_MIXED(to, of_a, of_b)                                                                 \
    static void of_a##_by_##of_b(const product *p)                                                 \
    {                                                                                              \
        square_##to *const dst = VIEW_AS(square, to, &p->dst);                                     \
        if (p->transposed)                                                                         \
            pto_tmatmul_nt(dst, VIEW_AS(square, of_a, &p->a), VIEW_AS(square, of_b, &p->b));       \
        else                                                                                       \
            pto_tmatmul(dst, VIEW_AS(square, of_a, &p->a), VIEW_AS(square, of_b, &p->b));          \
    }                                                                                              \
    Test(tmatmul, multiplies_##of_a##_by_##of_b)                                                   \
    {                                                                                              \
        for (enum kind kind = PLAIN; kind <= TRANSPOSED; kind++) {                                 \
            check_shapes(of_a##_by_##of_b, of_a, of_b, kind, NOTHING);                             \
            check_large_shapes(of_a##_by_##of_b, of_a, of_b, kind, NOTHING);                       \
        }                                                                                          \
    }
TEST_MIXED(f32, f32, f16)
TEST_MIXED(f32, f32, bf16)
TEST_MIXED(i32, u8, i8)

/* What lies outside b's region is NaN, or -1, and must not reach the result. */
#define TEST_LAYOUTS(dt, left, right, side)                                                        \
    static void dt##_##left##_by_##right(const product *p)                                         \
    {                                                                                              \
        static PTO_TILE_EX(dt, 43, SIDE, PTO_DYNAMIC | PTO_LEFT | PTO_##left) x;                   \
        static PTO_TILE_EX(dt, side, side, PTO_DYNAMIC | PTO_RIGHT | PTO_##right) y;               \
        VIEWS(dt);                                                                                 \
        memset(&y, 0xff, sizeof y);                                                                \
        pto_tmov(&x, a);                                                                           \
        pto_tmov(&y, b);                                                                           \
        if (p->transposed)                                                                         \
            pto_tmatmul_nt(dst, &x, &y);                                                           \
        else                                                                                       \
            pto_tmatmul(dst, &x, &y);                                                              \
    }                                                                                              \
    Test(tmatmul, multiplies_##dt##_##left##_by_##right)                                           \
    {                                                                                              \
        check_shapes(dt##_##left##_by_##right, dt, dt, PLAIN, NOTHING);                            \
        check_shapes(dt##_##left##_by_##right, dt, dt, TRANSPOSED, NOTHING);                       \
    }
TEST_LAYOUTS(f32, ROW_MAJOR, BOXED, SIDE)
TEST_LAYOUTS(f32, COL_MAJOR, COL_MAJOR, SIDE)
TEST_LAYOUTS(f32, BOXED, ROW_MAJOR, SIDE)
TEST_LAYOUTS(f64, COL_MAJOR, BOXED, SIDE)
TEST_LAYOUTS(bf16, BOXED, BOXED, SIDE)
TEST_LAYOUTS(bf16, ROW_MAJOR, BOXED, SIDE + 1) /* whose rows do not fill k-groups */
TEST_LAYOUTS(f16, COL_MAJOR, BOXED, SIDE)
TEST_LAYOUTS(i8, COL_MAJOR, COL_MAJOR, SIDE)
TEST_LAYOUTS(i8, BOXED, BOXED, SIDE)
TEST_LAYOUTS(i8, ROW_MAJOR, BOXED, SIDE + 1)

/* Fixed tiles get code for their shape. */
#define TEST_FIXED(to, dt, M, N, K, layout)                                                        \
    static void dt##_##M##x##N##x##K(const product *p)                                             \
    {                                                                                              \
        static PTO_TILE(dt, M, K) a;                                                               \
        static PTO_TILE_EX(dt, K, N, PTO_##layout) b;                                              \
        PTO_VIEW(to, M, N) dst;                                                                    \
        const pto_layout of_a = layout_of(&p->a), of_b = layout_of(&p->b);                         \
        pto_tload(&a, ELEMENTS(dt, &p->a), &of_a, 0, 0);                                           \
        pto_tload(&b, ELEMENTS(dt, &p->b), &of_b, 0, 0);                                           \
        BIND(&dst, to, &p->dst);                                                                   \
        pto_tmatmul_acc(&dst, &dst, &a, &b);                                                       \
    }                                                                                              \
    Test(tmatmul_acc, multiplies_fixed_##dt##_##M##x##N##x##K##_##layout)                          \
    {                                                                                              \
        for (int run = 0; run < 2; run++)                                                          \
            check_shape(dt##_##M##x##N##x##K, dt, dt, (const int64_t[]){M, N, K}, PLAIN, ITSELF,   \
                        run);                                                                      \
    }
TEST_FIXED(f32, f32, 1, 1, 1, ROW_MAJOR)
TEST_FIXED(f32, f32, 16, 16, 16, ROW_MAJOR)
TEST_FIXED(f32, f32, 23, 83, 5, ROW_MAJOR)
TEST_FIXED(f32, f32, 31, 112, 9, BOXED)
TEST_FIXED(f64, f64, 13, 19, 33, ROW_MAJOR)
TEST_FIXED(f32, f16, 25, 17, 9, ROW_MAJOR)
TEST_FIXED(f32, bf16, 26, 67, 10, ROW_MAJOR)
TEST_FIXED(f32, bf16, 5, 16, 7, ROW_MAJOR)
TEST_FIXED(i32, i8, 27, 83, 127, ROW_MAJOR)
TEST_FIXED(f32, bf16, 20, 32, 64, BOXED)
TEST_FIXED(i32, i8, 7, 32, 12, BOXED)
TEST_FIXED(i32, i8, 5, 19, 8, ROW_MAJOR)

/* With more than a few rows, each variant that the dtype has takes a path of its own. */
#define TEST_VARIANTS(to, dt, M, N, K)                                                             \
    Test(tmatmul_with, multiplies_##dt##_by_each_variant)                                          \
    {                                                                                              \
        for (int variant = PTO_TMATMUL_DEFAULT; variant < PTO_TMATMUL_END_; variant++) {           \
            const product p =                                                                      \
                make_product(to, dt, dt, (const int64_t[]){M, N, K}, false, NOTHING, 1);           \
            PTO_VIEW(dt, M, K) a;                                                                  \
            PTO_VIEW(dt, K, N) b;                                                                  \
            PTO_VIEW(to, M, N) dst;                                                                \
            BIND(&a, dt, &p.a);                                                                    \
            BIND(&b, dt, &p.b);                                                                    \
            BIND(&dst, to, &p.dst);                                                                \
            pto_tmatmul_with(variant, &dst, &a, &b);                                               \
            check_product(&p);                                                                     \
        }                                                                                          \
    }
TEST_VARIANTS(f32, f32, 9, 16, 7)
TEST_VARIANTS(i32, i8, 9, 16, 12)

/* A dense b of 128 bytes a row has microkernels of its own, for each count of rows that is left. */
#define TEST_STREAMED(dt, N)                                                                       \
    Test(tmatmul_with, streams_##dt##_panels)                                                      \
    {                                                                                              \
        for (int rows = 1; rows <= 40; rows += rows == 9 ? 24 : 1) {                               \
            const int64_t mnk[] = {rows, N, rows % 35 != 1 ? 3 * rows - 2 : 1027};                 \
            product p = make_product(dt, dt, dt, mnk, false, NOTHING, rows);                       \
            p.b = operand(FENCE_SLOTS, dt, mnk[2], N, rows, p.exact);                              \
            PTO_VIEW(dt, 40, 1027) a;                                                              \
            PTO_VIEW(dt, 1027, N) b;                                                               \
            PTO_VIEW(dt, 40, N) dst;                                                               \
            BIND(&a, dt, &p.a);                                                                    \
            BIND(&b, dt, &p.b);                                                                    \
            BIND(&dst, dt, &p.dst);                                                                \
            pto_tmatmul_with(PTO_TMATMUL_STREAMED, &dst, &a, &b);                                  \
            check_product(&p);                                                                     \
        }                                                                                          \
    }
TEST_STREAMED(f32, 32)
TEST_STREAMED(f64, 16)
