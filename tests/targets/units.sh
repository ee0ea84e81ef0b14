#!/usr/bin/env bash
# Optimised kernels are right on each emulated CPU, and its vector units do their work: the log of
# qemu is matched with the disassembly, and the instructions that ran are counted.
. "$(dirname "$0")/../toolchain/common.sh"
# shellcheck source=../../tools/cross/targets.sh
. "$root/tools/cross/targets.sh"

# The multiply-adds of product.c, and the elements of rows.c.
products=$((36 * 64 * 128)) elements=$((8 * 256))

compile() {
    "${compiler[@]}" -std=c11 -O2 "${strict[@]}" "$@"
}

# run FILE FLAG...
run() {
    compile "${@:2}" "$root/tests/targets/$1" "${link_flags[@]}" -lm -o program
    run_again
}
run_again() {
    executed ./program >counts || fail "wrong results under ${emulator[*]}"
}

# expect CASE PATTERN COUNT: the case ran so many matching instructions.
expect() {
    local ran
    ran=$(awk -v name="$1" -v pattern=" $2" '$1 == name && $0 ~ pattern { sum += $2 } END { print sum + 0 }' counts)
    echo "${emulator[*]}, $1: $ran of $2"
    ((ran == $3)) || fail "that should be $3"
}

# dispatch 'TARGET...' FLAG...: product.c for those targets of packaging/targets.txt.
dispatch() {
    local target builds=()
    use_target neon
    for target in $1; do
        compile "${@:2}" "$(awk -v name="$target" '$2 == name { print $3 }' "$root/packaging/targets.txt")" \
            "-DPTO_TARGET=$target" -c "$root/tests/targets/product.c" -o "$target.o"
        builds+=("$target.o")
    done
    run product.c "${@:2}" "-DPTO_DISPATCH_TO=${1// /,}" "${builds[@]}"
}

test_dispatch() {
    dispatch "dotprod i8mm"
    expect product 'smlal2? v' $((products / 4))
    use_target dotprod && run_again
    expect product 'sdot v' $((products / 16))
    use_target i8mm && run_again
    expect product 'smmla v' $((products / 32))
    PTO_MAX_TARGET=dotprod run_again
    expect product 'sdot v' $((products / 16))

    dispatch bf16 -DFACTOR=bf16 -DSUM=f32
    expect product 'fmla v' $((products / 4))
    use_target i8mm && run_again
    expect product 'bfmmla v' $((products / 16))
}

test_sve() {
    local bits
    for bits in 256 512; do
        use_target "sve$bits"
        run rows.c
        expect sqrt 'fsqrt z' $((elements * 32 / bits))
        expect rint 'frintn z' $((elements * 32 / bits))
        expect f16 'fcvt z[0-9]+\\.h' $((elements * 32 / bits))
        expect softmax 'lsl z' $((elements * 32 / bits))
    done
    run product.c
    expect product 'sdot z' $((products / 64))
    use_target sve256
    run product.c
    expect product 'smmla z' $((products / 64))
}

test_rvv() {
    local bits
    for bits in 128 512 256; do
        use_target "rvv$bits"
        run rows.c
        expect sqrt vfsqrt $((elements * 32 / bits))
        expect softmax vsll.vi $((elements * 32 / bits))
    done
    run product.c -DFACTOR=f32 -DSUM=f32
    expect product 'vfma(cc|dd)' $((products / 8))
}

# node gives no log, so this reads the assembly alone.
test_wasm() {
    local source instruction
    use_target wasm
    for source in rows product; do
        compile "$root/tests/targets/$source.c" "${link_flags[@]}" -o program
        llvm-objdump -d program >"$source.s"
        "${emulator[@]}" program || fail "$source.c gives wrong results under node"
    done
    for instruction in f32x4.sqrt f32x4.nearest f32x4.pmax i32x4.dot_i16x8_s; do
        grep -qF $instruction rows.s product.s || fail "there is no $instruction"
    done
    # With no library at all, any call that leaves the module fails the link.
    clang --target=wasm32 -msimd128 -std=c11 -O2 -ffreestanding -nostdlib "${strict[@]}" \
        -Wl,--no-entry,--export-all "$root"/tests/toolchain/every_{op,family}.c -o alone.wasm
}

# With no -march, f16 is right on a CPU without F16C too, and uses it on one that has it.
test_x86() {
    [[ $(uname -m) == x86_64 ]] || return 0
    family=x86_64 compiler=(gcc) link_flags=(-static) emulator=(qemu-x86_64 -cpu Nehalem)
    run rows.c
    emulator=(qemu-x86_64 -cpu max) && run_again
    expect f16 vcvtps2ph $((elements / 4))
}

(($#)) || set -- dispatch sve rvv wasm x86
for part; do "test_$part"; done
