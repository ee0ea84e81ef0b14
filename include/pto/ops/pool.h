/* Pooling: its checks and dispatch. */
#ifndef PTO_OPS_POOL_H_
#define PTO_OPS_POOL_H_

#include "../kernel/conv/pool.h"
#include "sliding.h"

/* `call` runs the kernel on the arguments PTO_POOL_ARGUMENTS_. */
#define PTO_RUN_POOL_(op, to, from, line, config, call)                                            \
    PTO_ASSERT_SLIDING_(op, to, from, line);                                                       \
    PTO_ASSERT_SAME_COLS_(op, to, from);                                                           \
    const pto_conv_config *const pto_config_ = (config);                                           \
    pto_sliding_ pto_op_;                                                                          \
    pto_op_.dst = PTO_OPERAND_(to);                                                                \
    pto_op_.src = PTO_OPERAND_(from);                                                              \
    PTO_RUN_(pto_finish_(&pto_op_.dst,                                                             \
                         pto_check_pool_(PTO_SITE_(op), &pto_op_, (int64_t)(line), pto_config_) && \
                             (pto_is_empty_(&pto_op_.dst) || call)))
#define PTO_POOL_ARGUMENTS_ (&pto_op_, pto_config_->counts_padding)

#define PTO_POOL_(op, dtypes, kernel, dst, a, line, config)                                        \
    do {                                                                                           \
        PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                       \
        PTO_ASSERT_##dtypes(op, dst, a);                                                           \
        PTO_RUN_POOL_(op, dst, a, line, config,                                                    \
                      PTO_BY_##dtypes(kernel, PTO_DTYPE_(a), PTO_POOL_ARGUMENTS_));                \
    } while (0)

#define PTO_ARGMAX_POOL_(op, dst, a, line, config)                                                 \
    do {                                                                                           \
        PTO_ASSERT_DTYPE_IS_(op, dst, i32);                                                        \
        PTO_ASSERT_DTYPE_IS_(op, a, f32);                                                          \
        PTO_RUN_POOL_(op, dst, a, line, config,                                                    \
                      (pto_check_distinct_rows_(PTO_SITE_(op), &pto_op_.src) &&                    \
                       pto_argmax_pool_(&pto_op_, false)));                                        \
    } while (0)

PTO_INLINE_ bool pto_check_pool_(pto_site_ site, pto_sliding_ *s, int64_t line,
                                 const pto_conv_config *config)
{
    return pto_read_image_(site, s, config) && pto_check_lines_(site, s, line, s->src.cols);
}

/* The kernel tells a pixel by its address. */
PTO_INLINE_ bool pto_check_distinct_rows_(pto_site_ site, const pto_operand_ *src)
{
    PTO_REQUIRE_(site, src->row_stride_bytes || src->rows == 1, "the source's row stride is 0");
    return true;
}

#endif
