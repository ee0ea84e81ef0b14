#!/usr/bin/env bash
# The bare-metal example runs on a Cortex-M, and every op links with no library but libgcc.
. "$(dirname "$0")/common.sh"
need arm-none-eabi-gcc riscv64-unknown-elf-gcc qemu-system-arm

example=$root/examples/bare_metal
bare=(-std=c11 -ffreestanding -nostdlib "${strict[@]}")
cortex_m4=(arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb "${bare[@]}")

# build KERNEL FLAG...
build() {
    "${cortex_m4[@]}" "${@:2}" -T "$example/mps2.ld" "$1" "$example/start.c" -lgcc -o image
}
flash() {
    arm-none-eabi-size image | awk 'NR == 2 { print $1 + $2 }'
}
run() {
    timeout 60 qemu-system-arm -M mps2-an386 -display none -semihosting -kernel image 2>&1
}

for flags in -O2 "-Os -DPTO_NO_CHECKS" -Os; do
    # shellcheck disable=SC2086
    build "$example/kernel.c" $flags
    output=$(run) || fail "the example with $flags: $output"
    echo "Cortex-M4 $flags: $(flash) bytes of flash, $output"
done

used=$(flash)
sed 's|<pto/ttrans.h>|<pto/pto.h>|' "$example/kernel.c" >all_headers.c
build all_headers.c -Os
(($(flash) == used)) || fail "unused ops cost $(($(flash) - used)) bytes of flash"

sed 's|&out, &other, j, i|\&out, \&other, j + 1, i|' "$example/kernel.c" >overhang.c
build overhang.c -Os
output=$(run) && fail "a store past the edge was let through"
[[ $output == fault* ]] || fail "a failed check gave '$output'"

for compiler in "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb" \
    "arm-none-eabi-gcc -mcpu=cortex-m7 -mthumb -mfloat-abi=hard" \
    "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32" "riscv64-unknown-elf-gcc"; do
    for level in -Os -O2; do
        $compiler "${bare[@]}" $level -e main "$example/kernel.c" \
            "$root/tests/toolchain/every_op.c" -lgcc -o image || fail "$compiler $level"
    done
    is_thorough || [[ $compiler == *@(cortex-m0|rv32)* ]] || continue
    $compiler "${bare[@]}" -O2 -e every_family "$root/tests/toolchain/every_family.c" -lgcc -o image ||
        fail "$compiler, the compute ops"
done
