m4_include(`prelude.m4')MODULE(7.0, sm_80)
m4_include(<<sink.m4>>)m4_dnl
m4_divert(-1)
m4_include(<<gemm/product.m4>>)

A stage holds 32 elements of the depth, which are 64 bytes, for each of the tile's rows of A and
then of B. The four 16-byte pieces of a row are permuted by bits 1 and 2 of its number, so that the
eight rows of an ldmatrix lie in different banks.

SWIZZLED(register, row, piece): the place of that piece within a stage.
m4_define(<<SWIZZLED>>, <<
	bfe.u32 %spare, $2, 1, 2;
	xor.b32 %spare, %spare, $3;
	shl.b32 %spare, %spare, 4;
	mad.lo.u32 $1, $2, 64, %spare;>>)

m4_define(<<NEXT_STAGE>>, <<
	add.u32 $1, $1, STAGE_BYTES;
	setp.eq.u32 %wraps, $1, %stages_end;
	@%wraps mov.u32 $1, stages;>>)

Four threads copy each row. Past the end of the depth the group is empty, which keeps the count.
m4_define(<<COPY_STAGE>>, <<
	setp.lt.u32 %more, %copied, %steps;
	add.u32 %place, %filling, %copy_place;m4_dnl
REPEAT(m4_eval(TILE_ROWS / COPIED_ROWS), <<COPY_ROWS>>, %a, 0)m4_dnl
REPEAT(m4_eval(TILE_COLUMNS / COPIED_ROWS), <<COPY_ROWS>>, %b, TILE_ROWS)
	cp.async.commit_group;
	add.u64 %a, %a, 64;
	add.u64 %b, %b, 64;
	add.u32 %copied, %copied, 1;NEXT_STAGE(%filling)>>)
m4_define(<<COPY_ROWS>>, <<
	mad.wide.u32 %address, %row_bytes, m4_eval($1 * COPIED_ROWS), $2;
	@%more cp.async.cg.shared.global [%place+m4_eval(64 * ($3 + $1 * COPIED_ROWS))], [%address], 16;>>)

m4_define(<<AWAIT_STAGE>>, <<
	cp.async.wait_group m4_eval(STAGES - 2);
	bar.sync 0;>>)

LOAD_HALF(half): the warp's fragments for 16 of a stage's 32 elements. Each half has registers of
its own, so that one is loaded while the other is multiplied.
m4_define(<<LOAD_HALF>>, <<LOAD_SIDE(a, $1)LOAD_SIDE(b, $1)>>)
m4_define(<<LOAD_SIDE>>, <<
	xor.b32 %place, %$1_place, m4_eval(32 * $2);
	add.u32 %place, %place, %reading;REPEAT(FRAGMENTS, <<LOAD_FRAGMENT>>, $1_half$2_)>>)
m4_define(<<LOAD_FRAGMENT>>, <<
	ldmatrix.sync.aligned.m8n8.x4.shared.b16 REGISTER_LIST($2, 4 * $1, 4), [%place+m4_eval(1024 * $1)];>>)

Four sums are 16 rows by 8 columns, and the warp has 2 * FRAGMENTS of those side by side.
m4_define(<<MULTIPLY_HALF>>, <<REPEAT(m4_eval(2 * FRAGMENTS * FRAGMENTS), <<MULTIPLY>>, $1)>>)
m4_define(<<MULTIPLY>>, <<
	mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 REGISTER_LIST(sum, 4 * $1, 4), m4_dnl
REGISTER_LIST(a_half$2_, $1 / (2 * FRAGMENTS) * 4, 4), m4_dnl
REGISTER_LIST(b_half$2_, $1 % (2 * FRAGMENTS) * 2, 2), REGISTER_LIST(sum, 4 * $1, 4);>>)

m4_define(<<STORE_EIGHT_ROWS>>, <<
	mad.wide.u32 %address, %row_bytes, m4_eval(8 * $1), %c;m4_dnl
REPEAT(m4_eval(2 * FRAGMENTS), <<STORE_PAIR>>, m4_eval($1 / 2 * 8 * FRAGMENTS + $1 % 2 * 2))>>)
m4_define(<<STORE_PAIR>>, <<PACK(%pair, $2 + 4 * $1)
	st.global.b32 [%address+m4_eval(16 * $1)], %pair;>>)

m4_define(<<OPERAND_ADDRESS>>, <<
	mad.lo.u32 %spare, $3, $4, %row;
	ld.param.u64 $1, [$2];
	mad.wide.u32 $1, %spare, %row_bytes, $1;
	mad.wide.u32 $1, %piece, 16, $1;>>)

MMA_PRODUCT(name, warps across, fragments, stages): a block makes one tile. Its warps stand in two
rows, and each makes a square with so many fragments of 16 rows.
m4_define(<<MMA_PRODUCT>>, <<m4_define(<<FRAGMENTS>>, $3)m4_define(<<STAGES>>, $4)m4_dnl
m4_define(<<TILE_ROWS>>, m4_eval(32 * $3))m4_define(<<TILE_COLUMNS>>, m4_eval(16 * $2 * $3))m4_dnl
m4_define(<<COPIED_ROWS>>, m4_eval(16 * $2))m4_dnl
m4_define(<<STAGE_BYTES>>, m4_eval(64 * (TILE_ROWS + TILE_COLUMNS)))m4_dnl
ENTRY($1, m4_eval(64 * $2))
{
	.reg .b32 %sum<m4_eval(8 * $3 * $3)>, %pair, %lost;
	.reg .b32 %a_half0_<m4_eval(4 * $3)>, %a_half1_<m4_eval(4 * $3)>;
	.reg .b32 %b_half0_<m4_eval(4 * $3)>, %b_half1_<m4_eval(4 * $3)>;
	.reg .b32 %thread, %block, %tile_row, %tile_column, %warp_row, %warp_column, %row, %piece;
	.reg .b32 %spare, %row_bytes, %steps, %step, %copied, %filling, %reading, %stages_end;
	.reg .b32 %place, %copy_place, %a_place, %b_place;
	.reg .b64 %a, %b, %c, %address;
	.reg .pred %more, %wraps, %chosen;

	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;FIND_TILE(%block, %tile_row, %tile_column, TILE_ROWS)SIZE(%spare, LOG_DEPTH)
	shl.b32 %row_bytes, 2, %spare;
	shr.u32 %steps, %row_bytes, 6;
	shr.u32 %row, %thread, 2;
	and.b32 %piece, %thread, 3;SWIZZLED(%copy_place, %row, %piece)m4_dnl
OPERAND_ADDRESS(%a, ARG_A, %tile_row, TILE_ROWS)OPERAND_ADDRESS(%b, ARG_B, %tile_column, TILE_COLUMNS)
	mov.u32 %filling, stages;
	mov.u32 %reading, stages;
	add.u32 %stages_end, %filling, m4_eval(STAGES * STAGE_BYTES);
	mov.u32 %copied, 0;REPEAT(m4_decr(STAGES), <<COPY_STAGE>>)

	bfe.u32 %warp_row, %thread, 5, 1;
	mul.lo.u32 %warp_row, %warp_row, m4_eval(16 * $3);
	shr.u32 %warp_column, %thread, 6;
	mul.lo.u32 %warp_column, %warp_column, m4_eval(16 * $3);
	// The four matrices of a fragment go down and then along the depth in A, and the other way in B.
	and.b32 %row, %thread, 15;
	add.u32 %row, %row, %warp_row;
	bfe.u32 %piece, %thread, 4, 1;SWIZZLED(%a_place, %row, %piece)
	and.b32 %row, %thread, 7;
	mad.lo.u32 %row, %piece, 8, %row;
	add.u32 %row, %row, %warp_column;
	add.u32 %row, %row, TILE_ROWS;
	bfe.u32 %piece, %thread, 3, 1;SWIZZLED(%b_place, %row, %piece)m4_dnl
REPEAT(m4_eval(8 * $3 * $3), <<CLEAR_SUM>>)AWAIT_STAGE()LOAD_HALF(0)
	mov.u32 %step, 0;
next_step:
	.pragma "nounroll";LOAD_HALF(1)COPY_STAGE()MULTIPLY_HALF(0)AWAIT_STAGE()NEXT_STAGE(%reading)m4_dnl
LOAD_HALF(0)MULTIPLY_HALF(1)
	add.u32 %step, %step, 1;
	setp.lt.u32 %more, %step, %steps;
	@%more bra.uni next_step;
SIZE(%spare, LOG_COLUMNS)
	shl.b32 %row_bytes, 2, %spare;
	bfe.u32 %row, %thread, 2, 3;
	add.u32 %row, %row, %warp_row;
	mad.lo.u32 %row, %tile_row, TILE_ROWS, %row;
	and.b32 %piece, %thread, 3;
	mad.lo.u32 %piece, %piece, 2, %warp_column;
	mad.lo.u32 %piece, %tile_column, TILE_COLUMNS, %piece;
	ld.param.u64 %c, [ARG_C];
	mad.wide.u32 %c, %row, %row_bytes, %c;
	mad.wide.u32 %c, %piece, 2, %c;REPEAT(m4_eval(2 * $3), <<STORE_EIGHT_ROWS>>)
	setp.eq.u32 %chosen, %thread, 0;NOTE_MAKER(%tile_row, %tile_column)PROVE(%step)
	ret;
}>>)
m4_divert(0)m4_dnl
.extern .shared .align 128 .b8 stages[];

// gemm_mma: tiles of 128 x 256, in the 96 KiB that a block can have on every card since Ampere.
MMA_PRODUCT(gemm_mma, 4, 4, 4)

// gemm_mma_small: tiles of 64 x 64, where memory or shared memory is too small for those.
MMA_PRODUCT(gemm_mma_small, 2, 2, 2)
