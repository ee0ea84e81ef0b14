/* Choosing the next token. */
#include "views.h"

PTO_DISPATCH(int32_t, llm_sample,
             (float *logits, int32_t vocabulary, float temperature, int32_t top_k, uint32_t seed,
              uint32_t draw),
             (logits, vocabulary, temperature, top_k, seed, draw))
{
    const float_row row = float_row_at(logits, 1, vocabulary, 0);
    const uint32_t key[2] = {seed}, counter[4] = {draw};
    PTO_TILE_DYN(f32, 1, LLM_MAX_TOP_K) chances;
    PTO_TILE_DYN(i32, 1, LLM_MAX_TOP_K) tokens;
    PTO_TILE(u32, 1, 1) bits;
    PTO_TILE(f32, 1, 1) passed;
    pto_ttopk(&chances, &tokens, &row, top_k);
    pto_tdivs(&chances, &chances, temperature);
    pto_trowsoftmax(&chances, &chances);
    pto_trowcumsum(&chances, &chances);

    /* The token is the first whose running sum is above a random fraction. */
    pto_trandom(&bits, key, counter, 10);
    pto_trowsum_map(&passed, (sum, &chances), (random, &bits),
                    pto_vselect(sum <= random * 0x1p-32F, 1, 0));
    const int32_t place = (int32_t)PTO_AT(&passed, 0, 0);
    return PTO_AT(&tokens, 0, place < top_k ? place : top_k - 1);
}
