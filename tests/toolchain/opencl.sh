#!/usr/bin/env bash
# The SIMT suites and the GPU examples run on OpenCL, and under oclgrind's checks. The headers build
# for other OpenCL compilers and devices.
# usage: opencl.sh suite | parity | races
. "$(dirname "$0")/common.sh"
need clang
pkg-config --exists OpenCL || { echo "skipped: no OpenCL headers"; exit 77; }

read -ra opencl < <(pkg-config --cflags --libs OpenCL)
# Or PoCL compiles each kernel again for each work-group size.
export POCL_WORK_GROUP_SPECIALIZATION=${POCL_WORK_GROUP_SPECIALIZATION:-0}

# build PROGRAM FOLDER FLAG...: builds the cases and kernels in that folder of tests/simt.
build() {
    "$CC" -std=c11 "${strict[@]}" "${@:3}" "-DSOURCE_ROOT=\"$root\"" "-DKERNEL_FILE=\"$2/kernels.h\"" \
        "$root"/tests/simt/{opencl.c,"$2"/cases.c} "$root"/tests/support/{grid,narrow,support}.c \
        "${opencl[@]}" -lm -o "$1"
}

# Runs a kernel of its own with the parity suite's launcher. The suite's kernels are left out.
# run_alone BODY [COMMAND...]
run_alone() {
    PRELUDE="#include <tests/simt/kernel.h>
        #define TESTS_SIMT_PARITY_KERNELS_H
        KERNEL(alone) { $1 }" "${@:2}" ./parity alone 2>&1
}

check_front_ends() {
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
}

suite() {
    check_front_ends
    build suite . -O2
    ./suite

    "$CC" -std=c11 -O2 "${strict[@]}" "$root/examples/softmax_opencl.c" "${opencl[@]}" -lm -o softmax
    (cd "$root" && "$scratch/softmax")

    output=$(PRELUDE='#define PTO_FAIL(file, line, op, cause) printf("own hook: %s\n", op)' \
        ./suite adds_unequal_regions)
    [[ $output == "own hook: pto_tadd"*"not written" ]] || fail "with its own PTO_FAIL: $output"
}

parity() {
    # PoCL takes minutes over the checks of kernels as long as these.
    build parity parity -O0
    UNCHECKED=1 PRELUDE='#define PTO_NO_CHECKS' ./parity

    # An op with barriers in its loop passes them even when a check has failed.
    output=$(run_alone 'PTO_FRAGMENT(f32, 1, 512, 64) t; PTO_SHARED PTO_TILE(f32, 1, 1) sum;
        pto_trowsum(&sum, &t); *out = 1;')
    [[ $output == *"for 64 workers, but the work-group has 32"*"not written" ]] || fail "$output"

    "$CC" -std=c11 "${strict[@]}" "$root/examples/gpu/main.c" -lm -o on-cpu
    ./on-cpu
    "$CC" -std=c11 "${strict[@]}" -DUSE_OPENCL "$root/examples/gpu/main.c" "${opencl[@]}" -lm -o examples
    (cd "$root" && "$scratch/examples")
}

# oclgrind reports races, stray accesses and divergent barriers on standard error. It cannot run all
# that its optimiser makes.
races() {
    need oclgrind
    local program checked=(oclgrind --data-races --uniform-writes --local-mem-size 65536
        --build-options '-cl-opt-disable -Dalways_inline=unused')
    build suite . -O2
    build parity parity -O0
    output=$(run_alone 'PTO_SHARED PTO_TILE(f32, 1, 32) t; pto_texpands(&t, 1);
        PTO_AT(&t, 0, 31 - pto_worker()) = 2; pto_tadd(&t, &t, &t);' "${checked[@]}")
    [[ $output == *"data race"* ]] || fail "oclgrind misses a missing barrier: $output"
    for program in suite parity; do
        SLOW_DEVICE=1 UNCHECKED=1 PRELUDE='#define PTO_NO_CHECKS' "${checked[@]}" "./$program" 2>reports.txt
        [[ ! -s reports.txt ]] || fail "$(head -n 40 reports.txt)"
    done
}

"$@"
