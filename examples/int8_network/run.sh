#!/usr/bin/env bash
# usage: run.sh PTOGEN FOLDER
# Compiles the model that make_model.py wrote there for a Cortex-M4, and runs it under qemu.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
ptogen=("$1" "$2/digits.onnx" --set N=1)

"${ptogen[@]}" -o "$2/digits.h"
report=$("${ptogen[@]}" --report)
reported() {
    awk -F ': ' -v key="  $1" '$1 == key { value = $2 } END { print value }' <<<"$report"
}

# 64 more bytes let the function align its workspace. M4_FLAGS is split into words on purpose.
# shellcheck disable=SC2086
arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os ${M4_FLAGS:-} \
    -std=c11 -Wall -Wextra -Werror -ffreestanding -nostdlib -I"$here/../../include" -I"$2" \
    -DWORKSPACE_BYTES=$(($(reported "workspace bytes") + 64)) \
    -T "$here/../bare_metal/mps2.ld" "$here/main.c" "$here/../bare_metal/start.c" -lgcc -o "$2/image"
timeout 60 qemu-system-arm -M mps2-an386 -display none -semihosting -kernel "$2/image" 2>&1

read -r code data zeroed _ < <(arm-none-eabi-size "$2/image" | tail -n 1)
echo "$((data + zeroed)) bytes of other RAM, of which the workspace is $(reported "workspace bytes")"
echo "$((code + data)) bytes of flash, of which the weights are $(reported "weight bytes") and the samples 2960"
