/* A Llama-style language model. model.py fills these structs, and has a copy of each. */
#ifndef LLM_H
#define LLM_H

#include <pto/core.h>

typedef enum { LLM_F32, LLM_F16, LLM_BF16, LLM_Q8, LLM_Q4 } llm_format;

/* Weights as checkpoints store them: a row for each output. */
typedef struct {
    void *values;
    pto_f16 *scales; /* one for each 32 values of a row, if they are quantised */
    float *bias;     /* or null */
    int32_t format, rows, cols;
} llm_matrix;

typedef struct {
    float *attention_gain, *mlp_gain; /* of the two norms */
    llm_matrix q, k, v, o, gate, up, down;
    pto_f16 *keys, *values; /* the cache: kv_heads x context x head_size */
} llm_layer;

typedef struct {
    llm_matrix embedding, output;
    llm_layer *layers;
    float *output_gain;
    float *frequencies; /* of the rotary embedding: head_size / 2 */
    float epsilon;
    int32_t depth, heads, kv_heads, head_size, context, threads;
} llm_model;

enum { LLM_BATCH = 128, LLM_MAX_HEAD_SIZE = 256, LLM_MAX_TOP_K = 256 };

/* The name of the build that runs on this CPU, such as "avx2". */
const char *llm_target(void);

/* Writes `from`, which is not quantised, to `to`, which is. */
void llm_quantise(const llm_matrix *to, const llm_matrix *from);

/* Runs 1 to LLM_BATCH tokens that follow `position` earlier ones, and writes a row of logits for
 * each of the last `outputs` of them. Returns false if there is no memory. */
bool llm_forward(const llm_model *m, const int32_t *tokens, int32_t count, int32_t position,
                 float *logits, int32_t outputs);

/* Draws one of the `top_k` likeliest tokens. Each `draw` of a seed has its own random number. */
int32_t llm_sample(float *logits, int32_t vocabulary, float temperature, int32_t top_k,
                   uint32_t seed, uint32_t draw);

#endif
