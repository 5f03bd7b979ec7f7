m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<sink.m4>>)m4_dnl
m4_dnl The kernels of the memory tests beyond the quick level, and of repro.

// plain_copy: target[i] = source[i] and nothing more, as a first CUDA program would have it.
WORD_KERNEL(plain_copy, 256, <<>>, <<LOAD(got, %source)STORE(got, %target)>>)

// compare: check the source against the target, which is recorded as the expected value.
WORD_KERNEL(compare, 256, <<>>, <<LOAD(got, %source)LOAD(want, %target)CHECK()>>)

m4_dnl SIEVE_WORD(word, predicate): whether that word of the thread's is to be written.
m4_define(<<SIEVE_WORD>>, <<
	setp.eq.xor.u32 $2, %lag, m4_eval(WORD_DISTANCE($1) % 20), %others;>>)m4_dnl
m4_define(<<SIEVE_ACCESS>>, <<m4_ifelse(WIDTH, 1, <<SIEVE_WORD(0, %even)
	and.pred %even, %even, %inside;
	@%even st.global.u64 [%target], %next0;>>, <<SIEVE_WORD(2 * $1, %even)SIEVE_WORD(2 * $1 + 1, %odd)
	and.pred %both, %even, %odd;
	xor.pred %even, %even, %both;
	xor.pred %odd, %odd, %both;
	@%both st.global.v2.u64 [%target+BYTE_DISTANCE(2 * $1)], ACCESS_REGISTERS($1, next);
	@%even st.global.u64 [%target+BYTE_DISTANCE(2 * $1)], %next<<>>m4_eval(2 * $1);
	@%odd st.global.u64 [%target+BYTE_DISTANCE(2 * $1 + 1)], %next<<>>m4_eval(2 * $1 + 1);>>)>>)m4_dnl
m4_define(<<FETCH_CHOSEN>>, <<
	setp.eq.and.u32 %even, %lag, m4_eval(WORD_DISTANCE($1) % 20), %others;m4_ifelse(WIDTH, 1, <<
	and.pred %even, %even, %inside;>>)
	mov.u32 %fetched$1, 0;
	@%even ld.global.cg.u32 %fetched$1, [%target+BYTE_DISTANCE($1)];>>)m4_dnl
m4_define(<<AWAIT_CHOSEN>>, <<
	mad.lo.u32 %lag, %fetched$1, %nothing, %lag;>>)m4_dnl
// sieve: write "next" to every twentieth word of the memory under test, those whose index leaves
// the remainder shape 0; or, if shape 1 is set, to all the others. It then first reads the words
// that it leaves out, since L2 is slow to complete a sector that is written only in part. Shape 2
// is zero, which the assembler cannot know: so the writes wait for those reads.
TILED_KERNEL(sieve, 256, 4, <<
	.reg .b64 %behind, %quotient, %phase, %which;
	.reg .b32 %lag, %nothing, %fetched<THREAD_WORDS>;
	.reg .pred %others, %even, %odd, %both;
	ld.param.u64 %behind, [ARG_OFFSET];
	ld.param.u64 %phase, [ARG_SHAPE(0)];
	ld.param.u64 %which, [ARG_SHAPE(1)];
	setp.ne.u64 %others, %which, 0;
	shr.u64 %behind, %behind, 3;
	add.u64 %behind, %behind, %index;
	add.u64 %behind, %behind, 19;
	sub.u64 %behind, %behind, %phase;
	// The next twentieth word is %lag words on. Division by 20 goes through its reciprocal.
	mul.hi.u64 %quotient, %behind, 0xcccccccccccccccd;
	shr.u64 %quotient, %quotient, 4;
	mad.lo.u64 %quotient, %quotient, 20, 19;
	sub.u64 %quotient, %quotient, %behind;
	cvt.u32.u64 %lag, %quotient;REPEAT(THREAD_WORDS, <<FETCH_CHOSEN>>)NEXT()
	ld.param.u32 %nothing, [ARG_SHAPE(2)];REPEAT(THREAD_WORDS, <<AWAIT_CHOSEN>>)REPEAT(ACCESSES, <<SIEVE_ACCESS>>)>>)

