/* Ops that work along rows, for units.sh. */
#include <pto/pto.h>

#include <math.h>

enum { ROWS = 8, COLS = 256 };

static PTO_TILE(f32, ROWS, COLS) x, roots, whole, shares;
static PTO_TILE(f16, ROWS, COLS) halves, doubled;

__attribute__((noinline)) static void case_sqrt(void)
{
    pto_tsqrt(&roots, &x);
}

__attribute__((noinline)) static void case_rint(void)
{
    pto_tmap(&whole, (v, &x), pto_vrint(v));
}

__attribute__((noinline)) static void case_softmax(void)
{
    pto_trowsoftmax(&shares, &x);
}

__attribute__((noinline)) static void case_f16(void)
{
    pto_tadd(&doubled, &halves, &halves);
}

int main(void)
{
    for (int k = 0; k < ROWS * COLS; k++) {
        PTO_AT(&x, k / COLS, k % COLS) = (float)(k * 37 % 101) / 8;
        PTO_AT(&halves, k / COLS, k % COLS) = pto_f16_from_f32((float)(k * 37 % 101) / 8);
    }

    case_sqrt();
    case_rint();
    case_softmax();
    case_f16();

    bool right = true;
    for (int r = 0; r < ROWS; r++) {
        double sum = 0;
        for (int c = 0; c < COLS; c++)
            sum += exp(PTO_AT(&x, r, c));
        for (int c = 0; c < COLS; c++) {
            const float v = PTO_AT(&x, r, c);
            right &= PTO_AT(&roots, r, c) == sqrtf(v) && PTO_AT(&whole, r, c) == rintf(v) &&
                     fabs(PTO_AT(&shares, r, c) * sum / exp((double)v) - 1) < 1e-5 &&
                     pto_f16_to_f32(PTO_AT(&doubled, r, c)) == 2 * v;
        }
    }
    return !right;
}
