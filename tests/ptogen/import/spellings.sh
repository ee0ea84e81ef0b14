#!/usr/bin/env bash
# usage: spellings.sh PTOGEN
# However a file is saved or typed, the header is the same.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

example=$root/examples/graphs/bias_softmax.yaml

"$ptogen" "$example" -o clean.h
for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/op: add/Op: ADD/; s/f32/Float32/; s/^inputs/INPUTS/' \
    's/{\(op: [a-z]*\), \(.*\)}/{\2, \1}/' 's/[]}]$/&# a comment/' 's/, out/,\tout/'; do
    sed "$edit" "$example" | "$ptogen" - | cmp - clean.h || fail "'$edit' changes the header"
done

# Graph format 1 allows these, though YAML 1.2 does not.
for edit in '1{N;s/\n/\xc2\x85/}' '1{N;s/\n/\xe2\x80\xa8/}' '1s/^/\&key /; s/{name:/{*key:/' \
    's/\[M, 777\] */["M +\n\t0", 777]/' '1s/^/\&key /; s/{name: bias, dtype: f32, \(.*\)}/*key: bias\n    dtype: f32\n    \1/'; do
    sed "$edit" "$example" | "$ptogen" - | diff -I '/\* line ' - clean.h || fail "'$edit' changes the header"
done
sed 's/\<s\>/-/' "$example" | "$ptogen" - | cmp - <(sed 's/\<s\>/"-"/' "$example" | "$ptogen" -) || fail "a lone dash"

for encoding in UTF-16LE UTF-16BE; do
    sed '1s/^/\xef\xbb\xbf/' "$example" | iconv -f UTF-8 -t $encoding | "$ptogen" - | cmp - clean.h || fail $encoding
done

# All of JSON: a pair of escapes for one character, tabs anywhere, and a line break before a colon.
printf '\t{"inputs"\n: [{"name": "x", "dtype": "f32", "shape": [2]}], "outputs":["y"],\n\t"ops": [
    {"op": "neg", "in": ["x"], "out": "y", "label": "\\ud83d\\ude80 a\\/b"}]}\n\t\n' | "$ptogen" - | grep '🚀 a/b' >/dev/null || fail JSON

# A collective's short name stands for it where the op has its keys.
echo '{inputs: {name: x, dtype: f32, shape: []}, ops: {op: gather, in: x, out: y, rank: 0}, outputs: y}' |
    "$ptogen" - | grep pto_shmem_gather >/dev/null || fail "gather with a rank"

# A tensor's name does not capture the infinity in a dump.
echo '{inputs: {name: ".inf", dtype: f32, shape: []}, ops: {op: min, in: [.inf, ".inf"], out: y}, outputs: y}' |
    "$ptogen" - --dump-after read | "$ptogen" - | grep 'INFINITY' >/dev/null || fail "an infinity in a dump"
