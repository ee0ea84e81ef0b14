#!/usr/bin/env bash
# Each mistake in static_checks.txt draws exactly one error, with its message, in C and in C++.
. "$(dirname "$0")/common.sh"

cat >names.h <<'EOF'
#include <pto/pto.h>
#include <pto/shmem.h>
static pto_world *world;
static PTO_TILE(f32, 4, 8) fixed;
static PTO_TILE(f32, 1, 8) line;
static PTO_TILE(f32, 4, 9) wide;
static PTO_TILE(f32, 8, 4) tall;
static PTO_TILE(f32, 4, 1) column;
static PTO_TILE(u8, 4, 1) mask;
static PTO_TILE(e4m3, 4, 8) fp8;
static PTO_TILE(i4x2, 4, 4) int4;
static PTO_TILE_DYN(e4m3, 8, 8) any_fp8;
static PTO_TILE_DYN(u8, 8, 8) any_bytes;
static int perm[2];
static PTO_TILE(i32, 4, 8) ints;
static PTO_TILE(f16, 4, 8) halves;
static PTO_TILE(bf16, 4, 8) brains;
static PTO_TILE(i8, 4, 8) weights;
static PTO_TILE_DYN(f32, 4, 8) dynamic;
static PTO_TILE_EX(f32, 4, 8, PTO_LEFT) left;
static PTO_TILE_EX(f32, 4, 8, PTO_COL_MAJOR) columns;
static PTO_TILE_EX(f32, 4, 8, PTO_BOXED) boxed;
static PTO_FRAGMENT(f32, 4, 8, 32) fragment;
static PTO_VIEW(f32, 4, 8) view;
static PTO_CONST_VIEW(f32, 4, 8) reader;
static const PTO_TILE(f32, 4, 8) frozen = {0};
static const PTO_VIEW(f32, 4, 8) pinned = {0};
static PTO_PIPE(f32, 4, 8, 2) ring;
static PTO_TILE_DYN(u32, 4, 256) words;
static const uint32_t key[2] = {0}, counter[4] = {0};
static pto_layout layout;
static const float *in;
static float *out;
static void *untyped;
EOF

# The names are precompiled, as parsing every op for each case would take minutes.
compile() {
    printf 'void kernel(void) { %s }\n' "$2" >case.c
    $CC -x "${1%%[0-9]*}" "-std=$1" "-I$root/include" -include names.h -fsyntax-only case.c 2>&1
}

count=0
for standard in c11 c++17; do
    $CC -x "${standard%%[0-9]*}-header" "-std=$standard" "-I$root/include" names.h -o names.h.gch
    compile $standard 'pto_tadd(&fixed, &frozen, &reader);' || fail "a right call does not compile"
    while read -r statement && read -r message; do
        output=$(compile $standard "$statement") && fail "$statement compiles as $standard"
        errors=$(grep -E '(^|: )error' <<<"$output")
        [[ $errors == *"$message"* && $errors != *$'\n'* ]] ||
            fail "$statement as $standard should say only '$message', but says: $errors"
        count=$((count + 1))
    done < <(grep -Ev '^(#|$)' "$root/tests/toolchain/static_checks.txt")
done
for call in 'pto_shmem_barrier(world)' 'pto_shmem_allreduce(world, PTO_ADD, out, in, 1)'; do
    printf '#include <pto/shmem.h>\nvoid f(pto_world *world, float *out, const float *in) { %s; }' "$call" >case.c
    ! $CC -Werror "-I$root/include" -c case.c 2>errors || fail "the status of $call can be ignored"
    grep -q unused-result errors || fail "$(<errors)"
done
echo "$count passed, 0 failed"
