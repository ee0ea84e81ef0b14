# Reads each op's comment from the headers, and then prints them in the order of the op table.
#
# A comment is a call and a summary, a formula indented by four more spaces, and the rules. An op
# that only one of the two has is an error.

# A line of a comment without its star. clang-format does not keep the indent when it wraps one.
function prose(line) {
    sub(/^ \* +/, "", line)
    return line
}

function complain(message) {
    print "reference: " message > "/dev/stderr"
    failed = 1
}

function escaped(text,    pieces, count, k, result) {
    count = split(text, pieces, "`")
    for (k = 1; k <= count; k++) {
        if (k % 2)
            gsub(/[*_<|]/, "\\\\&", pieces[k])
        result = result (k > 1 ? "`" : "") pieces[k]
    }
    return result
}

FILENAME ~ /^include/ && /^\/\*\* pto_[a-z0-9_]+\(/ {
    op = substr($2, 5, index($2, "(") - 5)
    header[op] = substr(FILENAME, length("include/") + 1)
    call[op] = substr($0, 5, index($0, "): ") - 4)
    summary[op] = substr($0, index($0, "): ") + 3)
    in_summary = 1
    next
}
op != "" {
    if ($0 == " */")
        op = ""
    else if ($0 == " *")
        in_summary = 0
    else if (in_summary)
        summary[op] = summary[op] " " prose($0)
    else if (/^ \*      /)
        formula[op] = formula[op] substr($0, 9) "\n"
    else
        rules[op] = rules[op] " " prose($0)
    next
}
FILENAME ~ /^include/ && /^#define pto_[a-z0-9_]+\(/ && $2 !~ /(_with|_grid|pto_wait_loads)\(/ {
    name = substr($2, 5, index($2, "(") - 5)
    if (!(name in call))
        complain("pto_" name " has no comment that starts with its call")
}

FILENAME ~ /op_table/ && /^\/\*\* / {
    title = substr($0, 5, length($0) - 7)
    contents = contents (contents ? " |\n" : "") "| " title " |"
    entries = entries "\n## " title "\n"
}
FILENAME ~ /op_table/ && /^    X\(/ {
    name = substr($1, 3, length($1) - 3)
    if (!(name in call))
        complain("the op table has " name ", but no header does")
    listed[name] = 1
    contents = contents " [" escaped(name) "](#pto_" name ")"
    entries = entries "\n### pto_" name "\n\n`" call[name] "` in `<" header[name] ">`: " escaped(summary[name]) "\n\n"
    if (formula[name])
        entries = entries "```text\n" formula[name] "```\n\n"
    entries = entries escaped(substr(rules[name], 2)) "\n"
}

END {
    for (name in call)
        if (!(name in listed))
            complain("pto_" name " is not in tools/op_table.h")
    if (failed)
        exit 1
    print "# Op reference\n"
    print "<!-- Made by tools/reference. Edit the comments in the headers instead. -->\n"
    print "[Ops](ops.md) has the rules that all of these share.\n"
    print "| Family | Ops |\n|---|---|\n" contents " |"
    printf "%s", entries
}
