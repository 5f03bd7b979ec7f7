m4_divert(-1)
EACH_SHARED_WORD(first index, body): the block goes through its shared memory in step, and counts
the words in %visited. The barrier that counts also orders one loop's accesses before the next's.
m4_define(<<EACH_SHARED_WORD>>, <<
	{
	mov.u32 %visited, 0;
	mov.u64 %row_start, 0;
next_row:
	mad.wide.u32 %index, $1, 1, %row_start;
	setp.lt.u64 %inside, %index, %words;
	mov.u64 %place, scratch;
	mad.lo.u64 %place, %index, 8, %place;$2
handled:
	bar.red.popc.u32 %arrived, 0, %inside;
	add.u32 %visited, %visited, %arrived;
	add.u64 %row_start, %row_start, THREADS;
	setp.lt.u64 %more, %row_start, %words;
	@%more bra.uni next_row;
	}>>)

SHARED_ROUND(pattern): each word is read by another warp than the one that wrote it.
m4_define(<<SHARED_ROUND>>, <<EACH_SHARED_WORD(%thread, <<PATTERN(want, $1, 1)
	setp.eq.u64 %planting, %index, %planted;
	@%planting xor.b64 %want0, %want0, %flip;
	@%inside st.shared.u64 [%place], %want0;>>)EACH_SHARED_WORD(%mirrored, <<PATTERN(want, $1, 1)
	@%inside ld.shared.u64 %got0, [%place];CHECK()>>)
	add.u32 %handled_words, %handled_words, %visited;>>)
m4_divert(0)m4_dnl
.extern .shared .align 16 .b8 scratch[];

// scrub_shared: each block writes "want" to its shared memory and checks it, then "next", and
// notes that its multiprocessor was visited. Word shape 0 is written with the bits of "flip"
// inverted, which is how a fault is planted here.
ENTRY(scrub_shared, 256)WORD_SHAPE(256)
{
	.reg .b32 %thread, %mirrored, %sm, %arrived, %visited, %handled_words;
	.reg .b64 %words, %index, %row_start, %place, %visits, %got0, %want0, %planted, %flip;
	.reg .pred %inside, %more, %first, %planting;

	ld.param.u64 %words, [ARG_WORDS];
	ld.param.u64 %planted, [ARG_SHAPE(0)];
	ld.param.u64 %flip, [ARG_FLIP];
	mov.u32 %thread, %tid.x;
	sub.u32 %mirrored, m4_decr(THREADS), %thread;
	mov.u32 %handled_words, 0;SHARED_ROUND(ARG_WANT)SHARED_ROUND(ARG_NEXT)

	mov.u32 %sm, %smid;SINK_ROW(%visits, %sm, SM_SLOTS, 4)
	setp.eq.u32 %first, %thread, 0;
	@%first red.global.add.u32 [%visits+SINK_SM_VISITS], 1;PROVE(%handled_words)
	ret;
}
