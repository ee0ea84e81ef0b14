#!/usr/bin/env bash
# usage: dumps.sh PTOGEN
# Dumps can be read again, pictures can be drawn, and the schema is the one in the tree.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

for graph in "$root"/{examples,tests/ptogen}/graphs/*.yaml; do
    for pass in read expand fuse schedule plan; do
        "$ptogen" "$graph" --dump-after $pass | "$ptogen" --check - || fail "$graph after $pass"
    done
    "$ptogen" "$graph" --dot | dot -Tplain >/dev/null
done

"$ptogen" --schema | diff - "$root/tools/ptogen/graph.schema.json" ||
    fail "run: ptogen --schema >tools/ptogen/graph.schema.json"
