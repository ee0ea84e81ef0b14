/* Rotary position embedding, as in Llama: element d of a head turns with element d + HALF. */
#include <pto/tmap.h>
#include <pto/tview.h>

#include <math.h>
#include <stdio.h>

enum { HALF = 36, HEAD = 2 * HALF };

/* x and y are [tokens][heads][HEAD]. The first token is at the position `start`. */
static void rotary(float *y, const float *x, const float *frequencies, int64_t tokens,
                   int64_t heads, int64_t start)
{
    const pto_layout all = pto_dense(tokens, heads, HEAD), line = pto_dense(HALF);
    PTO_CONST_VIEW(f32, 1, HALF) frequency;
    PTO_TILE(f32, 1, HALF) cosine, sine;
    PTO_CONST_VIEW(f32, 64, HALF) first, second;
    PTO_VIEW(f32, 64, HALF) out;

    pto_tview(&frequency, frequencies, &line, 0);
    for (int64_t t = 0; t < tokens; t++) {
        /* A token's angles are computed once, and repeated down its heads. */
        pto_tmap(&cosine, (f, &frequency), pto_vcos(f * pto_vof(start + t)));
        pto_tmap(&sine, (f, &frequency), pto_vsin(f * pto_vof(start + t)));
        for (int64_t h = 0; h < heads; h += 64) {
            pto_tview(&first, x, &all, t, h, 0);
            pto_tview(&second, x, &all, t, h, HALF);
            pto_tview(&out, y, &all, t, h, 0);
            pto_tmap(&out, (a, &first), (b, &second), (c, &cosine), (s, &sine), a * c - b * s);
            pto_tview(&out, y, &all, t, h, HALF);
            pto_tmap(&out, (a, &first), (b, &second), (c, &cosine), (s, &sine), b * c + a * s);
        }
    }
}

enum { TOKENS = 5, HEADS = 9, START = 131000 };

static float x[TOKENS][HEADS][HEAD], y[TOKENS][HEADS][HEAD], frequencies[HALF];

int main(void)
{
    for (int d = 0; d < HALF; d++)
        frequencies[d] = (float)pow(500000, -(double)d / HALF);
    for (int k = 0; k < TOKENS * HEADS; k++)
        for (int d = 0; d < HEAD; d++)
            x[k / HEADS][k % HEADS][d] = (float)sin(k * 1.7 + d * d);

    rotary(y[0][0], x[0][0], frequencies, TOKENS, HEADS, START);

    bool right = true;
    for (int t = 0; t < TOKENS; t++)
        for (int h = 0; h < HEADS; h++)
            for (int d = 0; d < HALF; d++) {
                const double angle = frequencies[d] * (float)(START + t), a = x[t][h][d],
                             b = x[t][h][d + HALF];
                right &= fabs(y[t][h][d] - (a * cos(angle) - b * sin(angle))) < 1e-6 &&
                         fabs(y[t][h][d + HALF] - (b * cos(angle) + a * sin(angle))) < 1e-6;
            }
    printf("rotary %dx%dx%d f32 on %s: %s\n", TOKENS, HEADS, HEAD, PTO_BACKEND_NAME,
           right ? "correct" : "WRONG");
    return !right;
}
