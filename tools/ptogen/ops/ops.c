#include "ops.h"

#define ADDRESS_OF_OP(name) &op_##name,
const op_def *const all_ops[] = {GRAPH_OPS(ADDRESS_OF_OP) NULL};
