#define _DEFAULT_SOURCE

#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

enum { CANARY_BYTES = 128 };

uint64_t random_bits(void)
{
    static uint64_t state = 2026;
    state = state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (state ^ state >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 32;
}

int64_t random_between(int64_t low, int64_t high)
{
    return low + (int64_t)(random_bits() % (uint64_t)(high - low + 1));
}

double random_fraction(void)
{
    return ldexp((double)(random_bits() >> 11), -53);
}

void fill_random(void *memory, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        const uint64_t bits = random_bits();
        memcpy((char *)memory + at, &bits, bytes - at < sizeof bits ? bytes - at : sizeof bits);
    }
}

bool is_canary(const void *memory, size_t bytes)
{
    const uint8_t *byte = memory;
    return bytes == 0 || (byte[0] == CANARY && memcmp(byte, byte + 1, bytes - 1) == 0);
}

bool canary_outside(const void *data, size_t size, int64_t max_rows, int64_t max_cols, int64_t rows,
                    int64_t cols)
{
    for (int64_t r = 0; r < max_rows; r++) {
        const int64_t first = r < rows ? cols : 0;
        if (!is_canary((const char *)data + (size_t)(r * max_cols + first) * size,
                       (size_t)(max_cols - first) * size))
            return false;
    }
    return true;
}

#ifdef _WIN32
void *map_sparse(size_t bytes)
{
    void *memory = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!memory)
        abort();
    return memory;
}

static int64_t page_bytes(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwPageSize;
}

static bool make_guard(void *page)
{
    return VirtualFree(page, (size_t)page_bytes(), MEM_DECOMMIT);
}
#else
void *map_sparse(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        perror("mmap");
        abort();
    }
    return memory;
}

static int64_t page_bytes(void)
{
    return sysconf(_SC_PAGESIZE);
}

static bool make_guard(void *page)
{
    return mprotect(page, (size_t)page_bytes(), PROT_NONE) == 0;
}
#endif

static char *canaries_of(const fenced *f, int64_t row)
{
    return fenced_row(f, row) + (f->at_end ? -CANARY_BYTES : f->row_bytes);
}

fenced fence(int slot, int64_t rows, int64_t row_bytes, bool at_end)
{
    static char *arenas[FENCE_SLOTS];
    const int64_t page = page_bytes();
    if (rows > FENCE_ROWS || row_bytes > page - CANARY_BYTES)
        abort();
    if (!arenas[slot]) {
        arenas[slot] = map_sparse((size_t)(page * (2 * FENCE_ROWS + 1)));
        for (int64_t row = 0; row <= FENCE_ROWS; row++)
            if (!make_guard(arenas[slot] + 2 * row * page))
                abort();
    }
    const fenced f = {arenas[slot] + (at_end ? 2 * page - row_bytes : page), 2 * page, rows,
                      row_bytes, at_end};
    for (int64_t row = 0; row < rows; row++) {
        fill_random(fenced_row(&f, row), (size_t)row_bytes);
        memset(canaries_of(&f, row), CANARY, CANARY_BYTES);
    }
    if (rows < FENCE_ROWS)
        memset(fenced_row(&f, rows), CANARY, (size_t)row_bytes);
    return f;
}

bool canaries_hold(const fenced *f)
{
    for (int64_t row = 0; row < f->rows; row++)
        if (!is_canary(canaries_of(f, row), CANARY_BYTES))
            return false;
    return f->rows == FENCE_ROWS || is_canary(fenced_row(f, f->rows), (size_t)f->row_bytes);
}

double decode_half(uint16_t bits, int mantissa_bits)
{
    const int top = 0x7fff >> mantissa_bits, bias = top / 2, one = 1 << mantissa_bits;
    const int exponent = (bits & 0x7fff) / one, mantissa = bits % one;
    const double size = exponent == top ? (mantissa ? (double)NAN : (double)INFINITY)
                        : exponent == 0 ? ldexp(mantissa, 1 - bias - mantissa_bits)
                                        : ldexp(one + mantissa, exponent - bias - mantissa_bits);
    return bits & 0x8000 ? -size : size;
}

uint16_t encode_half(double value, int mantissa_bits)
{
    const int top = 0x7fff >> mantissa_bits, bias = top / 2, infinity = top << mantissa_bits;
    const int sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return (uint16_t)(sign | infinity | (isnan(value) ? 1 << (mantissa_bits - 1) : 0));
    const int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    const int units = (int)rint(ldexp(fabs(value), mantissa_bits - exponent));
    const int size = ((exponent + bias - 1) << mantissa_bits) + units;
    return (uint16_t)(sign | (size < infinity ? size : infinity));
}

uint32_t philox_word(const uint32_t key[2], const uint32_t counter[4], int rounds, int64_t n)
{
    uint32_t x[4], bumped[2] = {key[0], key[1]};
    uint64_t carry = (uint64_t)n / 4;
    for (int k = 0; k < 4; k++, carry >>= 32)
        x[k] = (uint32_t)(carry += counter[k]);
    for (; rounds > 0; rounds--, bumped[0] += 0x9e3779b9, bumped[1] += 0xbb67ae85) {
        const uint64_t first = x[0] * (uint64_t)0xd2511f53, second = x[2] * (uint64_t)0xcd9e8d57;
        x[0] = (uint32_t)(second >> 32) ^ x[1] ^ bumped[0];
        x[1] = (uint32_t)second;
        x[2] = (uint32_t)(first >> 32) ^ x[3] ^ bumped[1];
        x[3] = (uint32_t)first;
    }
    return x[n % 4];
}
