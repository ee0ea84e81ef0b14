#!/usr/bin/env bash
# Runs the scenarios (the first argument), mpi_faults.c (the second) and the examples (the rest) under
# mpirun, on one host.
. "$(dirname "$0")/../toolchain/common.sh"
need mpirun

# Open MPI needs leave to run as root, and to start more ranks than there are cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
options=()
[[ $(mpirun --version) != *"Open MPI"* ]] || options=(--oversubscribe --bind-to none)

run() {
    (cd "$caller" && timeout 300 mpirun "${options[@]}" -n "$@")
}

for ranks in 1 2 3 4 8; do
    run $ranks "$1"
done
run 2 "$2"
run 2 "$2" serialized
for example in "${@:3}"; do
    run 2 "$example"
done
