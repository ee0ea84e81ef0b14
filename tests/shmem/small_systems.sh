#!/usr/bin/env bash
# Worlds work in strict C on 32 bits, with each width of off_t and time_t, and on musl.
. "$(dirname "$0")/../toolchain/common.sh"
need i686-linux-gnu-gcc musl-gcc

emulator=()
[[ $(uname -m) == x86_64 ]] || emulator=(qemu-i386)
build=(-std=c11 "${strict[@]}" -static -o program "$root/tests/shmem/small_system.c")

# -pthread makes glibc declare some of POSIX, so the last build goes without it.
for flags in -pthread "-pthread -D_FILE_OFFSET_BITS=64" "-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64"; do
    # shellcheck disable=SC2086
    i686-linux-gnu-gcc -msse2 $flags "${build[@]}"
    "${emulator[@]}" ./program || fail "on 32 bits with $flags"
done
musl-gcc "${build[@]}"
./program || fail "on musl"
