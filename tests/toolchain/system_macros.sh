#!/usr/bin/env bash
# The tile headers compile after the macros of system headers, such as <windows.h>.
. "$(dirname "$0")/common.sh"

macros=$root/tests/toolchain/system_macros.h

# A compiler sees one target's branches and only the macros that are used, so search the text too.
objects=$(sed -En 's/^#define (\w+)( .*)?$/\1/p' "$macros" | paste -sd '|')
functions=$(sed -En 's/^#define (\w+)\(.*/\1/p' "$macros" | paste -sd '|')
# shellcheck disable=SC2016
find "$root/include/pto" -type f ! -path '*/pto/shmem*' ! -path '*/pto/moe*' -print0 |
    NAMES="\\b(?:$objects)\\b|\\b(?:$functions)\\s*\\(" xargs -0 perl -0777 -ne '
        s{/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^#\s*include.*?$}{"\n" x ($& =~ tr/\n//)}gsme;
        my $line = 0;
        for (split /\n/) { $line++; print "$ARGV:$line: $&\n" if /$ENV{NAMES}/ }' >clashes
[[ ! -s clashes ]] || fail "system headers define these names as macros; rename them:"$'\n'"$(<clashes)"

for source in every_op every_family; do
    "$CC" -std=c11 "${strict[@]}" -march=native -include "$macros" -fsyntax-only "$root/tests/toolchain/$source.c"
done
