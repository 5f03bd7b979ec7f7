#!/bin/sh
# Prints a C file that holds the text of NAME.ptx as ptx_NAME, so the program needs no data file.
set -eu
symbol=ptx_$(basename "$1" .ptx | tr - _)
bytes=$(od -An -v -tu1 "$1")
printf 'extern const char %s[];\nconst char %s[] = {\n' "$symbol" "$symbol"
printf '%s\n' "$bytes" | sed 's/[0-9][0-9]*/&,/g'
printf '0};\n'
