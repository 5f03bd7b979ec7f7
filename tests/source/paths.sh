#!/bin/sh
# The compiler has kept the path that each datapath kernel is there to test. ptxas alone tells a
# part of that, and nvdisasm the rest.
set -eu
[ -x "${PTXAS:-}" ] || exit 77
"$PTXAS" --help | grep -q "'sm_90'" || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
nvdisasm=$(PATH=$PATH:${PTXAS%/*} command -v nvdisasm) || echo 'no nvdisasm: opcodes are not checked'

fail() {
	echo "$*"
	exit 1
}

assemble() {
	file=$TOP_BUILDDIR/ptx/datapath/$1.ptx
	[ -f "$file" ] || file=$TOP_SRCDIR/ptx/datapath/$1.ptx
	"$PTXAS" -v -arch="$2" -o "$work/$1.cubin" "$file" 2>"$work/$1.log" ||
		fail "$(cat "$work/$1.log")"
}

while read -r module architecture opcodes; do
	assemble "$module" "$architecture"
	[ "$nvdisasm" ] || continue
	"$nvdisasm" -c "$work/$module.cubin" >"$work/code"
	for opcode in $opcodes; do
		grep -qE " ${opcode}[ .;]" "$work/code" || fail "$module has no $opcode"
	done
done <<'END'
async_copy sm_90 LDGSTS.E LDGSTS.E.64 LDGSTS.E.128 LDGSTS.E.BYPASS.128 LDGDEPBAR DEPBAR
matrix_load sm_90 LDSM.16.M88.2 LDSM.16.M88.4 LDSM.16.MT88.2 LDSM.16.MT88.4
matrix_store sm_90 STSM.16.M88.2 STSM.16.M88.4 STSM.16.MT88.2 STSM.16.MT88.4
texture_unit sm_90 TLD TEX
constant_cache sm_90 LDC.64.R[0-9]*,.c.0x3.*
local_memory sm_90 LDL LDL.64 LDL.128 STL STL.64 STL.128 LD ST
shared_atomics sm_90 ATOMS.ADD ATOMS.CAS ATOMS.EXCH.64 ATOMS.CAST ATOMG.E.ADD.F32 CCTL ERRBAR
END

grep -q ' [1-9][0-9]* bytes stack frame' "$work/local_memory.log" ||
	fail 'local_memory keeps its frame in registers'

# Beside its code, a cubin of one kernel has only a few KiB.
assemble instruction_cache sm_90
bytes=$(wc -c <"$work/instruction_cache.cubin")
[ "$bytes" -gt $((144 * 1024)) ] || fail "instruction_cache has only $bytes bytes"
