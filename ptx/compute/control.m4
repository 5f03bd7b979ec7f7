m4_include(`prelude.m4')MODULE(6.3, sm_75)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_divert(-1)
PTX cannot ask for the uniform datapath, which computes once for a whole warp. The assembler chooses
it for a chain of values only if the chain starts at parameters, and none of its values has to be
moved to an ordinary register. So a result becomes a step only through an xor with the thread's own word.
m4_define(<<UNIFORM>>, <<
	$1 %uniform, m4_shift($@);DO(32, xor.b32, %uniform, %own)>>)
m4_define(<<NEXT_UNIFORM>>, <<
	shr.u32 $1, $2, 15;
	xor.b32 $1, $1, $2;
	mul.lo.u32 $1, $1, 0x85ebca6b;>>)

A warp has seven uniform predicates, so with nine some must be saved in registers.
m4_define(<<PREDICATES>>, 9)
m4_define(<<SET_PREDICATE>>, <<
	mul.lo.u32 %uniform, %b, m4_eval(2 * $1 + 3);
	setp.lt.u32 %choice$1, %uniform, %c;>>)
m4_define(<<USE_PREDICATE>>, <<
	xor.pred %choice$1, %choice$1, %choice<<>>m4_eval(($1 + 1) % PREDICATES);
	selp.b32 %uniform, %b, %c, %choice$1;
	mad.lo.u32 %sum, %sum, 77, %uniform;>>)
m4_divert(0)m4_dnl

// uniform_mix: integer and predicate operations on values that a whole warp shares.
COMPUTE_KERNEL(uniform_mix, <<.reg .b32 %own, %uniform, %a, %b, %c, %field, %length, %sum, %rounds;
	.reg .pred %less, %choice<PREDICATES>;>>, <<DRAW(32, %own, -1, 0)PLANT(32, %own)
	add.u32 %a, %a, 0x9e3779b1;NEXT_UNIFORM(%b, %a)NEXT_UNIFORM(%c, %b)
	shr.u32 %field, %b, 28;
	shr.u32 %length, %c, 28;UNIFORM(mad.lo.u32, %a, %b, %c)UNIFORM(prmt.b32, %a, %b, 0x6143)
	shr.u32 %uniform, %c, %field;UNIFORM(bfind.u32, %uniform)m4_dnl
UNIFORM(bfi.b32, %a, %b, %field, %length)UNIFORM(popc.b32, %b)UNIFORM(brev.b32, %c)
	setp.lt.s32 %less, %a, %c;UNIFORM(selp.b32, %b, %c, %less)REPEAT(PREDICATES, <<SET_PREDICATE>>)
	mov.u32 %sum, %a;
	mov.u32 %rounds, 2;
next_round:
	.pragma "nounroll";REPEAT(PREDICATES, <<USE_PREDICATE>>)
	sub.u32 %rounds, %rounds, 1;
	setp.gt.s32 %more, %rounds, 0;
	@%more bra.uni next_round;DO(32, xor.b32, %sum, %own)>>, <<
	ld.param.u32 %a, [ARG_FIRST_ITERATION];
	ld.param.u32 %uniform, [ARG_SEED];
	mad.lo.u32 %a, %a, 0x9e3779b1, %uniform;>>)

.shared .align 4 .b32 cells[COMPUTE_THREADS];

// branch_mix: the even and the odd lanes of a warp first synchronise separately. All then go their
// own ways through two nested loops. One trip in eight leaves both at once, which also ends a loop
// whose counter has gone wrong. That depends on a volatile load, so each lane yields to the others.
COMPUTE_KERNEL(branch_mix, <<.reg .b32 %a, %b, %c, %walk, %outer, %inner, %cell, %loaded, %members;
	.reg .pred %is_odd, %negative, %leaves;>>, <<DRAW(32, %a, -1, 0)DRAW(32, %b, -1, 0)DRAW(32, %c, -1, 0)
	and.b32 %members, %thread, 1;
	setp.ne.u32 %is_odd, %members, 0;
	vote.sync.ballot.b32 %members, %is_odd, ALL_LANES;
	@!%is_odd not.b32 %members, %members;
	setp.lt.s32 %negative, %b, 0;
	vote.sync.ballot.b32 %result32, %negative, %members;DO(32, and.b32, %result32, %members)m4_dnl
DO(32, shfl.sync.bfly.b32, %a, 6, 31, %members)
	st.volatile.shared.b32 [%cell], %c;
	mov.b32 %walk, %b;
	and.b32 %outer, %a, 3;
outer_loop:
	.pragma "nounroll";
	shr.u32 %inner, %a, 30;
inner_loop:
	.pragma "nounroll";
	ld.volatile.shared.b32 %loaded, [%cell];
	mad.lo.u32 %walk, %walk, 77, %loaded;
	setp.lt.u32 %leaves, %walk, 0x20000000;
	@%leaves bra after_loops;
	setp.gt.s32 %more, %inner, 0;
	sub.u32 %inner, %inner, 1;
	@%more bra inner_loop;
	xor.b32 %walk, %walk, %a;
	setp.gt.s32 %more, %outer, 0;
	sub.u32 %outer, %outer, 1;
	@%more bra outer_loop;
	not.b32 %walk, %walk;
after_loops:STEP(32, %loaded)
	mov.b32 %result32, %walk;PLANT(32, %result32)STEP(32, %result32)>>, <<
	mov.u32 %cell, cells;
	mad.lo.u32 %cell, %thread, 4, %cell;>>)
