#!/usr/bin/env bash
# usage: generation.sh PTOGEN
# The time and memory that ptogen takes for large graphs, beside the time to compile the result.
set -euo pipefail

ptogen=$(realpath "$1")
include=$(cd "$(dirname "$0")/../include" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Layers of ten ops, in eight widths.
layers() {
    awk -v count="$1" 'BEGIN {
        print "inputs:\n  - {name: j0, dtype: f32, shape: [M, 64]}"
        for (k = 0; k < 8; k++)
            printf "  - {name: w%d, dtype: f32, shape: [%d, %d]}\n", k, 64 + 16 * k, 64 + 16 * ((k + 1) % 8)
        print "ops:"
        split("relu exp neg abs sqrt softmax rmsnorm", unary)
        for (k = 1; k <= count; k++) {
            printf "  - {op: matmul, in: [j%d, w%d], out: t%d.0}\n", k - 1, (k - 1) % 8, k
            for (u = 1; u <= 7; u++)
                printf "  - {op: %s, in: t%d.%d, out: t%d.%d}\n", unary[u], k, u - 1, k, u
            printf "  - {op: mul, in: [t%d.7, 0.5], out: i%d}\n  - {op: add, in: [i%d, t%d.0], out: j%d}\n", k, k, k, k, k
        }
        print "outputs: [j" count "]"
    }'
}

# Transformer layers of twenty ops, each with widths of its own.
transformer() {
    awk -v count="$1" '
    function weight(rows, cols) {
        inputs = inputs sprintf("  - {name: w%d, dtype: f32, shape: [%s%d]}\n", ++weights, rows ? rows ", " : "", cols)
        return "w" weights
    }
    function op(name, from, keys) {
        ops = ops sprintf("  - {op: %s, in: [%s], %s out: t%d}\n", name, from, keys, ++made)
        return "t" made
    }
    function times(x, rows, cols) { return op("matmul", x ", " weight(rows, cols)) }
    function heads(x, perm) {
        x = op("reshape", times(x, width, n * d), "shape: [T, " n ", " d "],")
        return op("transpose", x, "perm: [" perm "],")
    }
    BEGIN {
        x = "t0"
        for (k = 0; k < count; k++) {
            width = 256 + 16 * k; n = 4 + k % 3; d = 32 + 8 * k; inner = 512 + 64 * k
            h = op("rmsnorm", x ", " weight(0, width))
            a = op("softmax", op("matmul", heads(h, "1, 0, 2") ", " heads(h, "1, 2, 0")))
            a = op("transpose", op("matmul", a ", " heads(h, "1, 0, 2")), "perm: [1, 0, 2],")
            x = op("add", x ", " times(op("reshape", a, "shape: [T, " n * d "],"), n * d, width))
            x = times(op("relu", times(x, width, inner)), inner, width + 16)
        }
        printf "inputs:\n  - {name: t0, dtype: f32, shape: [T, 256]}\n%sops:\n%soutputs: [%s]\n", inputs, ops, x
    }'
}

# Prints the least milliseconds of five runs, and the peak KiB.
measure() {
    local start took best=
    for _ in 1 2 3 4 5; do
        start=${EPOCHREALTIME//[.,]/}
        /usr/bin/time -f %M -o memory "$@"
        took=$(((${EPOCHREALTIME//[.,]/} - start) / 1000))
        ((took >= ${best:-took + 1})) || best=$took
    done
    echo "$best $(<memory)"
}

# verdict WHAT VALUE BASE MOST
verdict() {
    awk -v what="$1" -v ratio="$(($2 * 1000 / $3))" -v most="$4" 'BEGIN {
        printf "  %-44s %6.2fx [target %s: %s]\n", what, ratio / 1000, most, ratio <= 1000 * most ? "met" : "SHORT" }'
}

layers 1000 >small.yaml
layers 10000 >large.yaml
read -r small_ms small_kib < <(measure "$ptogen" small.yaml -o small.h)
read -r large_ms large_kib < <(measure "$ptogen" large.yaml -o large.h)
printf '#include "small.h"\nvoid (*kept)(void) = (void (*)(void))graph;\n' >small.c
read -r compile_ms _ < <(measure "${CC:-cc}" -O0 "-I$include" -c small.c)

echo "ptogen: 10,000 ops take $small_ms ms and $((small_kib / 1024)) MiB; ${CC:-cc} -O0 takes $compile_ms ms"
verdict "its time over the compiler's" "$small_ms" "$compile_ms" 1
verdict "100,000 ops over 10,000, in time" "$large_ms" "$small_ms" 12
verdict "100,000 ops over 10,000, in memory" "$large_kib" "$small_kib" 12

transformer 50 | "$ptogen" - -o small.h
/usr/bin/time -f '%e %M' -o memory "${CC:-cc}" -O2 "-I$include" -c small.c
read -r seconds kib <memory
echo "a transformer of 1,000 ops: ${CC:-cc} -O2 takes $seconds s and $((kib / 1024)) MiB"
verdict "its time over 50 s" "${seconds%.*}" 50 1
verdict "its memory over 750 MB" "$kib" 732000 1
