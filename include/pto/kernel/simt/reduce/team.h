/* How a work-group shares out reductions. Each line, a row or a column, has a team of workers, who
 * take its elements four at a time in turn.
 *
 * A team is one or more gangs. The lanes of a gang join their results with shuffles, so in OpenCL a
 * gang is one worker. Gangs join theirs through the line itself: each lends its first elements to
 * hold its result, and then puts them back. So an op needs no shared memory of its own, which
 * OpenCL could not declare, and which a CUDA kernel may have none left for.
 */
#ifndef PTO_KERNEL_SIMT_REDUCE_TEAM_H_
#define PTO_KERNEL_SIMT_REDUCE_TEAM_H_

#include "../../../simd/resize.h"
#include "../../math/fold.h"
#include "../sweep.h"

#define PTO_RUN_OF_LINE_ 4U
#define PTO_MOST_GANGS_ 32

typedef struct {
    uint32_t number, teams; /* a worker with no team has a number that no line has */
    uint32_t rank;          /* of this worker in its team */
    uint32_t lanes, gangs;
    uint32_t full_lanes; /* a constant, which `lanes` is unless it is 1 */
    bool joins;          /* whether the work-group stops at the barriers that join gangs */
} pto_team_;

typedef struct {
    pto_operand_ tile;
    bool is_row;
    uint32_t number;
    uint32_t length; /* 0 for a team that has no line */
    bool aligned;    /* so that a run is one access */
} pto_line_;

PTO_INLINE_ pto_line_ pto_line_of_(const pto_operand_ *t, bool is_row, uint32_t number)
{
    const bool exists = number < (uint32_t)(is_row ? t->rows : t->cols);
    const uintptr_t address = t->kind & PTO_VIEW_KIND_ ? (uintptr_t)t->data : PTO_ALIGN;
    const uintptr_t misfit =
        (address | (uintptr_t)t->row_stride_bytes) % (PTO_RUN_OF_LINE_ * (size_t)t->size);
    const pto_line_ line = {*t, is_row, number, exists ? (uint32_t)(is_row ? t->cols : t->rows) : 0,
                            is_row && !misfit};
    return line;
}

PTO_INLINE_ PTO_LOCAL char *pto_line_address_(const pto_line_ *line, uint32_t at)
{
    return pto_element_address_(&line->tile, line->is_row ? line->number : at,
                                line->is_row ? at : line->number);
}

/* Whether a source's elements may be lent: no other work-group reads them, and none is repeated. */
PTO_INLINE_ bool pto_can_lend_(const pto_operand_ *t)
{
    return !(t->kind & PTO_VIEW_KIND_) ||
           (pto_is_shared_(t->data) &&
            (t->rows <= 1 || pto_magnitude_(t->row_stride_bytes) >= (uint64_t)(t->cols * t->size)));
}

/* Neighbouring workers read neighbouring memory: they share a row, but take different columns. */
PTO_INLINE_ pto_team_ pto_make_team_(const pto_operand_ *t, bool per_row, bool can_lend)
{
    const uint32_t worker = (uint32_t)pto_worker(), workers = (uint32_t)pto_workers();
    const uint32_t lines = (uint32_t)(per_row ? t->rows : t->cols);
    const uint32_t runs = (uint32_t)(per_row ? t->cols : t->rows) / PTO_RUN_OF_LINE_;
    const uint32_t most_runs = (uint32_t)(per_row ? t->max_cols : t->max_rows) / PTO_RUN_OF_LINE_;
    const uint32_t gang = per_row ? pto_gang_size_() : 1;
    const uint32_t wanted_lanes = !PTO_CUDA_ || !per_row ? 1
                                  : most_runs > 16       ? 32
                                  : most_runs > 8        ? 16
                                  : most_runs > 4        ? 8
                                                         : 4;
    const bool is_long = most_runs >= 4 * wanted_lanes;
    pto_team_ team;
    team.full_lanes = wanted_lanes;
    team.lanes = gang > 1 ? wanted_lanes : 1;
    const uint32_t all_gangs = workers / gang * gang / team.lanes;
    team.gangs = 1;
    if (is_long && can_lend && lines > 0 && lines <= all_gangs / 2)
        team.gangs = (uint32_t)pto_clamp_(1, pto_min_(all_gangs / lines, runs / team.lanes / 2),
                                          PTO_MOST_GANGS_);
    team.joins = PTO_CUDA_ ? team.gangs > 1 : is_long;
    team.teams = all_gangs / team.gangs;
    const uint32_t size = team.lanes * team.gangs;
    team.number = per_row ? worker / size : worker % team.teams;
    team.rank = per_row ? worker % size : worker / team.teams;
    if (worker >= team.teams * size)
        team.number = 1U << 31;
    if (worker >= workers / gang * gang)
        team.lanes = 1; /* a partial warp cannot shuffle */
    return team;
}

/* Calls body(..., line number) for this team's lines. Every worker makes as many calls, and at
 * least one, as OpenCL needs for the barriers in them. */
#define PTO_EACH_LINE_(team, lines, body, ...)                                                     \
    do {                                                                                           \
        uint32_t first_ = 0;                                                                       \
        do                                                                                         \
            body(__VA_ARGS__, first_ + (team).number);                                             \
        while ((first_ += (team).teams) < (uint32_t)(lines));                                      \
    } while (0)

/* Calls body(..., at, count) for this worker's runs of a line. All but the last have four. */
#define PTO_EACH_RUN_OF_(team, line, body, ...)                                                    \
    do {                                                                                           \
        uint32_t at_ = (team)->rank * PTO_RUN_OF_LINE_;                                            \
        PTO_NO_UNROLL_                                                                             \
        for (; at_ < (line)->length / PTO_RUN_OF_LINE_ * PTO_RUN_OF_LINE_;                         \
             at_ += (team)->lanes * (team)->gangs * PTO_RUN_OF_LINE_)                              \
            body(__VA_ARGS__, at_, PTO_RUN_OF_LINE_);                                              \
        if (at_ < (line)->length)                                                                  \
            body(__VA_ARGS__, at_, (line)->length - at_);                                          \
    } while (0)

/* Reads, or writes and gives the old value of, the 32 bits or one element that a gang lends. */
PTO_INLINE_ uint64_t pto_access_loan_(const pto_team_ *team, const pto_line_ *line, uint32_t gang,
                                      bool writes, uint64_t bits)
{
    const ptrdiff_t size = line->tile.size;
    uint64_t old = 0;
    PTO_UNROLL_ALL_
    for (int k = 0; k < 4; k++) {
        PTO_LOCAL char *const p =
            pto_line_address_(line, gang * team->lanes * PTO_RUN_OF_LINE_ + (uint32_t)k);
        const int shift = 8 * k * (int)size;
        if (shift >= 32)
            continue;
        const uint64_t piece =
            size == 8 ? pto_load_u64_(p, 1) : pto_load_extended_(p, 1, size, false);
        old |= piece << shift;
        if (writes && size == 8)
            pto_store_u64_(p, bits, 1);
        else if (writes)
            pto_store_truncated_(p, (uint32_t)(bits >> shift), 1, size);
    }
    return old;
}

#define PTO_BODY_ "../../kernel/simt/reduce/team.inc"
#include "../../../core/instantiate/each_dtype.h"

#endif
