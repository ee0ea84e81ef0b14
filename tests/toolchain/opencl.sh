#!/usr/bin/env bash
# The shared kernels run on OpenCL, and the headers build for other OpenCL compilers and devices.
. "$(dirname "$0")/common.sh"
need clang
pkg-config --exists OpenCL || { echo "skipped: no OpenCL headers"; exit 77; }

front_end=(clang -x cl -Wall -Wextra -Werror "-I$root/include" -fsyntax-only)
for standard in CL1.2 CL2.0 CL3.0; do
    "${front_end[@]}" -cl-std=$standard "$root/tests/simt/kernels.h"
done
"${front_end[@]}" -cl-std=CL1.2 -target spir -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64 \
    "$root/include/pto/pto.h"
"${front_end[@]}" -cl-std=CL1.2 '-DPTO_FAIL(file, line, op, cause)=' "$root/tests/simt/kernels.h"

cat >view.cl <<'EOF'
#include <pto/tview.h>
__kernel void k(__global float *x)
{
    PTO_SHARED PTO_VIEW(f32, 2, 2) v;
    const pto_layout layout = pto_dense(2, 2);
    pto_tview(&v, x, &layout, 0, 0);
}
EOF
output=$("${front_end[@]}" view.cl 2>&1) && fail "a view of global memory compiles"
[[ $output == *"pto_tview: x is global"* ]] || fail "$output"

# shellcheck disable=SC2046
"$CC" -std=c11 -O2 "${strict[@]}" "-DSOURCE_ROOT=\"$root\"" "$root"/tests/simt/{opencl,cases}.c \
    "$root"/tests/support/{grid,narrow,support}.c $(pkg-config --cflags --libs OpenCL) -lm -o on-opencl
# Or PoCL compiles each kernel again for each work-group size.
export POCL_WORK_GROUP_SPECIALIZATION=${POCL_WORK_GROUP_SPECIALIZATION:-0}
./on-opencl

# shellcheck disable=SC2046
"$CC" -std=c11 -O2 "${strict[@]}" "$root/examples/softmax_opencl.c" $(pkg-config --cflags --libs OpenCL) -lm -o softmax
(cd "$root" && "$scratch/softmax")

output=$(PRELUDE='#define PTO_FAIL(file, line, op, cause) printf("own hook: %s\n", op)' \
    ./on-opencl adds_unequal_regions)
[[ $output == "own hook: pto_tadd"*"not written" ]] || fail "with its own PTO_FAIL: $output"
