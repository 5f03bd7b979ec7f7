m4_include(<<datapath/moves.m4>>)m4_divert(-1)
What the kernels for ldmatrix and stmatrix share. The tile in shared memory has a row of four words
for each thread, and a warp's 32 rows are four 8 x 8 matrices of 16-bit elements. Row r lies in the
place r ^ %shuffle, so that the iterations take each lane to each bank.

ROW_ADDRESS(first matrix): of the row that this lane names, in an instruction that starts there.
m4_define(<<ROW_ADDRESS>>, <<
	add.u32 %row, %thread, m4_eval(8 * $1);
	lop3.b32 %row, %row, %thread, 31, 0xe4;
	xor.b32 %row, %row, %shuffle;
	mad.lo.u32 %cell, %row, 16, %tile;>>)

FRAGMENT(matrix, register, .trans or nothing): this lane's two elements of the matrix. Lane l has
word l % 4 of row l / 4; if transposed, element l / 4 of the rows 2 * (l % 4) and the next.
m4_define(<<WORD_IN_ROW>>, <<
	add.u32 %row, $3, $2;
	xor.b32 %row, %row, %shuffle;
	mad.lo.u32 %index, %row, 4, $4;WORD($1, %index, %key)>>)
m4_define(<<FRAGMENT>>, <<m4_ifelse($3, , <<WORD_IN_ROW($2, m4_eval(8 * $1), %plain_row, %plain_word)>>,
<<WORD_IN_ROW(%upper, m4_eval(8 * $1), %turned_row, %turned_word)m4_dnl
WORD_IN_ROW(%lower, m4_eval(8 * $1 + 1), %turned_row, %turned_word)
	prmt.b32 $2, %upper, %lower, %halves;>>)>>)

IN_GROUPS(macro, matrices in an instruction, .trans or nothing) covers a warp's four matrices, and
GROUP(nth, matrices, stem) is the registers of the nth instruction.
m4_define(<<IN_GROUPS>>, <<REPEAT(m4_eval(4 / $2), <<$1>>, $2, $3)>>)
m4_define(<<IN_GROUP>>, <<m4_ifelse($1, 0, , <<, >>)%$3<<>>m4_eval($1 + $2)>>)
m4_define(<<GROUP>>, <<{REPEAT($2, <<IN_GROUP>>, m4_eval($1 * $2), $3)}>>)

MATRIX_MOVE_KERNEL(name, macro): that macro(matrices, .trans or nothing), in all six forms.
m4_define(<<MATRIX_MOVE_KERNEL>>, <<PATH_KERNEL($1, <<.shared .align 16 .b8 tile[m4_eval(16 * COMPUTE_THREADS)];
	.reg .b32 %tile, %cell, %row, %shuffle, %upper, %lower, %halves, %warp_row;
	.reg .b32 %plain_row, %plain_word, %turned_row, %turned_word;>>, <<
	and.b32 %shuffle, %iteration, m4_decr(COMPUTE_THREADS);m4_dnl
$2(4)$2(2)$2(1)$2(4, .trans)$2(2, .trans)$2(1, .trans)>>, <<
	mov.u32 %tile, tile;
	and.b32 %warp_row, %thread, 0xe0;
	and.b32 %plain_word, %thread, 3;
	bfe.u32 %plain_row, %thread, 2, 3;
	bfe.u32 %turned_word, %thread, 3, 2;
	and.b32 %halves, %plain_row, 1;
	mad.lo.u32 %halves, %halves, 0x2222, 0x5410;
	add.u32 %plain_row, %plain_row, %warp_row;
	mad.lo.u32 %turned_row, %plain_word, 2, %warp_row;>>)>>)

m4_define(<<OWN_ROW>>, <<
	shl.b32 %index, %thread, 2;
	mad.lo.u32 %cell, %thread, 16, %tile;>>)
m4_divert(0)m4_dnl
