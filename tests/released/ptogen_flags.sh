#!/usr/bin/env bash
# A script that uses each flag and exit status of ptogen, which is its argument. It writes files
# in the current folder.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
ptogen=$1
graphs=$(dirname "$0")/graphs

status_of() {
    "$ptogen" "$@" >/dev/null 2>&1 && echo 0 || echo $?
}

[[ $("$ptogen" --version) == "ptogen "[0-9]*.*.* ]]
[[ $("$ptogen" --help) == usage:* && $("$ptogen" -h) == usage:* ]]

"$ptogen" "$graphs/products.yaml" >printed.h
"$ptogen" -o short.h "$graphs/products.yaml"
"$ptogen" "$graphs/products.yaml" --output long.h
cmp printed.h short.h
cmp printed.h long.h
[[ $("$ptogen" - -o - <"$graphs/products.yaml") == *products_workspace* ]]

[[ -z $("$ptogen" --check "$graphs/arithmetic.yaml") ]]
[[ $("$ptogen" --dot "$graphs/arithmetic.yaml") == *digraph* ]]
[[ $("$ptogen" --report "$graphs/arithmetic.yaml") == *"tile bytes: "*"workspace bytes: "* ]]
for pass in read expand fuse plan; do
    "$ptogen" --dump-after $pass "$graphs/movement.json" >dump.json
    [[ $(<dump.json) == "{"* ]]
    "$ptogen" --check dump.json
done
[[ $("$ptogen" "$graphs/movement.json") != *pto_tprint* ]]
[[ $("$ptogen" --keep-prints "$graphs/movement.json") == *pto_tprint* ]]

cat >mixed.yaml <<'END'
inputs: [{name: x, dtype: f32, shape: [8, 8]}]
ops:
  - {op: matmul, in: [x, x], out: square, scope: 1}
  - {op: relu, in: square, out: y, scope: 1}
outputs: y
END
[[ $("$ptogen" mixed.yaml) == *graph_workspace* ]]
[[ $(status_of --split-cube-vector "$graphs/products.yaml") == 0 ]]
[[ $(status_of --split-cube-vector mixed.yaml -o short.h) == 1 ]]
cmp printed.h short.h
[[ $(status_of --check missing.yaml) == 1 ]]
[[ $(status_of --no-such-flag mixed.yaml) == 2 ]]
