#!/bin/sh
# Our declarations of CUDA and NVML agree with NVIDIA's headers, where those are installed.
set -eu
status=77

# $CC may be a command with options.
compile() {
	[ -f "$2" ] || return 0
	$CC -std=c11 -fsyntax-only -w -I"$TOP_SRCDIR/src" -DTHEIR_HEADER="\"$2\"" \
		"$TOP_SRCDIR/tests/source/$1"
	echo "checked against $2"
	status=0
}

compile cuda_header.h "${CUDA_H:-}"
compile nvml_header.h "${NVML_H:-}"
exit $status
