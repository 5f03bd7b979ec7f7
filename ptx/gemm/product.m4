What the kernels of a matrix product share. doc/gemm.md describes them, and src/workload/gemm/launch.c fills
in their arguments. The product is C = A B', with all three stored row by row in BF16: A has a row
for each row of C, and B one for each column. All sizes are powers of two, given as logarithms.

m4_define(<<ARG_A>>, <<ARG_SOURCE>>)
m4_define(<<ARG_B>>, <<ARG_SHAPE(0)>>)
m4_define(<<ARG_C>>, <<ARG_TARGET>>)
m4_define(<<ARG_MAKERS>>, <<ARG_SHAPE(1)>>)

SIZE(register, byte of the last shape) loads one of these logarithms.
m4_define(<<SIZE>>, <<
	ld.param.u8 $1, [arguments+m4_eval(160 + $2)];>>)
m4_define(<<LOG_ROWS>>, 0)
m4_define(<<LOG_COLUMNS>>, 1)
m4_define(<<LOG_DEPTH>>, 2)
m4_define(<<LOG_TILE_ROWS>>, 3)
m4_define(<<LOG_TILE_COLUMNS>>, 4)

m4_define(<<LOG2>>, <<m4_ifelse(m4_eval($1), 1, 0, <<m4_incr(LOG2(m4_eval(($1) / 2)))>>)>>)

CHOICE(name, default) is a parameter that m4 -D overrides.
m4_define(<<CHOICE>>, <<m4_ifdef(<<$1>>, , <<m4_define(<<$1>>, $2)>>)>>)

FIND_TILE(number, row, column, its height): the tiles go through a band of rows column by column,
and back through the next band. Those that run together then form about a square, and share most of
their operands in L2. The numbers count from the launch's first tile, and wrap round.
CHOICE(<<BAND_ROWS>>, 2048)
m4_define(<<FIND_TILE>>, <<
	{
	.reg .b32 %log_band, %log_across, %band, %last, %number;
	.reg .pred %returning;SIZE(%log_band, LOG_ROWS)SIZE(%log_across, LOG_COLUMNS)
	add.u32 %last, %log_band, %log_across;
	sub.u32 %last, %last, LOG2($4 * TILE_COLUMNS);
	ld.param.u32 %number, [ARG_FIRST_TILE];
	add.u32 %number, %number, $1;
	bfe.u32 %number, %number, 0, %last;
	min.u32 %log_band, %log_band, LOG2(BAND_ROWS);
	sub.u32 %log_band, %log_band, LOG2($4);
	sub.u32 %log_across, %log_across, LOG2(TILE_COLUMNS);
	shr.u32 $3, %number, %log_band;
	shr.u32 %band, $3, %log_across;
	sub.u32 $2, %band, $3;
	shl.b32 $2, $2, %log_band;
	add.u32 $2, $2, %number;
	and.b32 %last, %band, 1;
	setp.ne.u32 %returning, %last, 0;
	@%returning not.b32 $3, $3;
	shl.b32 %last, 1, %log_across;
	sub.u32 %last, %last, 1;
	and.b32 $3, $3, %last;
	}>>)

MAKER(address, row, column): where the number of the multiprocessor that made this tile is kept.
m4_define(<<MAKER>>, <<
	{
	.reg .b32 %log_across, %log_width, %entry;SIZE(%log_across, LOG_COLUMNS)m4_dnl
SIZE(%log_width, LOG_TILE_COLUMNS)
	sub.u32 %log_across, %log_across, %log_width;
	shl.b32 %entry, $2, %log_across;
	add.u32 %entry, %entry, $3;
	ld.param.u64 $1, [ARG_MAKERS];
	mad.wide.u32 $1, %entry, 4, $1;
	}>>)

NOTE_MAKER(row, column): the thread with %chosen writes it.
m4_define(<<NOTE_MAKER>>, <<
	{
	.reg .b64 %maker;
	.reg .b32 %sm;MAKER(%maker, $1, $2)
	mov.u32 %sm, %smid;
	@%chosen st.global.u32 [%maker], %sm;
	}>>)

PACK(register, first sum): two sums as BF16. A right sum loses no bit in that, so the bits that
are lost are mixed back in, where the check sees them.
m4_define(<<PACK>>, <<
	cvt.rn.bf16x2.f32 $1, %sum<<>>m4_eval($2 + 1), %sum<<>>m4_eval($2);
	prmt.b32 %lost, %sum<<>>m4_eval($2), %sum<<>>m4_eval($2 + 1), 0x5410;
	xor.b32 $1, $1, %lost;>>)

m4_define(<<CLEAR_SUM>>, <<
	mov.b32 %sum$1, 0;>>)

REGISTER_LIST(name, first, count)
m4_define(<<REGISTER_LIST>>, <<{REPEAT($3, <<LISTED_REGISTER>>, $1, $2)}>>)
m4_define(<<LISTED_REGISTER>>, <<m4_ifelse($1, 0, , <<<<, >>>>)%$2<<>>m4_eval($3 + $1)>>)
