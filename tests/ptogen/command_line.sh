#!/usr/bin/env bash
# usage: products.sh PTOGEN
# What the passes promise of their output, and the other things that the command line gives.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../toolchain/common.sh"

example=$root/examples/graphs/bias_softmax.yaml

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
reports "workspace bytes: 400 . M + 400 . M" "$turns, {op: abs, in: t5, out: y}, {op: neg, in: y, out: z}"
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

# However the file is saved or typed, the header is the same.
"$ptogen" "$example" -o clean.h
for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/op: add/Op: ADD/; s/f32/Float32/; s/^inputs/INPUTS/' \
    's/{\(op: [a-z]*\), \(.*\)}/{\2, \1}/'; do
    sed "$edit" "$example" | "$ptogen" - | cmp - clean.h || fail "'$edit' changes the header"
done

for graph in "$root"/{examples,tests/ptogen}/graphs/*.yaml; do
    for pass in read expand fuse plan; do
        "$ptogen" "$graph" --dump-after $pass | "$ptogen" --check - || fail "$graph after $pass"
    done
    "$ptogen" "$graph" --dot | dot -Tplain >/dev/null
done

[[ $("$ptogen" --version) == "ptogen "[0-9]* && $("$ptogen" --help) == usage:* ]] || fail "--version or --help"
[[ -z $("$ptogen" --check "$example") ]] || fail "--check prints"
cp "$example" own.yaml
for misuse in "" "--dot --report own.yaml" "--dump-after emit own.yaml" "own.yaml -o own.yaml"; do
    status=0
    # shellcheck disable=SC2086
    "$ptogen" $misuse 2>/dev/null || status=$?
    ((status == 2)) || fail "'$misuse' gives the status $status"
done

# The docs and the schema have every op and key, and the docs' graph is the example.
while read -r word; do
    grep -qF "\"$word\"" "$root/tools/ptogen/graph.schema.json" || fail "the schema lacks $word"
    grep -qw "$word" "$root/docs/graphs.md" || fail "the docs lack $word"
done < <(sed -n '/^#define OP_TABLE/,/^$/p' "$root/tools/ptogen/ir/graph.h" | grep -o '"[a-z_ ]*"' | tr -d '"' | xargs -n 1)
# shellcheck disable=SC2016
sed -n '/^```yaml/,/^```$/{/^```/!p;/^```$/q}' "$root/docs/graphs.md" | diff - "$example"
