#!/usr/bin/env bash
# `tools/dev bench gpu`. On a GPU it runs the tests and examples, and then times the examples.
# Without one it prints what the PTX interpreter counts. It needs only nvcc, its host compiler and cuBLAS.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
command -v nvcc >/dev/null || { echo "bench/gpu.sh: this needs nvcc, from the CUDA toolkit" >&2; exit 2; }
mkdir -p "$root/build/gpu"
cd "$root/build/gpu"

counts() {
    # shellcheck source=../tests/ptx/build.sh
    . "$root/tests/ptx/build.sh"
    echo "There is no GPU, so these are counts of interpreted PTX, and say nothing of time."
    build_interpreter
    compile_cuda "$root/bench/gpu/counts.cu" counts
    interpret counts
    resources counts | sort | awk '{ printf "%-19s %6d registers for sm_90\n", $1, $2 }'
}

# build NAME ARGUMENT...
build() {
    nvcc -std=c++17 -O2 -arch=native "-I$root/include" "${@:2}" -o "$1"
}

timings() {
    local simt=$root/tests/simt support=("$root"/tests/support/{grid,narrow,support}.c) builds=() each
    # The suites launch blocks of 1024, which may have 64 registers for each thread.
    build suite -maxrregcount=64 "$simt"/{cuda.cu,cases.c} "${support[@]}" &
    builds+=($!)
    build parity -maxrregcount=64 '-DKERNEL_FILE="parity/kernels.h"' "$simt"/{cuda.cu,parity/cases.c} \
        "${support[@]}" &
    builds+=($!)
    build examples -x cu "$root/examples/gpu/main.c" &
    builds+=($!)
    build timings "$root/bench/cuda.cu" -lcublas &
    builds+=($!)
    for each in "${builds[@]}"; do wait "$each"; done
    # A failed test does not stop the rest, so that one loan of a GPU shows everything.
    local status=0
    for each in suite parity examples timings; do
        echo "== $each"
        "./$each" || status=1
    done
    return $status
}

if nvidia-smi --list-gpus >/dev/null 2>&1; then timings; else counts; fi
