#!/usr/bin/env bash
# usage: bench/targets.sh [TARGET...]
# Under qemu it counts the instructions of products, which say little of time. For wasm it times
# kernels under node, and for x86 it times f16 with no -march.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=../tools/cross/targets.sh
. "$root/tools/cross/targets.sh"
mkdir -p "$root/build/targets"
cd "$root/build/targets"

(($#)) || set -- neon dotprod i8mm sve256 wasm x86
for target; do
    echo "== $target"
    if [[ $target == x86 ]]; then
        "${CC:-cc}" -std=c11 -O2 "-I$root/include" "$root/bench/targets/timed.c" -lm -o x86
        ./x86
        continue
    fi
    use_target "$target"
    build=("${compiler[@]}" -std=c11 "-I$root/include" "${link_flags[@]}" -o "$target")
    if [[ $target == wasm ]]; then
        "${build[@]}" -O3 "$root/bench/targets/timed.c"
        "${emulator[@]}" wasm
    else
        echo "Instructions for 1 or 256 rows by 256 x 256:"
        "${build[@]}" -O2 "$root/bench/targets/products.c"
        executed "./$target" | awk '{ sum[$1] += $2 } END { for (name in sum) printf "%-14s %9d\n", name, sum[name] }' | sort
    fi
done
