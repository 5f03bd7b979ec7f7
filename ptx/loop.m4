m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_divert(-1)
The kernels around a captured launch. src/kernel/loop_kernels.h has the same layouts.

m4_define(<<PROOF>>, 0)
m4_define(<<BAD_WORDS>>, 8)
m4_define(<<LAST_BAD>>, 16)
m4_define(<<ARRIVED>>, 24)
m4_define(<<ARRIVED_BEFORE>>, 28)
m4_define(<<RELEASED>>, 32)
m4_define(<<STAYED>>, 36)

CHUNK_KERNEL(name, body for 16 bytes, body for one byte, end): each block takes one entry of the
table. The bodies have the addresses %here and %there. A block whose entry is damaged touches
nothing, and so leaves no proof.
m4_define(<<CHUNK_KERNEL>>, <<.visible .entry $1(.param .u64 table, .param .u64 slot, .param .u64 token)
{
	.shared .align 4 .u32 handled;
	.reg .pred %p, %is_first;
	.reg .b32 %thread, %block, %offset, %bytes, %vector_bytes, %done, %byte, %other_byte;
	.reg .b64 %entry, %live, %copy, %sizes, %check, %sum, %here, %there, %slot, %token;
	.reg .b64 %low, %high, %other_low, %other_high, %bad, %last_bad;
	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;
	setp.eq.u32 %is_first, %thread, 0;
	@%is_first st.shared.u32 [handled], 0;
	bar.sync 0;
	ld.param.u64 %entry, [table];
	ld.param.u64 %slot, [slot];
	mad.wide.u32 %entry, %block, 32, %entry;
	ld.global.v2.u64 {%live, %copy}, [%entry];
	ld.global.v2.u64 {%sizes, %check}, [%entry+16];
	mul.lo.u64 %sum, %live, 3;
	mad.lo.u64 %sum, %copy, 5, %sum;
	mad.lo.u64 %sum, %sizes, 17, %sum;
	setp.eq.u64 %p, %sum, %check;
	selp.b64 %sizes, %sizes, 0, %p;
	mov.b64 {%bytes, %vector_bytes}, %sizes;
	mov.u32 %done, 0;
	mov.u64 %bad, 0;
	mov.u64 %last_bad, 0;
	mul.lo.u32 %offset, %thread, 16;
EACH_OFFSET(vectors, %vector_bytes, 16, <<$2>>)
	add.u32 %offset, %vector_bytes, %thread;
EACH_OFFSET(bytes, %bytes, 1, <<$3>>)$4
	red.shared.add.u32 [handled], %done;
	bar.sync 0;
	@!%is_first ret;
	ld.shared.u32 %done, [handled];
	ld.param.u64 %token, [token];
	cvt.u64.u32 %sum, %done;
	add.u64 %sum, %sum, %live;
	mul.lo.u64 %sum, %sum, %token;
	red.global.add.u64 [%slot+PROOF], %sum;
	ret;
}>>)

m4_define(<<EACH_OFFSET>>, <<next_$1:
	setp.ge.u32 %p, %offset, $2;
	@%p bra after_$1;
	cvt.u64.u32 %here, %offset;
	add.u64 %there, %copy, %here;
	add.u64 %here, %live, %here;$4
	add.u32 %done, %done, $3;
	add.u32 %offset, %offset, m4_eval(256 * $3);
	bra next_$1;
after_$1:>>)

NOTE_BAD(offset): counts the word at %here plus the offset, if %p is set.
m4_define(<<NOTE_BAD>>, <<
	@%p add.u64 %bad, %bad, 1;
	@%p add.u64 %last_bad, %here, $1;>>)

POLL(label, member, least): waits until the slot's member is at least that, but reads it at most
`polls` times. %value is what it read last.
m4_define(<<POLL>>, <<
	ld.param.u32 %left, [polls];
$1:
	ld.volatile.global.u32 %value, [%slot+$2];
	sub.s32 %left, %left, 1;
	setp.lt.u32 %p, %value, $3;
	setp.gt.and.s32 %p, %left, 0, %p;
	@%p bra $1;>>)
m4_divert(0)m4_dnl

// restore_chunks: copy each chunk's copy over it.
CHUNK_KERNEL(restore_chunks, <<
	ld.global.v2.u64 {%low, %high}, [%there];
	st.global.v2.u64 [%here], {%low, %high};>>, <<
	ld.global.u8 %byte, [%there];
	st.global.u8 [%here], %byte;>>)

// compare_chunks: count the words in which each chunk differs from its copy.
CHUNK_KERNEL(compare_chunks, <<
	ld.global.v2.u64 {%low, %high}, [%here];
	ld.global.v2.u64 {%other_low, %other_high}, [%there];
	setp.ne.u64 %p, %low, %other_low;NOTE_BAD(0)
	setp.ne.u64 %p, %high, %other_high;NOTE_BAD(8)>>, <<
	ld.global.u8 %byte, [%here];
	ld.global.u8 %other_byte, [%there];
	setp.ne.u32 %p, %byte, %other_byte;NOTE_BAD(0)>>, <<
	setp.ne.u64 %p, %bad, 0;
	@%p red.global.add.u64 [%slot+BAD_WORDS], %bad;
	@%p red.global.max.u64 [%slot+LAST_BAD], %last_bad;>>)

// occupy: the grid fills every multiprocessor with threads. Once all blocks are there, those on the
// `width` multiprocessors from `first` on leave. The others stay until they are released.
.visible .entry occupy(.param .u64 slot, .param .u32 polls, .param .u32 first, .param .u32 width,
		       .param .u32 sms)
{
	.reg .pred %p;
	.reg .b32 %thread, %blocks, %left, %value, %sm, %first, %width, %sms;
	.reg .b64 %slot;
	mov.u32 %thread, %tid.x;
	setp.ne.u32 %p, %thread, 0;
	@%p bra leave;
	ld.param.u64 %slot, [slot];
	ld.param.u32 %first, [first];
	ld.param.u32 %width, [width];
	ld.param.u32 %sms, [sms];
	mov.u32 %blocks, %nctaid.x;
	mov.u32 %sm, %smid;
	red.global.add.u32 [%slot+ARRIVED], 1;
	add.u32 %sm, %sm, %sms;
	sub.u32 %sm, %sm, %first;
	rem.u32 %sm, %sm, %sms;
	setp.ge.u32 %p, %sm, %width;
	@%p bra stay;POLL(await_all, ARRIVED, %blocks)
	bra leave;
stay:POLL(await_release, RELEASED, 1)
	red.global.add.u32 [%slot+STAYED], %value;
leave:
	bar.sync 0;
	ret;
}

// await_arrivals: wait until `least` blocks of occupy have started, and note how many have.
.visible .entry await_arrivals(.param .u64 slot, .param .u32 polls, .param .u32 least)
{
	.reg .pred %p;
	.reg .b32 %left, %value, %least;
	.reg .b64 %slot;
	ld.param.u64 %slot, [slot];
	ld.param.u32 %least, [least];POLL(await_some, ARRIVED, %least)
	st.global.u32 [%slot+ARRIVED_BEFORE], %value;
	ret;
}

// release: let the blocks of occupy leave.
.visible .entry release(.param .u64 slot)
{
	.reg .b64 %slot;
	ld.param.u64 %slot, [slot];
	st.volatile.global.u32 [%slot+RELEASED], 1;
	ret;
}
