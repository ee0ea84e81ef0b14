/* Run-time checks, and what a failed one does.
 *
 * To take over, define PTO_FAIL(file, line, op, cause) before the first pto header. If it returns,
 * the op does nothing. PTO_NO_CHECKS removes the checks; NDEBUG does not.
 */
#ifndef PTO_CORE_CHECK_FAIL_H_
#define PTO_CORE_CHECK_FAIL_H_

#include "../compiler.h"

#ifdef PTO_NO_CHECKS
#define PTO_CHECKED_ 0
#else
#define PTO_CHECKED_ 1
#endif

/* Where the user called an op. */
typedef struct {
    PTO_CONSTANT_ const char *file;
    PTO_CONSTANT_ const char *op;
    int line;
    bool alone; /* one worker's doing, not the whole work-group's */
} pto_site_;

PTO_INLINE_ pto_site_ pto_make_site_(PTO_CONSTANT_ const char *file, int line,
                                     PTO_CONSTANT_ const char *op)
{
    const pto_site_ site = {file, op, line, false};
    return site;
}

#define PTO_SITE_(op) pto_make_site_(__FILE__, __LINE__, op)

/* Unless `condition` holds, report and return false. The format takes up to six "%ld". */
#define PTO_REQUIRE_(site, condition, ...)                                                         \
    do {                                                                                           \
        if (PTO_CHECKED_ && PTO_UNLIKELY_(!(condition))) {                                         \
            PTO_REPORT_(site, __VA_ARGS__);                                                        \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

/* Runs an op, whose function returns false after a failed check. OpenCL has no way to end a kernel
 * but to return from it. */
#ifdef __OPENCL_C_VERSION__
#define PTO_RUN_(call)                                                                             \
    do {                                                                                           \
        if (!(call))                                                                               \
            return;                                                                                \
    } while (0)
#elif defined(__clang_analyzer__) /* or it follows a failed op on to the use of its result */
#define PTO_RUN_(call) ((call) ? (void)0 : __builtin_trap())
#else
#define PTO_RUN_(call) (void)(call)
#endif

#if !defined(PTO_FAIL) && !defined(PTO_NO_CHECKS) && PTO_PRINTS_ && !PTO_SIMT_
#include <stdio.h>
#define PTO_FAIL(file, line, op, cause)                                                            \
    ((void)fprintf(stderr, "%s:%d: %s: %s\n", file, line, op, cause), __builtin_abort())
#ifndef __NVCC__ /* which does not know that the builtin never returns */
#define PTO_FAIL_ENDS_ __attribute__((__noreturn__))
#endif
#endif
#ifndef PTO_FAIL_ENDS_
#define PTO_FAIL_ENDS_
#endif

#ifdef PTO_FAIL

enum { PTO_CAUSE_BYTES_ = 256, PTO_NUMBER_BYTES_ = 20 };

PTO_INLINE_ char *pto_write_number_(char *out, int64_t value)
{
    uint64_t rest = pto_magnitude_(value);
    char *end = out + (value < 0 ? 2 : 1);
    for (uint64_t more = rest; more >= 10; more /= 10)
        end++;
    *out = '-';
    char *digit = end;
    do {
        *--digit = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    return end;
}

/* Formats by itself, because a freestanding program has no snprintf. */
PTO_NOINLINE_PRINTER_ PTO_FAIL_ENDS_ __attribute__((cold)) void
pto_report_(PTO_CONSTANT_ const char *file, int line, PTO_CONSTANT_ const char *op,
            PTO_CONSTANT_ const char *format, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e,
            int64_t f)
{
    const int64_t values[] = {a, b, c, d, e, f};
    char cause[PTO_CAUSE_BYTES_];
    char *out = cause;
    for (int used = 0; *format && out - cause < PTO_CAUSE_BYTES_ - PTO_NUMBER_BYTES_ - 1;) {
        if (*format == '%') {
            out = pto_write_number_(out, values[used++]);
            format += sizeof "%ld" - 1;
        } else {
            *out++ = *format++;
        }
    }
    *out = '\0';
    (void)file, (void)line, (void)op;
    PTO_FAIL(file, line, op, cause);
}

#define PTO_REPORT_SIX_(site, format, a, b, c, d, e, f, ...)                                       \
    pto_report_((site).file, (site).line, (site).op, format, a, b, c, d, e, f)

#elif defined(__OPENCL_C_VERSION__)

/* The "%s" at the end is there so that the macro has an argument after the format. */
#define PTO_REPORT_(site, ...) PTO_PRINT_CAUSE_(site, __VA_ARGS__, "\n")
#define PTO_PRINT_CAUSE_(site, format, ...)                                                        \
    ((site).alone || pto_worker() == 0 ? (void)printf("%s:%d: %s: " format "%s", (site).file,      \
                                                      (site).line, (site).op, __VA_ARGS__)         \
                                       : (void)0)

#elif defined(__CUDA_ARCH__)

/* Follows a call that never returns. PTX cannot say that of a call, and ptxas would keep every
 * register alive across it for whatever code comes next. */
static __device__ __forceinline__ void pto_end_thread_(void)
{
    asm volatile("exit;");
    __builtin_unreachable();
}

/* One thread of each failing warp prints, and its warp waits for it before the trap. */
static __device__ __attribute__((noinline, unused)) void
pto_report_(const char *file, int line, const char *op, const char *format, int64_t a, int64_t b,
            int64_t c, int64_t d, int64_t e, int64_t f)
{
    const unsigned failing = __activemask();
    if (pto_worker() % warpSize == __ffs((int)failing) - 1)
        printf(format, file, line, op, a, b, c, d, e, f);
    __syncwarp(failing);
    __trap();
}

#define PTO_REPORT_SIX_(site, format, a, b, c, d, e, f, ...)                                       \
    (pto_report_((site).file, (site).line, (site).op, "%s:%d: %s: " format "\n", a, b, c, d, e,    \
                 f),                                                                               \
     pto_end_thread_())

#else
#define PTO_REPORT_SIX_(site, format, a, b, c, d, e, f, ...)                                       \
    ((void)(site), (void)(a), (void)(b), (void)(c), (void)(d), (void)(e), (void)(f), pto_trap_())
#endif

#ifndef PTO_REPORT_
#define PTO_REPORT_(site, ...) PTO_REPORT_SIX_(site, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#endif

#endif
