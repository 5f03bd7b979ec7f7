m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
The controls of the datapath tests: the cells that a path uses, by ordinary loads and stores.

m4_define(<<READ_TABLE>>, <<
	mad.wide.u32 %address, %index, 4, %table;
	ld.global.$1.v4.b32 REGISTERS(4, got), [%address];EXPECT_WORDS(4, %index, %table_key)
	add.u32 %index, %index, %zero;>>)

WRITE_AND_READ(label, state space, instruction that finds %index): all %words, and their inverses.
m4_define(<<ONE_VALUE>>, <<EACH(write_$1, %index, %thread, COMPUTE_THREADS, %words, <<MAKE(1, %index)
	$3
	st.$2.b32 [%address], %sent0;>>)
	bar.sync 0;EACH(read_$1, %index, %other, COMPUTE_THREADS, %words, <<
	$3
	ld.$2.b32 %got0, [%address];EXPECT_WORDS(1, %index, %key)>>)
	bar.sync 0;
	not.b32 %inversion, %inversion;>>)
m4_define(<<WRITE_AND_READ>>, <<MOVE(<<ONE_VALUE($1, $2, <<$3>>)ONE_VALUE($1_inverse, $2, <<$3>>)>>, 0)>>)
m4_divert(0)m4_dnl

.extern .shared .align 16 .b8 cells[];

// plain_loads: all of the table, past L1, into it and out of it; then the block's scratch memory.
PATH_KERNEL(plain_loads, <<.reg .b32 %first, %words;>>, <<
	shl.b32 %first, %other, 2;MOVE(<<EACH(next_piece, %index, %first, m4_eval(4 * COMPUTE_THREADS), %table_mask,
<<READ_TABLE(cg)READ_TABLE(ca)READ_TABLE(ca)>>)>>, 0)m4_dnl
WRITE_AND_READ(scratch, global, <<mad.wide.u32 %address, %index, 4, %scratch;>>)>>, <<
	shr.u32 %words, %scratch_bytes, 2;>>)

// plain_shared: as much shared memory as the launch has.
PATH_KERNEL(plain_shared, <<.reg .b32 %words;
	.reg .b64 %cells;>>,
<<WRITE_AND_READ(cells, shared, <<mad.wide.u32 %address, %index, 4, %cells;>>)>>, <<
	mov.u64 %cells, cells;
	mov.u32 %words, %dynamic_smem_size;
	shr.u32 %words, %words, 2;>>)
