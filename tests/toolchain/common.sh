# Sourced by each toolchain test, which meson starts with no arguments and its compiler in CC.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034
caller=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# shellcheck disable=SC2034
strict=(-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror "-I$root/include")

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Whether to run what CI has no time for, as `tools/dev test --all` does.
is_thorough() {
    [[ ${PTO_TEST_ALL:-} ]]
}

# Ends the test as skipped unless every program is installed.
need() {
    for program; do
        command -v "$program" >/dev/null || { echo "skipped: no $program"; exit 77; }
    done
}

quietly() {
    "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log"; fail "$*"; }
}

# Makes $scratch/pto, a repository of the working tree with any uncommitted changes.
make_repository() {
    mkdir "$scratch/pto"
    tar -C "$root" -c --exclude=./build --exclude=./.git . | tar -C "$scratch/pto" -x
    git -C "$scratch/pto" init -q -b main
    git -C "$scratch/pto" add -A
    git -C "$scratch/pto" -c user.name=test -c user.email=test@localhost commit -qm test
}

# Writes a kernels.c and a main.c that compile at once, and print the target that dispatch chose.
write_quick_kernels() {
    sed '/^#if PTO_BASELINE/,$d' "$root/examples/dispatch/which.c" >kernels.c
    printf '%s\n' '#include <stdio.h>' 'const char *target_name(void);' 'int main(void) { puts(target_name()); }' >main.c
}
