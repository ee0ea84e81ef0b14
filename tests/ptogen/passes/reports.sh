#!/usr/bin/env bash
# usage: reports.sh PTOGEN
# What the passes promise of their output, as --report and the dumps show it.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

# reports LINE OPS [OPTION...]: for a graph with these ops, and the outputs y and z
reports() {
    echo "{inputs: [{name: x, dtype: f32, shape: [M, 100]}], outputs: [y, z], ops: [$2]}" >graph.yaml
    "$ptogen" graph.yaml --report "${@:3}" | sed -n '/^tile graph/,$p' >report
    grep -qx " *$1" report || fail "no '$1' for $2: $(<report)"
}

chain="{op: abs, in: x, out: y, scope: FIRST}, {op: neg, in: y, out: z, scope: SECOND}"
scoped() {
    local ops=${chain/FIRST/$2}
    reports "loop nests: $1" "${ops/SECOND/$3}"
}
scoped 1 null null
scoped 1 a a
scoped 2 a b
scoped 2 a null
scoped 1 "{id: a, cross_scope_merge: true}" null
scoped 2 "{id: a, cross_scope_merge: true}" "{id: b, cross_scope_merge: true}"
chain=${chain/in: y/in: x}
scoped 2 a a
scoped 1 "{id: a, parallel_merge: true}" a

pair="{op: abs, in: x, out: y}, {op: rmsnorm, in: y, out: z}"
reports "workspace bytes: 0" "$pair"
reports "copies: 0" "$pair"
reports "line 1: 4x32 does not divide .M, 100." "{op: abs, in: x, out: y, tile: [4, 32]}, {op: neg, in: y, out: z}"
turns="{op: transpose, in: x, out: t0}"
for k in 1 2 3 4 5; do turns+=", {op: transpose, in: t$((k - 1)), out: t$k}"; done
reports "workspace bytes: 800 . M" "$turns, {op: abs, in: t5, out: y}, {op: neg, in: y, out: z}"
idle="{op: abs, in: x, out: y}, {op: neg, in: y, out: z}, {op: exp, in: x, out: dead}, {op: print, in: y}"
reports "ops: 2" "$idle"
reports "print: 1" "$idle" --keep-prints
"$ptogen" graph.yaml --keep-prints -o prints.h
echo '#include "prints.h"' >prints.c
"$CC" -std=c11 "${strict[@]}" -fopenmp -fsyntax-only prints.c

# Two steps that differ only in their offsets are one function.
reports "loop nests: 2" "{op: view, in: x, out: a, shape: [M, 50]}, {op: abs, in: a, out: y, scope: 1},
    {op: view, in: x, out: b, shape: [M, 50], offset: [0, 50]}, {op: abs, in: b, out: z, scope: 2}"
[[ $("$ptogen" graph.yaml | grep -c pto_tabs) == 1 ]] || fail "a subgraph is written twice"

# A read of the heap stays between the wait before it and the signal after it.
"$ptogen" "$root/tests/ptogen/graphs/ring.yaml" | grep -o 'shmem_wait_until(flags\|got = copy\|shmem_signal(flags' |
    paste -s | grep -q 'wait_until(flags.got = copy.shmem_signal' || fail "a read of the heap has moved"


# A tile spans the axis that is reduced, or one that has several elements, wherever that is.
cube="{op: reshape, in: x, out: c, shape: [M, 1, 100]}, {op: abs, in: c, out: a}"
reports "loop nests: 1" "$cube, {op: reduce_max, in: a, out: y, axis: 0, keepdims: true}, {op: neg, in: a, out: z}"
loops() {
    "$ptogen" graph.yaml --dump-after schedule | grep -o '"name": "[a-z0-9]*", "extent": [^,]*' | head -3 | tr -d '"' | paste -sd ' '
}
[[ $(loops) == "name: b1, extent: 1 name: j, extent: 100 name: i, extent: M" ]] || fail "the loops are $(loops)"
reports "loop nests: 1" "$cube, {op: softmax, in: a, out: y}, {op: neg, in: y, out: z}"
[[ $(loops) == "name: b1, extent: 1 name: i, extent: M name: j, extent: 100" ]] || fail "the loops are $(loops)"

# A row of run-time width is shown as that, and a chain of views stays simple.
views="{op: transpose, in: x, out: v0}, {op: softmax, in: v0, out: z}"
reports "softmax: 1" "$views, {op: abs, in: x, out: y}"
[[ $("$ptogen" graph.yaml --dot) == *'"100xM"'* ]] || fail "the width of a softmax"
for k in $(seq 200); do views+=", {op: view, in: v$((k - 1)), out: v$k, shape: [100, $((1000 - k))], offset: [0, 1]}"; done
reports "view: 200" "$views, {op: abs, in: v200, out: y}"
[[ $("$ptogen" graph.yaml) == *"y: f32 [100, min(800, max(M - 200, 0))]"* ]] || fail "the extent of a chain of views"

