#!/usr/bin/env bash
# usage: dispatch.sh x86_64|aarch64
# One binary runs on CPUs of each kind, and takes the best build that each has.
. "$(dirname "$0")/common.sh"
[[ $(uname -m) == x86_64 ]] || { echo "skipped: the tools here are those of an x86-64 machine"; exit 77; }
example=$root/examples/dispatch

# build PROGRAM KERNELS ARGUMENT_OF_THE_LINK COMPILER...
build() {
    "$root/tools/dispatch" "$1-objects" "$2" -- "${@:4}" "${strict[@]}" >paths
    xargs "${@:4}" ${3:+"$3"} -o "$1" -lm <paths
}

# runs_on TARGET COMMAND...
runs_on() {
    local output
    output=$("${@:2}" 2>errors) || fail "${*:2} failed: $output $(<errors)"
    [[ $output == "kernels on $1: correct" || $output == "$1" ]] || fail "${*:2} should take $1: $output"
}

# refused TEXT FLAG...: which.c gives one error with these flags.
refused() {
    ! "$CC" "${strict[@]}" "${@:2}" -fsyntax-only "$example/which.c" 2>errors || fail "${*:2} was taken"
    [[ $(grep -c 'error:' errors) == 1 && $(<errors) == *"$1"* ]] || fail "${*:2}: $(<errors)"
}

# Whether Linux says that this CPU has all of these features.
cpu_has() {
    for feature; do grep -qw "$feature" /proc/cpuinfo || return 1; done
}

on_emulated_x86() {
    runs_on baseline qemu-x86_64 -cpu Nehalem ./demo
    runs_on baseline qemu-x86_64 -cpu SandyBridge ./demo
    runs_on avx2 qemu-x86_64 -cpu Haswell ./demo
    for missing in xsave fma f16c bmi2 movbe; do
        runs_on baseline qemu-x86_64 -cpu "Haswell,-$missing" ./demo
    done
    PTO_MAX_TARGET=avx512 runs_on avx2 qemu-x86_64 -cpu Haswell ./demo
}

on_this_cpu() {
    local best=baseline target features
    while read -r target features; do
        # shellcheck disable=SC2086
        if cpu_has $features && [[ -f demo-objects/0-kernels.c.$target.o ]]; then best=$target; fi
        PTO_MAX_TARGET=$target runs_on "$best" ./demo
    done <<'EOF'
baseline
avx2 avx2 fma
avx2_vnni avx2 avx_vnni
avx512 avx512bw avx512vl avx512dq
avx512_vnni avx512_vnni
avx512_bf16 avx512_vnni avx512vbmi avx512_bf16
EOF
    runs_on "$best" ./demo
    PTO_MAX_TARGET='' runs_on "$best" ./demo
    PTO_MAX_TARGET=sse9 runs_on baseline ./demo
    [[ $(<errors) == "pto: PTO_MAX_TARGET is 'sse9'"*" avx2 "* && $(wc -l <errors) == 1 ]] || fail "$(<errors)"
}

other_builds() {
    local haswell=(qemu-x86_64 -cpu Haswell)
    "$CC" "${strict[@]}" "$example/which.c" -o plain
    runs_on baseline ./plain
    PTO_TARGETS=baseline build none "$example/which.c" "" "$CC" -O2
    runs_on baseline ./none
    PTO_TARGETS=avx512,dotprod build gap "$example/which.c" "" "$CC" -O2
    runs_on baseline "${haswell[@]}" ./gap
    build library.so "$example/which.c" -shared "$CC" -O2 -fPIC
    [[ $(nm -D --defined-only library.so | grep -o 'target_name.*') == target_name ]] ||
        fail "a shared library exports the builds of a function"

    # The linker keeps one copy of a weak function, which could be the one that needs AVX.
    if "$CC" -x c++ -fsyntax-only /dev/null 2>/dev/null; then
        local cplusplus=("$CC" -x c++ -std=c++17 "${strict[@]}")
        "${cplusplus[@]}" -march=skylake-avx512 -c "$root/tests/toolchain/every_family.c"
        ! nm -C every_family.o | grep ' W .*pto' || fail "builds for different CPUs would share a function"
        PTO_TARGETS=avx2 "$root/tools/dispatch" cc "$example/which.c" -- "${cplusplus[@]}" >/dev/null
        "$CC" cc/*.o -o cplusplus
        runs_on avx2 "${haswell[@]}" ./cplusplus
    fi
}

mistakes() {
    refused "fewer or more CPU features" -DPTO_TARGET=avx2
    refused "fewer or more CPU features" -DPTO_TARGET=avx2 -march=skylake-avx512
    refused "PTO_TARGET is not a target" -DPTO_TARGET=dotprod
    refused "PTO_DISPATCH_TO must list targets" -DPTO_DISPATCH_TO=avx2,avx3
    ! PTO_TARGETS=avx3 "$root/tools/dispatch" none "$example/which.c" -- "$CC" 2>errors || fail "avx3 was taken"
    [[ $(<errors) == *"no target 'avx3'"* ]] || fail "$(<errors)"
    PTO_TARGETS=baseline build native "$example/which.c" "" "$CC" -march=native 2>errors
    [[ $(<errors) == *"-march=native, even the baseline may crash"* ]] || fail "no warning: $(<errors)"

    # The body's own conversion stays legal.
    printf '%s\n' '#include <pto/dispatch.h>' \
        'PTO_DISPATCH(int, times, (float gain, int count), NAMES) { return gain * count; }' >names.c
    local names=("$CC" "-I$root/include" -DPTO_DISPATCH_TO=avx2 -fsyntax-only names.c)
    quietly "${names[@]}" '-DNAMES=(gain, count)'
    ! "${names[@]}" '-DNAMES=(count, gain)' 2>errors || fail "names out of order were taken"
    [[ $(<errors) == *error:*conversion* ]] || fail "$(<errors)"
}

# The commands of the manual.
recipe() {
    write_quick_kernels
    ln -s "$root/include" "$root/tools" .
    sed -n '/^## With a bare compiler/,/^## With CMake/p' "$root/docs/dispatch.md" |
        awk '/^```sh/ { out = "recipe-" ++n ".sh"; next } /^```/ { out = "" } out { print >out }'
    for script in recipe-{1,2}.sh; do
        rm -f demo
        bash -e "$script"
        runs_on avx2 qemu-x86_64 -cpu Haswell ./demo
    done
}

unset PTO_MAX_TARGET PTO_TARGETS
case $1 in
x86_64)
    need qemu-x86_64
    build demo "$example/kernels.c" "$example/main.c" "$CC" -std=c11 "${OPTIMISE:--O0}"
    on_emulated_x86
    on_this_cpu
    other_builds
    mistakes
    recipe
    ;;
aarch64)
    need aarch64-linux-gnu-gcc qemu-aarch64
    build demo "$example/kernels.c" "$example/main.c" aarch64-linux-gnu-gcc -std=c11 -static "${OPTIMISE:--O0}"
    runs_on baseline qemu-aarch64 -cpu cortex-a53 ./demo
    runs_on baseline qemu-aarch64 -cpu a64fx ./demo
    runs_on dotprod qemu-aarch64 -cpu neoverse-n1 ./demo
    runs_on bf16 qemu-aarch64 -cpu max ./demo
    PTO_MAX_TARGET=i8mm runs_on i8mm qemu-aarch64 -cpu max ./demo
    PTO_MAX_TARGET=bf16 runs_on dotprod qemu-aarch64 -cpu cortex-a76 ./demo
    ;;
esac
