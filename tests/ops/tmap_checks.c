/* Each run-time check of the maps fires, says why, and comes before any write. */
#include "../support/catch.h"
#include "../support/support.h"

#include <pto/tmap.h>
#include <pto/tview.h>

static struct {
    PTO_TILE_DYN(f32, 4, 8) dst, a, other;
    PTO_TILE_DYN(f32, 1, 8) row;
    PTO_VIEW(f32, 4, 8) view, shifted;
    PTO_VIEW(f32, 1, 8) first_row;
    float memory[5 * 8];
} all;

static void start(void)
{
    const pto_layout matrix = pto_dense(5, 8);
    fill_random(&all, sizeof all);
    pto_set_valid(&all.a, 4, 8);
    pto_set_valid(&all.row, 1, 8);
    pto_tview(&all.view, all.memory, &matrix, 0, 0);
    pto_tview(&all.shifted, all.memory, &matrix, 1, 0);
    pto_tview(&all.first_row, all.memory, &matrix, 0, 0);
}

Test(tmap, refuses_regions_that_differ, .init = start)
{
    pto_set_valid(&all.other, 1, 8);
    EXPECT_REFUSED(all, "pto_tmap: the sources' valid rows differ: 4 and 1",
                   pto_tmap(&all.dst, (x, &all.a), (y, &all.other), x + y));
    EXPECT_REFUSED(all, "the result is 1x8, but the destination is 4x8",
                   pto_tmap(&all.view, (x, &all.other), x));
    pto_set_valid(&all.row, 1, 7);
    EXPECT_REFUSED(all, "pto_trowsum_map: the sources' valid columns differ: 8 and 7",
                   pto_trowsum_map(&all.dst, (x, &all.a), (w, &all.row), x * w));
}

Test(tmap, refuses_an_empty_source_for_a_result_that_is_not, .init = start)
{
    pto_set_valid(&all.row, 0, 8);
    EXPECT_REFUSED(all, "a source is empty (0x8)",
                   pto_tmap(&all.dst, (x, &all.a), (w, &all.row), x * w));
    pto_set_valid(&all.other, 4, 0);
    EXPECT_REFUSED(all, "only a sum of nothing", pto_trowmax_map(&all.dst, (x, &all.other), x));
}

Test(tmap, refuses_any_overlap_but_a_whole_source_in_place, .init = start)
{
    EXPECT_REFUSED(all, "overlaps", pto_tmap(&all.view, (x, &all.shifted), x));
    EXPECT_REFUSED(all, "overlaps", pto_tmap(&all.view, (x, &all.a), (w, &all.first_row), x + w));
    EXPECT_REFUSED(all, "overlaps", pto_tcolsum_map(&all.first_row, (x, &all.view), x));
    EXPECT_REFUSED(all, "overlaps", pto_trowsum_map(&all.a, (x, &all.a), x));
}
