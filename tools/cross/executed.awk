# Counts the instructions that a program executed. The first input is its disassembly, and the
# second the log of `qemu -d in_asm,exec,nochain`.
#
# A case lasts from a function named case_NAME until main runs again. For each instruction that a
# case ran, this prints: NAME COUNT MNEMONIC OPERANDS

function address(text) {
    sub(/^(0x)?0*/, "", text)
    sub(/:$/, "", text)
    return text
}

NR == FNR {
    if ($1 ~ /^[0-9a-f]+:$/) {
        at = address($1)
        $1 = ""
        instruction[at] = $0
    }
    next
}

/^IN:/ { block = "" }

/^0x[0-9a-f]+:/ {
    if (block == "")
        body[block = address($1)] = ""
    body[block] = body[block] " " address($1)
}

/^Trace/ {
    if ($NF ~ /^case_/)
        name = substr($NF, 6)
    else if ($NF == "main")
        name = ""
    if (name != "")
        runs[name, $4]++
}

END {
    for (key in runs) {
        split(key, parts, SUBSEP)
        split(parts[2], state, "/")
        for (n = split(body[address(state[2])], addresses, " "); n > 0; n--)
            print parts[1], runs[key] instruction[addresses[n]]
    }
}
