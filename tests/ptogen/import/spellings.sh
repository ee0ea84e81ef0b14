#!/usr/bin/env bash
# usage: spellings.sh PTOGEN
# However a file is saved or typed, the header is the same.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

example=$root/examples/graphs/bias_softmax.yaml

"$ptogen" "$example" -o clean.h
for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/op: add/Op: ADD/; s/f32/Float32/; s/^inputs/INPUTS/' \
    's/{\(op: [a-z]*\), \(.*\)}/{\2, \1}/'; do
    sed "$edit" "$example" | "$ptogen" - | cmp - clean.h || fail "'$edit' changes the header"
done
