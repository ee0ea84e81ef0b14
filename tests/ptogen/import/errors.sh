#!/usr/bin/env bash
# usage: errors.sh PTOGEN
# A bad graph gives its message, fails, and leaves the output as it was.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../../toolchain/common.sh"

# refused MESSAGE: of bad.yaml
refused() {
    local status=0
    echo old >out.h
    timeout 60 "$ptogen" bad.yaml -o out.h --split-cube-vector 2>said || status=$?
    if [[ $status != 1 || $(<out.h) != old ]] || ! grep -qF -- "$1" said; then
        fail "status $status, and no \"$1\" in: $(<said)"
    fi
}

with_ops() {
    cat >bad.yaml <<EOF
inputs: [{name: x, dtype: f32, shape: [M, 4]}, {name: bias, dtype: f32, shape: [4], inout: true},
         {name: ids, dtype: i8, shape: [4]}, {name: inbox, dtype: f32, shape: [4], symmetric: true}]
functions: [{name: again, ops: [{op: call, function: again, out: y}], outputs: [y]}]
outputs: [y]
ops: [$1]
EOF
}

while read -r row; do
    with_ops "${row#* <- }"
    refused "${row% <- *}"
    [[ $(grep -c ': error: ' said) == 1 ]] || fail "one mistake gives more errors: $(<said)"
done < <(grep -v '^#' "$root/tests/ptogen/import/errors.txt")

with_ops '{op: abs, in: é, out: z}, {op: nge, in: x, out: y}'
refused "there is no tensor"
diff - said <<'EOF'
bad.yaml:5:38: error: there is no op 'nge'; did you mean 'neg'?
    5 | ops: [{op: abs, in: é, out: z}, {op: nge, in: x, out: y}]
      |                                      ^
bad.yaml:5:21: error: there is no tensor 'é'
    5 | ops: [{op: abs, in: é, out: z}, {op: nge, in: x, out: y}]
      |                     ^
EOF

repeated() {
    seq "$2" | sed "s/.*/$1/" | tr -d '\n'
}

: >bad.yaml
refused "the file is empty"
echo "version: 2" >bad.yaml
refused "this ptogen reads up to 1"
printf 'name: caf\xe9\n' >bad.yaml
refused "save the file as UTF-8"
echo 'name: größe' >bad.yaml
refused "must be ASCII"
printf 'name:\xc2\xa0a\nops: []\n' >bad.yaml
refused "no-break space"
printf '{"notes": "\\ud83d"}' >bad.yaml
refused "invalid UTF8 escape"
printf 'name: a\n' | iconv -t UTF-16LE >bad.yaml
refused "save the file as UTF-8"
repeated [ 1000 >bad.yaml
refused "more than 64 deep"
head -c 11M /dev/zero | tr '\0' , >bad.yaml
refused "more than 10000000 nodes"
repeated [ 100000 >bad.yaml
refused "more than 64 deep"
with_ops "{op: view, in: bias, out: y, shape: [$(repeated '(' 1000)1$(repeated ')' 1000)]}"
refused "nested more than 64 deep"
truncate -s 65M bad.yaml
refused "larger than the limit of 64 MiB"
{
    echo "a0: &a0 [1]"
    for k in $(seq 40); do echo "a$k: &a$k [*a$((k - 1)), *a$((k - 1))]"; done
} >bad.yaml
refused "with its aliases expanded"
{
    echo "ops: [{op: call, function: f30}]"
    echo "functions: [{name: f0},"
    for k in $(seq 30); do echo "  {name: f$k, ops: [&c$k {op: call, function: f$((k - 1))}, *c$k]},"; done
    echo "  ]"
} >bad.yaml
refused "more than 200000 ops"
