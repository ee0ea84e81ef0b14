/* An MoE plan: its settings, its memory, and the order of its stages.
 *
 * A route is one destination of a token. A token has top_k of them, and one more if there is a
 * shared expert. Its route number k is kept in the slot token * routes_per_token + k. */
#ifndef PTO_MOE_PLAN_H_
#define PTO_MOE_PLAN_H_

#include "../shmem/collective/collectives.h"
#include "../shmem/grid.h"

typedef struct pto_moe_config {
    int experts, top_k; /* routed experts, which divide evenly over the ranks that are not shared */
    int64_t hidden;
    int dtype;          /* PTO_DTYPE_ID of f32, f16 or bf16 */
    int64_t max_tokens; /* on any one rank */
    int shared_ranks;   /* the first so many ranks hold the shared expert, and no other */
} pto_moe_config;

typedef struct pto_moe_tokens {
    const void *rows;   /* count x hidden */
    const int32_t *ids; /* count x top_k; -1 routes nowhere */
    int64_t count;
    const uint8_t *active; /* NULL, or 0 for each token that is to go nowhere at all */
} pto_moe_tokens;

typedef struct pto_moe_batch {
    void *rows;       /* capacity x hidden */
    int32_t *info;    /* NULL, or capacity x 3: source rank, token, k */
    int32_t *counts;  /* rows for each of pto_moe_local_experts */
    int64_t capacity; /* pto_moe_max_rows is always enough */
    int64_t total;    /* set by dispatch */
} pto_moe_batch;

/** One rank's plan. Its members are private. */
typedef struct pto_moe {
    pto_world *world_;
    pto_moe_config config_;
    size_t row_bytes_;
    int routes_per_token_;
    int experts_per_rank_;  /* on a rank that is not shared */
    char *block_;           /* in the heap; see pto_moe_heap_layout_ */
    pto_signal_grid flags_; /* each holds the last round for which its source has sent */
    int32_t *routes_;       /* this rank's for this round, in the heap; see pto_moe_routes_from_ */
    int32_t *own_rows_; /* for each slot that is routed to this rank itself, its row of the batch */
    int32_t *cursors_;  /* for each local expert, its next row of the batch */
    int32_t *origins_;  /* for each row, source * max_tokens * routes_per_token + slot */
    int32_t *arrivals_; /* the rows, in the order of their origins */
    const char *tokens_,
        *scales_;   /* the caller's rows, and in fp8 their scales, while being sent */
    bool fp8_;      /* whether this round's tokens travel so */
    int64_t total_; /* the rows of the batch */
    uint32_t round_;
    unsigned done_; /* a bit for each stage that this round has done */
} pto_moe;

/** The heap that a plan takes, and the most rows that one rank can receive. 0 for a bad config. */
#define pto_moe_heap_bytes(config, ranks)                                                          \
    pto_moe_heap_bytes_(PTO_SITE_("pto_moe_heap_bytes"), config, ranks)
#define pto_moe_max_rows(config, ranks)                                                            \
    pto_moe_max_rows_(PTO_SITE_("pto_moe_max_rows"), config, ranks)

/** pto_moe_init(&plan, w, &config) and pto_moe_free(&plan) are collective. */
#define pto_moe_init(...) PTO_MOE_CALL_(init, __VA_ARGS__)
#define pto_moe_free(plan) PTO_MOE_CALL_(free, plan)

#define PTO_MOE_MAX_TOP_K_ 1024

