m4_divert(-1)
The sink is where kernels leave their proof of work and their bad words: see src/kernel/sink.h.

m4_define(<<SINK_PROOFS>>, 0)
m4_define(<<SINK_SM_FAULTS>>, 8)
m4_define(<<SINK_CLAIMS>>, 4096)
m4_define(<<SINK_SM_VISITS>>, 4128)
m4_define(<<SINK_BITS>>, 5152)
m4_define(<<SINK_RECORDS>>, 9248)
m4_define(<<SINK_BYTES>>, 11296)
m4_define(<<SM_SLOTS>>, 256)
m4_define(<<BIT_ROWS>>, 8)
m4_define(<<RECORD_SLOTS>>, 64)

SINK_ROW(register, row, rows, bytes): the sink's address, moved on by (row % rows) * bytes.
m4_define(<<SINK_ROW>>, <<
	{
	.reg .b32 %wrapped;
	and.b32 %wrapped, $2, m4_decr($3);
	mov.u64 $1, sink;
	mad.wide.u32 $1, %wrapped, $4, $1;
	}>>)

PROVE(words): thread 0 adds token * words for its block. The token is odd, so no other
count gives the same product. Blocks take turns over many rows, or the atomics would queue up on a
few lines of L2.
m4_define(<<PROVE>>, <<
	{
	.reg .b32 %who;
	.reg .b64 %row, %count, %signature;
	.reg .pred %follower;
	mov.u32 %who, %tid.x;
	setp.ne.u32 %follower, %who, 0;
	@%follower bra proven;
	mov.u32 %who, %ctaid.x;SINK_ROW(%row, %who, SM_SLOTS, 16)
	cvt.u64.u32 %count, $1;
	ld.param.u64 %signature, [ARG_TOKEN];
	mul.lo.u64 %signature, %signature, %count;
	red.global.add.u64 [%row+SINK_PROOFS], %signature;
proven:
	}>>)

COUNT_COLUMN(half, first bit): a warp's 32 halves are a 32 x 32 matrix of bits. Transposing it
hands lane n every lane's bit n, so one population count gives that bit's total for the warp.
m4_define(<<COUNT_COLUMN>>, <<
	SWAP_BLOCKS($1, 16, 0x0000ffff)
	SWAP_BLOCKS($1, 8, 0x00ff00ff)
	SWAP_BLOCKS($1, 4, 0x0f0f0f0f)
	SWAP_BLOCKS($1, 2, 0x33333333)
	SWAP_BLOCKS($1, 1, 0x55555555)
	popc.b32 $1, $1;
	setp.ne.u32 %some, $1, 0;
	cvt.u64.u32 %count, $1;
	@%some red.global.add.u64 [%row+m4_eval(SINK_BITS + 8 * $2)], %count;>>)

SWAP_BLOCKS(half, distance, lower columns): lanes that far apart exchange their off-diagonal blocks.
m4_define(<<SWAP_BLOCKS>>, <<shfl.sync.bfly.b32 %theirs, $1, $2, 31, ALL_LANES;
	and.b32 %keep, %lane, $2;
	setp.ne.u32 %upper, %keep, 0;
	mov.b32 %keep, $3;
	@%upper not.b32 %keep, %keep;
	@%upper shr.u32 %theirs, %theirs, $2;
	@!%upper shl.b32 %theirs, %theirs, $2;
	xor.b32 $1, $1, %theirs;
	and.b32 $1, $1, %keep;
	xor.b32 $1, $1, %theirs;>>)

A module that checks what another kernel made defines REPORTS_FOR_ANOTHER_SM. Its report_word then
also takes the multiprocessor to count the words for, which all lanes must agree on.
m4_divert(0)m4_dnl
// In the module, not allocated, so that it takes no page away from the memory under test.
.visible .global .align 32 .b8 sink[SINK_BYTES];

// report_word: the cold path. A whole warp calls it, each lane with one word, right or wrong.
// It counts the wrong ones by multiprocessor and by bit, with a few atomics for the warp rather
// than some for each word, and records the first of them.
// Returns 1 where the lane's word was recorded: the caller must then leave it unchanged.
.func (.reg .b32 %recorded) report_word(.reg .b64 %got, .reg .b64 %want, .reg .b64 %offset<<>>m4_dnl
m4_ifdef(<<REPORTS_FOR_ANOTHER_SM>>, <<, .reg .b32 %maker>>))
{
	.reg .b64 %flipped, %row, %count, %earlier;
	.reg .b32 %lane, %sm, %wrong_lanes, %wrong_words, %low, %high, %theirs, %keep, %slot, %rank;
	.reg .pred %wrong, %some, %leader, %upper, %claiming;

	mov.u32 %recorded, 0;
	xor.b64 %flipped, %got, %want;
	setp.ne.u64 %wrong, %flipped, 0;
	vote.sync.ballot.b32 %wrong_lanes, %wrong, ALL_LANES;
	setp.ne.u32 %some, %wrong_lanes, 0;
	@!%some bra.uni finished;

	mov.u32 %lane, %laneid;
	mov.u32 %sm, m4_ifdef(<<REPORTS_FOR_ANOTHER_SM>>, %maker, %smid);
	setp.eq.u32 %leader, %lane, 0;
	popc.b32 %wrong_words, %wrong_lanes;
	cvt.u64.u32 %count, %wrong_words;SINK_ROW(%row, %sm, SM_SLOTS, 16)
	mov.u64 %earlier, RECORD_SLOTS;
	@%leader atom.global.add.u64 %earlier, [%row+SINK_SM_FAULTS], %count;

	mov.b64 {%low, %high}, %flipped;SINK_ROW(%row, %sm, BIT_ROWS, 512)
	mad.wide.u32 %row, %lane, 8, %row;COUNT_COLUMN(%low, 0)COUNT_COLUMN(%high, 32)

	// Only a multiprocessor's first faults claim records, so the counter soon stops and cannot
	// wrap. No load decides this: the multiprocessor's loads may be what is broken.
	mov.u32 %slot, RECORD_SLOTS;
	setp.lt.u64 %claiming, %earlier, RECORD_SLOTS;
	@%claiming atom.global.add.u32 %slot, [sink+SINK_CLAIMS], %wrong_words;
	shfl.sync.idx.b32 %slot, %slot, 0, 31, ALL_LANES;
	setp.lt.and.u32 %claiming, %slot, RECORD_SLOTS, %wrong;
	mov.u32 %rank, %lanemask_lt;
	and.b32 %rank, %rank, %wrong_lanes;
	popc.b32 %rank, %rank;
	add.u32 %slot, %slot, %rank;
	setp.lt.and.u32 %claiming, %slot, RECORD_SLOTS, %claiming;SINK_ROW(%row, %slot, RECORD_SLOTS, 32)
	cvt.u64.u32 %count, %sm;
	@%claiming st.global.v2.u64 [%row+SINK_RECORDS], {%offset, %want};
	@%claiming st.global.v2.u64 [%row+m4_eval(SINK_RECORDS + 16)], {%got, %count};
	selp.b32 %recorded, 1, 0, %claiming;
finished:
	ret;
}
