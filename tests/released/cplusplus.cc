// The headers in C++17, and kernel.h on a CPU.
#include "check.h"

#include <pto/moe.h>
#include <pto/shmem.h>

#include "kernel.h"

template <int N> static float sum_of_squares(const float *x)
{
    const pto_layout vector = pto_dense(N);
    PTO_CONST_VIEW(f32, 1, N) view;
    PTO_TILE_DYN(f32, 1, N) squares = {};
    PTO_TILE(f32, 1, 1) sum;
    pto_tview(&view, x, &vector, 0);
    pto_tmul(&squares, &view, &view);
    pto_trowsum(&sum, &squares);
    return PTO_AT(&sum, 0, 0);
}

static pto_status add_ranks(pto_world *w, void *)
{
    const int32_t own = pto_rank(w) + 1;
    int32_t total = 0;
    const pto_status status = pto_shmem_allreduce(w, PTO_ADD, &total, &own, 1);
    CHECK(total == 3);
    return status;
}

int main()
{
    float x[5][7], y[7][5];
    EACH (5, 7)
        x[r][c] = sample(1, r, c);
    scale_and_transpose(y[0], x[0], 5, 7);
    EACH (5, 7)
        CHECK(near(y[c][r], 2.0 * x[r][c] + 1));

    const float sides[] = {3, 4, 12};
    CHECK(sum_of_squares<3>(sides) == 169);

    const pto_moe_config config = {4, 2, 3, PTO_DTYPE_ID(f32), 5, 0};
    SUCCEEDS(pto_world_run(2, pto_moe_heap_bytes(&config, 2), add_ranks, nullptr));
    return 0;
}
