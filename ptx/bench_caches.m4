.extern .shared .align 16 .b8 scratch[];

// reread_shared: each block writes one tile of "want" to its shared memory, and checks it shape 0
// times; no warp reads what it wrote itself. In between, the bits of "flip" are inverted in word
// shape 1, which is how a fault is planted here.
ENTRY(reread_shared, 256)VECTOR_SHAPE(256, 4)
{
	.reg .b32 %thread, %mirrored, %lap, %laps, %handled_words;
	.reg .b64 %got<THREAD_WORDS>, %want<THREAD_WORDS>, %index, %start, %place;
	.reg .pred %more;

	mov.u32 %thread, %tid.x;
	mov.u64 %start, scratch;
	sub.u32 %mirrored, m4_decr(THREADS), %thread;
	mul.wide.u32 %index, %mirrored, 2;
	mad.lo.u64 %place, %index, 8, %start;WANT()STORE(want, %place, shared)PLANT_IN_SHARED(1)

	mul.wide.u32 %index, %thread, 2;
	mad.lo.u64 %place, %index, 8, %start;WANT()
	ld.param.u32 %laps, [ARG_SHAPE(0)];
	mov.u32 %lap, 0;
next_lap:LOAD(got, %place, volatile.shared)CHECK_AND_CONTINUE()
	add.u32 %lap, %lap, 1;
	setp.lt.u32 %more, %lap, %laps;
	@%more bra.uni next_lap;

	bar.red.popc.u32 %handled_words, 0, !%more;
	mul.lo.u32 %handled_words, %handled_words, THREAD_WORDS;
	mul.lo.u32 %handled_words, %handled_words, %lap;PROVE(%handled_words)
	ret;
}

// chase: one thread makes shape 0 dependent loads, starting at word 0. Each word, under the mask
// shape 1, is the index of the next, so not even a wrong one leads out of bounds. A word is checked
// while the next is on its way, which keeps the check out of the latency.
ENTRY(chase, 32)WORD_SHAPE(32)
{
	.reg .b32 %thread, %hop, %hops;
	.reg .b64 %source, %mask, %index, %next_index, %place, %got0, %want0, %ahead;
	.reg .pred %inside, %more, %loading;

	ld.param.u64 %source, [ARG_SOURCE];
	ld.param.u32 %hops, [ARG_SHAPE(0)];
	ld.param.u64 %mask, [ARG_SHAPE(1)];
	mov.u32 %thread, %tid.x;
	setp.eq.u32 %inside, %thread, 0;
	mov.u32 %hop, 0;
	mov.u64 %next_index, 0;
	mov.u64 %ahead, 0;
	@%inside ld.global.cg.u64 %ahead, [%source];
next_hop:
	add.u32 %hop, %hop, 1;
	setp.lt.u32 %more, %hop, %hops;
	and.pred %loading, %more, %inside;
	mov.u64 %index, %next_index;
	mov.u64 %got0, %ahead;
	and.b64 %next_index, %got0, %mask;
	mad.lo.u64 %place, %next_index, 8, %source;
	@%loading ld.global.cg.u64 %ahead, [%place];WANT()CHECK_AND_CONTINUE()
	@%more bra.uni next_hop;
PROVE(%hop)
	ret;
}
