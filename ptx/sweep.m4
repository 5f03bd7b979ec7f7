The outer structure of the memory kernels, and the macros that their bodies are made of.

A body handles THREAD_WORDS words for each thread, the first at word %index of the launch. It is
written once and expanded in two shapes: 16-byte vectors with no bounds check for whole tiles, and
single words under the guard %inside for everything else. It may use %got, %want and %next, one of
each for every word, and ends at the label "handled".

m4_define(<<VECTOR_SHAPE>>, <<m4_define(<<THREADS>>, $1)m4_define(<<ACCESSES>>, $2)m4_dnl
m4_define(<<WIDTH>>, 2)m4_define(<<GUARD>>, <<>>)>>)
m4_define(<<WORD_SHAPE>>, <<m4_define(<<THREADS>>, $1)m4_define(<<ACCESSES>>, 1)m4_dnl
m4_define(<<WIDTH>>, 1)m4_define(<<GUARD>>, <<@%inside >>)>>)
m4_define(<<THREAD_WORDS>>, <<m4_eval(ACCESSES * WIDTH)>>)

A thread's vectors lie a block's width apart, so that each access of a warp is contiguous.
m4_define(<<WORD_DISTANCE>>, <<m4_eval(($1) / WIDTH * THREADS * WIDTH + ($1) % WIDTH)>>)
m4_define(<<BYTE_DISTANCE>>, <<m4_eval(8 * WORD_DISTANCE($1))>>)
m4_define(<<ACCESS_TYPE>>, <<m4_ifelse(WIDTH, 2, <<v2.u64>>, <<u64>>)>>)
m4_define(<<ACCESS_REGISTERS>>,
<<m4_ifelse(WIDTH, 2, <<{%$2<<>>m4_eval(2 * $1), %$2<<>>m4_eval(2 * $1 + 1)}>>, <<%$2$1>>)>>)

m4_define(<<ENTRY>>, <<.visible .entry $1(ARGUMENTS)
.maxntid $2, 1, 1>>)

m4_define(<<RUN_BODY>>, <<
	{
	.reg .b64 %got<THREAD_WORDS>, %want<THREAD_WORDS>, %next<THREAD_WORDS>, %source, %target;
	ld.param.u64 %source, [ARG_SOURCE];
	ld.param.u64 %target, [ARG_TARGET];
	mad.lo.u64 %source, %index, 8, %source;
	mad.lo.u64 %target, %index, 8, %target;$1
handled:
	}>>)

TILED_KERNEL(name, threads, vectors a thread, body): one block for each tile, no loop on
the hot path. Tiles are taken upwards or downwards. The last tile, and every tile of a buffer that
is not aligned for vectors, goes word by word.
m4_define(<<TILED_KERNEL>>, <<ENTRY($1, $2)
{
	.reg .b32 %thread, %tile, %tile_step, %block, %whole_tiles, %arrived, %handled_words, %round;
	.reg .b64 %index, %words;
	.reg .pred %whole, %inside, %more;

	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;
	ld.param.u32 %tile, [ARG_FIRST_TILE];
	ld.param.u32 %tile_step, [ARG_TILE_STEP];
	ld.param.u32 %whole_tiles, [ARG_WHOLE_TILES];
	mad.lo.u32 %tile, %block, %tile_step, %tile;
	mul.wide.u32 %index, %tile, m4_eval($2 * $3 * 2);
	setp.lt.u32 %whole, %tile, %whole_tiles;
	@!%whole bra.uni word_by_word;

	mad.wide.u32 %index, %thread, 2, %index;VECTOR_SHAPE($2, $3)RUN_BODY(<<$4>>)
	bar.red.popc.u32 %arrived, 0, %whole;
	mul.lo.u32 %handled_words, %arrived, THREAD_WORDS;
	bra.uni prove;

word_by_word:
	ld.param.u64 %words, [ARG_WORDS];
	mad.wide.u32 %index, %thread, 1, %index;
	mov.u32 %handled_words, 0;
	mov.u32 %round, 0;
next_round:
	setp.lt.u64 %inside, %index, %words;WORD_SHAPE($2)RUN_BODY(<<$4>>)
	bar.red.popc.u32 %arrived, 0, %inside;
	add.u32 %handled_words, %handled_words, %arrived;
	add.u64 %index, %index, $2;
	add.u32 %round, %round, 1;
	setp.lt.u32 %more, %round, m4_eval($3 * 2);
	@%more bra.uni next_round;

prove:PROVE(%handled_words)
	ret;
}>>)

