#!/usr/bin/env bash
# nvcc builds the SIMT suites and the GPU examples with no spills, and the PTX interpreter runs them.
# usage: cuda.sh suite | parity | examples
. "$(dirname "$0")/common.sh"
need nvcc c++ c++filt
# shellcheck source=../ptx/build.sh
. "$root/tests/ptx/build.sh"

support=(grid.o narrow.o support.o)

# build_cases FILE FLAG...
build_cases() {
    "$CC" -std=c11 "${strict[@]}" "${@:2}" -c "$root/tests/simt/$1" "$root"/tests/support/{grid,narrow,support}.c
}

# at_most NAME KERNELS REGISTERS [STACK]: holds the kernels whose names match a pattern to limits.
at_most() {
    resources "$1" | awk -v kernels="$2" -v registers="$3" -v stack="${4:-1000000}" '
        $1 ~ kernels { seen = 1 }
        $1 ~ kernels && ($2 > registers || $3 > stack) {
            print "FAILED: " $1 " has " $2 " registers and " $3 " bytes of stack"; over = 1
        }
        END { exit over || !seen }'
}

# A block of 1024 may have 64 registers for each thread. A failed check's printf has 72 bytes of
# stack, so a kernel with more has a fragment in memory.
any_block=64
only_printf=72

suite() {
    compile_cuda "$root/tests/ptx/controls.cu" controls
    interpret controls 2>faults.txt

    # Host code, with the widest vectors of this CPU.
    for program in every_op every_family; do
        compile_cuda "$root/tests/toolchain/$program.c" $program 75 -Xcompiler -march=native
    done

    # With no -O, other code is unreachable.
    nvcc -std=c++17 -Werror all-warnings "-I$root/include" -x cu -cuda "$root/tests/toolchain/every_op.c"

    build_cases cases.c -O2
    compile_cuda "$root/tests/simt/cuda.cu" suite
    interpret suite cases.o "${support[@]}"
    at_most suite '^(bias_|turn_[uf]|products|functions|reductions|choices|indexes|scatters|parts)' $any_block
}

parity() {
    build_cases parity/cases.c -O0
    compile_cuda "$root/tests/simt/cuda.cu" parity 90 '-DKERNEL_FILE="parity/kernels.h"'
    interpret parity cases.o "${support[@]}"
    at_most parity '^(fold_[rc]|softmax|maps|expand|scatter|whole|plain_|boxed_|fixed_)' $any_block
    at_most parity ^fragment_ 255 $only_printf
}

examples() {
    compile_cuda "$root/bench/gpu/counts.cu" counts
    at_most counts '^transpose$' 48
    at_most counts '^(softmax|matmul_on_shared)$' $any_block
    interpret counts

    compile_cuda "$root/tests/simt/cuda_only.cu" cuda_only
    interpret cuda_only

    # sm_75 has no cp.async, and not these shapes of mma.sync.
    for arch in 75 90; do
        compile_cuda "$root/examples/gpu/main.c" examples $arch
        at_most examples . 255 $only_printf
        interpret examples
    done

    compile_cuda "$root/bench/cuda.cu" bench
    nvcc bench.o -lcublas -o bench
    ! nvidia-smi --list-gpus >/dev/null 2>&1 || "$root/bench/gpu.sh"
}

build_interpreter
"$@"
