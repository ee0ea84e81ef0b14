/* Top-k, once per element width. */

typedef struct {
    PTO_LOCAL pto_width_(word) * keys;
    PTO_LOCAL pto_word_32_ *cols;
} pto_width_(heap);

/* Whether entry a comes after entry b. It has no branch, as the answer is unpredictable. */
PTO_INLINE_ bool pto_width_(is_worse)(pto_width_(word) key_a, uint32_t col_a,
                                      pto_width_(word) key_b, uint32_t col_b)
{
#if PTO_LANE_BITS_ == 64
    return ((int64_t)key_a < (int64_t)key_b) | ((key_a == key_b) & (col_a > col_b));
#else
    return (int64_t)(pto_sint_(element))key_a <
           (int64_t)(pto_sint_(element))key_b + (col_a > col_b);
#endif
}

/* Replaces entry `at` of a heap of `size`, and moves the new entry down to its place. */
PTO_INLINE_ void pto_width_(sift_down)(pto_width_(heap) heap, ptrdiff_t size, ptrdiff_t at,
                                       pto_width_(word) key, uint32_t col)
{
    while (at < size / 2) {
        const ptrdiff_t left = 2 * at + 1, right = left + (left + 1 < size);
        const ptrdiff_t child = left + pto_width_(is_worse)(heap.keys[right], heap.cols[right],
                                                            heap.keys[left], heap.cols[left]);
        if (!pto_width_(is_worse)(heap.keys[child], heap.cols[child], key, col))
            break;
        heap.keys[at] = heap.keys[child];
        heap.cols[at] = heap.cols[child];
        at = child;
    }
    heap.keys[at] = key;
    heap.cols[at] = col;
}

/* Replaces entry `at` of a list of `size`, and moves the new entry up to its place. It is from a
 * later column than the others, so it stays below those that it ties with. */
PTO_INLINE_ void pto_width_(insert_sorted)(pto_width_(heap) list, ptrdiff_t size, ptrdiff_t at,
                                           pto_width_(word) key, uint32_t col)
{
    for (; at + 1 < size && (pto_sint_(element))list.keys[at + 1] < (pto_sint_(element))key; at++) {
        list.keys[at] = list.keys[at + 1];
        list.cols[at] = list.cols[at + 1];
    }
    list.keys[at] = key;
    list.cols[at] = col;
}

/* Offers the heap the elements from k on. One that ties with the root is later, so it loses. */
PTO_INLINE_ void pto_width_(scan_for_top)(bool as_list, pto_order_ order, pto_width_(heap) heap,
                                          ptrdiff_t k, PTO_LOCAL const char *row, ptrdiff_t cols)
{
    enum { lanes = pto_compute_(lanes), span = PTO_TOPK_SCAN_ * lanes };
    for (ptrdiff_t col = k; col < cols;) {
        const PTO_SINT_ root = (PTO_SINT_)PTO_SPLAT_(heap.keys[0]);
        for (; cols - col >= span; col += span) {
            PTO_MASK_ any = pto_width_(load_keys)(order, row, col, lanes) > root;
            PTO_UNROLL_ALL_
            for (ptrdiff_t next = lanes; next < span; next += lanes)
                any |= pto_width_(load_keys)(order, row, col + next, lanes) > root;
            if (PTO_ANY_LANE_(any))
                break;
        }
        for (const int64_t end = pto_min_(cols, (int64_t)col + span); col < end;) {
            const ptrdiff_t count = (ptrdiff_t)pto_min_(lanes, end - col);
            union {
                PTO_SINT_ all;
                pto_sint_(element) lane[lanes];
            } keys = {pto_width_(load_keys)(order, row, col, count)};
            for (uint64_t found = pto_low_bits_(count) & pto_width_(mask_bits)(keys.all > root);
                 found; found &= found - 1) {
                const int lane = pto_first_set_(found);
                const pto_width_(word) key = (pto_width_(word))keys.lane[lane];
                if (keys.lane[lane] <= (pto_sint_(element))heap.keys[0])
                    continue;
                if (as_list)
                    pto_width_(insert_sorted)(heap, k, 0, key, (uint32_t)(col + lane));
                else
                    pto_width_(sift_down)(heap, k, 0, key, (uint32_t)(col + lane));
            }
            col += count;
        }
    }
}

