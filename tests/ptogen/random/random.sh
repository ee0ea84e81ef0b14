#!/usr/bin/env bash
# usage: random.sh PTOGEN FIRST_SEED LAST_SEED
# Random graphs give what the naive evaluator does. Half are first dumped after a pass and read again.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

here=$root/tests/ptogen/random
passes=(read expand fuse schedule plan)
compile=("$CC" -std=c11 "${strict[@]}" -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

"${compile[@]}" -O1 -c "$here"/{naive,random_graph}.c
"${compile[@]}" "$here/write_graph.c" naive.o random_graph.o -lm -o write_graph
all=
for seed in $(seq "$2" "$3"); do
    graph=$seed.yaml
    ./write_graph "$seed" >"$graph"
    if ((seed % 2)); then
        "$ptogen" "$graph" --dump-after "${passes[seed / 2 % 5]}" -o "$seed.json"
        graph=$seed.json
    fi
    "$ptogen" "$graph" -o "$seed.h"
    echo "#include \"$seed.h\"" >>graphs.h
    all+=" X($seed)"
done
echo "#define GRAPHS(X)$all" >>graphs.h
"${compile[@]}" -I. "$here/run_graphs.c" naive.o random_graph.o -lm -o run_graphs
./run_graphs
