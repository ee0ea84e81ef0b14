#!/usr/bin/env bash
# The reference matches the headers. Every C block in the docs compiles on its own, and one with a main() runs and succeeds.
. "$(dirname "$0")/common.sh"

"$root/tools/reference" | diff - "$root/docs/reference.md" ||
    fail "docs/reference.md is out of date; run tools/reference > docs/reference.md"

awk '/^```c$/ { n = split(FILENAME, path, "/"); out = path[n] "-" FNR ".c"; next }
     /^```/ { out = "" }
     out { print > out }' "$root/README.md" "$root"/docs/*.md

level=-O1
! is_thorough || level=-O2
for block in *.c; do
    ! grep -q '^#include "net.h"' "$block" || continue # tests/onnx/files.py builds it
    if grep -q '^#define PTO_TUNED' "$block"; then
        "$CC" -std=c11 "${strict[@]}" "-DPTO_TUNING=\"$PWD/$block\"" -c "$root/tests/toolchain/every_op.c"
        continue
    fi
    "$CC" -std=c11 "${strict[@]}" $level -c "$block" -o block.o
    if grep -q '^int main' "$block"; then
        "$CC" block.o -pthread -o block
        ./block || fail "$block"
    fi
done