WORD_KERNEL(name, threads, choice, body): one word for each thread. The choice may move %index,
which starts as the thread's number in the grid, and may clear %inside to leave that word out.
m4_define(<<WORD_KERNEL>>, <<ENTRY($1, $2)
{
	.reg .b32 %thread, %block, %handled_words;
	.reg .b64 %index, %words;
	.reg .pred %inside;

	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;
	cvt.u64.u32 %index, %thread;
	mad.wide.u32 %index, %block, $2, %index;
	setp.lt.u32 %inside, %thread, $2;
	{$3
	}
	ld.param.u64 %words, [ARG_WORDS];
	setp.lt.and.u64 %inside, %index, %words, %inside;WORD_SHAPE($2)RUN_BODY(<<$4>>)
	bar.red.popc.u32 %handled_words, 0, %inside;PROVE(%handled_words)
	ret;
}>>)

LOAD(registers, address, how, policy) and STORE(registers, address, how): all of the thread's words. "How"
is the state space with any modifiers, if that is not plain global. A load may name a cache policy.
m4_define(<<HOW>>, <<m4_ifelse(<<$1>>, <<>>, <<global>>, <<$1>>)>>)
m4_define(<<LOAD>>, <<m4_ifelse(WIDTH, 1, <<
	mov.u64 %$1<<>>0, 0;>>)REPEAT(ACCESSES, <<LOAD_ONE>>, $1, $2, HOW($3), $4)>>)
m4_define(<<LOAD_ONE>>, <<
	GUARD()ld.$4.ACCESS_TYPE ACCESS_REGISTERS($1, $2), [$3+BYTE_DISTANCE($1 * WIDTH)]m4_ifelse($5, , , <<, $5>>);>>)
m4_define(<<STORE>>, <<REPEAT(ACCESSES, <<STORE_ONE>>, $1, $2, HOW($3))>>)
m4_define(<<STORE_ONE>>, <<
	GUARD()st.$4.ACCESS_TYPE [$3+BYTE_DISTANCE($1 * WIDTH)], ACCESS_REGISTERS($1, $2);>>)

m4_define(<<WANT>>, <<PATTERN(want, ARG_WANT, THREAD_WORDS)>>)
m4_define(<<NEXT>>, <<PATTERN(next, ARG_NEXT, THREAD_WORDS)>>)

CHECK(when right, after each report): compare %got with %want. If all the warp's words are right,
do the first argument. Otherwise report each word from the registers it was loaded into, since a
second load might come back right, and after each expand the second argument with the word's
number; %spared then says that the word was recorded. Stores belong in these arguments: they then
wait for the compare, which keeps the evidence and, in place, is twice as fast.
m4_define(<<CHECK>>, <<
	{
	.reg .b64 %word_offset;
	.reg .pred %spared;COMPARE(<<$1>>)FIND_OFFSET()REPEAT(THREAD_WORDS, <<REPORT_WORD>>, <<$2>>)
	}>>)

COMPARE(when right): what follows it is reached only by a warp with a wrong word.
m4_define(<<COMPARE>>, <<
	.reg .b64 %flipped, %all_flipped, %first_offset;
	.reg .b32 %was_recorded;
	.reg .pred %mismatch;m4_ifelse(WIDTH, 1, <<
	@!%inside mov.u64 %got0, %want0;>>)
	mov.u64 %all_flipped, 0;REPEAT(THREAD_WORDS, <<COMPARE_WORD>>)
	setp.ne.u64 %mismatch, %all_flipped, 0;
	vote.sync.any.pred %mismatch, %mismatch, ALL_LANES;
	@%mismatch bra.uni reporting;$1
	bra.uni handled;
reporting:>>)

m4_define(<<FIND_OFFSET>>, <<
	ld.param.u64 %first_offset, [ARG_OFFSET];
	mad.lo.u64 %first_offset, %index, 8, %first_offset;>>)

m4_define(<<COMPARE_WORD>>, <<
	xor.b64 %flipped, %got$1, %want$1;
	or.b64 %all_flipped, %all_flipped, %flipped;>>)

