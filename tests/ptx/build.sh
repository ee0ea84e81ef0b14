# Builds programs that run under the interpreter, in the current folder. Set `root` and source this.
# shellcheck disable=SC2154

build_interpreter() {
    printf '#include "%s"\n' "$root"/tests/ptx/*.cc >interpreter.cc
    c++ -std=c++17 -O2 -frounding-math -ffp-contract=off -Wall -Wextra -Wconversion -Wshadow \
        -pedantic -Werror -c interpreter.cc
}

# compile_cuda SOURCE NAME [ARCHITECTURE [FLAG...]]: makes NAME.o, with the PTX in it as text, and
# NAME.log, with what ptxas says. A spill is an error.
compile_cuda() {
    local arch=${3:-90}
    nvcc -std=c++17 -O1 -Werror all-warnings -Xptxas -warn-spills,-v -Xcompiler -Wall,-Wextra,-Werror \
        "-I$root/include" --no-compress -gencode "arch=compute_$arch,code=[sm_$arch,compute_$arch]" \
        "${@:4}" -x cu -c "$1" -o "$2.o" 2>"$2.log" || { grep -v '^ptxas info' "$2.log" >&2; return 1; }
}

# resources NAME: a line for each kernel, with its name, its registers and its bytes of stack.
resources() {
    awk '/Compiling entry/ { name = $7; gsub(/\047/, "", name); stack = "" }
         /stack frame/ && stack == "" { stack = $1 }
         /Used/ { print name, $5, stack }' "$1.log" | c++filt --no-params
}

# interpret NAME [OBJECT...]: links NAME.o with the interpreter, and runs it.
interpret() {
    c++ interpreter.o "$1.o" "${@:2}" -o "$1"
    "./$1"
}
