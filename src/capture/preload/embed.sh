#!/bin/sh
# Prints a C file that holds the preloaded library, so that the program stays one file.
set -eu
bytes=$(od -An -v -tu1 "$1")
printf '#include "run/recorder/library.h"\n\nconst unsigned char preload_library[] = {\n'
printf '%s\n' "$bytes" | sed 's/[0-9][0-9]*/&,/g'
printf '};\nconst uint64_t preload_library_size = sizeof(preload_library);\n'