PTO_INLINE_ void pto_width_(take_first_keys)(pto_order_ order, pto_width_(heap) heap, ptrdiff_t k,
                                             PTO_LOCAL const char *row)
{
    for (ptrdiff_t col = 0; col < k; col += pto_compute_(lanes)) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_compute_(lanes), k - col);
        pto_sint_(store)((PTO_LOCAL char *)(heap.keys + col),
                         pto_width_(load_keys)(order, row, col, count), count);
    }
}

PTO_NOINLINE_ON_CPU_ void pto_width_(top_by_heap)(pto_order_ order, pto_width_(heap) heap,
                                                  ptrdiff_t k, PTO_LOCAL const char *row,
                                                  ptrdiff_t cols)
{
    pto_width_(take_first_keys)(order, heap, k, row);
    for (ptrdiff_t at = k - 1; at >= 0; at--)
        pto_width_(sift_down)(heap, k, at, heap.keys[at], (uint32_t)at);

    pto_width_(scan_for_top)(false, order, heap, k, row, cols);

    /* Heapsort. Each entry that leaves the heap gets its value back, as a key is not unique. */
    for (ptrdiff_t last = k - 1; last >= 0; last--) {
        const uint32_t worst = heap.cols[0];
        pto_width_(sift_down)(heap, last, 0, heap.keys[last], heap.cols[last]);
        heap.keys[last] = ((PTO_LOCAL const pto_width_(word) *)row)[worst];
        heap.cols[last] = worst;
    }
}

PTO_NOINLINE_ON_CPU_ void pto_width_(top_by_list)(pto_order_ order, pto_width_(heap) list,
                                                  ptrdiff_t k, PTO_LOCAL const char *row,
                                                  ptrdiff_t cols)
{
    /* The list grows down from its end, over keys that were reversed to be in the columns' order.
     */
    pto_width_(take_first_keys)(order, list, k, row);
    for (ptrdiff_t low = 0, high = k - 1; low < high; low++, high--) {
        const pto_width_(word) key = list.keys[low];
        list.keys[low] = list.keys[high];
        list.keys[high] = key;
    }
    for (ptrdiff_t at = k - 1; at >= 0; at--)
        pto_width_(insert_sorted)(list, k, at, list.keys[at], (uint32_t)(k - 1 - at));

    pto_width_(scan_for_top)(true, order, list, k, row, cols);

    for (ptrdiff_t low = 0, high = k - 1; low <= high; low++, high--) {
        const uint32_t worse = list.cols[low], better = list.cols[high];
        list.cols[low] = better;
        list.cols[high] = worse;
        list.keys[low] = ((PTO_LOCAL const pto_width_(word) *)row)[better];
        list.keys[high] = ((PTO_LOCAL const pto_width_(word) *)row)[worse];
    }
}

PTO_INLINE_ bool pto_width_(topk)(int variant, pto_order_ order, const pto_operand_ *values,
                                  const pto_operand_ *indices, const pto_operand_ *src)
{
    const bool as_list =
        !PTO_SIMT_ && (variant == PTO_TTOPK_DEFAULT ? values->max_cols <= PTO_TOPK_LIST_
                                                    : variant == PTO_TTOPK_LIST);
    for (ptrdiff_t row = pto_worker(); values->cols > 0 && row < src->rows; row += pto_workers()) {
        const pto_width_(heap) heap = {(PTO_LOCAL pto_width_(word) *)pto_address_(values, row, 0),
                                       (PTO_LOCAL pto_word_32_ *)pto_address_(indices, row, 0)};
        if (as_list)
            pto_width_(top_by_list)(order, heap, (ptrdiff_t)values->cols, pto_address_(src, row, 0),
                                    (ptrdiff_t)src->cols);
        else
            pto_width_(top_by_heap)(order, heap, (ptrdiff_t)values->cols, pto_address_(src, row, 0),
                                    (ptrdiff_t)src->cols);
    }
    return true;
}
