#ifndef TESTS_SIMT_NAMES_H
#define TESTS_SIMT_NAMES_H

// clang-format off
#define KERNELS(X)                                                                                 \
    X(bias_i8) X(bias_f16) X(bias_bf16) X(bias_f32) X(bias_u64)                                    \
    X(functions) X(reductions) X(choices) X(indexes) X(scatters) X(parts) X(products)              \
    X(products_f16) X(products_bf16) X(products_f32) X(products_f64)                               \
    X(narrow_formats) X(mixed_products) X(windows)                                                 \
    X(sorts) X(samples) X(partials) X(pairs) X(patches) X(slots) X(prefetches)                     \
    X(turn_u8) X(turn_f16) X(turn_f32) X(turn_f64)                                                 \
    X(turn_in_place) X(turn_through_layouts) X(turn_by_permute) X(halves_through_views)            \
    X(calls_a_helper_twice) X(prints) X(adds_unequal_regions) X(stores_past_the_edge)
// clang-format on

/* The float products are of square matrices, and give one result for each form of product. */
enum { SIDE = 11, PRODUCT_FORMS = 8 };

/* The shapes of mixed_products, whose K ends in a short block. */
enum { MIXED_ROWS = 5, MIXED_COLS = 7, MIXED_DEPTH = 38 };

enum { IMAGE_HEIGHT = 5, IMAGE_WIDTH = 7, IMAGE_CHANNELS = 3 }; /* for windows */

/* narrow_formats takes one tile, and has a slot of its output for each result. */
enum { NARROW_ROWS = 5, NARROW_COLS = 70, NARROW_BLOCKS = 3, NARROW_SLOT_BYTES = 2048 };
enum { CAST, BY_ROW, RESCALED, BY_BLOCK, MX_VALUES, MX_SCALES, MX_PRODUCT };

#endif
