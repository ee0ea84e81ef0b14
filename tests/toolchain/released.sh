#!/usr/bin/env bash
# What was written for a release, in tests/released, still builds and gives the same results.
# usage: released.sh ops | ranks | mpi | devices | graphs PTOGEN
. "$(dirname "$0")/common.sh"

released=$root/tests/released
flags=("${strict[@]}" -iquote "$released" -O0 -pthread)

# run PROGRAM FLAG...
run() {
    "$CC" -std=c11 "${flags[@]}" "${@:2}" "$released/$1.c" -lm -o "$1"
    "./$1" || fail "$1"
}

ops() {
    run core >printed.txt
    diff "$released/core.txt" printed.txt
    for program in elementwise compute movement settings; do run $program; done
    "$CC" -x c++ -std=c++17 "${flags[@]}" -fno-exceptions "$released/cplusplus.cc" -lm -o cplusplus
    ./cplusplus
}

ranks() {
    run shmem
    run moe
}

mpi() {
    need mpicc mpirun
    export OMPI_CC=$CC OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    mpicc -std=c11 "${flags[@]}" "$released/mpi.c" -lm -o mpi
    timeout 300 mpirun --oversubscribe --bind-to none -n 3 ./mpi
}

# These are only compiled. cplusplus.cc runs the same kernel.
devices() {
    need clang nvcc
    clang -x cl -cl-std=CL1.2 -Wall -Wextra -Werror "-I$root/include" -fsyntax-only "$released/kernel.h"
    nvcc -x cu -Werror all-warnings "-I$root/include" -ptx "$released/kernel.h"
}

# The headers of the graphs, and then of each pass's dumps, go through graphs.c. To save time, a set
# is skipped if it differs only in its comments from one that has passed.
graphs() {
    local ptogen source sources name code passed=
    ptogen=$(cd "$caller" && realpath "$1")
    "$released/ptogen_flags.sh" "$ptogen"
    for sources in 'graphs/*' dumps/\*.{read,expand,fuse,plan}.json; do
        rm -rf generated && mkdir generated
        for source in "$released"/$sources; do
            name=${source##*/}
            "$ptogen" "$source" -o "generated/${name%%.*}.h"
        done
        code=$(cat generated/* | sed 's|/\*.*\*/||' | cksum)
        [[ $passed == *"[$code]"* ]] || run graphs -Igenerated
        passed+="[$code]"
        echo "$sources passed"
    done
}

"$@"
