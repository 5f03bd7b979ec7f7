m4_include(`prelude.m4')MODULE(7.0, sm_80)
m4_define(<<REPORTS_FOR_ANOTHER_SM>>)m4_include(<<sink.m4>>)m4_dnl
m4_divert(-1)
The operands of a matrix product, and the check of its outputs. src/reference/gemm.c is their C
reference, and says why the sums have a closed form.
m4_include(<<gemm/product.m4>>)

m4_define(<<MIX>>, <<
	mul.lo.u32 $1, $1, 0x9e3779b1;
	shr.u32 %spare, $1, 15;
	xor.b32 $1, $1, %spare;
	mul.lo.u32 $1, $1, 0x85ebca6b;
	shr.u32 %spare, $1, 16;
	xor.b32 $1, $1, %spare;>>)

LINE(hash, weights, exponent, key, row): what a whole row of A or B has in common.
m4_define(<<LINE>>, <<
	add.u32 $1, $4, $5;MIX($1)
	and.b32 $2, $1, 0x0e0e0e0e;
	add.u32 $2, $2, 0x79797979;
	xor.b32 $2, $2, 0x80808080;
	bfe.s32 $3, $1, 4, 4;>>)

m4_define(<<DOUBLE_LAST_WEIGHT>>, <<
	and.b32 %spare, $1, 0xff000000;
	add.u32 $1, $1, %spare;>>)

SCALED(register, exponent): an integer other than 0 becomes a float, times that power of two.
m4_define(<<SCALED>>, <<
	cvt.rn.f32.s32 $1, $1;
	mad.lo.u32 $1, $2, 0x800000, $1;>>)

m4_define(<<JOIN_VALUES>>, <<
	prmt.b32 %value0, %value0, %value1, 0x7632;
	prmt.b32 %value2, %value2, %value3, 0x7632;
	mov.b64 $1, {%value0, %value2};>>)

m4_define(<<ELEMENT>>, <<
	add.u32 %place, %first_place, $1;
	and.b32 %place, %place, %last_place;
	and.b32 %member, %place, 3;
	mul.lo.u32 %group, %member, %stride;
	sub.u32 %group, %place, %group;
	and.b32 %group, %group, %last_place;
	shr.u32 %group, %group, 2;
	add.u32 %drawn, %line, %group;MIX(%drawn)
	bfe.s32 %x, %drawn, 0, 8;
	or.b32 %x, %x, 1;
	bfe.s32 %y, %drawn, 8, 8;
	and.b32 %y, %y, -2;
	setp.eq.u32 %is_zero, %y, 0;
	selp.b32 %y, 2, %y, %is_zero;
	shl.b32 %member, %member, 3;
	bfe.s32 %spare, %x_factors, %member, 8;
	mul.lo.u32 %value$1, %spare, %x;
	bfe.s32 %spare, %y_factors, %member, 8;
	mad.lo.u32 %value$1, %spare, %y, %value$1;
	bfe.s32 %spare, %weights, %member, 8;
	setp.eq.u32 %is_zero, %group, 0;
	selp.b32 %value$1, %spare, %value$1, %is_zero;
	add.u32 %drawn, %depth_key, %place;MIX(%drawn)
	bfe.s32 %drawn, %drawn, 0, 6;
	@%is_b sub.u32 %drawn, 0, %drawn;
	add.u32 %drawn, %drawn, %exponent;SCALED(%value$1, %drawn)>>)

A thread of the check has four columns in each of eight rows, which lie eight rows apart.
m4_define(<<LOAD_ROW>>, <<
	mad.lo.u64 %address, %row_step, $1, %start;
	ld.global.cg.u64 %got$1, [%address];>>)
m4_define(<<COLUMN_LINE>>, <<
	add.u32 %number, %column, $1;LINE(%line, %column_weights$1, %column_exponent$1, %b_key, %number)>>)
m4_define(<<EXPECT_ROW>>, <<
	add.u32 %number, %row, m4_eval(8 * $1);LINE(%line, %weights, %exponent, %a_key, %number)m4_dnl
DOUBLE_LAST_WEIGHT(%weights)REPEAT(4, <<EXPECT_OUTPUT>>)JOIN_VALUES(%want$1)>>)
m4_define(<<EXPECT_OUTPUT>>, <<
	dp4a.s32.s32 %value$1, %weights, %column_weights$1, 0;
	add.u32 %spare, %exponent, %column_exponent$1;SCALED(%value$1, %spare)>>)
m4_define(<<REPORT_ROW>>, <<
	mad.lo.u64 %address, %row_step, $1, %start;
	call.uni (%spare), report_word, (%got$1, %want$1, %address, %sm);>>)
m4_divert(0)m4_dnl

// make_operand: write A, or B if "flip" is set, to the target. Shape 0 has the matrix's key and the
// depth's, and shape 1 the shift and the stride of the groups.
WORD_KERNEL(make_operand, 256, <<>>, <<
	.reg .b32 %log_depth, %last_place, %first_place, %row, %key, %depth_key, %stride, %spare;
	.reg .b32 %line, %weights, %exponent, %x_factors, %y_factors;
	.reg .b32 %place, %member, %group, %drawn, %x, %y, %value<4>;
	.reg .pred %is_b, %is_zero;SIZE(%log_depth, LOG_DEPTH)
	shl.b32 %last_place, 1, %log_depth;
	sub.u32 %last_place, %last_place, 1;
	cvt.u32.u64 %first_place, %index;
	shl.b32 %first_place, %first_place, 2;
	shr.u32 %row, %first_place, %log_depth;
	ld.param.v2.u32 {%key, %depth_key}, [ARG_SHAPE(0)];
	ld.param.v2.u32 {%spare, %stride}, [ARG_SHAPE(1)];
	add.u32 %first_place, %first_place, %spare;
	ld.param.u32 %spare, [ARG_FLIP];
	setp.ne.u32 %is_b, %spare, 0;
	selp.b32 %x_factors, 0x00ff0101, 0x01010001, %is_b;
	selp.b32 %y_factors, 0xff00ff01, 0xff010100, %is_b;LINE(%line, %weights, %exponent, %key, %row)
	mov.b32 %drawn, %weights;DOUBLE_LAST_WEIGHT(%drawn)
	selp.b32 %weights, %weights, %drawn, %is_b;REPEAT(4, <<ELEMENT>>)JOIN_VALUES(%next0)
	GUARD()st.global.u64 [%target], %next0;>>)

// check_product: each block checks 64 x 64 outputs of the products that follow one another at the
// source. Shape 0 has the keys of A and B. A wrong word counts for the multiprocessor that made it.
ENTRY(check_product, 128)
{
	.reg .b32 %thread, %block, %log_rows, %log_columns, %top, %left, %row, %column, %spare, %sm;
	.reg .b32 %a_key, %b_key, %number, %line, %weights, %exponent, %handled_words;
	.reg .b32 %column_weights<4>, %column_exponent<4>, %value<4>;
	.reg .b64 %got<8>, %want<8>, %flipped, %all_flipped, %distance, %start, %row_step, %address;
	.reg .pred %mismatch, %present;

	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;SIZE(%log_rows, LOG_ROWS)SIZE(%log_columns, LOG_COLUMNS)
	sub.u32 %spare, %log_columns, 6;
	shr.u32 %top, %block, %spare;
	shl.b32 %left, %top, %spare;
	sub.u32 %left, %block, %left;
	shl.b32 %top, %top, 6;
	shl.b32 %left, %left, 6;
	shr.u32 %row, %thread, 4;
	add.u32 %row, %row, %top;
	and.b32 %column, %thread, 15;
	mad.lo.u32 %column, %column, 4, %left;
	shl.b32 %spare, 2, %log_columns;
	mul.wide.u32 %row_step, %spare, 8;
	mul.wide.u32 %distance, %spare, %row;
	mad.wide.u32 %distance, %column, 2, %distance;
	ld.param.u64 %start, [ARG_SOURCE];
	add.u64 %start, %start, %distance;REPEAT(8, <<LOAD_ROW>>)

	bfe.u32 %row, %row, 0, %log_rows;
	ld.param.v2.u32 {%a_key, %b_key}, [ARG_SHAPE(0)];REPEAT(4, <<COLUMN_LINE>>)REPEAT(8, <<EXPECT_ROW>>)
	mov.u64 %all_flipped, 0;REPEAT(8, <<COMPARE_WORD>>)
	setp.ne.u64 %mismatch, %all_flipped, 0;
	vote.sync.any.pred %mismatch, %mismatch, ALL_LANES;
	@!%mismatch bra.uni handled;
SIZE(%spare, LOG_TILE_ROWS)
	shr.u32 %top, %top, %spare;SIZE(%spare, LOG_TILE_COLUMNS)
	shr.u32 %left, %left, %spare;MAKER(%address, %top, %left)
	ld.global.u32 %sm, [%address];
	shfl.sync.idx.b32 %sm, %sm, 0, 31, ALL_LANES;
	and.b32 %sm, %sm, m4_decr(SM_SLOTS);
	ld.param.u64 %start, [ARG_OFFSET];
	add.u64 %start, %start, %distance;REPEAT(8, <<REPORT_ROW>>)
handled:
	setp.lt.u32 %present, %thread, 128;
	bar.red.popc.u32 %handled_words, 0, %present;
	shl.b32 %handled_words, %handled_words, 3;PROVE(%handled_words)
	ret;
}
