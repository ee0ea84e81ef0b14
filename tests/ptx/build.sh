# Builds programs that run under the interpreter, in the current folder. Set `root` and source this.
# shellcheck disable=SC2154

# The object has both PTX as text, for the interpreter, and machine code, for a GPU.
nvcc_compile=(nvcc -std=c++17 -O2 -Werror all-warnings -Xptxas "-warn-spills,-v"
    -Xcompiler "-Wall,-Wextra,-Werror" "-I$root/include" --no-compress)

build_interpreter() {
    printf '#include "%s"\n' "$root"/tests/ptx/*.cc >interpreter.cc
    c++ -std=c++17 -O2 -frounding-math -ffp-contract=off -Wall -Wextra -Wconversion -Wshadow \
        -pedantic -Werror -c interpreter.cc
}

# compile_cuda SOURCE NAME [ARCHITECTURE [FLAG...]]: makes NAME.o, and NAME.log with what ptxas says.
compile_cuda() {
    local arch=${3:-90}
    "${nvcc_compile[@]}" -gencode "arch=compute_$arch,code=[sm_$arch,compute_$arch]" "${@:4}" \
        -x cu -c "$1" -o "$2.o" 2>"$2.log" || { grep -v '^ptxas info' "$2.log" >&2; return 1; }
}

# interpret NAME [OBJECT...]: links NAME.o with the interpreter, and runs it.
interpret() {
    c++ interpreter.o "$1.o" "${@:2}" -o "$1"
    "./$1"
}
