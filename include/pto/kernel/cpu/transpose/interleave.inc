/* Pixels to planes and back, once per element width. See interleave.h. */

#define PTO_EACH_CHANNEL_(k)                                                                       \
    PTO_UNROLL_ALL_                                                                                \
    for (ptrdiff_t k = 0; k < PTO_MAX_CHANNELS_; k++)                                              \
        if (k < channels)

/* One vector of each plane. */
PTO_INLINE_ void pto_width_(pack_pixels)(ptrdiff_t channels, char *dst, const char *src,
                                         ptrdiff_t plane_stride_bytes)
{
    const pto_modest_bytes_ places = pto_element_places_(PTO_ELEM_BYTES_);
    pto_modest_vec_ v[PTO_MAX_CHANNELS_], out[PTO_MAX_CHANNELS_], low[2], high[2];
    PTO_EACH_CHANNEL_(k)
    {
        v[k] = pto_modest_(load_wide)(src + k * plane_stride_bytes);
        pto_fetch_ahead_(src + k * plane_stride_bytes, 256);
        if (channels == 3) /* Times 11 undoes times 3, modulo 16. */
            v[k] = pto_pick_elements_(v[k], (places - (uint8_t)k) * 11, PTO_ELEM_BYTES_);
    }
    if (channels == 2) {
        pto_modest_zip_(out, v[0], v[1]);
    } else if (channels == 3) {
        PTO_EACH_CHANNEL_(k)
        out[k] = pto_merge_thirds_(v, (int)(2 * k * PTO_SIDE_), 1, PTO_ELEM_BYTES_);
    } else {
        pto_modest_zip_(low, v[0], v[2]);
        pto_modest_zip_(high, v[1], v[3]);
        pto_modest_zip_(out, low[0], high[0]);
        pto_modest_zip_(out + 2, low[1], high[1]);
    }
    pto_store_pixels_(dst, out, channels);
}

PTO_INLINE_ void pto_width_(unpack_pixels)(ptrdiff_t channels, char *dst, const char *src,
                                           ptrdiff_t plane_stride_bytes)
{
    const pto_modest_bytes_ places = pto_element_places_(PTO_ELEM_BYTES_);
    const uint8_t pixels = (uint8_t)(PTO_SIDE_ / channels); /* in a packed lane */
    pto_modest_vec_ v[PTO_MAX_CHANNELS_], out[PTO_MAX_CHANNELS_], low[2], high[2];
    PTO_EACH_CHANNEL_(k)
    {
        const char *const from[] = {src + 16 * k,
                                    src + 16 * (k + channels * (PTO_MODEST_BYTES_ / 32))};
        v[k] = pto_modest_(gather_lanes)(from);
        if (k % 2 == 0)
            pto_fetch_ahead_(src, 512 + k * PTO_MODEST_BYTES_);
        if (channels != 3 && pixels > 1) /* which sorts the lane by channel */
            v[k] = pto_pick_elements_(v[k], places % pixels * (uint8_t)channels + places / pixels,
                                      PTO_ELEM_BYTES_);
    }
    if (channels == 2) {
        pto_modest_zip_by_(64)(out, v[0], v[1]);
    } else if (channels == 3) {
        PTO_EACH_CHANNEL_(k)
        out[k] = pto_pick_elements_(pto_merge_thirds_(v, (int)k, 2 * PTO_SIDE_, PTO_ELEM_BYTES_),
                                    places * 3 + (uint8_t)k, PTO_ELEM_BYTES_);
    } else if (PTO_SIDE_ == 2) {
        pto_modest_zip_by_(64)(out, v[0], v[2]);
        pto_modest_zip_by_(64)(out + 2, v[1], v[3]);
    } else {
        pto_modest_zip_by_(32)(low, v[0], v[2]);
        pto_modest_zip_by_(32)(high, v[1], v[3]);
        pto_modest_zip_by_(32)(out, low[0], high[0]);
        pto_modest_zip_by_(32)(out + 2, low[1], high[1]);
    }
    PTO_EACH_CHANNEL_(k)
    pto_modest_(store_wide)(dst + k * plane_stride_bytes, out[k]);
}

/* What whole vectors leave over takes one more, which steps back. */
PTO_INLINE_ void pto_width_(interleave_by)(bool packing, ptrdiff_t channels, char *dst,
                                           const char *src, ptrdiff_t plane_stride_bytes,
                                           ptrdiff_t plane_bytes)
{
    const ptrdiff_t last = plane_bytes - PTO_MODEST_BYTES_;
    for (ptrdiff_t at = 0; at < plane_bytes;)
        for (at = at < last ? at : last; at <= last; at += PTO_MODEST_BYTES_)
            if (packing)
                pto_width_(pack_pixels)(channels, dst + at * channels, src + at,
                                        plane_stride_bytes);
            else
                pto_width_(unpack_pixels)(channels, dst + at, src + at * channels,
                                          plane_stride_bytes);
}

/* Returns false, with nothing done, unless one side has packed channels. */
PTO_NOINLINE_ bool pto_width_(interleave)(char *dst, ptrdiff_t dst_stride_bytes, const char *src,
                                          ptrdiff_t src_stride_bytes, ptrdiff_t rows,
                                          ptrdiff_t cols)
{
    const bool packing = pto_can_interleave_(rows, dst_stride_bytes, cols, PTO_ELEM_BYTES_);
    if (!packing && !pto_can_interleave_(cols, src_stride_bytes, rows, PTO_ELEM_BYTES_))
        return false;
    PTO_UNROLL_ALL_
    for (ptrdiff_t channels = 2; channels <= PTO_MAX_CHANNELS_; channels++)
        if (packing && rows == channels)
            pto_width_(interleave_by)(true, channels, dst, src, src_stride_bytes,
                                      cols * PTO_ELEM_BYTES_);
        else if (!packing && cols == channels)
            pto_width_(interleave_by)(false, channels, dst, src, dst_stride_bytes,
                                      rows * PTO_ELEM_BYTES_);
    return true;
}

#undef PTO_EACH_CHANNEL_
