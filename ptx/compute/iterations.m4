m4_divert(-1)
What the arithmetic kernels are made of. src/reference holds the C reference of each, step for step.

Every block does the same work, in a loop. An iteration draws operands from the seed, its own
number and the thread's, and computes on them. Each value is a step: it is hashed at
once, and one block may also store it in a trace. The kernels read no memory, and write their
answers to the host's, so a fault of the GPU's memory cannot pass for one of arithmetic.

The argument is struct compute_arguments of src/kernel/compute_launch.c; answers.h there has struct block_answer.
m4_define(<<ITERATION_ARGUMENTS>>, <<.param .align 8 .b8 arguments[104]>>)
m4_define(<<ARG_ANSWERS>>, arguments+0)
m4_define(<<ARG_TRACE>>, arguments+8)
m4_define(<<ARG_TRACED_SM>>, arguments+16)
m4_define(<<ARG_TRACED_BLOCK>>, arguments+20)
m4_define(<<ARG_PLANTED_THREAD>>, arguments+24)
m4_define(<<ARG_PLANTED_FLIP>>, arguments+28)
m4_define(<<ARG_STAMP>>, arguments+32)
m4_define(<<ARG_SEED>>, arguments+40)
m4_define(<<ARG_FIRST_ITERATION>>, arguments+44)
m4_define(<<ARG_ITERATIONS>>, arguments+48)
m4_define(<<ARG_DEPTH>>, arguments+52)
m4_define(<<ARG_KEEP>>, <<arguments+m4_eval(56 + 16 * $1)>>)
m4_define(<<ARG_SET>>, <<arguments+m4_eval(64 + 16 * $1)>>)
m4_define(<<COMPUTE_THREADS>>, 256)
m4_define(<<ANSWER_BYTES>>, 2080)

COUNT(counter): its value, after which it is one more.
m4_define(<<COUNT>>, <<$1<<>>m4_define(<<$1>>, m4_incr($1))>>)

STEP(bits, register): the rotation keeps errors in the top bit from cancelling in pairs.
m4_define(<<STEP>>, <<STEP_$1($2)>>)
m4_define(<<STEP_32>>, <<
	shf.l.wrap.b32 %hash, %hash, %hash, 13;
	mad.lo.u32 %hash, %hash, 0x2c1b3c6d, $1;
	@%tracing st.global.b32 [%trace+m4_eval(4 * COMPUTE_THREADS * COUNT(<<STEPS>>))], $1;>>)
m4_define(<<STEP_64>>, <<
	mov.b64 {%low, %high}, $1;STEP_32(%low)STEP_32(%high)>>)

DO(bits, opcode, operands...): an operation whose result is a step, and stays in %result<bits>.
m4_define(<<DO>>, <<
	$2 %result$1, m4_shift(m4_shift($@));STEP($1, %result$1)>>)

PLANT(bits, register): flips a bit of the register in the thread that the host has chosen, if any.
m4_define(<<PLANT>>, <<m4_ifelse($1, 32, <<
	xor.b32 $2, $2, %planted;>>, <<
	mov.b64 {%low, %high}, $2;
	xor.b32 %high, %high, %planted;
	mov.b64 $2, {%low, %high};>>)>>)

START_ITERATION(number): the source of the thread's draws.
m4_define(<<START_ITERATION>>, <<m4_define(<<DRAWS>>, 0)
	mad.lo.u32 %source, $1, COMPUTE_THREADS, %thread;
	mad.lo.u32 %source, %source, 0x9e3779b1, %seed;
	shr.u32 %low, %source, 15;
	xor.b32 %source, %source, %low;
	mul.lo.u32 %source, %source, 0x85ebca6b;>>)

m4_define(<<RANDOM_32>>, <<
	mul.wide.u32 %product, %source, m4_eval(0x5bd1e995 + COUNT(<<DRAWS>>) * 0xa3c59a);
	mov.b64 {%low, %high}, %product;
	xor.b32 $1, %low, %high;>>)
m4_define(<<RANDOM_64>>, <<RANDOM_32(%spare)RANDOM_32(%high)
	mov.b64 $1, {%spare, %high};>>)

DRAW(bits, register, bits to keep, bits to set): an operand, as a step. DRAW_MASKED takes the two
from one of the host's three masks, which choose the exponents.
m4_define(<<MASKED>>, <<RANDOM_$1($2)
	and.b$1 $2, $2, $3;
	or.b$1 $2, $2, $4;>>)
m4_define(<<DRAW>>, <<MASKED($@)STEP($1, $2)>>)
m4_define(<<LOAD_MASK>>, <<
	ld.param.b$1 %keep$1, [ARG_KEEP($2)];
	ld.param.b$1 %set$1, [ARG_SET($2)];>>)
m4_define(<<DRAW_MASKED>>, <<LOAD_MASK($1, $3)DRAW($1, $2, %keep$1, %set$1)>>)

Each of these takes a number first, so that it can be repeated.
m4_define(<<DRAW_NTH>>, <<DRAW_MASKED($2, %$3$1, $4)>>)
m4_define(<<STEP_NTH>>, <<STEP($2, %$3$1)>>)

