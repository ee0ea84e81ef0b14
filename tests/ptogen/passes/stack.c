/* Runs graphs whose tiles are too large for the stack, with a workspace and without. stack.sh
 * builds it natively and as WebAssembly. Each check returns 0, or the line that failed. */
#define _DEFAULT_SOURCE

#include "huge.h"
#include "product.h"
#include "scoped.h"
#include "wide.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return __LINE__;                                                                       \
    } while (0)

enum { M = 200, K = 300, N = 333, WIDE = 8192, ROWS = 9 };

static float a[M * K], b[K * N], c[M * N];
static char workspace[40 << 20];

static int check_product(void *memory)
{
    CHECK(product_workspace(M, K, N) < sizeof workspace);
    CHECK(product(a, b, c, M, K, N, memory) == PTO_OK);
    for (int i = 0; i < M; i++)
        for (int j = i % 7; j < N; j += 7) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += a[i * K + k] * b[k * N + j];
            CHECK(c[i * N + j] == sum);
        }
    return 0;
}

/* y = p - max(p) + q over each row, where p and q are products with 4 columns of a. */
static int check_scoped(void *memory)
{
    static float y[ROWS * WIDE];
    CHECK(scoped_workspace(ROWS) < sizeof workspace);
    CHECK(scoped(a, b, b + 1, y, ROWS, memory) == PTO_OK);
    for (int i = 0; i < ROWS; i++) {
        float largest = -1e9F;
        for (int pass = 0; pass < 2; pass++)
            for (int j = 0; j < WIDE; j++) {
                float p = 0, q = 0;
                for (int k = 0; k < 4; k++) {
                    p += a[i * 4 + k] * b[k * WIDE + j];
                    q += a[i * 4 + k] * b[k * WIDE + j + 1];
                }
                largest = p > largest ? p : largest;
                CHECK(pass == 0 || y[i * WIDE + j] == p - largest + q);
            }
    }
    return 0;
}

/* y = |x| less the largest |x| of its row. */
static int check_wide(void)
{
    CHECK(wide_workspace(3) == 0 && wide(a, c, 3, NULL) == PTO_OK);
    for (int k = 0; k < 3 * WIDE; k++)
        CHECK(c[k] == (a[k] < 0 ? -a[k] : a[k]) - 6);
    return 0;
}

/* These keep to the budget. */
static int check_all(void)
{
    int failed = 0;
    for (int k = 0; k < M * K; k++)
        a[k] = (float)(k * 31 % 13 - 6);
    for (int k = 0; k < K * N; k++)
        b[k] = (float)(k * 17 % 11 - 5);
    failed = failed ? failed : check_product(workspace + 1);
    failed = failed ? failed : check_product(NULL);
    failed = failed ? failed : check_scoped(workspace + 1);
    return failed ? failed : check_wide();
}

#ifdef __wasm__

__attribute__((export_name("run"))) int run(void)
{
    CHECK(huge_workspace(1000) > 4000000);
    CHECK(huge_workspace(32768) == 0 && huge(a, b, c, 32768, workspace) == PTO_BAD_ARGUMENT);
    CHECK(scoped(a, b, b, c, 1, NULL) == PTO_BAD_ARGUMENT);
    return check_all();
}

#else

#include <pthread.h>
#include <string.h>

enum { BUDGET = 56 << 10, PAINT = 0xa5 };

static _Alignas(4096) unsigned char stack[1 << 20];

static void *on_painted_stack(void *result)
{
    const unsigned char *top = __builtin_frame_address(0), *deepest = stack;
    *(int *)result = check_all();
    while (*deepest == PAINT)
        deepest++;
    if (top - deepest > BUDGET)
        *(int *)result = printf("%d bytes of stack were used\n", (int)(top - deepest));
    return NULL;
}

int main(void)
{
    pthread_attr_t settings;
    pthread_t thread;
    int failed = 0;
    memset(stack, PAINT, sizeof stack);
    if (pthread_attr_init(&settings) || pthread_attr_setstack(&settings, stack, sizeof stack) ||
        pthread_create(&thread, &settings, on_painted_stack, &failed) || pthread_join(thread, NULL))
        return 1;
    failed = failed ? failed : check_scoped(NULL);
    if (failed)
        printf("failed: %d\n", failed);
    return failed != 0;
}

#endif
