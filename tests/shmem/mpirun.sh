#!/usr/bin/env bash
# Runs the scenarios (the first argument), mpi_faults.c (the second), mpi_messages.c (the third) and
# the examples (the rest) under mpirun, on one host.
. "$(dirname "$0")/../toolchain/common.sh"
need mpirun mpicc

# Open MPI needs leave to run as root, and to start more ranks than there are cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
options=()
[[ $(mpirun --version) != *"Open MPI"* ]] || options=(--oversubscribe --bind-to none)

run() {
    (cd "$caller" && timeout 300 mpirun "${options[@]}" -n "$@")
}

# <pto/shmem/mpi.h> alone gives every macro that <pto/shmem.h> does, apart from include guards.
macros_of() {
    echo "#include <pto/$1>" >alone.c
    mpicc -c "-I$root/include" -E -dM alone.c | grep -v '_H_ *$' | sort
}
macros_of shmem.h >plain
macros_of shmem/mpi.h >with_mpi
grep -q pto_shmem_put plain || fail "no macros were listed"
! comm -23 plain with_mpi | grep . || fail "<pto/shmem/mpi.h> lacks those macros"

for ranks in 1 2 3 4 8; do
    run $ranks "$1"
done
run 2 "$2"
run 2 "$2" serialized
run 64 "$3"
for example in "${@:4}"; do
    run 2 "$example"
done
