# Sets up and runs the tests, benchmarks and examples that use ONNX models. Sourced by tools/dev.

onnx=$PWD/build/onnx
ptogen_packages=(libfyaml-dev libprotobuf-c-dev protobuf-c-compiler)

# Builds ptogen and sets PTOGEN to it, unless the caller has named one there.
need_ptogen() {
    [[ -z ${PTOGEN:-} ]] || return 0
    need_packages gcc meson ninja-build pkg-config "${ptogen_packages[@]}"
    CFLAGS='' configure tools -Dptogen=enabled -Donnx=enabled -Dmpi=disabled
    ninja -C build/tools tools/ptogen/ptogen >build/compile.log || { cat build/compile.log; exit 1; }
    export PTOGEN=$PWD/build/tools/tools/ptogen/ptogen
}

# onnx_python ARGUMENT...: runs Python with onnx and ONNX Runtime, which it installs first.
onnx_python() {
    local wanted=${onnx%/build/onnx}/tests/onnx/requirements.txt
    if ! cmp -s "$wanted" "$onnx/installed.txt"; then
        need_packages python3-venv >&2
        echo "Installing Python packages into build/onnx/python" >&2
        [[ -x $onnx/python/bin/pip ]] || python3 -m venv "$onnx/python"
        "$onnx/python/bin/pip" install -q --disable-pip-version-check -r "$wanted" >&2
        cp "$wanted" "$onnx/installed.txt"
    fi
    ORT_DISABLE_TELEMETRY=1 "$onnx/python/bin/python" -B "$@"
}

# onnx_python_in FOLDER ARGUMENT...: the same, for arguments that may name the user's files.
onnx_python_in() {
    (cd "$1" && onnx_python "${@:2}")
}

onnx_bench() {
    need_ptogen >&2
    # shellcheck disable=SC2154
    onnx_python_in "$caller" "$PWD/bench/models.py" --work "$onnx/bench" "$@"
}

# with_minilm SCRIPT ARGUMENT...: runs a script that builds examples/embeddings, by default for this CPU.
with_minilm() {
    need_ptogen >&2
    CFLAGS=${CFLAGS-$(native_flag)} PYTHONPATH=$PWD/examples/embeddings onnx_python "$@"
}

cortex_m4_demo() {
    need_ptogen >&2
    need_packages gcc-arm-none-eabi qemu-system-arm >&2
    mkdir -p "$onnx/cortex-m4"
    onnx_python examples/int8_network/make_model.py "$onnx/cortex-m4"
    examples/int8_network/run.sh "$PTOGEN" "$onnx/cortex-m4"
}

# All of ONNX's own tests, of which onnx_test takes a share.
onnx_test_all() {
    need_ptogen >&2
    onnx_python_in "$caller" "$PWD/tests/onnx/operators.py" "$PTOGEN" --sanitize --expanded "$@"
}

onnx_test() {
    need_ptogen >&2
    onnx_python tests/onnx/files.py "$PTOGEN" -q
    onnx_python tests/onnx/shapes.py "$PTOGEN" --sanitize
    need_packages clang >&2
    onnx_python tests/onnx/weights.py "$PTOGEN" -q
    onnx_python tests/onnx/products.py "$PTOGEN" --sanitize
    with_minilm tests/onnx/minilm.py -q
    onnx_python tests/onnx/operators.py "$PTOGEN" --sanitize --expanded --sample 240
    onnx_python tests/onnx/formulas.py "$PTOGEN" --sanitize
    onnx_python tests/onnx/convolutions.py "$PTOGEN" --sanitize
    onnx_python tests/onnx/quantised.py "$PTOGEN" --sanitize
    cortex_m4_demo
    onnx_bench minilm-int8 --sizes 2x19 --builds native --threads 1 --seconds 0.1 # only to agree
    onnx_python tests/onnx/chains.py "$PTOGEN" --sanitize
}
