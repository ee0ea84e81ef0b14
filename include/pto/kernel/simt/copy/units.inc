/* Copies from the space PTO_FROM_ to the space PTO_TO_, in units of PTO_UNIT_. Strides are in
 * bytes.
 *
 * A worker makes several loads before it stores any, as bandwidth comes from loads in flight.
 */
PTO_INLINE_ PTO_OVERLOAD_ void PTO_COPY_UNITS_(PTO_TO_ char *dst, ptrdiff_t dst_row,
                                               ptrdiff_t dst_col, PTO_FROM_ const char *src,
                                               ptrdiff_t src_row, ptrdiff_t src_col, uint32_t rows,
                                               uint32_t cols)
{
    pto_cursor_ write = pto_first_cursor_(cols);
    while (write.row < rows) {
        pto_cursor_ read = write;
        PTO_UNIT_ held[PTO_STRIDED_LOADS_IN_FLIGHT_];
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_STRIDED_LOADS_IN_FLIGHT_; k++, read = pto_next_cursor_(read))
            if (read.row < rows)
                held[k] = *(PTO_FROM_ const PTO_UNIT_ *)(src + ((ptrdiff_t)read.row * src_row +
                                                                (ptrdiff_t)read.col * src_col));
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_STRIDED_LOADS_IN_FLIGHT_; k++, write = pto_next_cursor_(write))
            if (write.row < rows)
                *(PTO_TO_ PTO_UNIT_ *)(dst + ((ptrdiff_t)write.row * dst_row +
                                              (ptrdiff_t)write.col * dst_col)) = held[k];
    }
}

#undef PTO_COPY_UNITS_
#undef PTO_UNIT_