LAYERS(body): repeats the body as often as the host says, with no step in between.
m4_define(<<LAYERS>>, <<
	ld.param.u32 %layers_left, [ARG_DEPTH];
deeper:$1
	sub.u32 %layers_left, %layers_left, 1;
	setp.ne.u32 %more, %layers_left, 0;
	@%more bra.uni deeper;>>)

COMPUTE_KERNEL(name, registers, iteration, what comes before the loop, directives). Each hash is
stored twice, so that damage on the way to the host is not blamed on the multiprocessor.
m4_define(<<COMPUTE_KERNEL>>, <<m4_define(<<STEPS>>, 0).visible .entry $1(ITERATION_ARGUMENTS)
.maxntid COMPUTE_THREADS, 1, 1
.minnctapersm 1$5
{
	$2
	.reg .b32 %thread, %block, %sm, %chosen, %seed, %iteration, %last_iteration, %layers_left;
	.reg .b32 %hash, %planted, %source, %low, %high, %spare, %keep32, %set32, %result32;
	.reg .b32 %started, %ended, %first_cycle, %last_cycle;
	.reg .b64 %trace, %answer, %place, %product, %keep64, %set64, %result64;
	.reg .pred %tracing, %is_chosen, %more;

	mov.u64 %product, %globaltimer;
	mov.u32 %first_cycle, %clock;
	mov.b64 {%started, %high}, %product;
	mov.u32 %thread, %tid.x;
	mov.u32 %block, %ctaid.x;
	mov.u32 %sm, %smid;
	ld.param.u32 %chosen, [ARG_TRACED_SM];
	setp.eq.u32 %tracing, %sm, %chosen;
	ld.param.u32 %chosen, [ARG_TRACED_BLOCK];
	setp.eq.or.u32 %tracing, %block, %chosen, %tracing;
	ld.param.u64 %trace, [ARG_TRACE];
	mad.wide.u32 %trace, %thread, 4, %trace;
	mad.lo.u32 %chosen, %block, COMPUTE_THREADS, %thread;
	ld.param.u32 %planted, [ARG_PLANTED_THREAD];
	setp.eq.u32 %is_chosen, %chosen, %planted;
	ld.param.u32 %planted, [ARG_PLANTED_FLIP];
	@!%is_chosen mov.u32 %planted, 0;
	ld.param.u32 %seed, [ARG_SEED];
	ld.param.u32 %iteration, [ARG_FIRST_ITERATION];
	ld.param.u32 %last_iteration, [ARG_ITERATIONS];
	add.u32 %last_iteration, %last_iteration, %iteration;
	mov.u32 %hash, %seed;$4
next_iteration:
	.pragma "nounroll";START_ITERATION(%iteration)$3
	add.u32 %iteration, %iteration, 1;
	setp.ne.u32 %more, %iteration, %last_iteration;
	@%more bra.uni next_iteration;

	bar.sync 0;
	mov.u64 %product, %globaltimer;
	mov.u32 %last_cycle, %clock;
	mov.b64 {%ended, %high}, %product;
	ld.param.u64 %answer, [ARG_ANSWERS];
	mad.wide.u32 %answer, %block, ANSWER_BYTES, %answer;
	mad.wide.u32 %place, %thread, 4, %answer;
	st.global.u32 [%place+32], %hash;
	st.global.u32 [%place+m4_eval(32 + 4 * COMPUTE_THREADS)], %hash;
	ld.param.u64 %product, [ARG_STAMP];
	setp.eq.u32 %is_chosen, %thread, 0;
	@%is_chosen st.global.v4.u32 [%answer], {%started, %ended, %first_cycle, %last_cycle};
	@%is_chosen st.global.u64 [%answer+16], %product;
	@%is_chosen st.global.v2.u32 [%answer+24], {%sm, %iteration};
	ret;
}>>)

PRODUCT_KERNEL(name, bits of an operand and of a sum, how many of a, of b and of sums, one layer,
what comes after the layers, and before the loop): the kernels that run at a unit's
full rate. The sums start alike, and each layer adds a product to each. The host's masks keep them
under one exponent, so that an error in any bit of any layer is still there at the end.
m4_define(<<PRODUCT_KERNEL>>, <<COMPUTE_KERNEL($1, <<.reg .b$2 %a<$3>, %b<m4_incr($4)>, %sum<$5>, %start;>>,
<<REPEAT($3, <<DRAW_NTH>>, $2, a, 0)REPEAT($4, <<DRAW_NTH>>, $2, b, 1)DRAW_MASKED($2, %start, 2)m4_dnl
REPEAT($5, <<START_SUM>>, $2)PLANT($2, %sum0)LAYERS(<<$6>>)$7<<>>REPEAT($5, <<STEP_NTH>>, $2, sum)>>,
<<$8>>)>>)
m4_define(<<START_SUM>>, <<
	mov.b$2 %sum$1, %start;>>)
m4_divert(0)m4_dnl
