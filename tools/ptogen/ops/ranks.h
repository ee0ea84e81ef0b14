/* What the ops that communicate share. */
#ifndef PTOGEN_RANKS_H
#define PTOGEN_RANKS_H

#include "../emit/code.h"
#include "../ir/infer.h"

#define RANK_ATTRIBUTE                                                                             \
    {                                                                                              \
        "rank", EXPR_ATTR, .required = true                                                        \
    }
#define MODE_ATTRIBUTE(choices)                                                                    \
    {                                                                                              \
        "mode", WORD_ATTR, .words = choices, .noun = "a mode of this op"                           \
    }

/* The attribute "rank" has no expression if it means all ranks. */
static inline bool check_peer(const graph *g, op *o)
{
    const expr *rank = attr(o, "rank")->expr;
    return !rank || (require_nonnegative(o, rank, "the rank is negative") &&
                     require_nonnegative(o, minus(minus(g->ranks, constant(1)), rank),
                                         "the rank is beyond the last"));
}

static inline const char *peer_code(const op *o)
{
    const expr *rank = attr(o, "rank")->expr;
    return !rank               ? "PTO_ALL_RANKS"
           : is_constant(rank) ? expr_code(rank)
                               : format("(int)(%s)", expr_code(rank));
}

static inline const char *mode_code(const op *o)
{
    return constant_code("PTO_", attr(o, "mode")->word);
}

/* The address of the first input's element at the attribute "offset". */
static inline const char *remote_code(const op *o)
{
    return address_code(input_of(o, 0), offset_in(input_of(o, 0), &attr(o, "offset")->shape));
}

#endif
