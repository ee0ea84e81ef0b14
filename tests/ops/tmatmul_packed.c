/* Products by packed weights, against plain loops on the weights as they were before packing. */
#include "../support/products.h"

DEFINE_VIEW(u8, large, LARGE, LARGE)
DEFINE_VIEW(i8, large, LARGE, 16 * LARGE)
DEFINE_VIEW(i32, large, LARGE, LARGE)

/* The padding is random. In odd runs the panels are apart, and lie in reverse order. */
static grid packed(const grid *b, int run)
{
    const int64_t panels = (b->cols + 15) / 16, bytes = (b->rows + 3) / 4 * 64;
    grid g = any_size_grid(FENCE_SLOTS, i8, panels, bytes + (int64_t)(run % 2) * 64, run);
    g.cols = bytes;
    if (run % 2 && panels) {
        g.data += (panels - 1) * g.step;
        g.step = -g.step;
    }
    EACH_PLACE (*b, k, c)
        set(&g, c / 16, k / 4 * 64 + c % 16 * 4 + k % 4, at(b, k, c));
    return g;
}

static void check(const product *p, bool is_i7, int run)
{
    const grid b = packed(&p->b, run);
    large_i32 *dst = VIEW_AS(large, i32, &p->dst), *bias = VIEW_AS(large, i32, &p->c);
    if (is_i7)
        pto_tmatmul_packed_i7(dst, VIEW_AS(large, u8, &p->a), VIEW_AS(large, i8, &b), bias);
    else
        pto_tmatmul_packed(dst, VIEW_AS(large, u8, &p->a), VIEW_AS(large, i8, &b), bias);
    check_product(p);
}

static void check_all_shapes(bool is_i7)
{
    const int least = is_i7 ? -64 : -128, most = is_i7 ? 64 : 127;
    for (int run = 0; run < 80 + LARGE_SHAPES; run++) {
        const int64_t small[] = {run % 20, run < 70 ? run : random_between(70, 150),
                                 run % 7 ? random_between(1, 70) : run % 4};
        const product p =
            make_product(i32, u8, i8, run < 80 ? small : large_shapes[run - 80], false, ROW, run);
        EACH_PLACE (p.b, r, c)
            set(&p.b, r, c, (any_number)random_between(least, most));
        check(&p, is_i7, run);
    }
    /* The bytes whose sums are the first to saturate an i16. */
    for (int run = 0; run < 4; run++) {
        const product p = make_product(i32, u8, i8, (const int64_t[]){9, 70, 36}, false, ROW, run);
        EACH_PLACE (p.a, r, c)
            set(&p.a, r, c, 255);
        EACH_PLACE (p.b, r, c)
            set(&p.b, r, c, (run < 2 ? run : random_between(0, 1)) ? least : most);
        check(&p, is_i7, run);
    }
}

Test(tmatmul_packed, is_exact_for_every_byte)
{
    check_all_shapes(false);
}

Test(tmatmul_packed_i7, is_exact_for_weights_up_to_64)
{
    check_all_shapes(true);
}
