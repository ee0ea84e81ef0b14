/* The list of graph ops. X(name) stands for the descriptor op_name, which the file in the comment
 * defines. */
#ifndef PTOGEN_OPS_H
#define PTOGEN_OPS_H

#include "../ir/op.h"

/* clang-format off */
#define GRAPH_OPS(X)                                                                               \
    /* binary.c */                                                                                 \
    X(add) X(sub) X(mul) X(div) X(max) X(min) X(pow) X(expdif) X(mod) X(fmod)                      \
    /* compare.c */                                                                                \
    X(equal) X(not_equal) X(less) X(less_equal) X(greater) X(greater_equal)                        \
    /* round.c */                                                                                  \
    X(floor) X(ceil) X(rint)                                                                       \
    /* unary.c */                                                                                  \
    X(abs) X(neg) X(relu) X(exp) X(log) X(sqrt) X(rsqrt) X(recip) X(cast)                          \
    X(tanh) X(sigmoid) X(erf) X(sin) X(cos) X(gelu) X(gelu_tanh) X(silu)                           \
    /* where.c */                                                                                  \
    X(where) X(causal_mask) X(tril) X(triu)                                                        \
    /* copy.c */                                                                                   \
    X(copy) X(convert) X(expand) X(transpose)                                                      \
    /* view.c */                                                                                   \
    X(reshape) X(view)                                                                             \
    /* update.c */                                                                                 \
    X(assemble) X(concat) X(atomic_rmw)                                                            \
    /* index.c */                                                                                  \
    X(gather) X(iota) X(argmax) X(argmin)                                                          \
    /* select.c */                                                                                 \
    X(gather_elements) X(topk)                                                                     \
    /* basic.c */                                                                                  \
    X(nop) X(print) X(constant)                                                                    \
    /* reduce.c */                                                                                 \
    X(reduce_sum) X(reduce_max) X(reduce_min) X(reduce_mean) X(reduce_prod)                        \
    /* scan.c */                                                                                   \
    X(cumsum)                                                                                      \
    /* normalize.c */                                                                              \
    X(softmax) X(rmsnorm) X(layernorm)                                                             \
    /* matmul.c */                                                                                 \
    X(matmul)                                                                                      \
    /* panels.c */                                                                                 \
    X(matmul_panels)                                                                               \
    /* quantise.c, integer_products.c and packed.c */                                              \
    X(quantize) X(dequantize) X(matmul_integer) X(packed_matmul) X(packed_conv_integer)            \
    /* conv.c and its neighbours */                                                                \
    X(conv) X(conv_transpose) X(conv_integer) X(packed_conv)                                       \
    /* pool.c */                                                                                   \
    X(max_pool) X(argmax_pool) X(average_pool)                                                     \
    /* attention.c */                                                                              \
    X(attention)                                                                                   \
    /* basic.c */                                                                                  \
    X(call)                                                                                        \
    /* transfer.c */                                                                               \
    X(shmem_put) X(shmem_store) X(shmem_get) X(shmem_load) X(shmem_set)                            \
    /* signal.c */                                                                                 \
    X(shmem_signal) X(shmem_wait_until) X(shmem_wait_consume)                                      \
    /* collective.c */                                                                             \
    X(shmem_barrier) X(shmem_broadcast) X(shmem_gather) X(shmem_scatter) X(shmem_allgather)        \
    X(shmem_alltoall) X(shmem_reduce) X(shmem_reduce_scatter) X(shmem_allreduce)                   \
    /* moe.c */                                                                                    \
    X(moe_dispatch) X(moe_combine)
/* clang-format on */

#define DECLARE_OP(name) extern const op_def op_##name;
GRAPH_OPS(DECLARE_OP)

/* All of those, and then null. */
extern const op_def *const all_ops[];

/* Two ops that a builder adds through these, as they do not come from attributes alone. Each
 * returns null after reporting an error. */

/* `data` has the elements, dense and row-major, and must last as long as the graph. */
tensor *add_constant(graph *g, const char *name, dtype dt, shape s, const void *data, place where);
/* Reads one element of an integer tensor, after the ops in `after`, and returns its value for use
 * in expressions. `name` is how they print it. */
const expr *add_element_read(graph *g, const char *name, tensor *t, shape index, list after,
                             place where);

#endif
