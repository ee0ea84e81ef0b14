#!/usr/bin/env bash
# nvcc builds the shared kernels with no spills, and the PTX interpreter runs them.
. "$(dirname "$0")/common.sh"
need nvcc c++
. "$root/tests/ptx/build.sh"

build_interpreter
compile_cuda "$root/tests/ptx/controls.cu" controls
interpret controls 2>faults.txt

# Host code, with the widest vectors of this CPU.
for program in every_op every_family; do
    compile_cuda "$root/tests/toolchain/$program.c" $program 75 -Xcompiler -march=native
done

"$CC" -std=c11 -O2 "${strict[@]}" -c "$root/tests/simt/cases.c" "$root"/tests/support/{grid,narrow,support}.c
compile_cuda "$root/tests/simt/cuda.cu" suite
interpret suite cases.o grid.o narrow.o support.o

compile_cuda "$root/bench/cuda.cu" bench
