/* A product of FACTOR into SUM, for units.sh. It builds for one target, or for dispatch. */
#include <pto/dispatch.h>
#include <pto/tmatmul.h>
#include <pto/tview.h>

#ifndef FACTOR
#define FACTOR i8
#define SUM i32
#endif

enum { M = 36, N = 64, K = 128 };

typedef PTO_VIEW(FACTOR, 100, K) factors;
typedef PTO_VIEW(SUM, 100, N) results;

PTO_DISPATCH(void, multiply, (results * d, const factors *a, const factors *b), (d, a, b))
{
    pto_tmatmul_nt(d, a, b);
}

#if PTO_BASELINE
#include <pto/tcvt.h>

static PTO_TILE(i32, M + N, K) numbers; /* a, and then b */
static PTO_TILE(FACTOR, M + N, K) both;
static PTO_TILE(SUM, M, N) result;
static factors left, right;
static results out;

__attribute__((noinline)) static void case_product(void)
{
    multiply(&out, &left, &right);
}

int main(void)
{
    /* Every byte value. They are exact in each dtype, and so are their sums. */
    for (unsigned k = 0, state = 1; k < (M + N) * K; k++, state = state * 1103515245 + 12345)
        PTO_AT(&numbers, k / K, k % K) = (int32_t)(state >> 16 & 255) - 128;
    pto_tcvt(&both, &numbers, PTO_CAST_RINT);
    const pto_layout of_a = pto_dense(M, K), of_b = pto_dense(N, K), of_d = pto_dense(M, N);
    pto_tview(&left, &PTO_AT(&both, 0, 0), &of_a, 0, 0);
    pto_tview(&right, &PTO_AT(&both, M, 0), &of_b, 0, 0);
    pto_tview(&out, &PTO_AT(&result, 0, 0), &of_d, 0, 0);

    case_product();

    int wrong = 0;
    for (int r = 0; r < M; r++)
        for (int c = 0; c < N; c++) {
            int32_t sum = 0;
#pragma GCC unroll 32 /* which keeps the emulator's log short */
            for (int k = 0; k < K; k++)
                sum += PTO_AT(&numbers, r, k) * PTO_AT(&numbers, M + c, k);
            wrong += (double)PTO_AT(&result, r, c) != sum;
        }
    return wrong != 0;
}
#endif
