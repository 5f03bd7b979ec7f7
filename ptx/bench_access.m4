m4_divert(-1)
SECTOR_KERNEL(name, order): verify, with each thread on one 32-byte sector. There is a power of two
of them, at least one for each lane of a warp. The order maps %sector one to one onto the numbers
under %mask, which has %bits bits, and may use shape 0, which is in %key.
m4_define(<<SECTOR_KERNEL>>, <<ENTRY($1, 512)
.minnctapersm 2
{
	.reg .b32 %thread, %sector, %mask, %bits, %key, %spare, %handled_words;
	.reg .b64 %index, %words;
	.reg .pred %inside;

	mov.u32 %thread, %tid.x;
	mov.u32 %sector, %ctaid.x;
	mad.lo.u32 %sector, %sector, 512, %thread;
	ld.param.u32 %key, [ARG_SHAPE(0)];
	ld.param.u64 %words, [ARG_WORDS];
	shr.u64 %words, %words, 2;
	cvt.u32.u64 %mask, %words;
	sub.u32 %mask, %mask, 1;
	popc.b32 %bits, %mask;
	setp.le.u32 %inside, %sector, %mask;
	@!%inside bra.uni prove;
$2
	and.b32 %sector, %sector, %mask;
	mul.wide.u32 %index, %sector, 4;VECTOR_SHAPE(1, 2)RUN_BODY(<<LOAD(got, %source)WANT()CHECK()>>)
prove:
	bar.red.popc.u32 %handled_words, 0, %inside;
	mul.lo.u32 %handled_words, %handled_words, THREAD_WORDS;PROVE(%handled_words)
	ret;
}>>)
m4_divert(0)m4_dnl
// verify_random: the sectors in a random order, which shape 0 chooses.
SECTOR_KERNEL(verify_random, <<
	mad.lo.u32 %sector, %sector, 0x9e3779b1, %key;
	and.b32 %sector, %sector, %mask;
	shr.u32 %spare, %bits, 1;
	shr.u32 %spare, %sector, %spare;
	xor.b32 %sector, %sector, %spare;
	mul.lo.u32 %sector, %sector, 0x85ebca6b;>>)

// verify_strided: neighbouring threads are 2 ^ shape 0 sectors apart. At the end of the buffer they
// start again one sector further on, which makes the order a rotation of the sector's number.
SECTOR_KERNEL(verify_strided, <<
	sub.u32 %spare, %bits, %key;
	shr.u32 %spare, %sector, %spare;
	shl.b32 %sector, %sector, %key;
	or.b32 %sector, %sector, %spare;>>)
