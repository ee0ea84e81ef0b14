/* A kernel that copies through tiles. headers.sh looks at the code that it becomes. */
#include <pto/tadd.h>
#include <pto/tcolexpand.h>
#include <pto/tload.h>
#include <pto/tstore.h>

typedef PTO_TILE_DYN(f32, 16, 128) block;
typedef PTO_TILE_DYN(f32, 1, 128) line;

void add_bias(float *y, const float *x, const float *bias, int64_t m, int64_t n);

void add_bias(float *y, const float *x, const float *bias, int64_t m, int64_t n)
{
    const pto_layout matrix = pto_dense(m, n), vector = pto_dense(1, n);
    block t, b;
    line r;
    for (int64_t i = 0; i < m; i += 16)
        for (int64_t j = 0; j < n; j += 128) {
            pto_tload(&t, x, &matrix, i, j); /* edge tiles come out smaller */
            pto_tload(&r, bias, &vector, 0, j);
            pto_tcolexpand(&b, &r, pto_valid_rows(&t));
            pto_tadd(&t, &t, &b);
            pto_tstore(y, &matrix, &t, i, j);
        }
}
