#!/usr/bin/env bash
# usage: command_line.sh PTOGEN
# The options and exit statuses, and that the docs are complete.
ptogen=$(realpath "$1")
. "$(dirname "$0")/../toolchain/common.sh"

example=$root/examples/graphs/bias_softmax.yaml

[[ $("$ptogen" --version) == "ptogen "[0-9]* && $("$ptogen" --help) == usage:* ]] || fail "--version or --help"
[[ -z $("$ptogen" --check "$example") ]] || fail "--check prints"
cp "$example" own.yaml
for misuse in "" "--dot --report own.yaml" "--dump-after emit own.yaml" "own.yaml -o own.yaml" "--stack 1 own.yaml" "--stack 64X own.yaml"; do
    status=0
    # shellcheck disable=SC2086
    "$ptogen" $misuse 2>/dev/null || status=$?
    ((status == 2)) || fail "'$misuse' gives the status $status"
done

# The docs have every op and key, and their graph is the example.
while read -r word; do
    grep -qw "$word" "$root/docs/graphs.md" || fail "the docs lack $word"
done < <("$ptogen" --schema | grep '"if"' | grep -o '"const": "[a-z_0-9]*"\|"enum": [^]]*' | cut -d: -f2 | tr -d '[",' | xargs -n 1 | sort -u)
# shellcheck disable=SC2016
sed -n '/^```yaml/,/^```$/{/^```/!p;/^```$/q}' "$root/docs/graphs.md" | diff - "$example"