m4_define(<<REPORT_WORD>>, <<
	add.u64 %word_offset, %first_offset, BYTE_DISTANCE($1);
	call.uni (%was_recorded), report_word, (%got$1, %want$1, %word_offset);
	setp.ne.u32 %spared, %was_recorded, 0;m4_ifelse(<<$2>>, <<>>, <<>>, <<$2($1)>>)>>)

CHECK_MANY(): check %got against the pattern "want", in a body with no stores. The fault path is a
loop that works each expected word out again, so that only the loaded ones take up registers. Bits
that differed at first and do not now were miscalculated, and are reported in the last expected
word. No predicate is held across the call, which would cost four registers and a resident block.
m4_define(<<CHECK_MANY>>, <<WANT()m4_ifelse(WIDTH, 1, <<CHECK()>>, <<
	{
	.reg .b64 %onward;
	.reg .b32 %reported;
	.reg .pred %last, %left;COMPARE()
	mov.u32 %reported, 0;
	mov.u64 %onward, 1;
next_word:
	.pragma "nounroll";PATTERN(want, ARG_WANT, 1)FIND_OFFSET()
	add.u32 %reported, %reported, 1;
	setp.eq.u32 %last, %reported, THREAD_WORDS;
	xor.b64 %flipped, %got0, %want0;
	and.b64 %flipped, %flipped, %all_flipped;
	xor.b64 %all_flipped, %all_flipped, %flipped;
	@%last xor.b64 %want0, %want0, %all_flipped;
	call.uni (%was_recorded), report_word, (%got0, %want0, %first_offset);REPEAT(m4_decr(THREAD_WORDS), <<MOVE_UP>>)
	add.u64 %index, %index, %onward;
	sub.u64 %onward, WORD_DISTANCE(WIDTH), %onward;
	setp.lt.u32 %left, %reported, THREAD_WORDS;
	@%left bra.uni next_word;
	}>>)>>)

m4_define(<<MOVE_UP>>, <<
	mov.u64 %got$1, %got<<>>m4_incr($1);>>)

PLANT_IN_SHARED(shape): between barriers, invert the bits of "flip" in that word of %start.
m4_define(<<PLANT_IN_SHARED>>, <<
	{
	.reg .b64 %flip, %planted, %word;
	.reg .pred %planter;
	bar.sync 0;
	ld.param.u64 %flip, [ARG_FLIP];
	ld.param.u64 %planted, [ARG_SHAPE($1)];
	mad.lo.u64 %planted, %planted, 8, %start;
	setp.eq.u32 %planter, %thread, 0;
	@%planter ld.shared.u64 %word, [%planted];
	@%planter xor.b64 %word, %word, %flip;
	@%planter st.shared.u64 [%planted], %word;
	bar.sync 0;
	}>>)

The body of a check and rewrite in place, in any order of words.
m4_define(<<REWRITE_BODY>>,
<<LOAD(got, %source)WANT()NEXT()CHECK(<<STORE(next, %source)>>, <<REPLACE_UNLESS_RECORDED>>)>>)

m4_define(<<REPLACE_UNLESS_RECORDED>>, <<m4_ifelse(WIDTH, 1, <<
	@!%inside setp.eq.u32 %spared, %was_recorded, 0;>>)
	@!%spared st.global.u64 [%source+BYTE_DISTANCE($1)], %next$1;>>)

The body of a copy, after its loads.
m4_define(<<COPY_WHAT_IS_LOADED>>, <<
	.reg .b64 %flip;
	ld.param.u64 %flip, [ARG_FLIP];WANT()m4_dnl
CHECK(<<REPEAT(THREAD_WORDS, <<COPY_WORD>>, got)STORE(next, %target)>>, <<COPY_WORD_EXPECTED>>)>>)

m4_define(<<COPY_WORD>>, <<
	xor.b64 %next$1, %$2$1, %flip;>>)

The address is worked out afresh: held across the reports, it spills on Maxwell and Pascal.
m4_define(<<COPY_WORD_EXPECTED>>, <<COPY_WORD($1, want)
	ld.param.u64 %target, [ARG_TARGET];
	mad.lo.u64 %target, %index, 8, %target;
	GUARD()st.global.u64 [%target+BYTE_DISTANCE($1)], %next$1;>>)
