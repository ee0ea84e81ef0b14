/* Mixture-of-experts dispatch and combine, on any world. docs/moe.md has the order of rows.
 *
 * A token is sent once to each rank that has an expert for it. That rank copies it into one row of
 * the batch for each such expert, or tells the experts its place. */
#ifndef PTO_MOE_H_
#define PTO_MOE_H_

#include "moe/combine.h"
#include "moe/fp8.h"
#include "moe/places.h"
#include "moe/receive.h"
#include "moe/send.h"
#include "shmem.h"

/** pto_moe_dispatch(&plan, &batch, &tokens): collective. Sends this rank's tokens, and fills the
 *  batch with the rows for its experts. */
#define pto_moe_dispatch(...) PTO_MOE_CALL_(dispatch, __VA_ARGS__)

/** Its halves: pto_moe_dispatch_send(&plan, &tokens), after which the tokens may be changed, and
 *  pto_moe_dispatch_receive(&plan, &batch). */
#define pto_moe_dispatch_send(...) PTO_MOE_CALL_(dispatch_send, __VA_ARGS__)
#define pto_moe_dispatch_receive(...) PTO_MOE_CALL_(dispatch_receive, __VA_ARGS__)

/** pto_moe_combine(&plan, out, rows, weights): collective. `rows` are the experts' results, in the
 *  batch's order, and `weights` has top_k floats for each of this rank's tokens. */
#define pto_moe_combine(...) PTO_MOE_CALL_(combine, __VA_ARGS__)

PTO_NOINLINE_ pto_status pto_moe_dispatch_receive_(pto_site_ site, pto_moe *plan,
                                                   pto_moe_batch *batch)
{
    if (!pto_moe_check_batch_(site, batch) || !pto_moe_check_format_(site, plan, false))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_wait_senders_(site, plan));
    PTO_MOE_TRY_(pto_moe_count_rows_(site, plan, batch));
    PTO_MOE_TRY_(pto_moe_batch_rows_(site, plan, batch));
    return pto_moe_write_info_(site, plan, batch);
}

/* Whether writing the batch's rows could change the tokens. */
PTO_INLINE_ bool pto_moe_overwrites_tokens_(const pto_moe *plan, const pto_moe_batch *batch)
{
    const uintptr_t rows = (uintptr_t)batch->rows, tokens = (uintptr_t)plan->tokens_;
    return rows <= tokens
               ? (tokens - rows) / plan->row_bytes_ < (uint64_t)batch->capacity
               : (rows - tokens) / plan->row_bytes_ < (uint64_t)plan->routes_[PTO_MOE_COUNT_];
}

/* The tokens stay as they are during the call, so this rank's own go straight to the batch. */
PTO_NOINLINE_ pto_status pto_moe_dispatch_(pto_site_ site, pto_moe *plan, pto_moe_batch *batch,
                                           const pto_moe_tokens *tokens)
{
    if (!pto_moe_check_batch_(site, batch))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_route_(site, plan, tokens));
    const char *own_tokens = pto_moe_overwrites_tokens_(plan, batch) ? NULL : plan->tokens_;
    if (own_tokens)
        plan->done_ |= PTO_MOE_COPIED_;
    PTO_MOE_TRY_(pto_moe_send_all_(site, plan));
    PTO_MOE_TRY_(pto_moe_wait_senders_(site, plan));
    PTO_MOE_TRY_(pto_moe_count_rows_(site, plan, batch));
    pto_moe_copy_rows_(plan, (char *)batch->rows, own_tokens);
    return pto_moe_write_info_(site, plan, batch);
}

PTO_INLINE_ pto_status pto_moe_combine_(pto_site_ site, pto_moe *plan, void *out, const void *rows,
                                        const float *weights)
{
    PTO_MOE_TRY_(pto_moe_return_rows_(site, plan, rows, false));
    return pto_moe_sum_rows_(site, plan, out, weights, rows);
}

#endif
