#!/bin/sh
# The tests have teeth: each line below breaks the PTX in one way, and the kernel tests must notice.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tests='kernel/streaming_test kernel/launch_test'

# The mutant's kernels come first on the link line, so the library's own are never taken.
# $CC and $TEST_LINK are lists of words.
# shellcheck disable=SC2086
kernel_tests_pass() {
	for module in core memtest; do
		"$M4" -P -E -I ptx "ptx/$module.m4" >"$module.ptx" || exit 1
		sh ptx/embed.sh "$module.ptx" >"$module.c" || exit 1
		$CC -c "$module.c" || exit 1
	done
	for test in $tests; do
		(cd "$TOP_BUILDDIR" &&
			$CC -o "$work/mutant" "tests/$test.o" "$work/core.o" "$work/memtest.o" $TEST_LINK) || exit 1
		CK_VERBOSITY=minimal ./mutant >log 2>&1 || return 1
	done
}

fresh_sources() {
	rm -rf ptx
	mkdir ptx
	cp "$TOP_SRCDIR"/ptx/*.m4 "$TOP_SRCDIR/ptx/embed.sh" ptx
	chmod u+w ptx/*
}

fresh_sources
kernel_tests_pass || { cat log; echo 'the tests fail without any mutation'; exit 1; }

while IFS='|' read -r name file edit; do
	fresh_sources
	sed -i "$edit" "ptx/$file"
	if cmp -s "ptx/$file" "$TOP_SRCDIR/ptx/$file"; then
		echo "$name: the edit no longer fits $file"
		exit 1
	fi
	if kernel_tests_pass </dev/null; then
		echo "$name: SURVIVED"
		exit 1
	fi
	# PTX that does not even compile would show nothing about the tests.
	if grep -q 'JIT log' log; then
		cat log
		echo "$name: does not compile"
		exit 1
	fi
	echo "$name: caught"
done <<'MUTANTS'
drop the compare of one word|sweep.m4|s/or.b64 %all_flipped, %all_flipped, %flipped;/m4_ifelse($1, 5, , <<&>>)/
compare only the low half|sweep.m4|s/setp.ne.u64 %mismatch, %all_flipped, 0;/shl.b64 %all_flipped, %all_flipped, 32; &/
report only if the whole warp is wrong|sweep.m4|s/vote.sync.any/vote.sync.all/
cut a fault's offset to 32 bits|sweep.m4|s/ld.param.u64 %first_offset, \[ARG_OFFSET\];/& and.b64 %first_offset, %first_offset, 0xffffffff;/
cut an address's offset to 32 bits|sweep.m4|s/mad.lo.u64 %target, %index, 8, %target;/{ .reg .b64 %cut; and.b64 %cut, %index, 0x1fffffff; mad.lo.u64 %target, %cut, 8, %target; }/
report a vector's words at the wrong place|sweep.m4|s/sub.u64 %onward, WORD_DISTANCE(WIDTH), %onward;//
skip the tail|sweep.m4|s/@%more bra.uni next_round;//
run one word past the end|sweep.m4|s/setp.lt.u64 %inside, %index, %words;/setp.le.u64 %inside, %index, %words;/
store before the check|sweep.m4|s/WANT()NEXT()CHECK(/WANT()NEXT()STORE(next, %source)CHECK(/
overwrite the evidence|sweep.m4|s/@!%spared st.global/GUARD()st.global/
ignore the direction|sweep.m4|s/ld.param.u32 %tile_step, \[ARG_TILE_STEP\];/mov.u32 %tile_step, 0;/
copy the wrong word on|sweep.m4|s/COPY_WORD($1, want)/COPY_WORD($1, got)/
change the hash in every kernel alike|pattern.m4|s/0xc2b2ae35/0xc2b2ae37/
forget the mask|pattern.m4|s/xor.b64 %$2$1, %$2$1, %mask;//
sign without the token|sink.m4|s/mul.lo.u64 %signature, %signature, %count;/mov.u64 %signature, %count;/
count a warp's faults as one|sink.m4|s/cvt.u64.u32 %count, %wrong_words;/mov.u64 %count, 1;/
transpose wrongly|sink.m4|s/SWAP_BLOCKS($1, 4, 0x0f0f0f0f)//
visit some sectors twice|memtest.m4|s/0x85ebca6b/0x85ebca6a/
sieve by the wrong period|memtest.m4|s/%quotient, 20, 19/%quotient, 21, 19/
write two bytes for one|memtest.m4|s/@%one_byte st.global.u8 \[%target\], %part;/@%one_byte st.global.u8 [%target], %part; @%one_byte st.global.u8 [%target+-1], %part;/
skip the last words of shared memory|shared.m4|s/@%more bra.uni next_row;//
check only one value in shared memory|shared.m4|s/SHARED_ROUND(ARG_NEXT)//
MUTANTS
