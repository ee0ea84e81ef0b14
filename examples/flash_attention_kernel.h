/* Causal attention for one head, without ever holding all the scores. */
#include <pto/pto.h>

#include <math.h>

/* A block of keys is transposed once for a group of queries. The queries of the group then go a few
 * at a time, so that little of the masked half is computed. */
enum { QUERIES = 24, GROUP = 16 * QUERIES, KEYS = 192, WIDEST_HEAD = 128 };

typedef PTO_VIEW(f32, QUERIES, WIDEST_HEAD) query_results;
typedef PTO_VIEW(f32, QUERIES, 1) per_query;
typedef PTO_TILE_DYN(f32, QUERIES, KEYS) query_scores;
typedef PTO_CONST_VIEW(f32, KEYS, WIDEST_HEAD) key_rows;

/* The online softmax: adds the values, weighted by their scores, to `result`. What was summed so
 * far shrinks by as much as the row's maximum has grown. */
static inline void add_values(query_results *result, per_query *max, per_query *total,
                              query_scores *scores, const key_rows *values)
{
    PTO_TILE_DYN(f32, QUERIES, 1) new_max, shrink, part;
    pto_trowmax(&new_max, scores);
    pto_tmax(&new_max, &new_max, max);
    pto_tmap(&shrink, (was, max), (now, &new_max), pto_vexp(was - now));
    pto_tmap(scores, (s, scores), (now, &new_max), pto_vexp(s - now));
    pto_tmov(max, &new_max);
    pto_trowsum(&part, scores);
    pto_tfusedmuladd(total, &shrink, &part);
    pto_trowexpandmul(result, result, &shrink);
    pto_tmatmul_acc(result, result, scores, values);
}

/* out = softmax(q * k^T / sqrt(width), with later keys masked) * v. All are length x width. */
static void attention(float *out, const float *q, const float *k, const float *v, int64_t length,
                      int64_t width)
{
    const pto_layout matrix = pto_dense(length, width);
    PTO_VIEW(f32, GROUP, WIDEST_HEAD) results;
    PTO_TILE_DYN(f32, GROUP, 1) maxima, totals;
    PTO_TILE_DYN(f32, WIDEST_HEAD, KEYS) keys_t;
    PTO_CONST_VIEW(f32, WIDEST_HEAD, KEYS) seen_keys;
    PTO_CONST_VIEW(f32, QUERIES, WIDEST_HEAD) queries;
    key_rows keys, values;
    query_scores scores;
    query_results result;
    per_query max, total;

    for (int64_t first = 0; first < length; first += GROUP) {
        pto_tview(&results, out, &matrix, first, 0);
        const int64_t end = first + pto_valid_rows(&results);
        pto_texpands(&results, 0);
        pto_texpands(&maxima, -INFINITY, end - first, 1);
        pto_texpands(&totals, 0, end - first, 1);

        for (int64_t j = 0; j < end; j += KEYS) {
            pto_tview(&keys, k, &matrix, j, 0);
            pto_ttrans(&keys_t, &keys);
            pto_tmuls(&keys_t, &keys_t, 1 / sqrt((double)width));

            for (int64_t i = j > first ? j : first; i < end; i += QUERIES) {
                const int64_t rows = end - i < QUERIES ? end - i : QUERIES;
                const int64_t seen = i + rows - j < KEYS ? i + rows - j : KEYS;
                pto_tsubview(&seen_keys, &keys_t, 0, 0, width, seen);
                pto_tsubview(&result, &results, i - first, 0);
                pto_tsubview(&max, &maxima, i - first, 0);
                pto_tsubview(&total, &totals, i - first, 0);
                pto_tview(&queries, q, &matrix, i, 0);
                pto_set_valid(&queries, rows, width);
                pto_tview(&values, v, &matrix, j, 0);
                pto_set_valid(&values, seen, width);

                pto_tmatmul(&scores, &queries, &seen_keys);
                if (i < j + KEYS)
                    pto_tmask_tri(&scores, &scores, i - j, false, -INFINITY);
                add_values(&result, &max, &total, &scores, &values);
            }
        }
        pto_trowexpanddiv(&results, &results, &totals);
    }
}
