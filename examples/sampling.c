/* Draws tokens from a language model's logits, with a temperature, top-k and top-p. It checks that
 * each token comes as often as it should. */
#include <pto/tmuls.h>
#include <pto/trandom.h>
#include <pto/trowcumsum.h>
#include <pto/trowsoftmax.h>
#include <pto/ttopk.h>

#include <math.h>
#include <stdio.h>

enum { VOCABULARY = 1003, MOST_K = 64, DRAWS = 20000 };

typedef PTO_TILE(f32, 1, VOCABULARY) logits;
typedef PTO_TILE_DYN(f32, 1, MOST_K) candidates;

/* Of the k likeliest tokens, keep the fewest whose probabilities add up to p. */
typedef struct {
    float temperature;
    int k;
    float p;
} sampler;

/* The first column whose running total reaches `level`, or else the last. */
static int64_t first_to_reach(const candidates *totals, float level)
{
    int64_t col = 0;
    while (col < pto_valid_cols(totals) - 1 && PTO_AT(totals, 0, col) < level)
        col++;
    return col;
}

/* A seed and a step give the same random number on every back end. */
static int32_t sample(const logits *scores, sampler s, uint32_t seed, uint32_t step)
{
    const uint32_t key[2] = {seed, 0}, counter[4] = {step, 0, 0, 0};
    candidates totals;
    PTO_TILE_DYN(i32, 1, MOST_K) tokens;
    PTO_TILE(u32, 1, 1) bits;

    pto_ttopk(&totals, &tokens, scores, s.k);
    pto_tmuls(&totals, &totals, 1 / s.temperature);
    pto_trowsoftmax(&totals, &totals);
    pto_trowcumsum(&totals, &totals);
    const float kept = PTO_AT(&totals, 0, first_to_reach(&totals, s.p));

    pto_trandom(&bits, key, counter, 10);
    const float fraction = (float)((PTO_AT(&bits, 0, 0) >> 8) + 1) / (1 << 24); /* in (0, 1] */
    return PTO_AT(&tokens, 0, first_to_reach(&totals, fraction * kept));
}

/* Each token's chance, by plain loops. Returns how many tokens have any. */
static int find_chances(double *chance, const float *score, sampler s)
{
    int order[MOST_K], kept = 0;
    double total = 0, kept_total = 0;
    for (int token = 0; token < VOCABULARY; token++) {
        int rank = 0;
        for (int other = 0; other < VOCABULARY; other++)
            rank += score[other] > score[token] || (score[other] == score[token] && other < token);
        chance[token] = 0;
        if (rank < s.k) {
            order[rank] = token;
            total += exp((double)score[token] / s.temperature);
        }
    }
    for (; kept < s.k && kept_total < s.p * total; kept++)
        kept_total += chance[order[kept]] = exp((double)score[order[kept]] / s.temperature);
    for (int rank = 0; rank < kept; rank++)
        chance[order[rank]] /= kept_total;
    return kept;
}

static bool samples_rightly(const logits *scores, sampler s)
{
    double chance[VOCABULARY];
    int count[VOCABULARY] = {0};
    const int kept = find_chances(chance, scores->data[0], s);
    for (uint32_t step = 0; step < DRAWS; step++)
        count[sample(scores, s, 2024, step)]++;

    /* Within five standard deviations, which is never for a token without a chance. */
    bool right = true;
    for (int token = 0; token < VOCABULARY; token++)
        right &= fabs(count[token] - DRAWS * chance[token]) <= 5 * sqrt(DRAWS * chance[token]);
    printf("sampling with k = %d and p = %g keeps %d tokens, on %s: %s\n", s.k, s.p, kept,
           PTO_BACKEND_NAME, right ? "correct" : "WRONG");
    return right;
}

int main(void)
{
    static logits scores;
    for (int token = 0; token < VOCABULARY; token++) {
        const int rank = 1 + token * 389 % VOCABULARY / 2; /* Zipf's law, shuffled, with ties */
        scores.data[0][token] = 3 - 0.8F * logf((float)rank);
    }

    const bool top_k = samples_rightly(&scores, (sampler){1.3F, 40, 1}),
               top_p = samples_rightly(&scores, (sampler){0.7F, MOST_K, 0.9F});
    return !(top_k && top_p);
}
