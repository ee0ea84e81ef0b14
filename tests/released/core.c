/* Dtypes, tiles, views, layouts, statuses, the version and a failure hook. */
#include "check.h"

static int failures, failed_line;
static char failed_op[64];

static void note_failure(const char *file, int line, const char *op, const char *cause)
{
    CHECK(strstr(file, "core.c") && cause[0]);
    (void)snprintf(failed_op, sizeof failed_op, "%s", op);
    failed_line = line;
    failures++;
}
#define PTO_FAIL(file, line, op, cause) note_failure(file, line, op, cause)

#include <pto/core.h>
#include <pto/tadd.h>
#include <pto/tload.h>
#include <pto/tmov.h>
#include <pto/tprint.h>

#if PTO_VERSION < 100 ||                                                                           \
    PTO_VERSION != PTO_VERSION_MAJOR * 10000 + PTO_VERSION_MINOR * 100 + PTO_VERSION_PATCH
#error "the version is not usable in the preprocessor"
#endif

#define IS(type, expected) _Static_assert(_Generic((type)0, expected : 1, default : 0), #type)
IS(pto_i8, int8_t);
IS(pto_u8, uint8_t);
IS(pto_i16, int16_t);
IS(pto_u16, uint16_t);
IS(pto_i32, int32_t);
IS(pto_u32, uint32_t);
IS(pto_i64, int64_t);
IS(pto_u64, uint64_t);
IS(pto_f32, float);
IS(pto_f64, double);
_Static_assert(sizeof(pto_f16) == 2 && sizeof(pto_bf16) == 2, "halves");
_Static_assert(PTO_MAX_RANK >= 8 && PTO_ALIGN == 64, "limits");

