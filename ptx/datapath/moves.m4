m4_include(<<compute/iterations.m4>>)m4_divert(-1)
What the kernels of the datapath tests are made of. Each is a COMPUTE_KERNEL whose iteration is a
list of moves. A move sends words along a path, computes what each must be, and has one step: the
bits that were wrong in any of them. src/reference/moves.c is the reference of all these kernels.

The second argument is struct path_arguments of src/kernel/path.h. ARG_DESCRIPTOR(n) has 128 bytes.
m4_define(<<ITERATION_ARGUMENTS>>, m4_defn(<<ITERATION_ARGUMENTS>>)<<<<,>> .param .align 64 .b8 path[320]>>)
m4_define(<<ARG_DESCRIPTOR>>, <<path+m4_eval(128 * $1)>>)
m4_define(<<ARG_TABLE>>, path+256)
m4_define(<<ARG_SCRATCH>>, path+264)
m4_define(<<ARG_TABLE_WORDS>>, path+272)
m4_define(<<ARG_SCRATCH_BYTES>>, path+276)
m4_define(<<ARG_FIRST_SLOT>>, path+280)
m4_define(<<ARG_ZERO>>, path+284)

WORD(register, index, key): the word of that index. With %table_key it is the one that the host has
put in the table. With %key it is one for the kernel to write, and NEW_WORDS changes them all.
m4_define(<<WORD>>, <<
	mad.lo.u32 %mixed, $2, 0x9e3779b1, $3;
	shr.u32 %mixed_high, %mixed, 15;
	xor.b32 %mixed, %mixed, %mixed_high;
	mul.wide.u32 %mixed_wide, %mixed, 0x85ebca6b;
	mov.b64 {%mixed, %mixed_high}, %mixed_wide;
	lop3.b32 $1, %mixed, %mixed_high, %inversion, 0x96;>>)
m4_define(<<NEW_WORDS>>, <<
	mad.lo.u32 %key, %key, 0x915f77f5, 0x6c078965;>>)

MAKE(count, index): the words from that index on, by %key, in %sent0 and up.
m4_define(<<NTH_WORD>>, <<
	add.u32 %nth, $3, $1;WORD($2, %nth, $4)>>)
m4_define(<<MAKE_NTH>>, <<NTH_WORD($1, %sent$1, $2, %key)>>)
m4_define(<<MAKE>>, <<REPEAT($1, <<MAKE_NTH>>, $2)>>)

EXPECT(register, value): checks a word that was moved. The kernel's first has the planted error.
m4_define(<<EXPECT>>, <<m4_ifelse(COUNT(<<CHECKS>>), 0, <<PLANT(32, $1)>>)m4_dnl
m4_define(<<MOVED>>, m4_incr(MOVED))
	lop3.b32 %wrong, %wrong, $1, $2, 0xf6;>>)

EXPECT_WORDS(count, index, key): checks %got0 and up against the words from that index on.
m4_define(<<EXPECT_NTH>>, <<NTH_WORD($1, %wanted, $2, $3)EXPECT(%got$1, %wanted)>>)
m4_define(<<EXPECT_WORDS>>, <<REPEAT($1, <<EXPECT_NTH>>, $2, $3)>>)

MOVE(body, how often the body's checks run if not once). The number of words that a thread checks is
hashed too, and must be the one in the move's row. Give 0 for a number that is not fixed.
m4_define(<<MOVE>>, <<m4_define(<<MOVED>>, 0)
	mov.b32 %wrong, 0;$1<<>>STEP(32, %wrong)
	add.u32 %hash, %hash, m4_eval(MOVED * m4_ifelse($2, , 1, $2));>>)

VECTOR(count) is the type of so many words, and REGISTERS(count, stem) the operand that holds them.
m4_define(<<VECTOR>>, <<m4_ifelse($1, 1, b32, v$1.b32)>>)
m4_define(<<LISTED>>, <<m4_ifelse($1, 0, , <<, >>)%$2$1>>)
m4_define(<<REGISTERS>>, <<m4_ifelse($1, 1, %$2<<>>0, <<{REPEAT($1, <<LISTED>>, $2)}>>)>>)

TABLE_INDEX(register, thread, words, nth): where that thread's nth piece of so many words starts.
The iterations walk through the table.
m4_define(<<TABLE_INDEX>>, <<
	mad.lo.u32 $1, %iteration, COMPUTE_THREADS, $2;
	mad.lo.u32 $1, $1, $3, m4_eval(341 * $3 * $4);
	and.b32 $1, $1, %table_mask;>>)

PATH_KERNEL(name, declarations, iteration, what comes before the loop, directives). It provides:
  %table     global memory that the host has filled with words; %table_mask is their number less 1
  %scratch   the block's own global memory, if its row asks for some. Blocks take the slots in
             another order at each launch, so that a bad cell does not follow a multiprocessor
  %other     another thread's number, or at times its own; each is chosen once in an iteration
  %zero      0, but the compiler cannot know, and so keeps a load whose address has it added
m4_define(<<PATH_KERNEL>>, <<m4_define(<<CHECKS>>, 0)COMPUTE_KERNEL($1, <<$2
	.reg .b32 %sent<4>, %got<4>, %wanted, %wrong, %index, %nth, %other, %zero, %slot, %slots;
	.reg .b32 %key, %table_key, %inversion, %table_mask, %scratch_bytes, %mixed, %mixed_high;
	.reg .b64 %table, %scratch, %address, %mixed_wide;>>, <<
	mad.lo.u32 %key, %iteration, 0x632be5ab, %table_key;
	mad.lo.u32 %other, %thread, 5, %iteration;
	and.b32 %other, %other, m4_decr(COMPUTE_THREADS);$3>>, <<
	or.b32 %table_key, %seed, 1;
	bfe.s32 %inversion, %seed, 0, 1;
	ld.param.u32 %zero, [ARG_ZERO];
	ld.param.u64 %table, [ARG_TABLE];
	ld.param.u32 %table_mask, [ARG_TABLE_WORDS];
	sub.u32 %table_mask, %table_mask, 1;
	ld.param.u32 %slot, [ARG_FIRST_SLOT];
	add.u32 %slot, %slot, %block;
	mov.u32 %slots, %nctaid.x;
	setp.ge.u32 %more, %slot, %slots;
	@%more sub.u32 %slot, %slot, %slots;
	ld.param.u32 %scratch_bytes, [ARG_SCRATCH_BYTES];
	ld.param.u64 %scratch, [ARG_SCRATCH];
	mad.wide.u32 %scratch, %slot, %scratch_bytes, %scratch;$4>>, <<$5>>)>>)

EACH(label, register, first, step, end, body): a loop, which runs at least once.
m4_define(<<EACH>>, <<
	mov.u32 $2, $3;
$1:
	.pragma "nounroll";$6
	add.u32 $2, $2, $4;
	setp.lt.u32 %more, $2, $5;
	@%more bra $1;>>)
m4_divert(0)m4_dnl
