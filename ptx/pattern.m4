The data patterns; src/reference/pattern.c is their C reference.

PATTERN(registers, argument, count) sets %<registers>0 and on to the values that the pattern at
byte <argument> of the arguments gives to this thread's words. Word k is WORD_DISTANCE(k) words
after word %index. The choice of kind is one branch for the whole grid, which costs nothing.

m4_define(<<PATTERN>>, <<
	{
	.reg .b64 %step, %stride, %base, %bits, %mask, %spare;
	.reg .b32 %kind, %turn;
	.reg .pred %is_linear, %is_rotating;
	ld.param.u64 %step, [arguments+m4_eval($2 + 0)];
	ld.param.u64 %base, [arguments+m4_eval($2 + 8)];
	ld.param.u64 %mask, [arguments+m4_eval($2 + 24)];
	ld.param.u32 %kind, [arguments+m4_eval($2 + 32)];
	mul.lo.u64 %stride, %step, WORD_DISTANCE(WIDTH);REPEAT($3, <<PATTERN_COUNT>>, $1)
	setp.eq.u32 %is_linear, %kind, 1;
	setp.eq.u32 %is_rotating, %kind, 2;
	@%is_linear bra.uni masking;
	@%is_rotating bra.uni rotating;REPEAT($3, <<PATTERN_MIX>>, $1)
	bra.uni masking;
rotating:
	ld.param.u64 %bits, [arguments+m4_eval($2 + 16)];REPEAT($3, <<PATTERN_ROTATE>>, $1)
masking:REPEAT($3, <<PATTERN_MASK>>, $1)
	}>>)

The counts are made by additions, since the multiplier is the busiest unit.
m4_define(<<PATTERN_COUNT>>, <<
	m4_ifelse($1, 0, <<mad.lo.u64 %$2$1, %index, %step, %base;>>,
m4_eval($1 % WIDTH), 0, <<add.u64 %$2$1, %$2<<>>m4_eval($1 - WIDTH), %stride;>>,
<<add.u64 %$2$1, %$2<<>>m4_decr($1), %step;>>)>>)

Every step can be undone, so a wrong word shows where it belongs. A word is two registers, so a shift by
half of it costs nothing, and a product with a factor of 32 bits little.
m4_define(<<PATTERN_MIX>>, <<FOLD_HALVES(%$2$1)
	mul.lo.u64 %$2$1, %$2$1, 0x85ebca6b;FOLD_HALVES(%$2$1)
	mul.lo.u64 %$2$1, %$2$1, 0xc2b2ae35;FOLD_HALVES(%$2$1)>>)

m4_define(<<FOLD_HALVES>>, <<
	shr.u64 %spare, $1, 32;
	xor.b64 $1, $1, %spare;>>)

PTX clamps shift counts, so the shift by 64 that a rotation by 0 leads to gives 0, as it should.
m4_define(<<PATTERN_ROTATE>>, <<
	cvt.u32.u64 %turn, %$2$1;
	and.b32 %turn, %turn, 63;
	shl.b64 %spare, %bits, %turn;
	sub.u32 %turn, 64, %turn;
	shr.u64 %$2$1, %bits, %turn;
	or.b64 %$2$1, %$2$1, %spare;>>)

m4_define(<<PATTERN_MASK>>, <<
	xor.b64 %$2$1, %$2$1, %mask;>>)
