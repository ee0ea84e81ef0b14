#!/usr/bin/env bash
# usage: stack.sh PTOGEN native|wasm
# Generated code keeps to its stack budget, on threads too, and in WebAssembly's 64 KiB.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

graphs=$root/tests/ptogen/graphs
source=$root/tests/ptogen/passes/stack.c
for name in huge product scoped wide; do "$ptogen" "$graphs/$name.yaml" -o $name.h; done

native() {
    "$CC" -std=c11 "${strict[@]}" -O2 -march=native -fopenmp -pthread -I. "$source" -o stack
    OMP_NUM_THREADS=3 OMP_STACKSIZE=96K ./stack

    "$ptogen" "$graphs/product.yaml" --stack 1M --report | grep -qx ' *workspace bytes: 0' || fail "--stack 1M"
    "$ptogen" "$graphs/scoped.yaml" --stack 64K | grep -B1 'REQUIRE(workspace)' | grep -qv 'wasm\|REQUIRE' ||
        fail "with --stack, a call that would pass it is not refused"
    ! "$ptogen" "$graphs/product.yaml" --stack 16K --check 2>said || fail "a product fits 16K"
    grep -q 'matmul needs [0-9]* bytes of stack' said || fail "$(<said)"
}

# The stack comes first in memory, so that passing its end traps.
wasm() {
    need clang wasm-ld node
    printf '#define INFINITY __builtin_inff()\n#define NAN __builtin_nanf("")\n' >math.h
    clang --target=wasm32 -std=c11 "${strict[@]}" -O2 -msimd128 -mbulk-memory -ffreestanding -nostdlib -I. \
        -Wl,--no-entry,--stack-first,-z,stack-size=65536 "$source" -o stack.wasm
    node -e 'const module = new WebAssembly.Module(require("fs").readFileSync("stack.wasm"));
             const line = new WebAssembly.Instance(module).exports.run();
             if (line) throw new Error("failed: " + line);'
}

"$2"
