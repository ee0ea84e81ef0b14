/* Dispatch in MXFP8: rows of e4m3, with an E8M0 scale for each 32 values. */
#ifndef PTO_MOE_FP8_H_
#define PTO_MOE_FP8_H_

#include "../kernel/quant/blocks.h"
#include "receive.h"

/** pto_moe_dispatch_fp8(&plan, &batch, scales, &tokens): as pto_moe_dispatch, but quantises the
 *  tokens as pto_tquant_mx does with PTO_MX_NV. The batch's rows are e4m3, and `scales` gets
 *  ceil(hidden / 32) bytes for each. Combine still takes and gives the config's dtype. */
#define pto_moe_dispatch_fp8(...) PTO_MOE_CALL_(dispatch_fp8, __VA_ARGS__)

/** Its halves: pto_moe_dispatch_send_fp8(&plan, &tokens) and
 *  pto_moe_dispatch_receive_fp8(&plan, &batch, scales). */
#define pto_moe_dispatch_send_fp8(...) PTO_MOE_CALL_(dispatch_send_fp8, __VA_ARGS__)
#define pto_moe_dispatch_receive_fp8(...) PTO_MOE_CALL_(dispatch_receive_fp8, __VA_ARGS__)

/** pto_moe_dispatch_send_quantised(&plan, &tokens, scales): the sending half for tokens whose rows
 *  are e4m3 already. */
#define pto_moe_dispatch_send_quantised(...) PTO_MOE_CALL_(dispatch_send_quantised, __VA_ARGS__)

PTO_INLINE_ void pto_moe_quantise_from_(int dtype, const pto_moe *plan, char *rows, char *scales)
{
    const ptrdiff_t hidden = (ptrdiff_t)plan->config_.hidden;
    const pto_quant_job_ job = {
        {(char *)PTO_IN_GLOBAL_(plan->tokens_), hidden * pto_size_of_(dtype), dtype},
        {rows, hidden, pto_id_e4m3_},
        {scales, (ptrdiff_t)pto_moe_scale_bytes_(plan), pto_id_u8_},
        {NULL, 0, 0},
        plan->routes_[PTO_MOE_COUNT_],
        hidden};
    pto_quantise_blocks_(job, PTO_MX_NV);
}

/* Quantises the tokens straight into this rank's part of its table, and sends them from there. */
PTO_NOINLINE_ void pto_moe_quantise_(pto_moe *plan)
{
    const int64_t first = pto_moe_own_index_(plan);
    char *rows = pto_moe_table_row_(plan, first), *scales = pto_moe_table_scales_(plan, first);
    if (plan->config_.dtype == PTO_DTYPE_ID(f32))
        pto_moe_quantise_from_(pto_id_f32_, plan, rows, scales);
    else if (plan->config_.dtype == PTO_DTYPE_ID(f16))
        pto_moe_quantise_from_(pto_id_f16_, plan, rows, scales);
    else
        pto_moe_quantise_from_(pto_id_bf16_, plan, rows, scales);
    plan->tokens_ = rows;
    plan->scales_ = scales;
}

PTO_INLINE_ pto_status pto_moe_dispatch_send_fp8_(pto_site_ site, pto_moe *plan,
                                                  const pto_moe_tokens *tokens)
{
    PTO_MOE_TRY_(pto_moe_start_round_(site, plan, tokens, true));
    pto_moe_quantise_(plan);
    return pto_moe_send_all_(site, plan);
}

PTO_INLINE_ bool pto_moe_check_scales_(pto_site_ site, const uint8_t *scales, int64_t rows)
{
    PTO_REQUIRE_(site, scales || rows <= 0, "the scales are a null pointer");
    return true;
}

PTO_INLINE_ pto_status pto_moe_dispatch_send_quantised_(pto_site_ site, pto_moe *plan,
                                                        const pto_moe_tokens *tokens,
                                                        const uint8_t *scales)
{
    if (tokens && !pto_moe_check_scales_(site, scales, tokens->count))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_start_round_(site, plan, tokens, true));
    plan->scales_ = (const char *)scales;
    return pto_moe_send_all_(site, plan);
}

PTO_NOINLINE_ pto_status pto_moe_dispatch_receive_fp8_(pto_site_ site, pto_moe *plan,
                                                       pto_moe_batch *batch, uint8_t *scales)
{
    if (!pto_moe_check_batch_(site, batch) ||
        !pto_moe_check_scales_(site, scales, batch->capacity) ||
        !pto_moe_check_format_(site, plan, true))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_wait_senders_(site, plan));
    PTO_MOE_TRY_(pto_moe_count_rows_(site, plan, batch));
    pto_moe_copy_rows_(plan, (char *)batch->rows, NULL);
    const size_t bytes = pto_moe_scale_bytes_(plan);
    for (int64_t row = 0; row < plan->total_; row++)
        memcpy(scales + (size_t)row * bytes,
               pto_moe_table_scales_(plan, pto_moe_origin_of_(plan, row).index), bytes);
    return pto_moe_write_info_(site, plan, batch);
}

PTO_INLINE_ pto_status pto_moe_dispatch_fp8_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch,
                                             uint8_t *scales, const pto_moe_tokens *tokens)
{
    if (!pto_moe_check_batch_(site, batch) || !pto_moe_check_scales_(site, scales, batch->capacity))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_dispatch_send_fp8_(site, plan, tokens));
    return pto_moe_dispatch_receive_fp8_(site, plan, batch, scales);
}

#endif
