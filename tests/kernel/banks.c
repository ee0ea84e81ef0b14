/* A model of shared memory, as no test machine need have a GPU. */
#include <criterion/criterion.h>
#include <pto/kernel/simt/transpose/banks.h>

/* The first word of a cell, in a tile of this stride. */
static uint32_t word_of(uint32_t row, uint32_t col, uint32_t stride, uint32_t size)
{
    const uint32_t side = size < 4 ? 4 / size : 1;
    return (row * side * stride + col * side) * size / 4;
}

static void check_patch(uint32_t size, uint32_t dst_stride, uint32_t src_stride)
{
    /* Accesses of 8 bytes are served half a warp at a time. */
    const uint32_t together = size == 8 ? 16 : 32;
    bool visited[32][32] = {0};
    for (uint32_t first = 0; first < 1024; first += together) {
        uint32_t read_banks = 0, written_banks = 0;
        for (uint32_t slot = first; slot < first + together; slot++) {
            const pto_cell_ cell = pto_cell_in_patch_(slot, dst_stride, src_stride);
            const uint32_t read = 1U << word_of(cell.row, cell.col, src_stride, size) % 32;
            const uint32_t written = 1U << word_of(cell.col, cell.row, dst_stride, size) % 32;
            cr_assert(!(read_banks & read) && !(written_banks & written) &&
                          !visited[cell.row][cell.col],
                      "size %u, strides %u and %u", size, dst_stride, src_stride);
            read_banks |= read;
            written_banks |= written;
            visited[cell.row][cell.col] = true;
        }
    }
}

Test(banks, a_transpose_visits_each_cell_once_and_no_warp_meets_a_bank_twice)
{
    for (uint32_t size = 1; size <= 8; size *= 2)
        for (uint32_t dst_stride = 128; dst_stride < 160; dst_stride++)
            for (uint32_t src_stride = 128; src_stride < 160; src_stride++)
                check_patch(size, dst_stride, src_stride);
}
