# The CPUs that are tested under an emulator. Sourced by tools/dev and by tests and benchmarks.
# shellcheck disable=SC2034

target_packages=(clang clang-19 lld lld-19 llvm gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    libc6-dev-riscv64-cross libgcc-12-dev-riscv64-cross wasi-libc libclang-rt-14-dev-wasm32 nodejs)

cross_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# use_target NAME: sets the arrays compiler, link_flags and emulator, and family and backend.
use_target() {
    local bits=${1##*[a-z]} arm=(aarch64-linux-gnu-gcc)
    family=aarch64 backend=neon link_flags=(-static)
    case $1 in
    neon) compiler=("${arm[@]}") emulator=(qemu-aarch64 -cpu cortex-a53) ;;
    dotprod) compiler=("${arm[@]}" -march=armv8.2-a+dotprod) emulator=(qemu-aarch64 -cpu neoverse-n1) ;;
    i8mm) compiler=("${arm[@]}" -march=armv8.2-a+dotprod+i8mm+bf16) emulator=(qemu-aarch64 -cpu "max,sve=off") ;;
    sve256 | sve512)
        backend=sve
        compiler=("${arm[@]}" -march=armv8.6-a+sve -msve-vector-bits=256)
        # The other compiler, and SVE without i8mm and bf16.
        ((bits == 256)) || compiler=(clang-19 --target=aarch64-linux-gnu -march=armv8.2-a+sve -msve-vector-bits=512)
        emulator=(qemu-aarch64 -cpu "max,sve$bits=on")
        ;;
    rvv128 | rvv256 | rvv512)
        family=riscv64 backend=rvv link_flags+=(-fuse-ld=lld-19)
        compiler=(clang-19 --target=riscv64-linux-gnu "-march=rv64gcv_zvl${bits}b" -mrvv-vector-bits=zvl)
        emulator=(qemu-riscv64 -cpu "rv64,v=true,vlen=$bits,vext_spec=v1.0")
        ;;
    wasm)
        family=wasm32 backend=wasm link_flags=("-Wl,-z,stack-size=8388608" -lc-printscan-long-double)
        compiler=(clang --target=wasm32-wasi -msimd128 "-I$cross_folder/../../tests/support/wasi")
        # With fast API calls, node 20 aborts in WASI once the memory has grown.
        emulator=(node --no-warnings --no-turbo-fast-api-calls "$cross_folder/wasi.js")
        ;;
    *)
        echo "There is no target $1. They are neon, dotprod, i8mm, sve256, sve512, rvv128, rvv256, rvv512 and wasm." >&2
        exit 2
        ;;
    esac
}

# executed PROGRAM: runs it under qemu, and prints what executed.awk counts.
executed() {
    local features=+sve,+dotprod,+i8mm,+bf16
    [[ $family != riscv64 ]] || features=+m,+a,+f,+d,+c,+v
    [[ $family != x86_64 ]] || features=+avx2
    llvm-objdump -d --no-show-raw-insn "--mattr=$features" "$1" >"$1.s"
    "${emulator[@]}" -d in_asm,exec,nochain -D "$1.log" "$1" >&2 || return
    awk -f "$cross_folder/executed.awk" "$1.s" "$1.log"
}