/* Every dtype of PTO_DTYPES can be computed with. */
#define ADDS(dt)                                                                                   \
    static void adds_##dt(void)                                                                    \
    {                                                                                              \
        static PTO_TILE(dt, 1, 1) zero, sum;                                                       \
        memset(&sum, 1, sizeof sum);                                                               \
        pto_tadd(&sum, &zero, &zero);                                                              \
        CHECK(memcmp(sum.data, zero.data, sizeof(pto_##dt)) == 0);                                 \
    }
PTO_DTYPES(ADDS)

static void dtypes(void)
{
#define NAME(dt) #dt " "
#define CALL(dt) adds_##dt();
    const int ids[] = {PTO_DTYPE_ID(i8),  PTO_DTYPE_ID(u8),   PTO_DTYPE_ID(i16), PTO_DTYPE_ID(u16),
                       PTO_DTYPE_ID(i32), PTO_DTYPE_ID(u32),  PTO_DTYPE_ID(i64), PTO_DTYPE_ID(u64),
                       PTO_DTYPE_ID(f16), PTO_DTYPE_ID(bf16), PTO_DTYPE_ID(f32), PTO_DTYPE_ID(f64)};
    const char *names = PTO_DTYPES(NAME);
    CHECK(strstr(names, "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64 ") == names);
    for (int k = 0; k < 12; k++)
        CHECK(ids[k] == k + 1);
    PTO_DTYPES(CALL)

    const pto_f16 half = {0x3555};
    const pto_bf16 brain = {0x3eab};
    CHECK(pto_f16_from_f32(1.0F / 3).bits == half.bits && pto_f16_to_f32(half) == 1365.0F / 4096);
    CHECK(pto_bf16_from_f32(1.0F / 3).bits == brain.bits && pto_bf16_to_f32(brain) == 171.0F / 512);
}

static void tiles(void)
{
    PTO_TILE(i32, 2, 3) fixed = {{{1, 2, 3}, {4, 5, 6}}};
    PTO_TILE_DYN(i32, 4, 8) dynamic = {0};
    PTO_TILE_EX(i32, 2, 3, PTO_MAT | PTO_COL_MAJOR) columns;
    PTO_TILE_EX(i32, 4, 8, PTO_LEFT | PTO_BOXED | PTO_DYNAMIC) boxed;
    PTO_TILE_EX(i32, 2, 3, PTO_RIGHT | PTO_ROW_MAJOR) right;
    PTO_TILE_EX(i32, 2, 3, PTO_ACC) acc;
    PTO_TILE_EX(i32, 2, 3, PTO_VEC) vec, back;
    _Static_assert(PTO_ROWS(&dynamic) == 4 && PTO_COLS(&dynamic) == 8, "the capacity is constant");
    _Static_assert(sizeof fixed == 64 && _Alignof(PTO_TILE(u8, 1, 1)) == 64, "size and alignment");

    CHECK(pto_valid_rows(&dynamic) == 0 && pto_valid_cols(&fixed) == 3);
    pto_set_valid(&dynamic, 3, 5);
    PTO_AT(&dynamic, 2, 4) = 7;
    CHECK(pto_valid_rows(&dynamic) == 3 && pto_valid_cols(&dynamic) == 5 &&
          dynamic.data[2][4] == 7);

    pto_tmov(&columns, &fixed);
    pto_tmov(&boxed, &columns);
    pto_tmov(&right, &boxed);
    pto_tmov(&acc, &right);
    pto_tadd(&vec, &acc, &fixed);
    back = vec;
    EACH (2, 3)
        CHECK(columns.data[c][r] == 3 * r + c + 1 && PTO_AT(&columns, r, c) == 3 * r + c + 1 &&
              back.data[r][c] == 2 * (3 * r + c + 1));
    pto_tprint(&fixed); /* as in core.txt */
}

static void layouts(void)
{
    const int64_t shape[] = {2, 3}, stride[] = {-5, 1}, start[] = {1, 2, 3}, part[] = {1, 1, 2};
    const pto_layout dense = pto_dense(2, 4, 5), strided = pto_strided(2, shape, stride),
                     window = pto_window(&dense, start, part);
    const struct pto_layout deep = pto_dense(1, 2, 1, 2, 1, 2, 1, 2);
    CHECK(dense.rank == 3 && dense.shape[1] == 4 && dense.stride[0] == 20 && dense.offset == 0);
    CHECK(strided.rank == 2 && strided.shape[1] == 3 && strided.stride[0] == -5);
    CHECK(window.offset == 33 && window.shape[2] == 2 && window.stride[1] == 5);
    CHECK(deep.rank == 8 && deep.stride[0] == 16);
}

static void failed_checks(void)
{
    const float x[3] = {1, 2, 3};
    const pto_layout three = pto_dense(3);
    PTO_TILE(f32, 1, 4) t = {{{9, 9, 9, 9}}};
    CHECK(failures == 0);
    pto_tload(&t, x, &three, 0);
    CHECK(failures == 1 && failed_line == __LINE__ - 1 && strcmp(failed_op, "pto_tload") == 0);
    CHECK(t.data[0][0] == 9);
}

PTO_MUST_USE static pto_status status_number(int k)
{
    const enum pto_status all[] = {PTO_OK,           PTO_TIMED_OUT,     PTO_PEER_DIED,
                                   PTO_ABORTED,      PTO_OVER_CAPACITY, PTO_MISMATCH,
                                   PTO_SYSTEM_ERROR, PTO_BAD_ARGUMENT};
    return all[k];
}

int main(void)
{
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", PTO_VERSION_MAJOR, PTO_VERSION_MINOR,
                   PTO_VERSION_PATCH);
    CHECK(strcmp(version, "" PTO_VERSION_STRING) == 0);
    CHECK(strstr("avx512 avx2 neon generic", "" PTO_BACKEND_NAME) != NULL);
    for (int k = 0; k < 8; k++)
        CHECK((int)status_number(k) == k && pto_status_text(status_number(k))[0]);
    dtypes();
    tiles();
    layouts();
    failed_checks();
    return 0;
}
