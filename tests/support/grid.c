#define _POSIX_C_SOURCE 200809L

#include "grid.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The digits of each float's mantissa, the hidden one included, and its largest exponent. They are
 * stated here, and not in the dtype table, so that the tests do not take them on trust. */
#define FLOAT_FORMAT_f16 11, 15
#define FLOAT_FORMAT_bf16 8, 127
#define FLOAT_FORMAT_f32 24, 127
#define FLOAT_FORMAT_f64 53, 1023

#define FORMAT_SIGNED(name, bits) true, (bits)-1, 0
#define FORMAT_UNSIGNED(name, bits) false, bits, 0
#define FORMAT_STORAGE FORMAT_UNSIGNED
#define FORMAT_REAL(name, bits) true, FLOAT_FORMAT_##name
#define FORMAT_HALF FORMAT_REAL
#define FORMAT(unused, name, id, type, bits, class, compute, ...)                                  \
    {#name, compute, (bits) / 8, FORMAT_##class(name, bits)},

static const struct {
    const char *name;
    enum dtype compute;
    int size;
    bool is_signed;
    int digits, top_exponent;
} formats[] = {PTO_DTYPE_TABLE_(FORMAT, ~)};

const char *name_of(enum dtype dt)
{
    return formats[dt].name;
}

int size_of(enum dtype dt)
{
    return formats[dt].size;
}

bool is_float(enum dtype dt)
{
    return formats[dt].top_exponent > 0;
}

enum dtype compute_dtype(enum dtype dt)
{
    return formats[dt].compute;
}

int mantissa_bits_of(enum dtype dt)
{
    return formats[dt].digits - 1;
}

any_number most_of(enum dtype dt)
{
    const any_number all_ones = (any_number)(UINT64_MAX >> (64 - formats[dt].digits));
    return is_float(dt) ? ldexpl(all_ones, formats[dt].top_exponent + 1 - formats[dt].digits)
                        : all_ones;
}

any_number least_of(enum dtype dt)
{
    return is_float(dt) ? -most_of(dt) : formats[dt].is_signed ? -most_of(dt) - 1 : 0;
}

any_number wrapped(enum dtype dt, any_integer value)
{
    const int unused = 64 - 8 * size_of(dt);
    const uint64_t top = (uint64_t)value << unused;
    return formats[dt].is_signed ? (any_number)((int64_t)top >> unused)
                                 : (any_number)(top >> unused);
}

any_number spacing_at(enum dtype dt, any_number value)
{
    const int lowest = 1 - formats[dt].top_exponent, exponent = value == 0 ? lowest : ilogbl(value);
    return ldexpl(1, (exponent < lowest                     ? lowest
                      : exponent > formats[dt].top_exponent ? formats[dt].top_exponent
                                                            : exponent) +
                         1 - formats[dt].digits);
}

double ulps_between(enum dtype dt, any_number got, any_number exact)
{
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (got == exact || isinf(exact))
        return got == exact ? 0 : INFINITY;
    const any_number beyond = ldexpl(1, formats[dt].top_exponent + 1);
    got = isinf(got) ? copysignl(beyond, got) : got;
    exact = fabsl(exact) > beyond ? copysignl(beyond, exact) : exact;
    return (double)(fabsl(got - exact) / spacing_at(dt, exact));
}

char *place_in(const grid *g, int64_t row, int64_t col)
{
    return g->data + row * g->step + col * size_of(g->dt);
}

/* The tests run on little-endian CPUs. */
typedef union {
    uint64_t bits;
    float f32;
    double f64;
} element;

any_number at(const grid *g, int64_t row, int64_t col)
{
    element e = {0};
    memcpy(&e, place_in(g, row, col), (size_t)size_of(g->dt));
    switch (g->dt) {
    case f32: return e.f32;
    case f64: return e.f64;
    default:
        return is_float(g->dt) ? decode_half((uint16_t)e.bits, mantissa_bits_of(g->dt))
                               : wrapped(g->dt, e.bits);
    }
}

void set(const grid *g, int64_t row, int64_t col, any_number value)
{
    element e = {0};
    if (g->dt == f32)
        e.f32 = (float)value;
    else if (g->dt == f64)
        e.f64 = (double)value;
    else if (is_float(g->dt))
        e.bits = encode_half((double)value, mantissa_bits_of(g->dt));
    else
        e.bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(place_in(g, row, col), &e, (size_t)size_of(g->dt));
}

static any_number edge_case(enum dtype dt)
{
    const int sign = least_of(dt) < 0 && random_bits() % 2 ? -1 : 1;
    if (!is_float(dt)) {
        const any_number edges[] = {0,
                                    sign,
                                    least_of(dt),
                                    least_of(dt) + 1,
                                    most_of(dt),
                                    8 * size_of(dt),
                                    8 * size_of(dt) - 1};
        return edges[random_between(0, 6)];
    }
    const any_number edges[] = {0,
                                1,
                                0.5,
                                INFINITY,
                                NAN,
                                most_of(dt),
                                spacing_at(dt, 0),
                                ldexpl(1, 1 - formats[dt].top_exponent),
                                1 + spacing_at(dt, 1)};
    return sign * edges[random_between(0, 8)];
}

any_number random_number(enum dtype dt)
{
    element e = {random_bits()};
    const grid one = {.dt = dt, .rows = 1, .cols = 1, .data = (char *)&e};
    const int64_t small = random_between(least_of(dt) < 0 ? -9 : 0, 9);
    switch (random_between(0, 4)) {
    case 0: return edge_case(dt);
    case 1: return (any_number)small;
    case 2:
    case 3:
        set(&one, 0, 0,
            is_float(dt)
                ? (any_number)small * (any_number)e.bits / (any_number)UINT64_MAX
                : wrapped(dt, (int64_t)e.bits >> random_between(64 - 8 * size_of(dt), 63)));
        return at(&one, 0, 0);
    default: return at(&one, 0, 0);
    }
}

/* The test's dtype, and then each slot's grid. They are kept as text for the signal handler. */
static char context[1 + FENCE_SLOTS][48];

void start_dtype(enum dtype dt)
{
    memset(context, 0, sizeof context);
    (void)snprintf(context[0], sizeof context[0], "; testing %s", name_of(dt));
}

const char *failure_message(const char *format, ...)
{
    static char message[512 + sizeof context];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, 512, format, arguments);
    va_end(arguments);
    for (int k = 0; k <= FENCE_SLOTS; k++)
        memcpy(message + strlen(message), context[k], strlen(context[k]) + 1);
    return message;
}

