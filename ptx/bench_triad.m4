m4_divert(-1)
m4_define(<<TAKE_EXPECTED>>, <<
	mov.b64 %got$1, %want$1;>>)
m4_define(<<TAKE_SECOND>>, <<
	mov.b64 %first$1, %got$1;
	mov.b64 %got$1, %second$1;>>)
m4_define(<<ADD_THREE_TIMES>>, <<
	fma.rn.f64 %next$1, %got$1, 0d4008000000000000, %first$1;>>)
m4_divert(0)m4_dnl
// triad: STREAM's target = first + 3 * second, in doubles. The first is the source, checked against
// "want". The second lies at address shape 0, shape 1 words further on in the memory under test,
// and is checked against "next" at that index. A wrong word is replaced by the right one in the
// sum, so that a fault counts once.
TILED_KERNEL(triad, 256, 2, <<
	.reg .b64 %first<THREAD_WORDS>, %second<THREAD_WORDS>, %place, %distance;
	ld.param.u64 %place, [ARG_SHAPE(0)];
	ld.param.u64 %distance, [ARG_SHAPE(1)];
	mad.lo.u64 %place, %index, 8, %place;LOAD(got, %source)LOAD(second, %place)m4_dnl
WANT()CHECK_AND_CONTINUE(<<TAKE_EXPECTED>>)REPEAT(THREAD_WORDS, <<TAKE_SECOND>>)
	add.u64 %index, %index, %distance;m4_dnl
PATTERN(want, ARG_NEXT, THREAD_WORDS)CHECK_AND_CONTINUE(<<TAKE_EXPECTED>>)
	sub.u64 %index, %index, %distance;m4_dnl
REPEAT(THREAD_WORDS, <<ADD_THREE_TIMES>>)STORE(next, %target)>>)
