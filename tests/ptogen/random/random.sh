#!/usr/bin/env bash
# usage: random.sh PTOGEN graph|exchange FIRST_SEED LAST_SEED
# Random graphs, for one rank or for several, give what a naive evaluator does. Half are first dumped
# after a pass and read again.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

here=$root/tests/ptogen/random
kind=$2
passes=(read expand fuse schedule plan)
compile=("$CC" -std=c11 "${strict[@]}" -pthread -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

"${compile[@]}" -c "$here"/{naive,random_graph,random_exchange}.c
"${compile[@]}" "$here/write_graph.c" ./*.o -lm -o write_graph
all=
for seed in $(seq "$3" "$4"); do
    graph=$seed.yaml
    ./write_graph "$kind" "$seed" >"$graph"
    if ((seed % 2)); then
        "$ptogen" "$graph" --dump-after "${passes[seed / 2 % 5]}" -o "$seed.json"
        graph=$seed.json
    fi
    "$ptogen" "$graph" | sed 's/^ *PTOGEN_TRY(/dawdle(world); &/' >>graphs.h
    all+=" X($seed)"
done
echo "#define GRAPHS(X)$all" >>graphs.h
"${compile[@]}" -I. "$here/run_${kind}s.c" ./*.o -lm -o run
./run
