# Sets up, tests and times the language model of examples/llm. Sourced by tools/dev.

llm=$PWD/build/llm

# llm_python NAME PIP_ARGUMENT...: installs those into build/llm/python, unless it already has.
llm_python() {
    local stamp=$llm/python/$1.installed
    [[ $stamp -nt examples/llm/requirements.txt && $(<"$stamp") == "${*:2}" ]] && return
    need_packages python3-venv
    echo "Installing Python packages into build/llm/python" >&2
    [[ -x $llm/python/bin/pip ]] || python3 -m venv "$llm/python"
    "$llm/python/bin/pip" install -q --disable-pip-version-check "${@:2}"
    echo "${*:2}" >"$stamp"
}

# best_target COMPILER: the target that dispatch chooses on this machine.
best_target() {
    local objects
    objects=$(PTO_TARGETS=all tools/dispatch build/llm/which examples/dispatch/which.c -- "$1" -Iinclude) || exit
    # shellcheck disable=SC2086
    "$1" $objects -o build/llm/which/which && build/llm/which/which
}

# llm_library COMPILER: builds the model's C if it is out of date, and sets LLM_LIBRARY to it. Each
# target takes long to compile, so it has only this CPU's unless PTO_TARGETS asks for others.
llm_library() {
    local objects targets=${PTO_TARGETS:-}
    [[ $targets ]] || targets=$(best_target "$1")
    export LLM_LIBRARY=$llm/${1##*/}.so
    [[ -f $LLM_LIBRARY.targets && $(<"$LLM_LIBRARY.targets") == "$targets" && -f $LLM_LIBRARY &&
        -z $(find include examples/llm -type f ! -name '*.py' -newer "$LLM_LIBRARY") ]] && return
    [[ $1 != *clang* ]] || need_packages libomp-dev
    echo "Compiling the model with $1, for the baseline and $targets" >&2
    objects=$(PTO_TARGETS=$targets tools/dispatch "build/llm/${1##*/}-objects" examples/llm/*.c -- \
        "$1" -std=c11 -O2 -fopenmp -fPIC -Wall -Wextra -Iinclude)
    # shellcheck disable=SC2086
    "$1" -fopenmp -shared $objects -lm -o "$LLM_LIBRARY"
    echo "$targets" >"$LLM_LIBRARY.targets"
}

llm_setup() {
    mkdir -p "$llm"
    llm_python model -r examples/llm/requirements.txt >&2
    [[ ${1:-} == @(-h|--help|) ]] || llm_library "${CC:-cc}" >&2
    export PYTHONPATH=$PWD/examples/llm PYTHONDONTWRITEBYTECODE=1
}

llm_chat() {
    local chat=$PWD/examples/llm/chat.py
    llm_setup "$@"
    # shellcheck disable=SC2154
    cd "$caller" && exec "$llm/python/bin/python" "$chat" "$@"
}

llm_test() {
    llm_setup test
    "$llm/python/bin/python" tests/llm/test_llm.py
}

# llama.cpp for this CPU, from the source that PyPI's llama-cpp-python carries with its bindings.
build_llama_cpp() {
    local version=0.3.38 source=$llm/llama.cpp option options=()
    llm_python peer gguf diskcache typing_extensions
    export PYTHONPATH+=:$source LLAMA_CPP_LIB_PATH=$source/build/bin
    [[ -f $source/build/bin/libllama.so ]] && return
    need_packages cmake ninja-build g++
    echo "Building llama.cpp, which takes some minutes"
    "$llm/python/bin/pip" download -q --disable-pip-version-check --no-deps -d "$llm" \
        --no-binary llama-cpp-python "llama-cpp-python==$version"
    mkdir -p "$source"
    tar -xf "$llm/llama_cpp_python-$version.tar.gz" -C "$source" --strip-components=1
    for option in COMMON TESTS TOOLS EXAMPLES SERVER APP; do options+=("-DLLAMA_BUILD_$option=OFF"); done
    { CC=gcc CXX=g++ cmake -S "$source/vendor/llama.cpp" -B "$source/build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DGGML_NATIVE=ON -DBUILD_SHARED_LIBS=ON "${options[@]}" && ninja -C "$source/build" llama; } \
        >"$llm/llama.log" 2>&1 || die "llama.cpp did not build; see build/llm/llama.log"
}

# With no CC, both gcc and clang are timed.
llm_bench() {
    local compiler libraries=()
    llm_setup
    [[ ${CC:-} ]] || need_packages gcc clang
    for compiler in ${CC:-gcc clang}; do
        llm_library "$compiler"
        libraries+=(--library "$LLM_LIBRARY")
    done
    build_llama_cpp
    local script=$PWD/bench/llm.py
    (cd "$caller" && "$llm/python/bin/python" "$script" "${libraries[@]}" --work "$llm" "$@")
}
