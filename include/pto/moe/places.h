/* The dispatch that copies nothing into a batch. The experts are told where each row has arrived.
 */
#ifndef PTO_MOE_PLACES_H_
#define PTO_MOE_PLACES_H_

#include "receive.h"

/** A batch by reference: its row i is row indices[i] of the table. The table has ranks x max_tokens
 *  dense rows, which last until this rank starts its next dispatch with the plan, or frees it. */
typedef struct pto_moe_places {
    int32_t *indices;       /* capacity */
    int32_t *info, *counts; /* these and the next two are as in pto_moe_batch */
    int64_t capacity;
    int64_t total;
    const void *table;     /* set by dispatch; of e4m3 if the tokens were sent in fp8 */
    const uint8_t *scales; /* set by dispatch: those of the table's rows in fp8, or NULL */
} pto_moe_places;

/** pto_moe_dispatch_places(&plan, &places, &tokens): as pto_moe_dispatch, but gives the place of
 *  each row. pto_moe_dispatch_receive_places(&plan, &places) may follow any sending half. */
#define pto_moe_dispatch_places(...) PTO_MOE_CALL_(dispatch_places, __VA_ARGS__)
#define pto_moe_dispatch_receive_places(...) PTO_MOE_CALL_(dispatch_receive_places, __VA_ARGS__)

PTO_INLINE_ bool pto_moe_check_places_(pto_site_ site, const pto_moe_places *places)
{
    PTO_REQUIRE_(site, places && places->counts && (places->indices || places->capacity <= 0),
                 "the places, their counts or their indices are a null pointer");
    return true;
}

PTO_NOINLINE_ pto_status pto_moe_dispatch_receive_places_(pto_site_ site, pto_moe *plan,
                                                          pto_moe_places *places)
{
    if (!pto_moe_check_places_(site, places))
        return pto_moe_bad_argument_(site, plan);
    pto_moe_batch batch = {places->indices, places->info, places->counts, places->capacity, 0};
    PTO_MOE_TRY_(pto_moe_wait_senders_(site, plan));
    PTO_MOE_TRY_(pto_moe_count_rows_(site, plan, &batch));
    for (int64_t row = 0; row < batch.total; row++)
        places->indices[row] = (int32_t)pto_moe_origin_of_(plan, row).index;
    places->total = batch.total;
    places->table = pto_moe_table_row_(plan, 0);
    places->scales = plan->fp8_ ? (const uint8_t *)pto_moe_table_scales_(plan, 0) : NULL;
    return pto_moe_write_info_(site, plan, &batch);
}

PTO_INLINE_ pto_status pto_moe_dispatch_places_(pto_site_ site, pto_moe *plan,
                                                pto_moe_places *places,
                                                const pto_moe_tokens *tokens)
{
    if (!pto_moe_check_places_(site, places))
        return pto_moe_bad_argument_(site, plan);
    PTO_MOE_TRY_(pto_moe_dispatch_send_(site, plan, tokens));
    return pto_moe_dispatch_receive_places_(site, plan, places);
}

#endif
