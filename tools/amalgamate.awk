# Puts each quoted #include's text in its place.
#
# Conditions stay, so the result serves every target. A guarded header is left out if it was
# already written under conditions that must hold here too. `#include PTO_BODY_` becomes the body
# that was last named, and `#include PTO_..._KERNELS_` the header of each back end, under its condition.

function resolve(from, path,    parts, count, k, kept, depth, result) {
    sub(/[^\/]*$/, "", from)
    count = split(from path, parts, "/")
    for (k = 1; k <= count; k++)
        if (parts[k] == "..")
            depth--
        else
            kept[++depth] = parts[k]
    result = kept[1]
    for (k = 2; k <= depth; k++)
        result = result "/" kept[k]
    return result
}

function quoted(line) {
    match(line, /"[^"]*"/)
    return substr(line, RSTART + 1, RLENGTH - 2)
}

# `branches` names the #if branches that are open, as "3.7.", apart from include guards.
function written_already(file,    places, count, k) {
    count = split(written[file], places, " ")
    for (k = 1; k <= count; k++)
        if (index("." branches, places[k]) == 1)
            return 1
    return 0
}

function write_branch(directive, file,    outer) {
    print directive
    outer = branches
    branches = branches (++branch_count) "."
    write(file)
    branches = outer
}

# kernel/backend.h names each header twice: for SIMT, and then for a CPU.
function write_kernels(macro,    paths) {
    split(kernels[macro], paths, " ")
    write_branch("#if PTO_SIMT_", paths[1])
    write_branch("#else", paths[2])
    print "#endif"
}

function write(file,    line, lines, count, k, guarded, open, status, words) {
    if (written_already(file))
        return
    while ((status = (getline line < file)) > 0)
        lines[++count] = line
    close(file)
    if (status < 0) {
        print "amalgamate: cannot read " file > "/dev/stderr"
        exit 1
    }
    for (k = 1; k <= count; k++) {
        line = lines[k]
        if (line ~ /^#ifndef PTO_[A-Z0-9_]*_H_$/ && !guarded) {
            guarded = 1
            written[file] = written[file] " ." branches
        } else if (line ~ /^#if/) {
            open++
            branches = branches (++branch_count) "."
        } else if (line ~ /^#el(se|if)/) {
            sub(/[0-9]+\.$/, (++branch_count) ".", branches)
        } else if (line ~ /^#endif/ && open > 0) {
            open--
            sub(/[0-9]+\.$/, "", branches)
        }

        if (line ~ /^#define PTO_BODY_ /)
            body = resolve("core/instantiate/", quoted(line))
        else if (line ~ /^#include PTO_BODY_/)
            write(body)
        else if (line ~ /^#define PTO_[A-Z]*_KERNELS_ / && split(line, words, " "))
            kernels[words[2]] = kernels[words[2]] " " resolve(file, quoted(line))
        else if (line ~ /^#include PTO_[A-Z]*_KERNELS_/ && split(line, words, " "))
            write_kernels(words[2])
        else if (line ~ /^#include "/)
            write(resolve(file, quoted(line)))
        else
            print line
    }
}

BEGIN {
    for (argument = 1; argument < ARGC; argument++)
        write(ARGV[argument])
}
