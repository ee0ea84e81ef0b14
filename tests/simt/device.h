/* What cases.c needs of a device. cpu.c, opencl.c and cuda.cu each supply it. */
#ifndef TESTS_SIMT_DEVICE_H
#define TESTS_SIMT_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kernels to build. Each such file lists its own in KERNELS(X). */
#ifndef KERNEL_FILE
#define KERNEL_FILE "kernels.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *kernel;
    uint8_t *out; /* copied both ways */
    const uint8_t *in;
    size_t bytes; /* of each */
    int64_t m, n;
    int groups, workers[2];
} launch;

/* Returns false, having said why, if there is none. */
bool open_device(void);

/* Returns false if the kernel was stopped. */
bool run_kernel(const launch *l);

#ifdef __cplusplus
}
#endif

#endif