#define PTO_MOE_CALL_(name, ...)                                                                   \
    pto_must_use_(pto_moe_##name##_(PTO_SITE_("pto_moe_" #name), __VA_ARGS__))
#define PTO_MOE_TRY_(call)                                                                         \
    do {                                                                                           \
        const pto_status pto_outcome_ = (call);                                                    \
        if (pto_outcome_)                                                                          \
            return pto_outcome_;                                                                   \
    } while (0)

/** How many experts this rank holds: 1 on a shared rank. */
PTO_INLINE_ int pto_moe_local_experts(const pto_moe *plan)
{
    return pto_rank(plan->world_) < plan->config_.shared_ranks ? 1 : plan->experts_per_rank_;
}

/** The id of this rank's first expert, or -1 on a shared rank. */
PTO_INLINE_ int pto_moe_first_expert(const pto_moe *plan)
{
    const int routed_rank = pto_rank(plan->world_) - plan->config_.shared_ranks;
    return routed_rank < 0 ? -1 : routed_rank * plan->experts_per_rank_;
}

PTO_INLINE_ int pto_moe_routes_per_token_(const pto_moe_config *c)
{
    return c->top_k + (c->shared_ranks > 0);
}

PTO_INLINE_ bool pto_moe_check_config_(pto_site_ site, const pto_moe_config *c, int ranks)
{
    PTO_REQUIRE_(site, c, "the config is a null pointer");
    PTO_REQUIRE_(site, c->shared_ranks >= 0 && c->shared_ranks < ranks && ranks <= PTO_MAX_RANKS,
                 "%ld shared ranks of %ld leave none for the routed experts, or are out of range",
                 (int64_t)c->shared_ranks, (int64_t)ranks);
    PTO_REQUIRE_(site,
                 c->experts >= 1 && c->experts <= 1 << 20 &&
                     c->experts % (ranks - c->shared_ranks) == 0,
                 "%ld experts do not divide over %ld ranks, or are not from 1 to 2^20",
                 (int64_t)c->experts, (int64_t)(ranks - c->shared_ranks));
    PTO_REQUIRE_(site,
                 c->dtype == PTO_DTYPE_ID(f32) || c->dtype == PTO_DTYPE_ID(f16) ||
                     c->dtype == PTO_DTYPE_ID(bf16),
                 "the dtype is not PTO_DTYPE_ID of f32, f16 or bf16");
    PTO_REQUIRE_(site,
                 c->top_k >= 1 && c->top_k <= PTO_MOE_MAX_TOP_K_ && c->hidden >= 1 &&
                     c->hidden <= 1 << 24 && c->max_tokens >= 0,
                 "top_k %ld must be from 1 to 1024, hidden %ld from 1 to 2^24, and max_tokens %ld "
                 "not negative",
                 (int64_t)c->top_k, c->hidden, c->max_tokens);
    PTO_REQUIRE_(
        site,
        c->max_tokens <= INT32_MAX / ranks / pto_moe_routes_per_token_(c) &&
            (uint64_t)c->max_tokens * (uint64_t)c->hidden *
                    (uint64_t)(2 * ranks + pto_moe_routes_per_token_(c)) <
                SIZE_MAX / 16,
        "%ld tokens on each of %ld ranks can make 2^31 rows or more, or more bytes than fit",
        c->max_tokens, (int64_t)ranks);
    return true;
}

/* A rank's routes are its number of tokens, their dtype on the way, and then for each slot
 * rank * experts_per_rank + local expert, or -1. */
enum { PTO_MOE_COUNT_, PTO_MOE_DTYPE_, PTO_MOE_SLOTS_ };

/* A plan's heap block. It starts with two inboxes. Rounds alternate between them, so that a rank
 * that is a round ahead overwrites nothing. After them comes a row for each slot, to which combine
 * returns the results.
 *
 * An inbox has every rank's routes, and then a table with a row for each token of each rank. In fp8
 * the rows are shorter, and the room that this leaves at the end holds their scales. */
typedef struct {
    size_t routes;  /* the size of one rank's */
    size_t inbox;   /* the size of an inbox */
    size_t returns; /* the offset of the returned rows */
    size_t all;     /* the size of the block */
} pto_moe_heap_layout_;

PTO_INLINE_ pto_moe_heap_layout_ pto_moe_heap_layout_of_(const pto_moe_config *c, int ranks)
{
    const size_t tokens = (size_t)c->max_tokens, slots = (size_t)pto_moe_routes_per_token_(c),
                 row = (size_t)(c->hidden * pto_size_of_(c->dtype));
    pto_moe_heap_layout_ layout;
    layout.routes = pto_round_up_((PTO_MOE_SLOTS_ + tokens * slots) * sizeof(int32_t), PTO_LINE_);
    layout.inbox = pto_round_up_((size_t)ranks * (layout.routes + tokens * row), PTO_LINE_);
    layout.returns = 2 * layout.inbox;
    layout.all = layout.returns + pto_round_up_(tokens * slots * row, PTO_LINE_);
    return layout;
}

/* Each rank has a flag for each inbox, and one for combine. */
enum { PTO_MOE_COMBINE_FLAG_ = 2, PTO_MOE_FLAGS_ };

PTO_NOINLINE_ size_t pto_moe_heap_bytes_(pto_site_ site, const pto_moe_config *c, int ranks)
{
    return pto_moe_check_config_(site, c, ranks)
               ? pto_moe_heap_layout_of_(c, ranks).all +
                     PTO_MOE_FLAGS_ * (size_t)ranks * sizeof(pto_signal)
               : 0;
}

PTO_NOINLINE_ int64_t pto_moe_max_rows_(pto_site_ site, const pto_moe_config *c, int ranks)
{
    return pto_moe_check_config_(site, c, ranks) ? ranks * c->max_tokens * c->top_k : 0;
}

/* A source's routes for a round. The table starts where those of one more rank would. */
PTO_INLINE_ int32_t *pto_moe_routes_from_(const pto_moe *plan, uint32_t round, int source)
{
    const pto_moe_heap_layout_ layout =
        pto_moe_heap_layout_of_(&plan->config_, pto_ranks(plan->world_));
    return (int32_t *)(void *)(plan->block_ + round % 2 * layout.inbox +
                               (size_t)source * layout.routes);
}

/* The bytes of a row as this round dispatches it, and of its scales in fp8. */
PTO_INLINE_ size_t pto_moe_sent_bytes_(const pto_moe *plan)
{
    return plan->fp8_ ? (size_t)plan->config_.hidden : plan->row_bytes_;
}

PTO_INLINE_ size_t pto_moe_scale_bytes_(const pto_moe *plan)
{
    return ((size_t)plan->config_.hidden + PTO_QUANT_BLOCK - 1) / PTO_QUANT_BLOCK;
}

/* A token's index in the table is source * max_tokens + token. This is that of this rank's first.
 */
PTO_INLINE_ int64_t pto_moe_own_index_(const pto_moe *plan)
{
    return pto_rank(plan->world_) * plan->config_.max_tokens;
}

PTO_INLINE_ char *pto_moe_table_of_(const pto_moe *plan, uint32_t round)
{
    return (char *)pto_moe_routes_from_(plan, round, pto_ranks(plan->world_));
}

PTO_INLINE_ char *pto_moe_table_row_(const pto_moe *plan, int64_t index)
{
    return pto_moe_table_of_(plan, plan->round_) + (size_t)index * pto_moe_sent_bytes_(plan);
}

PTO_INLINE_ char *pto_moe_table_scales_(const pto_moe *plan, int64_t index)
{
    return pto_moe_table_row_(plan, pto_ranks(plan->world_) * plan->config_.max_tokens) +
           (size_t)index * pto_moe_scale_bytes_(plan);
}

/* `local` is in the heap or is the caller's, never memory of the plan's own: after a failure, MPI
 * may go on reading it until the world is closed, which is after pto_moe_free. */
PTO_INLINE_ pto_status pto_moe_put_(const pto_moe *plan, int rank, void *remote, const void *local,
                                    size_t bytes)
{
    const pto_layout run = pto_dense(bytes);
    return pto_shmem_put(plan->world_, rank, PTO_SET, (uint8_t *)remote, &run,
                         (const uint8_t *)local, &run);
}

enum {
    PTO_MOE_ROUTED_ = 1,
    PTO_MOE_SENT_ROUTED_ = 2,
    PTO_MOE_SENT_SHARED_ = 4,
    PTO_MOE_COPIED_ = 8,
    PTO_MOE_FLAGGED_ = 16,
    PTO_MOE_WAITED_ = 32,
    PTO_MOE_COUNTED_ = 64,
    PTO_MOE_RETURNED_ = 128,
    PTO_MOE_COMBINED_ = 256
};

PTO_INLINE_ bool pto_moe_check_plan_(pto_site_ site, const pto_moe *plan)
{
    PTO_REQUIRE_(site, plan && plan->block_, "the plan is a null pointer, or has not been made");
    return true;
}

PTO_INLINE_ pto_status pto_moe_bad_argument_(pto_site_ site, const pto_moe *plan)
{
    return pto_bad_argument_(site, plan ? plan->world_ : NULL);
}

/* Checks that the stages in `before` are done, and `stage` is not. */
PTO_INLINE_ bool pto_moe_check_order_(pto_site_ site, const pto_moe *plan, unsigned before,
                                      unsigned stage)
{
    if (!pto_moe_check_plan_(site, plan))
        return false;
    if (pto_world_status(plan->world_)) /* the caller reports that failure instead */
        return true;
    if (!pto_check_world_(site, plan->world_))
        return false;
    PTO_REQUIRE_(site, !(plan->done_ & stage),
                 "this round has done that already; a round starts with a dispatch");
    const unsigned missing = before & ~plan->done_;
    PTO_REQUIRE_(site, !missing || plan->done_, "no dispatch has started this round");
    PTO_REQUIRE_(site, !(missing & (PTO_MOE_WAITED_ - 1)),
                 "this round has not done all the sending stages of its dispatch");
    PTO_REQUIRE_(site, !(missing & (PTO_MOE_RETURNED_ - 1)),
                 "this round has not done the receiving stages of its dispatch");
    PTO_REQUIRE_(site, !missing, "this round has not done the sending half of its combine");
    return true;
}

/* Checks that a stage may run now, and marks it as done. */
PTO_NOINLINE_ pto_status pto_moe_enter_(pto_site_ site, pto_moe *plan, unsigned before,
                                        unsigned stage)
{
    if (!pto_moe_check_order_(site, plan, before, stage))
        return pto_moe_bad_argument_(site, plan);
    plan->done_ |= stage;
    return pto_world_status(plan->world_);
}

PTO_INLINE_ void pto_moe_free_private_(pto_moe *plan)
{
    free(plan->origins_);
    free(plan->own_rows_);
    plan->origins_ = plan->own_rows_ = NULL;
    plan->block_ = NULL;
}

/* Ends the world unless every rank has the same config. */
PTO_INLINE_ pto_status pto_moe_compare_configs_(pto_world *w, const pto_moe_config *c)
{
    static const char *const names[] = {"experts", "top_k", "hidden", "max_tokens", "shared_ranks"};
    enum { pto_last_ = sizeof names / sizeof *names };
    const int64_t mine[] = {c->experts,    c->top_k,        c->hidden,
                            c->max_tokens, c->shared_ranks, c->dtype};
    int64_t most[pto_last_ + 1];
    PTO_MOE_TRY_(pto_shmem_allreduce(w, PTO_MAX, most, mine, pto_last_ + 1));
    for (int k = 0; k < pto_last_; k++)
        if (mine[k] != most[k])
            return pto_world_abort(w, PTO_MISMATCH,
                                   "pto_moe_init: rank %d has %s %lld, but another has %lld",
                                   pto_rank(w), names[k], (long long)mine[k], (long long)most[k]);
    if (c->dtype != most[pto_last_])
        return pto_world_abort(
            w, PTO_MISMATCH, "pto_moe_init: rank %d has dtype %s, but another has %s", pto_rank(w),
            pto_name_of_dtype_(c->dtype), pto_name_of_dtype_((int)most[pto_last_]));
    return PTO_OK;
}

PTO_INLINE_ pto_status pto_moe_take_heap_(pto_moe *plan)
{
    pto_world *w = plan->world_;
    const pto_layout flags = pto_dense(PTO_MOE_FLAGS_);
    const int64_t one = 1;
    PTO_MOE_TRY_(pto_shmem_grid_alloc(w, &plan->flags_, &flags, &one));
    plan->block_ =
        (char *)pto_shmem_alloc(w, pto_moe_heap_layout_of_(&plan->config_, pto_ranks(w)).all);
    if (plan->block_)
        return PTO_OK;
    PTO_MOE_TRY_(pto_shmem_grid_free(w, &plan->flags_));
    return PTO_OVER_CAPACITY;
}

PTO_INLINE_ bool pto_moe_check_start_(pto_site_ site, const pto_moe *plan, const pto_world *w,
                                      const pto_moe_config *c)
{
    PTO_REQUIRE_(site, plan, "the plan is a null pointer");
    return pto_check_world_(site, w) && pto_moe_check_config_(site, c, pto_ranks(w));
}

PTO_NOINLINE_ pto_status pto_moe_init_(pto_site_ site, pto_moe *plan, pto_world *w,
                                       const pto_moe_config *c)
{
    if (plan)
        memset(plan, 0, sizeof *plan);
    if (!pto_moe_check_start_(site, plan, w, c))
        return pto_bad_argument_(site, w);
    PTO_MOE_TRY_(pto_moe_compare_configs_(w, c));
    plan->world_ = w;
    plan->config_ = *c;
    plan->row_bytes_ = (size_t)(c->hidden * pto_size_of_(c->dtype));
    plan->routes_per_token_ = pto_moe_routes_per_token_(c);
    plan->experts_per_rank_ = c->experts / (pto_ranks(w) - c->shared_ranks);
    const size_t slots = (size_t)c->max_tokens * (size_t)plan->routes_per_token_;
    const size_t rows = (size_t)pto_moe_max_rows_(site, c, pto_ranks(w));
    plan->origins_ = (int32_t *)calloc(rows + 1, 2 * sizeof(int32_t));
    plan->own_rows_ = (int32_t *)calloc(slots + (size_t)plan->experts_per_rank_, sizeof(int32_t));
    const pto_status status =
        plan->origins_ && plan->own_rows_
            ? pto_moe_take_heap_(plan)
            : pto_world_abort(w, PTO_OVER_CAPACITY,
                              "pto_moe_init: rank %d has no memory for its tables", pto_rank(w));
    if (status) {
        pto_moe_free_private_(plan);
        return pto_set_error_(w, status,
                              "pto_moe_init: the heap of %zu bytes is full; leave room for "
                              "pto_moe_heap_bytes, which is %zu for %d ranks",
                              w->settings_.heap_bytes, pto_moe_heap_bytes_(site, c, pto_ranks(w)),
                              pto_ranks(w));
    }
    plan->routes_ = pto_moe_routes_from_(plan, 0, pto_rank(w));
    plan->arrivals_ = plan->origins_ + rows;
    plan->cursors_ = plan->own_rows_ + slots;
    return PTO_OK;
}

PTO_NOINLINE_ pto_status pto_moe_free_(pto_site_ site, pto_moe *plan)
{
    if (!pto_moe_check_plan_(site, plan))
        return pto_moe_bad_argument_(site, plan);
    char *block = plan->block_;
    pto_moe_free_private_(plan);
    PTO_MOE_TRY_(pto_shmem_free(plan->world_, block));
    return pto_shmem_grid_free(plan->world_, &plan->flags_);
}

#endif
