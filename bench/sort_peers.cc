#include "sort_peers.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>

namespace
{

constexpr auto comes_first = [](const record &a, const record &b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index);
};

/* Reads an array of values as records. */
struct numbered {
    using iterator_category = std::input_iterator_tag;
    using value_type = record;
    using difference_type = ptrdiff_t;
    using pointer = const record *;
    using reference = record;

    const float *values;
    size_t index;

    record operator*() const { return {values[index], static_cast<uint32_t>(index)}; }
    numbered &operator++()
    {
        index++;
        return *this;
    }
    bool operator!=(const numbered &other) const { return index != other.index; }
};

/* Batcher's odd-even merge sort of 32. */
constexpr auto comparators = [] {
    std::array<std::array<int, 2>, 191> pairs{};
    size_t count = 0;
    for (int run = 1; run < 32; run *= 2)
        for (int gap = run; gap >= 1; gap /= 2)
            for (int start = gap % run; start + gap < 32; start += 2 * gap)
                for (int low = start; low < start + gap && low + gap < 32; low++)
                    if (low / (2 * run) == (low + gap) / (2 * run))
                        pairs[count++] = {low, low + gap};
    return pairs;
}();

/* Turns a float's bits into an integer that falls as the float rises, and back. */
uint32_t flipped(uint32_t bits)
{
    return bits ^ ((bits >> 31) - 1) >> 1;
}

} // namespace

void network_sort(record *records)
{
    uint64_t keys[32];
    uint32_t bits = 0;
    for (int k = 0; k < 32; k++) {
        std::memcpy(&bits, &records[k].value, sizeof bits);
        keys[k] = uint64_t{flipped(bits)} << 32 | records[k].index;
    }
#pragma GCC unroll 191
    for (const auto &[low, high] : comparators) {
        const uint64_t a = keys[low], b = keys[high];
        keys[low] = a < b ? a : b;
        keys[high] = a < b ? b : a;
    }
    for (int k = 0; k < 32; k++) {
        bits = flipped(static_cast<uint32_t>(keys[k] >> 32));
        std::memcpy(&records[k].value, &bits, sizeof bits);
        records[k].index = static_cast<uint32_t>(keys[k]);
    }
}

void std_sort(record *records, size_t count)
{
    std::sort(records, records + count, comes_first);
}

void std_partial_sort(record *records, size_t k, size_t count)
{
    std::partial_sort(records, records + k, records + count, comes_first);
}

void std_partial_sort_copy(record *top, size_t k, const float *values, size_t count)
{
    std::partial_sort_copy(numbered{values, 0}, numbered{values, count}, top, top + k, comes_first);
}

void std_merge(record *out, const record *a, size_t a_count, const record *b, size_t b_count)
{
    std::merge(a, a + a_count, b, b + b_count, out,
               [](const record &x, const record &y) { return x.value > y.value; });
}

template <bool scalar>
static void philox(uint32_t *words, uint32_t blocks, const uint32_t key[2], uint32_t counter)
{
    const uint32_t key0 = key[0], key1 = key[1];
    for (uint32_t block = 0; block < blocks; block++, words += 4) {
        uint32_t a = counter + block, b = 0, c = 0, d = 0;
        for (uint32_t round = 0; round < 10; round++) {
            const uint64_t first = uint64_t{0xd2511f53} * a, second = uint64_t{0xcd9e8d57} * c;
            a = static_cast<uint32_t>(second >> 32) ^ b ^ (key0 + round * 0x9e3779b9U);
            b = static_cast<uint32_t>(second);
            c = static_cast<uint32_t>(first >> 32) ^ d ^ (key1 + round * 0xbb67ae85U);
            d = static_cast<uint32_t>(first);
        }
        if (scalar)
            __asm__("" : "+r"(a)); /* emits nothing, but keeps the loop from being vectorised */
        words[0] = a;
        words[1] = b;
        words[2] = c;
        words[3] = d;
    }
}

void scalar_philox(uint32_t *words, uint32_t blocks, const uint32_t key[2], uint32_t counter)
{
    philox<true>(words, blocks, key, counter);
}

void plain_philox(uint32_t *words, uint32_t blocks, const uint32_t key[2], uint32_t counter)
{
    philox<false>(words, blocks, key, counter);
}
