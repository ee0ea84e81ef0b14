/* Combine: each expert's row goes back to the rank of its token, which takes the weighted sum. */
#ifndef PTO_MOE_COMBINE_H_
#define PTO_MOE_COMBINE_H_

#include "../simd/floats.h"
#include "receive.h"

/** The halves of pto_moe_combine: pto_moe_combine_send(&plan, rows), after which the rows may be
 *  changed, and pto_moe_combine_receive(&plan, out, weights). */
#define pto_moe_combine_send(plan, rows)                                                           \
    pto_must_use_(pto_moe_return_rows_(PTO_SITE_("pto_moe_combine_send"), plan, rows, true))
#define pto_moe_combine_receive(plan, out, weights)                                                \
    pto_must_use_(pto_moe_sum_rows_(PTO_SITE_("pto_moe_combine_receive"), plan, out, weights, NULL))

PTO_INLINE_ char *pto_moe_returned_row_(const pto_moe *plan, int64_t slot)
{
    return plan->block_ + pto_moe_heap_layout_of_(&plan->config_, pto_ranks(plan->world_)).returns +
           (size_t)slot * plan->row_bytes_;
}

PTO_INLINE_ bool pto_moe_check_rows_(pto_site_ site, const pto_moe *plan, const void *rows)
{
    PTO_REQUIRE_(site, !plan || rows || !plan->total_,
                 "there are %ld rows to return, but a null pointer", plan->total_);
    return true;
}

/* Sends each row back to its source. Unless `own_too`, rows whose source is this rank are not
 * copied, and the sum reads them in place. */
PTO_NOINLINE_ pto_status pto_moe_return_rows_(pto_site_ site, pto_moe *plan, const void *rows,
                                              bool own_too)
{
    if (!pto_moe_check_rows_(site, plan, rows))
        return pto_bad_argument_(site, plan->world_);
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_COUNTED_, PTO_MOE_RETURNED_));
    for (int64_t row = 0; row < plan->total_; row++) {
        const pto_moe_origin_ origin = pto_moe_origin_of_(plan, row);
        if (own_too || origin.source != pto_rank(plan->world_))
            PTO_MOE_TRY_(pto_moe_put_(
                plan, origin.source,
                pto_moe_returned_row_(plan, origin.token * plan->routes_per_token_ + origin.k),
                (const char *)rows + (size_t)row * plan->row_bytes_, plan->row_bytes_));
    }
    return pto_moe_raise_flag_(plan, PTO_MOE_COMBINE_FLAG_);
}

/* The expert's row for a slot, or null if the slot is not routed. `own_rows` is the batch, if
 * this rank's own rows were left in it. */
PTO_INLINE_ const char *pto_moe_result_of_(const pto_moe *plan, int64_t slot, const char *own_rows)
{
    const int32_t route = plan->routes_[PTO_MOE_SLOTS_ + slot];
    if (own_rows && pto_moe_expert_on_(plan, route, pto_rank(plan->world_)) >= 0)
        return own_rows + (size_t)plan->own_rows_[slot] * plan->row_bytes_;
    return route < 0 ? NULL : pto_moe_returned_row_(plan, slot);
}

typedef struct {
    const char *row;
    float weight;
} pto_moe_term_;

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../moe/sum.inc"
#include "../core/instantiate/each_float.h"
PTO_WARNINGS_ON_

PTO_INLINE_ void pto_moe_sum_token_(const pto_moe *plan, char *out, int64_t token,
                                    const float *weights, const char *own_rows)
{
    const pto_moe_config *c = &plan->config_;
    pto_moe_term_ terms[PTO_MOE_MAX_TOP_K_ + 1];
    int count = 0;
    for (int k = 0; k < plan->routes_per_token_; k++) {
        terms[count].row = pto_moe_result_of_(plan, token * plan->routes_per_token_ + k, own_rows);
        terms[count].weight = k < c->top_k ? weights[token * c->top_k + k] : 1;
        count += terms[count].row != NULL;
    }
    (c->dtype == PTO_DTYPE_ID(f32)   ? pto_moe_sum_f32_
     : c->dtype == PTO_DTYPE_ID(f16) ? pto_moe_sum_f16_
                                     : pto_moe_sum_bf16_)(out, terms, count, (ptrdiff_t)c->hidden);
}

PTO_INLINE_ bool pto_moe_check_sums_(pto_site_ site, const pto_moe *plan, const void *out,
                                     const float *weights, const void *own_rows)
{
    if (!pto_moe_check_plan_(site, plan))
        return false;
    const size_t out_bytes = (size_t)plan->routes_[PTO_MOE_COUNT_] * plan->row_bytes_,
                 own_bytes = own_rows ? (size_t)plan->total_ * plan->row_bytes_ : 0;
    PTO_REQUIRE_(site, (out && weights) || !out_bytes,
                 "there are %ld tokens, but the output or the weights are a null pointer",
                 (int64_t)plan->routes_[PTO_MOE_COUNT_]);
    PTO_REQUIRE_(site,
                 !out_bytes || !own_bytes || (uintptr_t)out >= (uintptr_t)own_rows + own_bytes ||
                     (uintptr_t)own_rows >= (uintptr_t)out + out_bytes,
                 "the output overlaps the rows; use pto_moe_combine_send and "
                 "pto_moe_combine_receive for that");
    return true;
}

PTO_NOINLINE_ pto_status pto_moe_sum_rows_(pto_site_ site, pto_moe *plan, void *out,
                                           const float *weights, const void *own_rows)
{
    if (!pto_moe_check_sums_(site, plan, out, weights, own_rows))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_enter_(site, plan, PTO_MOE_RETURNED_, PTO_MOE_COMBINED_));
    PTO_MOE_TRY_(pto_moe_await_flags_(site, plan, PTO_MOE_COMBINE_FLAG_));
    for (int64_t token = 0; token < plan->routes_[PTO_MOE_COUNT_]; token++)
        pto_moe_sum_token_(plan, (char *)out + (size_t)token * plan->row_bytes_, token, weights,
                           (const char *)own_rows);
    return PTO_OK;
}

#endif
