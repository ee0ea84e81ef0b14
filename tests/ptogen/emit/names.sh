#!/usr/bin/env bash
# usage: names.sh PTOGEN
# A graph may be named after anything in the C library, and other names stay as they are.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

# header NAME OP
header() {
    echo "{name: $1, inputs: {name: spill, dtype: f32, shape: []}, ops: {op: $2, in: spill, out: uint}, outputs: uint}" | "$ptogen" -
}

for name in isnan expf lgammal NAN M_PI INT32_MAX size_t uint8_t FILE getline offsetof omp_get_thread_num; do
    header $name neg >>all.c
done
for name in sleep open pid_t EINVAL O_RDWR pthread_self strlen; do header $name shmem_allreduce >>all.c; done
"$CC" "${strict[@]}" -fopenmp -fsyntax-only -x c - <<<'#include "all.c"'

for name in GEMM mlp_t self logits open spill; do
    [[ $(header $name neg) == *"pto_status $name("* ]] || fail "$name is renamed"
done