# An extent that is read from a tensor keeps its bound through a difference and a division.
reports "expand: 1" '{op: cast, in: x, out: n, dtype: i32}, {op: reduce_max, in: n, out: z}, {op: constant, out: one, dtype: f32, shape: [], values: 1},
    {op: expand, in: one, out: e, shape: ["min(z[], 100 - max(z[], -100)) // 2"]}, {op: reduce_sum, in: e, out: y}'

# An old value is copied only if it is read after the update.
updated() {
    echo "{inputs: [{name: t, dtype: f32, shape: [M], inout: true}, {name: x, dtype: f32, shape: [1]}], outputs: y, ops: [$2]}" |
        "$ptogen" - --report | grep -x " *copies: $1" >/dev/null || fail "not $1 copies for $2"
}
updated 0 "{op: abs, in: t, out: y}, {op: atomic_rmw, in: [t, x], out: u}"
updated 1 "{op: atomic_rmw, in: [t, x], out: u}, {op: abs, in: t, out: y}"

# calls GRAPH: the library's ops in its code, apart from views
calls() {
    "$ptogen" "$1" | grep -o 'pto_t[a-z_]*(' | grep -v pto_tview | tr -d '(' | paste -sd ' '
}
[[ $(calls "$root/bench/graphs/fused_chain.yaml") == pto_tmap ]] || fail "a chain is not one map"
echo '{inputs: [{name: x, dtype: bf16, shape: [M, 512]}, {name: w, dtype: bf16, shape: [512]}],
       ops: {op: rmsnorm, in: [x, w], out: y}, outputs: y}' >norm.yaml
[[ $(calls norm.yaml) == "pto_trowsum_map pto_tmap pto_tmap" ]] || fail "a norm is $(calls norm.yaml)"

# What is folded into a product takes no step and no slot of its own.
planned() {
    "$ptogen" "$1" --report | sed -n '/^tile graph/,$p' >report
    for line in "${@:2}"; do grep -qx " *$line" report || fail "no '$line' for $1: $(<report)"; done
}
planned "$root/tests/ptogen/graphs/folds.yaml" "loop nests: 4" "workspace slots: 0"
planned "$root/tests/ptogen/graphs/quantised.yaml" "loop nests: 4" "copies: 0" "workspace bytes: 0"
planned "$root/tests/ptogen/graphs/causal.yaml" "attention: 2" "softmax: 1"
[[ $(calls "$root/tests/ptogen/graphs/quantised.yaml") == *pto_tmatmul_block* ]] || fail "blocks of 32"
echo '{inputs: [{name: x, dtype: f32, shape: [1, 576]}, {name: w, dtype: bf16, shape: [4096, 576]}], outputs: y,
       ops: [{op: transpose, in: w, out: t}, {op: cast, in: t, out: f, dtype: f32}, {op: matmul, in: [x, f], out: y}]}' >row.yaml
planned row.yaml "ops: 1" "copies: 0" "workspace bytes: 0"
# Weights that can change are read where the graph reads them.
sed -i 's/576]}]/576], inout: true}]/' row.yaml
planned row.yaml "transpose: 1"

# Layers of many widths share a few functions.
layers="{op: nop, in: x, out: t0}, {op: abs, in: x, out: z}"
for k in $(seq 60); do
    layers+=", {op: view, in: x, out: w$k, shape: [$k, 100], valid: [$k, 100]}, {op: transpose, in: w$k, out: u$k}"
    layers+=", {op: matmul, in: [t$((k - 1)), u$k], out: h$k}, {op: matmul, in: [h$k, w$k], out: t$k}"
done
reports "matmul: 120" "$layers, {op: neg, in: t60, out: y}"
(($("$ptogen" graph.yaml | grep -c ^PTOGEN_STEP) < 16)) || fail "each width has its own code"

# A print that is dropped does not pull the read that it shows across a barrier.
echo '{inputs: {name: inbox, dtype: f32, shape: [2], symmetric: true}, outputs: y,
       ops: [{op: print, in: y}, {op: shmem_barrier}, {op: abs, in: inbox, out: y}]}' | "$ptogen" - >printed.h
[[ $(<printed.h) == *"pto_shmem_barrier(world)"*"y = abs(inbox)"* ]] || fail "a dropped print moves a read"
