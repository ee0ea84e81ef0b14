/* pto_tpermute from pixels to planes and back, beside plain loops at -O3 and memcpy. */
#include "plain/pixels.h"
#include "bare.h"
#include "shim.h"

#include <pto/tpermute.h>

#include <stdio.h>
#include <string.h>

typedef struct {
    size_t size, channels, count;
    bool to_planes;
    pixel_loop *loop;
    char *dst, *src;
} image;

enum { MAX_BYTES = 1920 * 1080 * 16 };

static size_t bytes_of(const image *m)
{
    return m->size * m->channels * m->count;
}

static void ours(void *data)
{
    const image *m = data;
    const pto_layout pixels = pto_dense((int64_t)m->count, (int64_t)m->channels),
                     planes = pto_dense((int64_t)m->channels, (int64_t)m->count);
    const pto_layout *to = m->to_planes ? &planes : &pixels,
                     *from = m->to_planes ? &pixels : &planes;
    const int perm[] = {1, 0};
#define PERMUTE_AS(dt)                                                                             \
    pto_tpermute((pto_##dt *)(void *)m->dst, to, (pto_##dt *)(void *)m->src, from, perm)
    switch (m->size) {
    case 1: PERMUTE_AS(u8); break;
    case 2: PERMUTE_AS(u16); break;
    default: PERMUTE_AS(f32); break;
    }
}

static void plain_loop(void *data)
{
    const image *m = data;
    m->loop(m->dst, m->src, m->count);
}

static void limit(void *data)
{
    const image *m = data;
    memcpy(m->dst, m->src, bytes_of(m));
}

static void reset(void *data)
{
    const image *m = data;
    memset(m->dst, 0xff, bytes_of(m));
}

static bool is_right(void *data)
{
    const image *m = data;
    const char *pixels = m->to_planes ? m->src : m->dst, *planes = m->to_planes ? m->dst : m->src;
    for (size_t k = 0; k < m->count; k++)
        for (size_t c = 0; c < m->channels; c++)
            for (size_t byte = 0; byte < m->size; byte++)
                if (pixels[(k * m->channels + c) * m->size + byte] !=
                    planes[(c * m->count + k) * m->size + byte])
                    return false;
    return true;
}

static void add_case(image given, const int *sides)
{
    char name[64];
    image *m = memcpy(bench_alloc(sizeof *m), &given, sizeof given);
    m->count = (size_t)sides[0] * (size_t)sides[1];
    (void)snprintf(name, sizeof name, "%dx%d, %zu of %zu bytes, to %s", sides[0], sides[1],
                   m->channels, m->size, m->to_planes ? "planes" : "pixels");
    bench_case(name, (bench_work){(double)bytes_of(m), m, reset, is_right, NULL});
    bench_contender("pto", BENCH_OURS, ours, m);
    bench_contender("plain loop", BENCH_PLAIN, plain_loop, m);
    bench_contender("memcpy", BENCH_LIMIT, limit, m);
}

#define ADD_FORMAT(bits, channels)                                                                 \
    add_case(                                                                                      \
        (image){(bits) / 8, channels, 0, true, plain_to_planes_##bits##_##channels, dst, src},     \
        sides[k]);                                                                                 \
    add_case(                                                                                      \
        (image){(bits) / 8, channels, 0, false, plain_to_pixels_##bits##_##channels, dst, src},    \
        sides[k]);

int main(int argc, char **argv)
{
    static const int sides[][2] = {{224, 224}, {640, 480}, {1920, 1080}};
    char *dst = bench_alloc(MAX_BYTES), *src = bench_alloc(MAX_BYTES);
    fill_noise(src, MAX_BYTES);
    bench_group("pixels to planes and back, " PTO_BACKEND_NAME);
    for (size_t k = 0; k < sizeof sides / sizeof *sides; k++) {
        PIXEL_FORMATS(ADD_FORMAT)
    }
    bench_compare("pto", "plain loop", 1.0, 1.0);
    bench_compare("pto", "memcpy", 0, 0);
    return bench_main(argc, argv);
}