// patch: of each word of "next", write only the shape 1 bytes (1 or 2) from byte shape 0 on.
WORD_KERNEL(patch, 512, <<>>, <<
	.reg .b64 %position, %width;
	.reg .b32 %shift;
	.reg .b16 %part;
	.reg .pred %one_byte, %two_bytes;
	ld.param.u64 %position, [ARG_SHAPE(0)];
	ld.param.u64 %width, [ARG_SHAPE(1)];NEXT()
	cvt.u32.u64 %shift, %position;
	shl.b32 %shift, %shift, 3;
	shr.u64 %next0, %next0, %shift;
	cvt.u16.u64 %part, %next0;
	add.u64 %target, %target, %position;
	setp.eq.and.u64 %one_byte, %width, 1, %inside;
	setp.eq.and.u64 %two_bytes, %width, 2, %inside;
	@%one_byte st.global.u8 [%target], %part;
	@%two_bytes st.global.u16 [%target], %part;>>)

// swap: rewrite by atomic compare-and-swap, which L2 does by itself and which leaves a wrong
// word unchanged.
WORD_KERNEL(swap, 512, <<>>, <<WANT()NEXT()
	GUARD()atom.global.cas.b64 %got0, [%source], %want0, %next0;m4_dnl
CHECK(<<>>, <<REPLACE_UNLESS_RECORDED>>)>>)

// shuffle: rewrite, visiting each 32-byte sector once in an order given by shape 0. The grid has
// a power of two of sectors, and each step below is a bijection on that many.
WORD_KERNEL(shuffle, 512, <<
	.reg .b32 %sector, %mask, %half, %mixed, %key, %part;
	mov.u32 %mask, %nctaid.x;
	mad.lo.u32 %mask, %mask, 128, -1;
	popc.b32 %half, %mask;
	shr.u32 %half, %half, 1;
	ld.param.u32 %key, [ARG_SHAPE(0)];
	shr.u32 %sector, %thread, 2;
	mad.lo.u32 %sector, %block, 128, %sector;
	mad.lo.u32 %sector, %sector, 0x9e3779b1, %key;
	and.b32 %sector, %sector, %mask;
	shr.u32 %mixed, %sector, %half;
	xor.b32 %sector, %sector, %mixed;
	mul.lo.u32 %sector, %sector, 0x85ebca6b;
	and.b32 %sector, %sector, %mask;
	and.b32 %part, %thread, 3;
	cvt.u64.u32 %index, %part;
	mad.wide.u32 %index, %sector, 4, %index;>>, <<REWRITE_BODY>>)

// reread_l1: check words as they come from L1, into which another warp has just read them. The
// blocks take the shape 0 tiles in turn, and note that their multiprocessor was visited. Shape 1 is
// zero, which the assembler cannot know: so the second read has to wait for the first.
WORD_KERNEL(reread_l1, 512, <<
	.reg .b32 %tile;
	ld.param.u32 %tile, [ARG_SHAPE(0)];
	rem.u32 %tile, %block, %tile;
	cvt.u64.u32 %index, %thread;
	mad.wide.u32 %index, %tile, 512, %index;>>, <<
	.reg .b64 %other, %visits;
	.reg .b32 %zeros, %nothing, %sm;
	.reg .pred %other_inside, %is_zero, %first;
	xor.b64 %other, %index, 256;
	setp.lt.u64 %other_inside, %other, %words;
	ld.param.u64 %target, [ARG_SOURCE];
	mad.lo.u64 %other, %other, 8, %target;
	mov.u64 %next0, 0;
	@%other_inside ld.global.ca.u64 %next0, [%other];
	setp.eq.u64 %is_zero, %next0, 0;
	bar.red.popc.u32 %zeros, 0, %is_zero;
	ld.param.u32 %nothing, [ARG_SHAPE(1)];
	mad.wide.u32 %source, %zeros, %nothing, %source;
	mov.u32 %sm, %smid;SINK_ROW(%visits, %sm, SM_SLOTS, 4)
	setp.eq.u32 %first, %thread, 0;
	@%first red.global.add.u32 [%visits+SINK_SM_VISITS], 1;LOAD(got, %source, global.ca)WANT()CHECK()>>)

m4_include(<<shared.m4>>)