#ifdef _WIN32
#define explain_crashes() true /* there is no sigaction */
#else
static struct sigaction usual_handler;

static void write_error(const char *text)
{
    const ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

/* When this returns, the access faults again, and the usual handler takes it. */
static void explain_crash(int signal_number)
{
    write_error("bad memory access");
    for (int k = 0; k <= FENCE_SLOTS; k++)
        write_error(context[k]);
    write_error("\n");
    (void)sigaction(signal_number, &usual_handler, NULL);
}

static bool explain_crashes(void)
{
    return sigaction(SIGSEGV, &(struct sigaction){.sa_handler = explain_crash}, &usual_handler) ==
           0;
}
#endif

static void note_grid(int slot, enum dtype dt, int64_t rows, int64_t cols)
{
    static bool handling;
    if (!handling)
        handling = explain_crashes();
    (void)snprintf(context[1 + slot], sizeof context[0], "; grid %d is %s %dx%d", slot, name_of(dt),
                   (int)rows, (int)cols);
}

grid random_bits_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style)
{
    const int64_t bytes = cols * size_of(dt);
    /* Adjacent rows are fenced as one, so they must fit in a page with the canaries. */
    const bool adjacent = style % 3 == ROWS_ADJACENT && rows * bytes < 3900;
    const fenced f = adjacent ? fence(slot, 1, rows * bytes, true)
                              : fence(slot, rows, bytes, style % 3 != ROWS_START_AT_GUARD);
    note_grid(slot, dt, rows, cols);
    return (grid){dt, rows, cols, adjacent ? bytes : f.step, f.data, f};
}

grid random_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style)
{
    const grid g = random_bits_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, random_number(dt));
    return g;
}

grid grid_between(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, int low, int high)
{
    const grid g = random_bits_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, (any_number)random_between(low < 0 && least_of(dt) == 0 ? 0 : low, high));
    return g;
}

grid real_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int style, double low,
               double high)
{
    const grid g = random_bits_grid(slot, dt, rows, cols, style);
    EACH_PLACE (g, r, c)
        set(&g, r, c, (random_bits() % 2 ? -1 : 1) * (low + (high - low) * random_fraction()));
    return g;
}

grid copy_of(int slot, const grid *g)
{
    const grid copy = random_bits_grid(slot, g->dt, g->rows, g->cols, 0);
    for (int64_t r = 0; r < g->rows; r++)
        memcpy(place_in(&copy, r, 0), place_in(g, r, 0), (size_t)(g->cols * size_of(g->dt)));
    return copy;
}

grid dense_grid(enum dtype dt, void *data, int64_t rows, int64_t cols)
{
    return (grid){.dt = dt, .rows = rows, .cols = cols, .step = cols * size_of(dt), .data = data};
}

bool is_intact(const grid *g)
{
    return canaries_hold(&g->fence);
}

bool same_bits(const grid *a, int64_t a_row, int64_t a_col, const grid *b, int64_t b_row,
               int64_t b_col)
{
    return memcmp(place_in(a, a_row, a_col), place_in(b, b_row, b_col), (size_t)size_of(a->dt)) ==
           0;
}

bool same_number(any_number a, any_number b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}
